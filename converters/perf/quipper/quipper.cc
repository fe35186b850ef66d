#include "converters/perf/quipper/quipper.h"

#include <unistd.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/io/file.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/perf/quipper/records.h"

namespace profconv {
namespace {

enum Part : uint64_t { kAttr = 1, kEvent = 2, kBuildId = 7, kEventType = 10, kStrings = 13 };

// What describes the events lies before and after them. Gives the size of the whole parts.
size_t WriteHeader(absl::string_view whole, quipper::RecordWriter& out, bool& ok) {
  std::vector<absl::string_view> attrs;
  std::vector<std::string> names;
  protobuf::FieldReader reader(whole);
  for (protobuf::Field part; reader.Next(part);) {
    if (part.number == kAttr) attrs.push_back(part.bytes);
    if (part.number == kEventType) names.emplace_back(quipper::Fields(part.bytes, ok).Text(2));
    if (part.number == kBuildId) out.AddBuildId({part.bytes, ok});
    if (part.number == kStrings) out.AddMetadata({part.bytes, ok});
  }
  for (size_t i = 0; i < attrs.size(); ++i)
    out.AddAttr({attrs[i], ok}, names.size() == attrs.size() ? names[i] : "");
  return reader.position();
}

absl::Status WriteRecording(Input& input, int fd, Diagnostics& diagnostics) {
  constexpr size_t kPieceSize = size_t{1} << 20;
  ASSIGN_OR_RETURN(const absl::string_view whole, input.ReadWhole());
  quipper::RecordWriter out;
  bool ok = true;
  size_t sound = WriteHeader(whole, out, ok);
  if (!ok) return BadInput(input.name(), "the description of its events is damaged");
  protobuf::FieldReader reader(whole);
  size_t start = 0;
  for (protobuf::Field part; ok && reader.Next(part); start = reader.position()) {
    const size_t size = out.bytes().size();
    if (part.number == kEvent) out.AddEvent({part.bytes, ok});
    if (!ok) {
      out.bytes().resize(size);
      sound = start;
    }
    if (out.bytes().size() >= kPieceSize)
      RETURN_IF_ERROR(WriteAll(fd, "a temporary file", std::exchange(out.bytes(), {})));
  }
  input.Evict(whole);
  if (sound != whole.size())
    diagnostics.Warning(absl::StrCat(input.name(), ": is cut short or damaged at byte ", sound,
                                     "; read the events before it"));
  if (out.too_large() != 0)
    diagnostics.Warning(absl::StrCat(input.name(), ": left out ", Count(out.too_large(), "record"),
                                     " over perf's limit of 64 KiB"));
  RETURN_IF_ERROR(input.CheckNotShrunk());
  return WriteAll(fd, "a temporary file", out.bytes());
}

}  // namespace

// It opens with a perf_event_attr: many numbers, of which the sixth is the samples' layout.
Confidence ProbeQuipper(const Preview& input) {
  if (!absl::StartsWith(input.head, "\n")) return Confidence::kNo;
  const absl::string_view attr =
      protobuf::FindStart(protobuf::FindStart(input.head, kAttr).value_or(""), 1).value_or("");
  bool has_layout = false;
  bool has_only_numbers = true;
  const bool is_whole = protobuf::ForEachField(attr, [&](const protobuf::Field& field) {
    has_layout = has_layout || field.number == 6;
    has_only_numbers = has_only_numbers && field.type == protobuf::kVarint;
  });
  return is_whole && has_layout && has_only_numbers && attr[0] == '\b' ? Confidence::kLikely
                                                                       : Confidence::kNo;
}

absl::StatusOr<Profile> ConvertQuipper(Input& input, BinaryStore& binaries,
                                       Diagnostics& diagnostics, const PerfOptions& options) {
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, 4096));
  if (ProbeQuipper(preview) == Confidence::kNo) return NotThisFormat(input, "a PerfDataProto");
  ASSIGN_OR_RETURN(const UniqueFd file, OpenTemporaryFile());
  RETURN_IF_ERROR(WriteRecording(input, file.get(), diagnostics));
  lseek(file.get(), 0, SEEK_SET);
  Input recording = Input::FromDescriptor(file.get(), input.name());
  return ConvertPerf(recording, binaries, diagnostics, options);
}

}  // namespace profconv
