#ifndef PROFCONV_PROFILE_PROTO_DECODER_H_
#define PROFCONV_PROFILE_PROTO_DECODER_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "profile/profile.h"

namespace profconv {

// Takes one profile's top-level fields in any order, and links the items once it has them all.
class Decoder {
 public:
  static std::unique_ptr<Decoder> New();
  virtual ~Decoder() = default;

  virtual void AddNumber(uint64_t field, uint64_t value) = 0;

  // Gives false if the bytes are not what the field must hold.
  virtual bool AddBytes(uint64_t field, absl::string_view bytes) = 0;

  // Whether it has sample types, their strings, and as many values in each sample.
  virtual bool SeemsWhole() const = 0;
  virtual bool has_samples() const = 0;

  // Call it once. `name` is for messages.
  virtual absl::StatusOr<Profile> Finish(absl::string_view name) = 0;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_PROTO_DECODER_H_
