#include "report/text/table.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/text.h"

namespace profconv {
namespace {

// Optional columns make way for this much of a name, and no terminal gets less than the other.
constexpr size_t kUsefulNameWidth = 24;
constexpr size_t kLeastNameWidth = 8;

// The columns that a byte of UTF-8 adds, at most: wide characters start at U+1100.
size_t WidthOf(char byte) {
  const auto code = static_cast<uint8_t>(byte);
  return code >= 0xe1 ? 2 : (code & 0xc0) == 0x80 ? 0 : 1;
}

// How many bytes from the start of `text` make whole characters within `width`.
size_t HeadSize(absl::string_view text, size_t width) {
  size_t size = 0;
  for (; size < text.size() && WidthOf(text[size]) <= width; ++size) width -= WidthOf(text[size]);
  return size;
}

size_t TailSize(absl::string_view text, size_t width) {
  size_t size = 0;
  for (size_t at = text.size(); at-- > 0 && WidthOf(text[at]) <= width;) {
    width -= WidthOf(text[at]);
    if (WidthOf(text[at]) != 0) size = text.size() - at;
  }
  return size;
}

}  // namespace

Tone ToneOfShare(double part, double whole) {
  const double share = whole == 0 ? 0 : std::abs(part / whole);
  return share >= 0.05 ? Tone::kHot : share >= 0.005 ? Tone::kWarm : Tone::kPlain;
}

std::string Paint(absl::string_view text, Tone tone, const TextStyle& style) {
  constexpr const char* kCodes[] = {"", "1", "2", "31", "33", "32"};
  if (!style.has_color || tone == Tone::kPlain) return std::string(text);
  return absl::StrCat("\x1b[", kCodes[static_cast<int>(tone)], "m", text, "\x1b[0m");
}

std::string Fit(absl::string_view text, size_t width) {
  constexpr absl::string_view kGap = "...";
  std::string printable = Printable(text);
  if (width == 0 || HeadSize(printable, width) == printable.size()) return printable;
  const size_t room = width - std::min(width, kGap.size());
  const size_t head = HeadSize(printable, room / 2);
  const size_t tail = TailSize(printable, room - room / 2);
  return absl::StrCat(printable.substr(0, head), kGap, printable.substr(printable.size() - tail));
}

TextTable::TextTable(std::vector<Column> columns, absl::string_view name_heading,
                     const TextStyle& style, std::string& text)
    : columns_(std::move(columns)), style_(style), text_(text) {
  for (size_t i = columns_.size(); i-- > 0 && style.width != 0;) {
    const bool is_tight = Figures({}).size() + kUsefulNameWidth > style.width;
    if (is_tight && columns_[i].is_optional) columns_[i].width = 0;
  }
  std::vector<std::string> headings;
  headings.reserve(columns_.size());
  for (const Column& column : columns_) headings.emplace_back(column.heading);
  const std::string figures = Figures(headings);
  absl::StrAppend(&text_,
                  Paint(figures + Name(name_heading, figures.size()), Tone::kHeading, style), "\n");
}

void TextTable::Row(absl::Span<const std::string> figures, absl::string_view name, Tone tone) {
  const std::string left = Figures(figures);
  absl::StrAppend(&text_, Paint(left, tone, style_), Name(name, left.size()), "\n");
}

void TextTable::More(size_t count, size_t indent) {
  if (count == 0) return;
  std::string words = absl::StrCat("... and ", count, " more");
  if (!style_.more_hint.empty()) absl::StrAppend(&words, " (", style_.more_hint, ")");
  indent += Figures({}).size();
  if (style_.width != 0) {
    indent = std::min(indent, style_.width - std::min(style_.width, words.size()));
  }
  absl::StrAppend(&text_, std::string(indent, ' '), Paint(words, Tone::kFaint, style_), "\n");
}

std::string TextTable::Figures(absl::Span<const std::string> figures) const {
  std::string line;
  for (size_t i = 0; i < columns_.size(); ++i) {
    const size_t width = columns_[i].width;
    if (width == 0) continue;
    const absl::string_view figure = i < figures.size() ? figures[i] : absl::string_view();
    absl::StrAppend(&line, std::string(width - std::min(width, figure.size()), ' '), figure, " ");
  }
  return line + " ";
}

std::string TextTable::Name(absl::string_view name, size_t taken) const {
  return Fit(name, style_.width == 0 ? 0 : std::max(style_.width, taken + kLeastNameWidth) - taken);
}

}  // namespace profconv
