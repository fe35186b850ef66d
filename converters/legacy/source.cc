#include "converters/legacy/source.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/legacy/headers.h"

namespace profconv::legacy {
namespace {

constexpr uint64_t kMaxRejectionsShown = 10;
constexpr size_t kMaxQuoteSize = 48;
constexpr uint32_t kReadsPerProgress = 8192;

std::string Quote(absl::string_view line) {
  return absl::StrCat("\"", Printable(ToValidUtf8(line.substr(0, kMaxQuoteSize))),
                      line.size() > kMaxQuoteSize ? "...\"" : "\"");
}

}  // namespace

bool Source::NextLine(absl::string_view& line) {
  if (has_next_profile_) return false;
  if (!std::exchange(is_unread_, false)) {
    has_next_profile_ = !has_ended_ && StartsBinaryProfile();
    if (has_next_profile_) return false;
    has_ended_ = has_ended_ || !ReadLine();
    if (has_ended_) return false;
    line_ = absl::StripAsciiWhitespace(line_);
    ShowProgress();
  }
  line = line_;
  return true;
}

bool Source::Next(absl::string_view& line) {
  while (NextLine(line)) {
    if (!line.empty()) return true;
  }
  return false;
}

absl::string_view Source::Peek(size_t size) {
  if (is_unread_) return line_;  // Reading on would move it.
  absl::StatusOr<absl::string_view> bytes = input_.Peek(size);
  if (bytes.ok()) return *bytes;
  fault_.Update(bytes.status());
  return {};
}

void Source::Consume(size_t size) {
  has_binary_ = true;
  input_.Consume(size);
  ShowProgress();
}

void Source::Reject(absl::string_view expected) {
  if (KindOfHeader(line_)) {
    has_next_profile_ = is_unread_ = true;
  } else if (++rejected_ <= kMaxRejectionsShown) {
    diagnostics_.Warning(
        absl::StrCat(Place(), ": skipped ", Quote(line_), ": expected ", expected));
  }
}

bool Source::StartNextProfile() { return std::exchange(has_next_profile_, false); }

void Source::Warning(absl::string_view message) {
  diagnostics_.Warning(absl::StrCat(input_.name(), ": ", message));
}

void Source::Note(absl::string_view message) {
  diagnostics_.Note(absl::StrCat(input_.name(), ": ", message));
}

void Source::NoteFor(const Reason& reason, absl::string_view message) {
  diagnostics_.NoteFor(reason, absl::StrCat(input_.name(), ": ", message));
}

absl::Status Source::Error(absl::string_view problem) const {
  return fault_.ok() ? BadInput(Place(), problem) : fault_;
}

void Source::WarnCutShort(absl::string_view sign) {
  if (fault_.ok()) Warning(absl::StrCat(sign, "; what is whole was kept"));
}

absl::Status Source::Finish() {
  if (rejected_ > kMaxRejectionsShown) {
    Warning(absl::StrCat("skipped ", Count(rejected_ - kMaxRejectionsShown, "more bad line")));
  }
  if (!absl::IsDataLoss(fault_)) return fault_;
  diagnostics_.Warning(absl::StrCat(fault_.message(), "; what is whole was kept"));
  return absl::OkStatus();
}

bool Source::StartsBinaryProfile() {
  const absl::string_view next = Peek(1);
  return !next.empty() && next[0] == '\0' && CpuHeader::Parse(Peek(CpuHeader::kMaxSize));
}

bool Source::ReadLine() {
  if (lines_.Next(line_)) return true;
  fault_.Update(lines_.status());
  return false;
}

std::string Source::Place() const {
  return has_binary_ ? input_.name() : absl::StrCat(input_.name(), ":", lines_.line_number());
}

void Source::ShowProgress() {
  if (++reads_ % kReadsPerProgress != 0) return;
  diagnostics_.Progress("reading", input_.position(), input_.size_hint());
}

}  // namespace profconv::legacy
