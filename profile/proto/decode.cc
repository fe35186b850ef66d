// Cuts an input into top-level fields, and those into profiles.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/io/byte_reader.h"
#include "base/protobuf/field_reader.h"
#include "base/status.h"
#include "profile/codec.h"
#include "profile/profile.pb.h"
#include "profile/proto/decoder.h"
#include "profile/proto/probe.h"

namespace profconv {
namespace {

constexpr size_t kMaxFieldSize = size_t{256} << 20;
constexpr size_t kMaxFieldHeaderSize = 20;

using protobuf::kDelimited;
using protobuf::kFixed32;
using protobuf::kFixed64;
using protobuf::kVarint;

struct Field : protobuf::Field {
  size_t size = 0;  // In the input. 0 at its end.
};

absl::Status Damaged(const Input& input, absl::string_view how = "damaged") {
  return BadInput(input.name(), "the profile is ", how, " at byte ", input.position(),
                  " of its uncompressed data; write or copy it again");
}

absl::Status PeekField(Input& input, Field& field) {
  ASSIGN_OR_RETURN(absl::string_view bytes, input.Peek(kMaxFieldHeaderSize));
  field = {};
  if (bytes.empty()) return absl::OkStatus();
  ByteReader header(bytes);
  const uint64_t key = header.Uleb128();
  field.number = key >> 3;
  field.type = key & 7;
  uint64_t size = 0;
  if (field.number == 0 || header.position() > kMaxFieldHeaderSize / 2) return Damaged(input);
  if (field.type == kVarint) {
    field.value = header.Uleb128();
  } else if (field.type == kDelimited) {
    size = header.Uleb128();
  } else if (field.type == kFixed64 || field.type == kFixed32) {
    size = field.type == kFixed64 ? 8 : 4;
  } else {
    return Damaged(input);
  }
  if (size > kMaxFieldSize) {
    return Damaged(input, absl::StrCat("damaged (an item is over the limit of ",
                                       kMaxFieldSize >> 20, " MiB)"));
  }
  field.size = header.position() + size;
  if (bytes.size() < field.size) {
    ASSIGN_OR_RETURN(bytes, input.Peek(field.size));
  }
  if (!header.ok() || bytes.size() < field.size) return Damaged(input, "cut short");
  field.bytes = bytes.substr(header.position(), size);
  return absl::OkStatus();
}

// Nothing marks where one profile ends and the next begins. A profile opens with its sample types
// or, from Go, with some of the fields that it has only one of. So the next one has begun when such
// a field comes again to a profile that is already whole.
class Splitter {
 public:
  Splitter(Input& input, absl::FunctionRef<absl::Status(Profile)> take)
      : input_(input), take_(take) {}

  absl::Status Add(const Field& field) {
    if (IsSingle(field.number)) {
      const bool repeats = (singles_ & uint32_t{1} << field.number) != 0;
      if (!held_.empty() || (repeats && decoder_->SeemsWhole())) return Hold(field);
    } else if (!held_.empty() || StartsTypesAnew(field)) {
      RETURN_IF_ERROR(FinishProfile());
      RETURN_IF_ERROR(ReleaseHeld());
    }
    return Decode(field);
  }

  // Single fields that nothing follows replace the earlier ones, as protobuf has it.
  absl::Status Finish() {
    RETURN_IF_ERROR(ReleaseHeld());
    return FinishProfile();
  }

 private:
  static bool IsSingle(uint64_t number) {
    return number >= pb::Profile::kDropFramesFieldNumber &&
           number <= pb::Profile::kDocUrlFieldNumber && number != pb::Profile::kCommentFieldNumber;
  }

  // Without samples to count the types by, only a profile in the order of its fields shows its end.
  bool StartsTypesAnew(const Field& field) const {
    return field.number == pb::Profile::kSampleTypeFieldNumber && decoder_->SeemsWhole() &&
           (decoder_->has_samples() ||
            (is_in_order_ && last_number_ > pb::Profile::kStringTableFieldNumber));
  }

  absl::Status Hold(const Field& field) {
    held_[field.number] = {field, std::string(field.bytes)};
    return absl::OkStatus();
  }

  absl::Status ReleaseHeld() {
    for (auto& [number, held] : std::exchange(held_, {})) {
      held.first.bytes = held.second;
      RETURN_IF_ERROR(Decode(held.first));
    }
    return absl::OkStatus();
  }

  absl::Status Decode(const Field& field) {
    is_in_order_ = is_in_order_ && field.number >= last_number_;
    last_number_ = field.number;
    if (IsSingle(field.number)) singles_ |= uint32_t{1} << field.number;
    if (field.type == kVarint) decoder_->AddNumber(field.number, field.value);
    const bool is_sound = field.type != kDelimited || decoder_->AddBytes(field.number, field.bytes);
    return is_sound ? absl::OkStatus() : Damaged(input_);
  }

  absl::Status FinishProfile() {
    ASSIGN_OR_RETURN(Profile profile,
                     std::exchange(decoder_, Decoder::New())->Finish(input_.name()));
    singles_ = 0;
    last_number_ = 0;
    is_in_order_ = true;
    return take_(std::move(profile));
  }

  Input& input_;
  absl::FunctionRef<absl::Status(Profile)> take_;
  std::unique_ptr<Decoder> decoder_ = Decoder::New();
  uint32_t singles_ = 0;  // A bit for each that the decoder has.
  uint64_t last_number_ = 0;
  bool is_in_order_ = true;
  std::map<uint64_t, std::pair<Field, std::string>> held_;  // Until it shows whose they are.
};

absl::Status ReadFields(Input& input, Splitter& splitter) {
  for (Field field;; input.Consume(field.size)) {
    RETURN_IF_ERROR(PeekField(input, field));
    if (field.size == 0) return splitter.Finish();
    RETURN_IF_ERROR(splitter.Add(field));
  }
}

}  // namespace

absl::Status ReadProfiles(Input& input, absl::FunctionRef<absl::Status(Profile)> take) {
  ASSIGN_OR_RETURN(const Preview start, PreviewOf(input, 8192));
  const bool is_unlikely = ProbeProfile(start) == Confidence::kNo;
  // Worded now, while the start is still there to be seen.
  absl::Status other_format = NotThisFormat(input, "a profile.proto");
  if (start.head.empty()) return other_format;
  Splitter splitter(input, take);
  absl::Status status = ReadFields(input, splitter);
  return is_unlikely && absl::IsInvalidArgument(status) ? other_format : status;
}

absl::StatusOr<Profile> ReadProfile(Input& input) {
  std::optional<Profile> only;
  RETURN_IF_ERROR(ReadProfiles(input, [&](Profile profile) {
    if (only) return BadInput(input.name(), "holds several profiles, one after another");
    only = std::move(profile);
    return absl::OkStatus();
  }));
  return *std::move(only);
}

}  // namespace profconv
