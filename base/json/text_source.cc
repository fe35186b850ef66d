#include "base/json/text_source.h"

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"

namespace profconv::json {
namespace {

constexpr size_t kPieceSize = size_t{64} << 10;
constexpr absl::string_view kReplacement = "\\ufffd";
constexpr size_t kEscapeSize = kReplacement.size();

enum class Half { kNeither, kFirst, kSecond };

// Of the escape that `text` starts with: D800 to DBFF, or DC00 to DFFF.
Half HalfOf(absl::string_view text) {
  if (text.size() < kEscapeSize || text[0] != '\\' || text[1] != 'u') return Half::kNeither;
  if (absl::ascii_tolower(text[2]) != 'd') return Half::kNeither;
  for (const char digit : text.substr(3, 3)) {
    if (!absl::ascii_isxdigit(digit)) return Half::kNeither;
  }
  const char digit = absl::ascii_tolower(text[3]);
  return digit < '8' ? Half::kNeither : digit < 'c' ? Half::kFirst : Half::kSecond;
}

// Gives the size of the part that is done: an escape near the end waits for what follows it.
size_t ReplaceLoneHalves(std::string& text, bool is_last) {
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at)) {
    const absl::string_view rest = absl::string_view(text).substr(at);
    if (!is_last && rest.size() < 2 * kEscapeSize) return at;
    const Half half = HalfOf(rest);
    if (half == Half::kFirst && HalfOf(rest.substr(kEscapeSize)) == Half::kSecond) {
      at += 2 * kEscapeSize;
      continue;
    }
    if (half != Half::kNeither) kReplacement.copy(&text[at], kEscapeSize);
    at += 2;
  }
  return text.size();
}

}  // namespace

bool TextSource::ReadMore() {
  absl::string_view more = text_.substr(0, kPieceSize);
  text_.remove_prefix(more.size());
  if (input_ != nullptr) {
    const absl::StatusOr<absl::string_view> coming = input_->Peek(1);
    fault_ = coming.status();
    more = coming.value_or("").substr(0, kPieceSize);
    input_->Consume(more.size());
  }
  buffer_.append(more.begin(), more.end());
  return !more.empty();
}

absl::string_view TextSource::Next() {
  buffer_.erase(0, given_);
  given_ = 0;
  while (given_ == 0 && !ended_) {
    const bool has_more = ReadMore();
    given_ = ReplaceLoneHalves(buffer_, !has_more);
    ended_ = buffer_.empty();
  }
  position_ += given_;
  return ended_ ? absl::string_view("\0", 1) : absl::string_view(buffer_.data(), given_);
}

}  // namespace profconv::json
