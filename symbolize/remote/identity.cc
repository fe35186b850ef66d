#include "symbolize/remote/identity.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/input.h"
#include "base/path.h"
#include "profile/codec.h"
#include "profile/mapping_traits.h"
#include "symbolize/demangle/demangle.h"

namespace profconv::remote {
namespace {

constexpr size_t kMaxQuoted = 80;
constexpr size_t kMaxCommandWords = 64;

absl::string_view FileName(absl::string_view path) { return BaseName(WithoutDeleted(path)); }

// "read" and "__libc_read", or "server" and "server-1.2". A letter or two would match by chance.
bool Resembles(absl::string_view a, absl::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return a == b || (a.size() >= 3 && absl::StrContains(b, a));
}

// Without mangling, type arguments, a clone's suffix and a symbol's version.
std::string Stem(absl::string_view symbol) {
  std::string name = Demangle(symbol, DemangleStyle::kShort);
  for (const char* end : {"[", "<", "@", ".cold", ".part.", ".isra.", ".constprop."}) {
    name.resize(std::min(name.size(), name.find(end, 1)));
  }
  return name;
}

}  // namespace

bool AgreesWith(const Profile& profile, LocationId location, absl::string_view name) {
  const std::string stem = Stem(name);
  for (const Line& line : profile.locations.lines(location)) {
    const Function& function = profile.functions[line.function];
    for (const StringId known : {function.system_name, function.name}) {
      if (known != 0 && Resembles(stem, Stem(profile.strings[known]))) return true;
    }
  }
  return false;
}

Identity::Identity(const Profile& profile, const std::vector<LocationId>& witnesses,
                   SymbolPage& page)
    : profile_(profile) {
  HearWitnesses(witnesses, page);
  const bool has_files = std::any_of(profile.mappings.begin(), profile.mappings.end(),
                                     [&](const Mapping& mapping) { return IsFile(mapping); });
  if (!has_files || !objection_to_all_.empty() || ReadMappings(page)) return;
  ReadCommandLine(page);
}

std::string Identity::Objection(const Mapping* mapping) const {
  if (!objection_to_all_.empty()) return objection_to_all_;
  if (const auto found = objections_.find(mapping); found != objections_.end()) {
    return found->second;
  }
  if (mapping == nullptr || !IsFile(*mapping)) return "";
  if (!own_.mappings.empty()) return CompareMappings(*mapping);
  if (IsOnCommandLine(*mapping)) return "";
  for (const Mapping& other : profile_.mappings) {
    if (other.start < mapping->limit && mapping->start < other.limit && IsFile(other) &&
        (other.file != mapping->file || other.build_id != mapping->build_id)) {
      return absl::StrCat("the profile has both ", profile_.strings[mapping->file], " and ",
                          profile_.strings[other.file], " at the same addresses");
    }
  }
  return "";
}

void Identity::HearWitnesses(const std::vector<LocationId>& witnesses, const SymbolPage& page) {
  struct Votes {
    int balance = 0;
    LocationId example = 0;  // Of a disagreement.
  };
  std::map<MappingId, Votes> votes;
  for (const LocationId id : witnesses) {
    const absl::string_view name = page.NameOf(profile_.locations[id].address);
    if (name.empty()) continue;
    Votes& vote = votes[profile_.locations[id].mapping];
    const bool agrees = AgreesWith(profile_, id, name);
    vote.balance += agrees ? 1 : -1;
    if (!agrees) vote.example = id;
  }
  for (const auto& [mapping, vote] : votes) {
    if (vote.balance >= 0) continue;
    const RuntimeAddress address = profile_.locations[vote.example].address;
    const Function& known =
        profile_.functions[profile_.locations.lines(vote.example).back().function];
    std::string objection = absl::StrCat(
        "it has ", page.NameOf(address).substr(0, kMaxQuoted), " at 0x", absl::Hex(address.value()),
        ", where the profile has ",
        profile_.strings[known.name != 0 ? known.name : known.system_name].substr(0, kMaxQuoted));
    // Libraries are full of aliases, so one of them does not speak for the whole process.
    const bool is_main = mapping == 0 || mapping == kNoMapping;
    (is_main ? objection_to_all_ : objections_[&profile_.mappings[mapping]]) = std::move(objection);
  }
}

// Each of Go's profiles lists the process's mappings with their build IDs. This is the smallest.
bool Identity::ReadMappings(SymbolPage& page) {
  std::optional<std::string> bytes = page.is_go() ? page.GetSibling("threadcreate") : std::nullopt;
  if (!bytes) return false;
  Input input = Input::FromBytes(*std::move(bytes), "");
  absl::StatusOr<Profile> own = ReadProfile(input);
  if (!own.ok() || own->mappings.empty() || own->mappings[0].file == 0) return false;
  own_ = *std::move(own);
  return true;
}

void Identity::ReadCommandLine(SymbolPage& page) {
  const std::string text = page.GetSibling("cmdline").value_or("");
  const absl::string_view start = absl::StripLeadingAsciiWhitespace(text);
  // Some servers give one page for every path, and a program may run itself by no name of its own.
  for (const char* useless : {"<", "{", "num_symbols:", "/proc/"}) {
    if (absl::StartsWith(start, useless)) return;
  }
  const absl::ByAnyChar separators(absl::string_view("\0\r\n ", 4));
  for (const absl::string_view word : absl::StrSplit(text, separators, absl::SkipEmpty())) {
    if (command_.size() == kMaxCommandWords || word[0] == '-') break;
    command_.emplace_back(FileName(word));
  }
  const std::vector<Mapping>& mappings = profile_.mappings;
  const absl::string_view program = FileName(profile_.strings[mappings[0].file]);
  const auto is_run = [&](const Mapping& mapping) {
    return IsFile(mapping) && IsOnCommandLine(mapping);
  };
  if (command_.empty() || !IsFile(mappings[0]) || absl::StrContains(program, ".so") ||
      std::any_of(mappings.begin(), mappings.end(), is_run)) {
    return;
  }
  objection_to_all_ =
      absl::StrCat("it runs ", command_[0].substr(0, kMaxQuoted), ", not ", program);
}

std::string Identity::CompareMappings(const Mapping& mapping) const {
  const absl::string_view name = FileName(profile_.strings[mapping.file]);
  const absl::string_view build_id = profile_.strings[mapping.build_id];
  const auto load_address = [](const Mapping& m) { return m.start - m.offset.value(); };
  std::string objection = absl::StrCat("it has not loaded ", name, " where the profile has it");
  for (const Mapping& own : own_.mappings) {
    if (own.limit <= mapping.start || mapping.limit <= own.start) continue;
    const absl::string_view own_name = FileName(own_.strings[own.file]);
    const absl::string_view own_id = own_.strings[own.build_id];
    // perf pads a short build ID, and cuts a long one.
    const bool is_same =
        build_id.empty() || own_id.empty()
            ? name == own_name
            : absl::StartsWith(build_id, own_id) || absl::StartsWith(own_id, build_id);
    if (is_same && load_address(own) == load_address(mapping)) return "";
    if (is_same) continue;
    objection = name == own_name
                    ? absl::StrCat("its ", name, " does not have the recorded build ID ", build_id)
                    : absl::StrCat("it runs ", own_name.substr(0, kMaxQuoted), ", not ", name);
  }
  return objection;
}

bool Identity::IsOnCommandLine(const Mapping& mapping) const {
  const absl::string_view name = FileName(profile_.strings[mapping.file]);
  return std::any_of(command_.begin(), command_.end(),
                     [&](const std::string& word) { return Resembles(word, name); });
}

bool Identity::IsFile(const Mapping& mapping) const {
  return KindOf(profile_, mapping) == MappingKind::kFile;
}

}  // namespace profconv::remote
