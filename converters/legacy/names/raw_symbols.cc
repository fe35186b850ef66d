#include "converters/legacy/names/raw_symbols.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "converters/legacy/names/cpp_names.h"
#include "converters/legacy/scanner.h"

namespace profconv::legacy {
namespace {

// A name from nm may end in its symbol's version and address: "f@@GLIBC_2.2<0000000000001180>".
absl::string_view WithoutSuffixes(absl::string_view name) {
  for (const size_t digits : {16, 8}) {
    if (name.size() < digits + 2) continue;
    const absl::string_view tail = name.substr(name.size() - digits - 2);
    if (tail.front() == '<' && tail.back() == '>' &&
        std::all_of(tail.begin() + 1, tail.end() - 1, absl::ascii_isxdigit)) {
      name.remove_suffix(tail.size());
      break;
    }
  }
  return name.substr(0, name.find("@@"));
}

bool EndsInOperatorKeyword(absl::string_view text) {
  return absl::ConsumeSuffix(&text, "operator") &&
         (text.empty() || text.back() == ':' || text.back() == ' ');
}

// Innermost first. The text has them outermost first, joined by "--".
std::vector<absl::string_view> SplitInlined(absl::string_view text) {
  std::vector<absl::string_view> names;
  size_t start = 0;
  int parentheses = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    parentheses += (text[i] == '(') - (text[i] == ')');
    if (text[i] != '-' || text[i + 1] != '-' || parentheses > 0) continue;
    const absl::string_view name = text.substr(start, i - start);
    if (EndsInOperatorKeyword(name)) {
      // Three dashes are operator- and a separator.
      const absl::string_view rest = text.substr(i);
      if (!absl::StartsWith(rest, "---") || absl::StartsWith(rest, "----")) ++i;
      continue;
    }
    names.push_back(WithoutSuffixes(name));
    start = ++i + 1;
  }
  names.push_back(WithoutSuffixes(text.substr(start)));
  std::reverse(names.begin(), names.end());
  return names;
}

}  // namespace

RawSymbols RawSymbols::Read(Source& source) {
  RawSymbols symbols;
  absl::string_view line;
  source.Next(line);
  while (source.Next(line) && line != "---") {
    Scanner scanner(line);
    if (uint64_t address = 0; scanner.Address(address)) {
      symbols.names_[address] = std::string(scanner.Rest());
    } else if (scanner.Take("binary=")) {
      if (scanner.Rest() != "(unknown)") symbols.binary_ = std::string(scanner.Rest());
    } else if (scanner.Take("---") || KindOfHeader(line)) {
      source.Unread();
      break;
    } else if (!absl::StrContains(line, '=')) {
      source.Reject("ADDRESS NAME");
    }
  }
  return symbols;
}

// A caller's key is its return address less one, as its location's address is. The tools differ
// over the leaf: both leave a heap's as it is, though it too is a return address, and jeprof takes
// one from the running instruction of a CPU profile.
void RawSymbols::Apply(Conversion& conversion, bool has_running_leaf) const {
  const Profile& profile = conversion.profile;
  std::vector<bool> was_running(profile.locations.size());
  for (size_t i = 0; has_running_leaf && i < profile.samples.size(); ++i) {
    if (!profile.samples.stack(i).empty()) was_running[profile.samples.stack(i)[0]] = true;
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    const uint64_t address = profile.locations[id].address.value();
    auto entry = names_.find(address);
    if (entry == names_.end()) entry = names_.find(was_running[id] ? address - 1 : address + 1);
    if (entry != names_.end()) NameLocation(conversion, id, SplitInlined(entry->second));
  }
}

}  // namespace profconv::legacy
