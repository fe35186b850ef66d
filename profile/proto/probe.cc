#include "profile/proto/probe.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "base/io/byte_reader.h"
#include "profile/profile.pb.h"

namespace profconv {
namespace {

bool IsControl(char byte) {
  return static_cast<uint8_t>(byte) < 0x20 && !absl::ascii_isspace(byte);
}

// A sample type, a mapping and a function hold numbers and nothing else. Other formats on protobuf
// have messages or text in those places.
bool HasOnlyNumbers(absl::string_view message) {
  ByteReader reader(message);
  while (!reader.empty()) {
    if ((reader.Uleb128() & 7) != 0) return false;
    reader.Uleb128();
  }
  return reader.ok();
}

}  // namespace

Confidence ProbeProfile(const Preview& input) {
  using pb::Profile;
  constexpr uint32_t kNumberFields =
      0xf << Profile::kDropFramesFieldNumber | 0xf << Profile::kPeriodFieldNumber;
  constexpr uint32_t kFlatFields =
      1 << Profile::kSampleTypeFieldNumber | 1 << Profile::kMappingFieldNumber |
      1 << Profile::kFunctionFieldNumber | 1 << Profile::kPeriodTypeFieldNumber;
  constexpr uint32_t kOtherFields =
      1 << Profile::kSampleFieldNumber | 1 << Profile::kLocationFieldNumber |
      1 << Profile::kStringTableFieldNumber | 1 << Profile::kCommentFieldNumber;
  if (std::none_of(input.head.begin(), input.head.end(), IsControl)) return Confidence::kNo;
  ByteReader reader(input.head);
  int fields = 0;
  bool is_flat = true;
  while (!reader.empty() && is_flat) {
    const uint64_t key = reader.Uleb128();
    const uint32_t field = key >> 3 < 32 ? uint32_t{1} << (key >> 3) : 0;
    const uint64_t value = reader.Uleb128();
    if ((key & 7) == 2 && (field & (kFlatFields | kOtherFields)) != 0) {
      const absl::string_view bytes = reader.Bytes(value);
      is_flat = (field & kFlatFields) == 0 || HasOnlyNumbers(bytes);
    } else if ((key & 7) != 0 || (field & kNumberFields) == 0) {
      // Damage, or a field of a later version. The reader tells which.
      return fields >= 2 ? Confidence::kPossible : Confidence::kNo;
    }
    fields += reader.ok() && is_flat ? 1 : 0;
  }
  if (!is_flat) return fields >= 2 ? Confidence::kPossible : Confidence::kNo;
  if (fields >= 2) return Confidence::kLikely;
  return fields == 1 && reader.ok() ? Confidence::kPossible : Confidence::kNo;
}

}  // namespace profconv
