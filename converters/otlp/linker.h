#ifndef PROFCONV_CONVERTERS_OTLP_LINKER_H_
#define PROFCONV_CONVERTERS_OTLP_LINKER_H_

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "converters/otlp/message.h"
#include "converters/reader.h"
#include "profile/named_builder.h"

namespace profconv::otlp {

// Follows the indices of messages, and adds what they hold to one profile.
class Linker {
 public:
  explicit Linker(const ReadOptions& options) : options_(options) {}

  // The message of an error names no input.
  absl::Status Add(const Message& message);
  absl::StatusOr<Profile> Finish() &&;

 private:
  template <typename Item>
  const Item& Get(const std::vector<Item>& table, Index index, absl::string_view what);
  const std::string& Text(Index index);
  absl::string_view KeyOf(const Attribute& attribute);
  std::string TextOf(const Attribute& attribute);
  MappingId AddMapping(const Dictionary::Mapping& mapping);
  void AddStacks();
  uint32_t TypeOf(const Series::Type& type);
  void Describe(const Series& series);
  void AddLabel(const Attribute& attribute, std::vector<Label>& labels);
  void AddSeries(const Series& series, const std::vector<Label>& shared);

  const ReadOptions& options_;
  NamedBuilder builder_;
  absl::flat_hash_map<std::tuple<uint64_t, uint64_t, uint64_t, StringId, StringId>, MappingId>
      mappings_;
  absl::flat_hash_map<std::pair<std::string, std::string>, uint32_t> types_;
  std::string default_type_;
  int64_t end_ = 0;
  // Of the message at hand.
  const Dictionary* tables_ = nullptr;
  std::vector<StackId> stacks_;
  absl::Status status_;
};

}  // namespace profconv::otlp

#endif  // PROFCONV_CONVERTERS_OTLP_LINKER_H_
