#ifndef PROFCONV_CONVERTERS_OTLP_MESSAGE_H_
#define PROFCONV_CONVERTERS_OTLP_MESSAGE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "profile/builder.h"

namespace profconv::otlp {

// One ProfilesData, as the binary and the JSON parser both give it. No index is checked yet.

using Index = uint32_t;

struct Attribute {
  std::string key;  // Or else:
  Index key_index = 0;
  Index unit = 0;
  // Its value. An array has many texts; a bool or a real number is a text too.
  std::optional<int64_t> number;
  std::vector<std::string> texts;
  Index text_index = 0;
};

struct Dictionary {
  struct Mapping {
    uint64_t start = 0;
    uint64_t limit = 0;
    uint64_t offset = 0;
    Index file = 0;
    std::vector<Index> attributes;
  };
  struct Line {
    Index function = 0;
    int64_t line = 0;
    int64_t column = 0;
  };
  struct Location {
    Index mapping = 0;
    uint64_t address = 0;
    std::vector<Line> lines;
  };
  struct Function {
    Index name = 0;
    Index system_name = 0;
    Index file = 0;
    int64_t start_line = 0;
  };
  struct Link {
    std::string trace;  // In hex.
    std::string span;
  };

  std::vector<Mapping> mappings;
  std::vector<Location> locations;
  std::vector<Function> functions;
  std::vector<Link> links;
  std::vector<std::string> strings;
  std::vector<Attribute> attributes;
  std::vector<std::vector<Index>> stacks;
};

struct Sample {
  Index stack = 0;
  Index link = 0;
  std::vector<Index> attributes;
  std::vector<int64_t> values;
  std::vector<int64_t> times;
};

// What the format calls a Profile: the samples of one type. They are summed as they come.
struct Series {
  struct Type {
    Index name = 0;
    Index unit = 0;
  };
  struct Group {
    Index stack = 0;
    Index link = 0;
    std::vector<Index> attributes;
    int64_t untimed = 0;  // What its events do not have.
  };
  struct Event {
    size_t group = 0;
    int64_t time = 0;
    int64_t value = 0;
  };

  void Add(const Sample& sample, bool keep_times);

  Type type;
  Type period_type;
  int64_t period = 0;
  int64_t time = 0;
  int64_t duration = 0;
  std::vector<Index> attributes;
  std::vector<Group> groups;
  std::vector<Event> events;
  absl::flat_hash_map<std::vector<Index>, size_t> group_of_key;
};

struct Resource {
  std::vector<Attribute> attributes;
  std::vector<Attribute> scope_attributes;
  std::vector<Series> series;
};

struct Message {
  std::vector<Resource> resources;
  std::optional<Dictionary> dictionary;
  bool is_release_7 = false;  // Its samples are slices of one list of locations.
};

}  // namespace profconv::otlp

#endif  // PROFCONV_CONVERTERS_OTLP_MESSAGE_H_
