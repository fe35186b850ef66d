#include "converters/stacks/perf_script/script_syntax.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"

namespace profconv::stacks {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

// The least widths that perf pads fields to.
constexpr size_t kPeriodWidth = 10;
constexpr size_t kAddressWidth = 16;

// perf pads a TID to five places, and other writers do not. A number in a COMM is seldom this long.
constexpr size_t kTidWidth = 4;

struct Word {
  absl::string_view text;
  size_t width;  // With the padding before it, but not the blank that separates fields.
};

using Words = absl::Span<const Word>;

absl::InlinedVector<Word, 24> SplitWords(absl::string_view line) {
  constexpr size_t kMostWords = 512;
  absl::InlinedVector<Word, 24> words;
  for (size_t end = 0; words.size() < kMostWords;) {
    const size_t field = end == 0 ? 0 : end + 1;
    size_t begin = end;
    while (begin < line.size() && absl::ascii_isblank(line[begin])) ++begin;
    if (begin == line.size()) break;
    // Android's simpleperf has a tab after the COMM.
    for (end = begin; end < line.size() && !absl::ascii_isblank(line[end]);) ++end;
    words.push_back({line.substr(begin, end - begin), end - field});
  }
  return words;
}

template <typename T>
std::optional<T> Number(absl::string_view text, int base) {
  T value = 0;
  const std::from_chars_result result = std::from_chars(text.begin(), text.end(), value, base);
  return result.ec == std::errc() && result.ptr == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<int64_t> Decimal(absl::string_view text) { return Number<int64_t>(text, 10); }
std::optional<uint64_t> Hex(absl::string_view text) { return Number<uint64_t>(text, 16); }

bool ConsistsOf(absl::string_view text, absl::string_view letters) {
  return !text.empty() && text.find_first_not_of(letters) == kNowhere;
}

std::optional<int64_t> Period(absl::string_view text) {
  const std::optional<uint64_t> period = Number<uint64_t>(text, 10);
  return period ? std::optional<int64_t>(std::min<uint64_t>(*period, INT64_MAX)) : std::nullopt;
}

// "12.345678:", with up to nine decimals.
std::optional<int64_t> Time(absl::string_view text) {
  if (!absl::ConsumeSuffix(&text, ":")) return std::nullopt;
  const size_t point = text.find('.');
  if (point == kNowhere) return std::nullopt;
  const size_t decimals = text.size() - point - 1;
  const std::optional<uint32_t> seconds = Number<uint32_t>(text.substr(0, point), 10);
  const std::optional<uint32_t> fraction = Number<uint32_t>(text.substr(point + 1), 10);
  if (!seconds || !fraction || decimals < 3 || decimals > 9) return std::nullopt;
  int64_t nanos = *fraction;
  for (size_t i = decimals; i < 9; ++i) nanos *= 10;
  return *seconds * int64_t{1'000'000'000} + nanos;
}

std::optional<int64_t> Cpu(absl::string_view text) {
  const bool matches =
      text.size() >= 5 && absl::ConsumePrefix(&text, "[") && absl::ConsumeSuffix(&text, "]");
  return matches ? Decimal(text) : std::nullopt;
}

bool IsPidAndTid(absl::string_view text) {
  const size_t slash = text.find('/');
  return slash != kNowhere && Decimal(text.substr(0, slash)) && Decimal(text.substr(slash + 1));
}

bool IsId(absl::string_view text) { return Decimal(text) || IsPidAndTid(text) || Cpu(text); }

bool IsAddress(const Word& word) { return word.width >= kAddressWidth && Hex(word.text); }

absl::string_view From(const Word& word, absl::string_view line) {
  return line.substr(word.text.data() - line.data());
}

// Drops "+0x1f" and what follows it.
absl::string_view WithoutOffset(absl::string_view text) {
  const size_t plus = text.rfind("+0x");
  if (plus == kNowhere) return text;
  const absl::string_view digits = text.substr(plus + 3);
  return Hex(digits.substr(0, digits.find(' '))) ? text.substr(0, plus) : text;
}

// "libz.so.1)", at the end of a line.
bool IsBareBinary(absl::string_view inside) {
  if (!absl::ConsumeSuffix(&inside, ")") || inside.find_first_of(" (:") != kNowhere) return false;
  return absl::StartsWith(inside, "vmlinux") || absl::EndsWith(inside, ".so") ||
         absl::StrContains(inside, ".so.") || absl::EndsWith(inside, ".ko");
}

// Where " (BINARY)" starts in " SYMBOL (BINARY)". Symbols have parentheses too, so what is inside
// must look like a binary, or else follow the symbol's offset.
size_t FindBinary(absl::string_view text) {
  bool is_last = true;
  for (size_t at = text.size(); at > 0 && (at = text.rfind(" (", at - 1)) != kNowhere;) {
    const absl::string_view inside = text.substr(at + 2);
    const absl::string_view before = text.substr(0, at);
    for (const char* start : {"/", "[", "./", "inlined)", "unknown)", "bpf_"}) {
      if (absl::StartsWith(inside, start)) return at;
    }
    const absl::string_view word = before.substr(before.rfind(' ') + 1);
    if (word == "[unknown]" || WithoutOffset(word) != word) return at;
    if (std::exchange(is_last, false) && IsBareBinary(inside)) return at;
  }
  return kNowhere;
}

// The ")" that ends a binary's name, which may be "/bin/a (deleted)". Other fields may follow it,
// and the branches of -F brstacksym, "FROM/TO/P/-/-/4/", do so without a blank.
size_t FindClosing(absl::string_view text, size_t opening) {
  int depth = 0;
  bool is_first = true;
  for (size_t at = opening; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (depth > 0 || text[at] != ')') continue;
    if (at + 1 == text.size() || text[at + 1] == ' ') return at;
    if (std::exchange(is_first, false) && HasBranches(text.substr(at))) return at;
  }
  return absl::EndsWith(text, ")") ? text.size() - 1 : kNowhere;
}

// Where the flags of the first branch are: in a transaction, and aborted.
size_t FindBranchFlags(absl::string_view text) {
  size_t first = kNowhere;
  for (const char* flags : {"/-/-/", "/X/-/", "/X/A/", "/-/A/"}) {
    first = std::min(first, text.find(flags));
  }
  return first;
}

// Without its binary, nothing marks where a symbol ends and the fields after it begin. The first
// branch may even touch it, which leaves no name.
absl::string_view WithoutLaterFields(absl::string_view text) {
  if (!absl::StrContains(text, '/') && !absl::StrContains(text, "  ")) return text;
  if (const size_t flags = FindBranchFlags(text); flags != kNowhere) {
    const size_t blank = text.rfind(' ', flags);
    return text.substr(0, blank == kNowhere ? 0 : blank);
  }
  const size_t gap = text.find("  ");
  return gap != kNowhere && IsMemoryFields(text.substr(gap)) ? text.substr(0, gap) : text;
}

// Without a time to go by, a word that ends in a colon may also be in a COMM: "tmux: server".
bool IsEvent(Words words, size_t at) {
  absl::string_view name = words[at].text;
  if (!absl::ConsumeSuffix(&name, ":") || name.empty()) return false;
  return at + 1 == words.size() || IsAddress(words[at + 1]) || IsTracepoint(name) ||
         (at > 0 && IsId(words[at - 1].text));
}

// Reads the fields before the time from the right, and leaves the rest as the COMM. If the text's
// padding is intact, it tells a TID from a number that ends the COMM.
void ReadTask(Words words, bool is_padded, Heading& heading) {
  const auto last = [&] { return words.empty() ? absl::string_view() : words.back().text; };
  if (words.size() >= 2 && absl::StrContains(last(), ':') && ConsistsOf(last(), "0123456789:.") &&
      ConsistsOf(words[words.size() - 2].text, "0123456789-")) {
    words.remove_suffix(2);  // The date and the time of day.
  }
  if (words.size() >= 2 && ConsistsOf(last(), "KUHGgMESp") && IsId(words[words.size() - 2].text)) {
    words.remove_suffix(1);  // MISC.
  }
  heading.cpu = Cpu(last());
  if (heading.cpu) words.remove_suffix(1);
  if (IsPidAndTid(last())) {
    heading.pid = Decimal(last().substr(0, last().find('/')));
    heading.tid = Decimal(last().substr(last().find('/') + 1));
  } else if (!words.empty() && (!is_padded || heading.cpu || words.back().width >= kTidWidth)) {
    heading.tid = Decimal(last());
  }
  if (heading.tid) words.remove_suffix(1);
  if (words.empty()) return;
  const char* begin = words.front().text.data();
  heading.comm = absl::string_view(begin, last().data() + last().size() - begin);
}

// The last address is the IP: that of the data, from -F addr, comes before it. But a traced branch
// is "IP => TARGET".
std::optional<Frame> FindFrame(Words words, absl::string_view line, absl::string_view event) {
  const auto is_arrow = [](const Word& a, const Word& b) { return a.text == "=>" && IsAddress(b); };
  if (const auto* arrow = std::adjacent_find(words.begin(), words.end(), is_arrow);
      arrow != words.end() && !IsTracepoint(event)) {
    line.remove_suffix(From(*arrow, line).size());
    words = words.first(arrow - words.begin());
  }
  const auto address = std::find_if(words.rbegin(), words.rend(), IsAddress);
  if (address != words.rend()) {
    const std::optional<Frame> frame = ParseFrame(From(*address, line));
    const bool may_be_text = IsTracepoint(event) && &*address != words.data();
    return frame && (frame->is_closed || !may_be_text) ? frame : std::nullopt;
  }
  if (words.empty() || IsTracepoint(event)) return std::nullopt;
  const std::optional<Frame> unpadded = ParseFrame(From(words.front(), line));
  return unpadded && unpadded->is_closed ? unpadded : std::nullopt;
}

// These two give the words that follow the event.
Words ReadTimedFields(Words words, size_t time, bool is_padded, Heading& heading) {
  heading.nanos = Time(words[time].text);
  ReadTask(words.first(time), is_padded, heading);
  words.remove_prefix(time + 1);
  if (!words.empty() && !IsAddress(words.front())) heading.period = Period(words.front().text);
  if (heading.period) words.remove_prefix(1);
  if (!words.empty() && absl::EndsWith(words.front().text, ":")) {
    heading.event = absl::StripSuffix(words.front().text, ":");
    words.remove_prefix(1);
  }
  return words;
}

Words ReadUntimedFields(Words words, bool is_padded, Heading& heading) {
  size_t end = 0;
  // A padded COMM such as "cc1" looks like an address, but an IP has one more blank before it.
  const auto is_comm = [&] { return end == 0 && words[0].width == kAddressWidth; };
  while (end < words.size() && !IsEvent(words, end) && (is_comm() || !IsAddress(words[end]))) ++end;
  Words task = words.first(end);
  if (end < words.size() && !IsAddress(words[end])) {
    heading.event = absl::StripSuffix(words[end++].text, ":");
  }
  if (!task.empty() && task.back().width >= kPeriodWidth) heading.period = Period(task.back().text);
  if (heading.period) task.remove_suffix(1);
  // A line of a name and a short number has no padding to lose, and is more often a COMM: "pool 2".
  ReadTask(task, is_padded || heading.event.empty(), heading);
  return words.subspan(end);
}

}  // namespace

bool IsTracepoint(absl::string_view event) {
  const size_t colon = event.find(':');
  if (colon == kNowhere || absl::StartsWith(event, "mem:")) return false;
  const absl::string_view name = event.substr(colon + 1);
  return !name.empty() && !ConsistsOf(name, "ukhpPGHISDWebR");
}

bool HasBranches(absl::string_view text) { return FindBranchFlags(text) != kNowhere; }

bool IsMemoryFields(absl::string_view text) {
  bool is_first = true;
  for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    const bool is_address = std::exchange(is_first, false) && Hex(word);
    const bool is_size = absl::ascii_isdigit(word.front()) && ConsistsOf(word, "0123456789BKMG");
    if (!is_address && !is_size && word != "N/A") return false;
  }
  return true;
}

Heading ParseHeading(absl::string_view line) {
  line = line.substr(0, std::min(line.find(" ilen: "), line.find(" insn: ")));
  const auto all = SplitWords(line);
  const Words words = all;
  const bool is_padded = absl::StrContains(line, "  ");
  size_t time = 0;
  while (time < words.size() && !Time(words[time].text)) ++time;
  Heading heading;
  const Words rest = time < words.size() ? ReadTimedFields(words, time, is_padded, heading)
                                         : ReadUntimedFields(words, is_padded, heading);
  heading.frame = FindFrame(rest, line, heading.event);
  return heading;
}

std::optional<Frame> ParseFrame(absl::string_view line) {
  line = absl::StripLeadingAsciiWhitespace(line);
  const size_t blank = std::min(line.find(' '), line.size());
  const std::optional<uint64_t> address = Hex(line.substr(0, blank));
  if (!address) return std::nullopt;
  Frame frame = {*address};
  absl::string_view text = line.substr(blank);
  const size_t opening = FindBinary(text);
  if (const size_t closing = opening == kNowhere ? kNowhere : FindClosing(text, opening);
      closing != kNowhere) {
    const absl::string_view inside = WithoutOffset(text.substr(opening + 2, closing - opening - 2));
    frame.is_closed = true;
    frame.is_inlined = inside == "inlined";
    if (!frame.is_inlined && inside != "[unknown]" && inside != "unknown") frame.binary = inside;
    text = text.substr(0, opening);
  } else {
    text = WithoutLaterFields(text);
  }
  text = absl::StripAsciiWhitespace(WithoutOffset(text));
  if (text != "[unknown]") frame.symbol = text;
  return frame;
}

SourceLine ParseSourceLine(absl::string_view line) {
  SourceLine source;
  line = absl::StripLeadingAsciiWhitespace(line);
  line = line.substr(0, std::min(line.find(" ilen: "), line.find(" insn: ")));
  source.is_inlined = absl::ConsumeSuffix(&line, " (inlined)");
  line = line.substr(0, line.find(" (discriminator "));
  const size_t colon = line.rfind(':');
  if (colon == kNowhere || absl::StartsWith(line, "??")) return source;
  if (const std::optional<uint32_t> number = Number<uint32_t>(line.substr(colon + 1), 10)) {
    source.file = line.substr(0, colon);
    source.line = *number;
  }
  return source;
}

}  // namespace profconv::stacks
