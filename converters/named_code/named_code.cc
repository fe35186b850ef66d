#include "converters/named_code/named_code.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "profile/mapping_traits.h"
#include "symbolize/demangle/demangle.h"
#include "symbolize/demangle/printed_names.h"

namespace profconv {
namespace {

absl::string_view WithoutVersion(absl::string_view symbol) {
  const size_t at = symbol.find('@');
  if (at == 0 || at == absl::string_view::npos) return symbol;
  // Versions are in capitals by custom, which tells them from "@plt" and from stdcall's "@8".
  const size_t version = symbol.find_first_not_of('@', at);
  const bool is_version = version != absl::string_view::npos &&
                          absl::ascii_isupper(symbol[version]) &&
                          symbol.find_first_of("@ ()", version) == absl::string_view::npos;
  return is_version ? symbol.substr(0, at) : symbol;
}

// The command may name a script or a link, and Java's names a class. A mapping without code then
// stands for the program, so that no library is taken for it.
void PutFirst(Profile& profile, absl::string_view program) {
  std::vector<Mapping>& mappings = profile.mappings;
  MappingId id = 0;
  while (id < mappings.size() &&
         BinaryName(profile.strings[mappings[id].file]) != BinaryName(program)) {
    ++id;
  }
  if (id == mappings.size()) {
    mappings.push_back({RuntimeAddress(0), RuntimeAddress(UINT64_MAX), FileOffset(kUnknownOffset),
                        profile.strings.Intern(program)});
    mappings.back().has_functions = true;
  }
  std::swap(mappings[0], mappings[id]);
  for (LocationId location = 0; location < profile.locations.size(); ++location) {
    MappingId& mapping = profile.locations[location].mapping;
    if (mapping == 0 || mapping == id) mapping = id - mapping;
  }
}

}  // namespace

std::string FunctionAlone(absl::string_view symbol) {
  symbol = WithoutVersion(symbol);
  if (absl::StartsWith(symbol, "_Z") || absl::StartsWith(symbol, "_R")) {
    std::optional<std::string> name = TryDemangle(symbol, DemangleStyle::kShort);
    if (name) return *std::move(name);
  }
  return ShortenCppName(symbol, DemangleStyle::kShort);
}

MappingId AddUnplacedModule(NamedBuilder& builder, absl::string_view file) {
  if (file.empty()) return kNoMapping;
  const MappingId id = builder.AddModule(file);
  builder.profile().mappings[id].offset = FileOffset(kUnknownOffset);
  return id;
}

LocationId AddNamedCode(NamedBuilder& builder, absl::Span<const NamedFrame> symbols,
                        MappingId module, uint64_t address) {
  std::vector<std::string> names;
  names.reserve(symbols.size());
  std::vector<NamedFrame> frames;
  for (const NamedFrame& symbol : symbols) {
    if (symbol.name.empty()) continue;
    names.push_back(FunctionAlone(symbol.name));
    frames.push_back({names.back(), symbol.name, symbol.file, symbol.line});
  }
  return builder.AddFrames(frames, {module, RuntimeAddress(frames.empty() ? address : 0)});
}

void NameProgram(Profile& profile, absl::string_view command_line, bool keep_arguments) {
  command_line = absl::StripAsciiWhitespace(command_line);
  const absl::string_view program = command_line.substr(0, command_line.find_first_of(" \t\n"));
  if (program.empty()) return;
  profile.AddComment(absl::StrCat("command: ", keep_arguments ? command_line : program));
  PutFirst(profile, program);
}

absl::StatusOr<Profile> FinishProfile(NamedBuilder& builder, absl::string_view input_name) {
  absl::StatusOr<Profile> profile = std::move(builder).Finish();
  if (!profile.ok()) return BadInput(input_name, profile.status().message());
  return profile;
}

}  // namespace profconv
