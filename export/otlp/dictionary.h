#ifndef PROFCONV_EXPORT_OTLP_DICTIONARY_H_
#define PROFCONV_EXPORT_OTLP_DICTIONARY_H_

#include <cstdint>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "export/otlp/encoder.h"
#include "profile/profile.h"

namespace profconv::otlp {

// The tables that a ProfilesData's samples refer to. Entry 0 of each is empty, so the profile's
// mappings, locations and functions are one further on. Add all before Write.
class DictionaryWriter {
 public:
  explicit DictionaryWriter(const Profile& profile);

  uint32_t StackOf(size_t sample) const { return stack_of_[sample]; }
  // A sample's labels, with what the thread knows besides, under the conventions' keys.
  std::vector<uint32_t> AddLabels(absl::Span<const Label> labels, const Thread& thread);
  const std::vector<uint32_t>& profile_attributes() const { return profile_attributes_; }

  void Write(Encoder& out) const;

 private:
  // Key, text, number and unit. The comments' key has them all as its value.
  using Attribute = std::tuple<StringId, StringId, int64_t, StringId>;

  uint32_t Add(const Attribute& attribute);
  uint32_t AddText(absl::string_view key, absl::string_view text);
  void WriteMapping(MappingId id, Encoder& out) const;
  void WriteLocation(LocationId id, Encoder& out) const;
  void WriteAttribute(const Attribute& attribute, Encoder& out) const;

  const Profile& profile_;
  StringTable strings_;  // The profile's, and more.
  std::vector<Attribute> attributes_;
  absl::flat_hash_map<Attribute, uint32_t> attribute_indices_;
  std::vector<uint32_t> profile_attributes_;
  uint32_t comments_ = 0;
  std::vector<uint32_t> build_id_of_;    // By mapping.
  std::vector<uint32_t> frame_type_of_;  // By mapping.
  std::vector<uint32_t> stack_of_;       // By sample.
  std::vector<size_t> stacks_;           // A sample of each.
};

}  // namespace profconv::otlp

#endif  // PROFCONV_EXPORT_OTLP_DICTIONARY_H_
