#ifndef PROFCONV_CONVERTERS_V8_TRACE_H_
#define PROFCONV_CONVERTERS_V8_TRACE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/json/pattern.h"
#include "converters/v8/recording.h"
#include "profile/named_builder.h"

namespace profconv::v8 {

// Picks the CPU profiles out of a trace's events, which come in any order:
//
//   Profile       opens one, on the profiled thread. Its `id` is unique within its process.
//   ProfileChunk  adds nodes and samples, from the sampler's own thread.
//   CpuProfile    holds a whole one.
//   thread_name, process_name
class TraceParser {
 public:
  explicit TraceParser(NamedBuilder& builder) : content_(builder) {}

  void Describe(json::Pattern& event);

  bool has_events() const { return has_events_; }

  // Events of the three kinds that were left out, for a value of the wrong type.
  uint64_t bad_events() const { return bad_events_; }

  std::vector<Recording> Finish();

 private:
  struct Event {
    std::string name;
    std::string id;
    std::string given_name;
    std::optional<int64_t> pid;
    std::optional<int64_t> tid;
    double time = 0;
    bool is_bad = false;
  };
  struct Chunk {
    double time = 0;
    Recording content;
  };
  struct Chunked {
    Recording head;
    std::vector<Chunk> chunks;
  };
  using Id = std::optional<int64_t>;

  void EndEvent();
  static Recording Join(Chunked profile);

  RecordingParser content_;
  Event event_;
  bool has_events_ = false;
  uint64_t bad_events_ = 0;
  std::vector<Recording> whole_;
  std::map<std::pair<Id, std::string>, Chunked> chunked_;
  std::map<std::pair<Id, Id>, std::string> thread_names_;
  std::map<Id, std::string> process_names_;
};

}  // namespace profconv::v8

#endif  // PROFCONV_CONVERTERS_V8_TRACE_H_
