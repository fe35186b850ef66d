#include "converters/legacy/names/raw_symbols.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "converters/legacy/names/cpp_names.h"
#include "converters/legacy/scanner.h"
#include "symbolize/demangle/printed_names.h"

namespace profconv::legacy {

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
    if (entry == names_.end()) continue;
    std::vector<absl::string_view> names = SplitJoinedNames(entry->second);
    std::reverse(names.begin(), names.end());  // The scripts put the outermost first.
    NameLocation(conversion, id, names);
  }
}

}  // namespace profconv::legacy
