#include "converters/callgrind/functions.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "converters/named_code/named_code.h"

namespace profconv::callgrind {
namespace {

constexpr size_t kMaxNameSize = size_t{64} << 10;

// Up to the quote that starts the level or the callers. That of a Rust lifetime follows
// punctuation.
absl::string_view WithoutContext(absl::string_view symbol) {
  size_t quote = symbol.find('\'', 1);
  while (quote != absl::string_view::npos && absl::StrContains("<& ,(", symbol[quote - 1])) {
    quote = symbol.find('\'', quote + 1);
  }
  return symbol.substr(0, quote);
}

// Python's converters write "NAME:LINE" or "NAME MODULE:LINE".
void SplitPythonName(NamedFrame& frame) {
  const size_t colon = frame.name.rfind(':');
  uint32_t line = 0;
  if (colon == 0 || colon == absl::string_view::npos ||
      !absl::SimpleAtoi(frame.name.substr(colon + 1), &line)) {
    return;
  }
  frame.start_line = line;
  frame.name = frame.name.substr(0, colon);
  const size_t end = frame.name[0] == '<' ? frame.name.find('>') : 0;
  frame.name = frame.name.substr(0, frame.name.find(' ', end));
}

}  // namespace

std::optional<StringId> Names::Read(absl::string_view value) {
  const auto intern = [&](absl::string_view text) {
    text = absl::StripLeadingAsciiWhitespace(text).substr(0, kMaxNameSize);
    return text.empty() || text == "???" ? 0 : texts_.Intern(text);
  };
  value = absl::StripLeadingAsciiWhitespace(value);
  size_t end = 1;
  uint64_t number = 0;
  for (; end < value.size() && absl::ascii_isdigit(value[end]); ++end) {
    number = number * 10 + (value[end] - '0');
  }
  if (end == 1 || end == value.size() || value[0] != '(' || value[end] != ')') return intern(value);
  if (end + 1 < value.size()) return by_number_[number] = intern(value.substr(end + 1));
  const auto found = by_number_.find(number);
  return found == by_number_.end() ? std::nullopt : std::optional(found->second);
}

graph::Node Functions::NodeOf(StringId object, StringId file, StringId symbol) {
  const auto [entry, is_new] = node_numbers_.try_emplace({object, file, symbol});
  if (is_new) {
    entry->second = graph_.AddNode();
    nodes_.push_back({object, symbol});
  }
  return entry->second;
}

LocationId Functions::LocationOf(graph::Node node, StringId file, int64_t line) {
  NodeInfo& info = nodes_[node];
  if (!info.has_lines) {
    info.has_lines = true;
    const absl::string_view symbol = symbols_[info.symbol];
    info.function =
        plain_symbols_.Intern(producer_ == Producer::kValgrind ? WithoutContext(symbol) : symbol);
  }
  const auto [entry, is_new] = locations_.try_emplace({info.object, info.function, file, line});
  if (is_new) entry->second = AddLocation(info, file, line);
  return entry->second;
}

LocationId Functions::AddLocation(const NodeInfo& node, StringId file, int64_t line) {
  const absl::string_view symbol = plain_symbols_[node.function];
  const MappingId module = AddUnplacedModule(builder_, objects_[node.object]);
  uint64_t address = 0;
  if (symbol.empty() || (absl::StartsWith(symbol, "0x") && absl::SimpleHexAtoi(symbol, &address))) {
    return builder_.AddFrames({}, {module, RuntimeAddress(address)});
  }
  NamedFrame frame = {symbol, symbol, files_[file], line};
  if (producer_ == Producer::kValgrind) {
    std::string& name = short_names_[node.function];
    if (name.empty()) name = FunctionAlone(symbol);
    frame.name = name;
  } else if (producer_ == Producer::kOther) {
    SplitPythonName(frame);
    if (frame.file == "~") frame.file = "";
  }
  return builder_.AddFrame(frame, {module});
}

void Functions::MatchCalleesByName() {
  constexpr graph::Node kSeveral = UINT32_MAX;
  std::vector<graph::Node> by_symbol(symbols_.size(), graph::kOutside);
  for (graph::Node node = graph::kOutside + 1; node < nodes_.size(); ++node) {
    if (!nodes_[node].has_lines) continue;
    graph::Node& match = by_symbol[nodes_[node].symbol];
    match = match == graph::kOutside ? node : kSeveral;
  }
  graph_.ReplaceCallees([&](graph::Node callee) {
    const graph::Node match = by_symbol[nodes_[callee].symbol];
    return nodes_[callee].has_lines || match == graph::kOutside || match == kSeveral ? callee
                                                                                     : match;
  });
}

}  // namespace profconv::callgrind
