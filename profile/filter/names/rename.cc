#include "profile/filter/names/rename.h"

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/filter/names/tidy_name.h"
#include "profile/filter/nearest_names.h"

namespace profconv {
namespace {

StringId NameOf(const Function& function) {
  return function.name != 0 ? function.name : function.system_name;
}

}  // namespace

void TidyNames(Profile& profile) {
  struct Parts {
    StringId name = 0;
    StringId file = 0;
    int64_t line = 0;
  };
  const NameTidier tidier;
  StringTable& strings = profile.strings;
  std::vector<std::optional<bool>> may_have_clones(strings.size());  // By file.
  absl::flat_hash_map<std::pair<StringId, bool>, Parts> known;
  std::vector<int64_t> lines(profile.functions.size());
  for (FunctionId id = 0; id < lines.size(); ++id) {
    Function& function = profile.functions[id];
    const StringId name = NameOf(function);
    std::optional<bool>& may_be_clone = may_have_clones[function.file];
    if (!may_be_clone) may_be_clone = tidier.MayHaveClones(strings[function.file]);
    const auto [entry, is_new] = known.try_emplace({name, *may_be_clone});
    Parts& parts = entry->second;
    if (is_new) {
      const TidyName tidy = tidier.Tidy(strings[name], *may_be_clone);
      parts = {strings.Intern(tidy.name), strings.Intern(tidy.file), tidy.line};
    }
    if (parts.name == name) continue;
    if (function.system_name == 0) function.system_name = name;
    function.name = parts.name;
    if (function.file == 0) function.file = parts.file;
    lines[id] = parts.line;
  }
  profile.locations.ForEachLine([&](Line& line) {
    if (line.line == 0) line.line = lines[line.function];
  });
}

absl::StatusOr<Renaming> Renaming::Compile(const std::string& expression,
                                           const std::string& replacement) {
  ASSIGN_OR_RETURN(Pattern pattern, Pattern::Compile(expression));
  RETURN_IF_ERROR(pattern.CheckReplacement(replacement));
  return Renaming(expression, std::move(pattern), replacement);
}

void Renaming::Apply(Profile& profile, Diagnostics& diagnostics) const {
  std::vector<StringId> renamed(profile.strings.size());
  bool has_matched = false;
  for (Function& function : profile.functions) {
    const StringId name = NameOf(function);
    if (name != 0 && renamed[name] == 0) {
      std::string text(profile.strings[name]);
      has_matched |= pattern_.Replace(replacement_, text);
      renamed[name] = text.empty() ? name : profile.strings.Intern(text);
    }
    if (renamed[name] == name) continue;
    function.name = renamed[name];
    function.system_name = 0;
  }
  if (has_matched) return;
  diagnostics.Note(Printable(absl::StrCat("rename \"", expression_, "\" matches no function",
                                          SuggestFunctions(expression_, profile))));
}

}  // namespace profconv
