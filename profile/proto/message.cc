#include "profile/message.h"

#include <string>
#include <utility>

#include "base/status.h"
#include "profile/codec.h"

namespace profconv {
namespace {

absl::Status TooLargeError() {
  return absl::ResourceExhaustedError("the profile is over protobuf's limit of 2 GiB a message");
}

}  // namespace

absl::StatusOr<pb::Profile> ToMessage(const Profile& profile) {
  StringSink sink;
  WriteOptions options;
  options.gzip = false;
  RETURN_IF_ERROR(WriteProfile(profile, sink, options));
  pb::Profile message;
  if (!message.ParseFromString(sink.bytes())) return TooLargeError();
  return message;
}

absl::StatusOr<Profile> FromMessage(const pb::Profile& message) {
  std::string bytes;
  if (!message.SerializeToString(&bytes)) return TooLargeError();
  Input input = Input::FromBytes(std::move(bytes), "the message");
  return ReadProfile(input);
}

}  // namespace profconv
