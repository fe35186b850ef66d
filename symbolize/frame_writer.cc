#include "symbolize/frame_writer.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "profile/mapping_traits.h"
#include "symbolize/demangle/demangle.h"
#include "symbolize/demangle/java_names.h"

namespace profconv {
namespace {

// Calls `work(i)` for each i below `count`, in portions that are worth a thread's while.
void ForEachName(Executor& executor, size_t count, absl::FunctionRef<void(size_t)> work) {
  constexpr size_t kPortion = 512;
  executor.For((count + kPortion - 1) / kPortion, [&](size_t portion) {
    for (size_t i = portion * kPortion; i < std::min(count, (portion + 1) * kPortion); ++i) work(i);
  });
}

// pprof takes a name that equals its system name for one that is yet to be demangled. If that looks
// like C++, it erases what stands in angle brackets or parentheses, and so all of "<module>".
void KeepFromPprof(const StringTable& strings, Function& function) {
  if (function.name != function.system_name) return;
  const absl::string_view name = strings[function.name];
  const bool is_like_cpp = name.find_first_of("<>[]") != name.npos || absl::StrContains(name, "::");
  if (is_like_cpp && name.find_first_of("<(") != name.npos) function.system_name = 0;
}

StringId SymbolOf(const Function& function) {
  return function.system_name != 0 ? function.system_name : function.name;
}

// What `name`, which was made from `symbol`, is in this style. Nothing if that is not known.
std::optional<std::string> Restyle(absl::string_view name, absl::string_view symbol,
                                   DemangleStyle style) {
  if (TryDemangle(symbol, DemangleStyle::kShort)) return Demangle(symbol, style);
  if (std::vector<JavaMethod> java =
          ParseJavaMethods(symbol, style == DemangleStyle::kNone ? DemangleStyle::kShort : style);
      java.size() == 1) {
    return style == DemangleStyle::kNone ? std::string(symbol) : std::move(java[0].name);
  }
  // As "f.cold" and "__GI_f" are to "f".
  const bool is_longer_form =
      absl::StartsWith(symbol, absl::StrCat(name, ".")) || symbol == absl::StrCat("__GI_", name);
  const bool wants_all = style == DemangleStyle::kFull || style == DemangleStyle::kNone;
  return is_longer_form && wants_all ? std::optional(std::string(symbol)) : std::nullopt;
}

}  // namespace

void NamedLocations::Demangle(DemangleStyle style, Executor& executor) {
  names.resize(answers.function_count());
  if (style == DemangleStyle::kNone) return;
  ForEachName(executor, names.size(), [&](size_t id) {
    const Frame function = answers.function(id);
    names[id] = function.name.empty() ? TryDemangle(function.system_name, style).value_or("")
                                      : std::string(function.name);
  });
}

void DemangleFunctions(const SymbolizeOptions& options, Executor& executor, Profile& profile) {
  std::vector<std::optional<std::string>> names(profile.functions.size());
  ForEachName(executor, names.size(), [&](size_t id) {
    const Function& function = profile.functions[id];
    const bool is_raw =
        function.name == 0 || function.system_name == 0 || function.name == function.system_name;
    const absl::string_view symbol = profile.strings[SymbolOf(function)];
    if (is_raw) {
      names[id] = TryDemangle(symbol, options.demangle);
    } else if (options.force || options.restyle) {
      names[id] = Restyle(profile.strings[function.name], symbol, options.demangle);
    }
  });
  for (size_t id = 0; id < names.size(); ++id) {
    Function& function = profile.functions[id];
    if (function.name != 0 && !names[id]) continue;
    function.system_name = SymbolOf(function);
    function.name = names[id] ? profile.strings.Intern(*names[id]) : function.system_name;
    KeepFromPprof(profile.strings, function);
  }
}

FrameWriter::FrameWriter(Profile& profile) : profile_(profile), builder_(profile) {
  // The builder shares only what was added through it.
  std::vector<FunctionId> new_id;
  for (const Function& function : std::exchange(profile.functions, {})) {
    new_id.push_back(builder_.AddFunction(function));
  }
  if (new_id.size() == profile.functions.size()) return;
  profile.locations.ForEachLine([&](Line& line) { line.function = new_id[line.function]; });
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): taken so that its memory is freed at once.
void FrameWriter::Write(NamedLocations named) {
  StringTable& strings = profile_.strings;
  std::vector<FunctionId> ids(named.answers.function_count());
  for (size_t id = 0; id < ids.size(); ++id) {
    const Frame function = named.answers.function(id);
    const StringId system_name = strings.Intern(function.system_name);
    const StringId name = named.names[id].empty() ? system_name : strings.Intern(named.names[id]);
    Function added = {name, system_name, strings.Intern(function.file), function.start_line};
    KeepFromPprof(strings, added);
    ids[id] = builder_.AddFunction(added);
  }
  std::vector<Line> lines;
  for (const auto& [location, answer] : named.locations) {
    const absl::Span<const Line> found = named.answers.lines(answer);
    const absl::Span<const Line> old = profile_.locations.lines(location);
    lines.assign(found.begin(), found.end());
    for (Line& line : lines) line.function = ids[line.function];
    // A bare symbol is no improvement on frames that have the same symbol and a line.
    const bool is_poorer = !old.empty() && old.back().line != 0 && lines.back().line == 0 &&
                           SymbolOf(profile_.functions[old.back().function]) ==
                               SymbolOf(profile_.functions[lines.back().function]);
    if (is_poorer) continue;
    replaced_frames_ |= !old.empty();
    profile_.locations.SetLines(location, lines);
  }
}

void FrameWriter::Finish() {
  if (replaced_frames_) DropUnusedFunctions();
  DescribeMappings(profile_);
}

void FrameWriter::DropUnusedFunctions() {
  constexpr FunctionId kUnused = UINT32_MAX;
  const std::vector<Function> old = std::exchange(profile_.functions, {});
  std::vector<FunctionId> new_id(old.size(), kUnused);
  for (LocationId id = 0; id < profile_.locations.size(); ++id) {
    for (const Line& line : profile_.locations.lines(id)) {
      if (new_id[line.function] != kUnused) continue;
      new_id[line.function] = profile_.functions.size();
      profile_.functions.push_back(old[line.function]);
    }
  }
  profile_.locations.ForEachLine([&](Line& line) { line.function = new_id[line.function]; });
}

}  // namespace profconv
