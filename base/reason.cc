#include "base/reason.h"

#include "absl/strings/cord.h"

namespace profconv {
namespace {

constexpr absl::string_view kReasonPayload = "profconv/reason";

}  // namespace

absl::Status Because(const Reason& reason, absl::Status error) {
  error.SetPayload(kReasonPayload, absl::Cord(reason.name));
  return error;
}

bool HasReason(const absl::Status& error, const Reason& reason) {
  const auto payload = error.GetPayload(kReasonPayload);
  return payload && *payload == reason.name;
}

std::string ReasonOf(const absl::Status& error) {
  return std::string(error.GetPayload(kReasonPayload).value_or(absl::Cord()));
}

absl::Status Reworded(const absl::Status& error, absl::string_view message) {
  absl::Status reworded(error.code(), message);
  error.ForEachPayload(
      [&](absl::string_view key, const absl::Cord& value) { reworded.SetPayload(key, value); });
  return reworded;
}

}  // namespace profconv
