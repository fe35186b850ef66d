#include "converters/massif/tree.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "converters/named_code/named_code.h"

namespace profconv::massif {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;
constexpr size_t kMaxInlined = 64;

absl::string_view TakeWord(absl::string_view& text) {
  const absl::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = absl::StripLeadingAsciiWhitespace(text.substr(word.size()));
  return word;
}

// Where the group in parentheses starts that ends the text. A path may hold parentheses too.
size_t FindLastGroup(absl::string_view text) {
  if (!absl::EndsWith(text, ")")) return kNowhere;
  size_t depth = 0;
  for (size_t at = text.size() - 1; at > 0; --at) {
    if (text[at] == ')') ++depth;
    if (text[at] == '(' && --depth == 0) return text[at - 1] == ' ' ? at : kNowhere;
  }
  return kNowhere;
}

struct Code {
  NamedFrame symbol;
  absl::string_view module;
  uint64_t address = 0;
};

// "0x4005F2: f(int) (a.cc:31)", "0x4005F2: f (in /lib/a.so)" or "0x4005F2: ???".
Code ParseLabel(absl::string_view label) {
  Code code;
  if (absl::StartsWith(label, "in ") && absl::StrContains(label, "threshold")) {
    code.symbol.name = "[below threshold]";
    return code;
  }
  if (absl::StartsWith(label, "0x") &&
      !absl::SimpleHexAtoi(absl::StripSuffix(TakeWord(label), ":"), &code.address)) {
    code.address = 0;
  }
  if (const size_t open = FindLastGroup(label); open != kNowhere) {
    absl::string_view place = label.substr(open + 1, label.size() - open - 2);
    const size_t colon = place.rfind(':');
    uint32_t line = 0;
    // heaptrack_print, which writes this format too, leaves out the word before a binary.
    if (absl::ConsumePrefix(&place, "in ") || absl::ConsumePrefix(&place, "within ") ||
        (colon == kNowhere && absl::StartsWith(place, "/"))) {
      code.module = place;
      label = label.substr(0, open - 1);
    } else if (colon != kNowhere && absl::SimpleAtoi(place.substr(colon + 1), &line)) {
      code.symbol.file = place.substr(0, colon);
      code.symbol.line = line;
      label = label.substr(0, open - 1);
    }
  }
  if (label != "???") code.symbol.name = label;
  return code;
}

}  // namespace

absl::Status Tree::AddLine(absl::string_view line) {
  absl::string_view head = TakeWord(line);
  uint64_t children = 0;
  int64_t bytes = 0;
  if (!absl::ConsumePrefix(&head, "n") || !absl::ConsumeSuffix(&head, ":") ||
      !absl::SimpleAtoi(head, &children) || !absl::SimpleAtoi(TakeWord(line), &bytes) ||
      bytes < 0) {
    return absl::InvalidArgumentError("expected a node of the tree, such as \"n1: 64 LABEL\"");
  }
  size_t parent = 0;
  if (open_.empty()) {
    bytes_ = bytes;
  } else {
    parent = open_.back().node;
    --open_.back().children_left;
    nodes_[parent].own_bytes -= bytes;
    if (nodes_[parent].own_bytes < 0) {
      return absl::InvalidArgumentError("the node and its siblings exceed their parent's bytes");
    }
  }
  if (children == 0) frames_ += open_.size();
  open_.push_back({nodes_.size(), children});
  nodes_.push_back({parent, bytes, std::string(line)});
  while (!open_.empty() && open_.back().children_left == 0) {
    open_.pop_back();
    if (!open_.empty() && open_.back().children_left == 0 &&
        nodes_[open_.back().node].own_bytes > 0) {
      frames_ += open_.size();
    }
  }
  if (open_.size() > kMaxDepth || frames_ > kMaxFrames) {
    return absl::InvalidArgumentError(absl::StrCat("the tree is past the limit of ", kMaxDepth,
                                                   " levels or ", kMaxFrames, " frames"));
  }
  return absl::OkStatus();
}

void Tree::AddTo(NamedBuilder& builder) const {
  // Inlined functions share an address, and so a location. A node's has it as the outermost frame.
  struct Place {
    Code code;
    LocationId location = 0;
    size_t callee = 0;  // The node of the next location toward the allocator.
  };
  std::vector<Place> places(nodes_.size());
  std::vector<NamedFrame> symbols;
  for (size_t node = 1; node < nodes_.size(); ++node) {
    Place& place = places[node];
    const Code& code = place.code = ParseLabel(nodes_[node].label);
    const size_t parent = nodes_[node].parent;
    bool is_shared = code.address != 0 && code.address == places[parent].code.address;
    symbols = {code.symbol};
    for (size_t at = parent; is_shared && at != places[parent].callee; at = nodes_[at].parent) {
      symbols.push_back(places[at].code.symbol);
      // Recursion repeats an address too, but with the same label.
      is_shared = nodes_[at].label != nodes_[node].label && symbols.size() <= kMaxInlined;
    }
    if (!is_shared) symbols.resize(1);
    std::reverse(symbols.begin(), symbols.end());
    place.callee = is_shared ? places[parent].callee : parent;
    place.location =
        AddNamedCode(builder, symbols, AddUnplacedModule(builder, code.module), code.address);
  }
  for (size_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].own_bytes == 0) continue;
    StackId stack = kEmptyStack;
    for (size_t at = node; at != 0; at = places[at].callee) {
      stack = builder.AddStack(stack, places[at].location);
    }
    builder.Add(stack, kNoLabels, {{0, nodes_[node].own_bytes}});
  }
}

}  // namespace profconv::massif
