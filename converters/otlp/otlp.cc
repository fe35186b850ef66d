#include "converters/otlp/otlp.h"

#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/otlp/binary.h"
#include "converters/otlp/json.h"
#include "converters/otlp/linker.h"

namespace profconv {
namespace {

using NextMessage = absl::FunctionRef<absl::StatusOr<otlp::Message>()>;

// A message is of no use without its end, where the dictionary is. Those before it are.
absl::StatusOr<Profile> LinkAll(const Input& input, absl::FunctionRef<bool()> at_end,
                                NextMessage next, Diagnostics& diagnostics,
                                const ReadOptions& options) {
  otlp::Linker linker(options);
  for (size_t whole = 0; !at_end(); ++whole) {
    const absl::StatusOr<otlp::Message> message = next();
    if (message.ok() && (whole == 0 || message->dictionary)) {
      const absl::Status linked = linker.Add(*message);
      if (!linked.ok()) return BadInput(input.name(), linked.message());
      continue;
    }
    if (whole == 0) return message.status();
    const absl::Status fault =
        message.ok() ? BadInput(input.name(), "a message has no dictionary") : message.status();
    diagnostics.Warning(
        absl::StrCat(fault.message(), "; read the ", Count(whole, "message"), " before it"));
    break;
  }
  absl::StatusOr<Profile> profile = std::move(linker).Finish();
  if (!profile.ok()) return BadInput(input.name(), profile.status().message());
  return profile;
}

}  // namespace

Confidence ProbeOtlp(const Preview& input) {
  return otlp::LooksLikeJson(input.head) || otlp::LooksBinary(input.head) ? Confidence::kLikely
                                                                          : Confidence::kNo;
}

absl::StatusOr<Profile> ConvertOtlp(Input& input, Diagnostics& diagnostics,
                                    const ReadOptions& options) {
  constexpr size_t kEnough = size_t{1} << 20;
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, kEnough));
  if (otlp::LooksLikeJson(preview.head)) {
    json::Reader reader(input, options.threads);
    return LinkAll(
        input, [&] { return reader.AtEnd(); },
        [&] { return otlp::ReadJsonMessage(reader, options.timeline); }, diagnostics, options);
  }
  if (!otlp::LooksBinary(preview.head)) return NotThisFormat(input, "an OpenTelemetry profile");
  ASSIGN_OR_RETURN(const absl::string_view whole, input.ReadWhole());
  absl::string_view rest = whole;
  const auto next = [&]() -> absl::StatusOr<otlp::Message> {
    const absl::string_view before = rest;
    std::optional<otlp::Message> message = otlp::TakeBinaryMessage(rest, options.timeline);
    RETURN_IF_ERROR(input.CheckNotShrunk());
    if (!message)
      return BadInput(input.name(), "the message at byte ", whole.size() - rest.size(),
                      " is cut short or damaged");
    input.Evict(before.substr(0, before.size() - rest.size()));
    return *std::move(message);
  };
  return LinkAll(input, [&] { return rest.empty(); }, next, diagnostics, options);
}

}  // namespace profconv
