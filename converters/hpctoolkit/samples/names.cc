#include "converters/hpctoolkit/samples/names.h"

#include <optional>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/path.h"
#include "symbolize/demangle/demangle.h"
#include "symbolize/demangle/printed_names.h"

namespace profconv::hpctoolkit {
namespace {

// "libc.so.6+0x1f720". Empty if the module or the address is unknown.
std::string AddressName(const Tree& tree, const Place& place) {
  if (place.module == 0 || place.address == ElfAddress()) return "";
  return absl::StrCat(BaseName(tree.strings[place.module]), "+0x",
                      absl::Hex(place.address.value()));
}

std::string UnknownProcedureName(const Tree& tree, const Place& place) {
  if (std::string address = AddressName(tree, place); !address.empty()) return address;
  if (const std::string line = LineName(tree, place); !line.empty()) {
    return absl::StrCat("[unknown procedure at ", line, "]");
  }
  if (place.module == 0) return "[unknown procedure]";
  return absl::StrCat("[unknown procedure in ", BaseName(tree.strings[place.module]), "]");
}

// hpcprof appends " [MODULE]" where it found no source. The mapping says that already. The module's
// file may have another name than the one that it was loaded by: "vmlinux.11ac0300".
absl::string_view WithoutModule(absl::string_view name, absl::string_view module) {
  const size_t open = name.rfind(" [");
  if (open == absl::string_view::npos || open == 0 || name.back() != ']') return name;
  const absl::string_view inside = name.substr(open + 2, name.size() - open - 3);
  const bool is_module = !inside.empty() && absl::StartsWith(BaseName(module), inside);
  return is_module ? name.substr(0, open) : name;
}

}  // namespace

bool IsSourceFile(absl::string_view file) {
  return !file.empty() && !absl::StartsWith(file, "<unknown file>") &&
         !absl::StartsWith(file, "~unknown-file~") && !(file.front() == '[' && file.back() == ']');
}

std::string ProcedureName(const Tree& tree, const Procedure& procedure, DemangleStyle style) {
  Place place = procedure.start;
  absl::string_view name = WithoutModule(tree.strings[procedure.name], tree.strings[place.module]);
  if (name.empty() || absl::ConsumePrefix(&name, "<unknown procedure>") ||
      absl::ConsumePrefix(&name, "~unknown-proc~")) {
    uint64_t address = 0;
    if (absl::SimpleHexAtoi(name.substr(0, name.find(" [")), &address)) {
      place.address = ElfAddress(address);
    }
    return UnknownProcedureName(tree, place);
  }
  // pprof takes a placeholder such as "<gpu kernel>" for template arguments, and erases it.
  if (name.front() == '<' && name.find('>') == name.size() - 1) {
    return absl::StrCat("[", name.substr(1, name.size() - 2), "]");
  }
  // hpcprof demangles most names, but not all of those in GPU binaries.
  if (std::optional<std::string> demangled = TryDemangle(name, style)) return *demangled;
  return ShortenCppName(name, style);
}

std::string LoopName(const Tree& tree, const Place& loop, absl::string_view procedure) {
  std::string where = LineName(tree, loop);
  if (where.empty()) where = AddressName(tree, loop);
  return where.empty() ? absl::StrCat("loop in ", procedure) : absl::StrCat("loop at ", where);
}

std::string LineName(const Tree& tree, const Place& place) {
  const absl::string_view file = tree.strings[place.file];
  if (place.line == 0 || !IsSourceFile(file)) return "";
  return absl::StrCat(BaseName(file), ":", place.line);
}

StringId MainModule(const Tree& tree) {
  StringId best = 0;
  int best_score = 0;
  std::vector<bool> seen(tree.strings.size());
  const auto consider = [&](StringId module, int score) {
    if (module == 0) return;
    if (!seen[module]) {
      seen[module] = true;
      const absl::string_view name = BaseName(tree.strings[module]);
      if (name == tree.strings[tree.title]) score = 3;
      if (score == 0 && !absl::StrContains(name, ".")) score = 1;
    }
    if (score <= best_score) return;
    best = module;
    best_score = score;
  };
  for (const Procedure& procedure : tree.procedures) {
    consider(procedure.start.module, tree.strings[procedure.name] == "main" ? 2 : 0);
  }
  for (const Context& context : tree.contexts) consider(context.place.module, 0);
  return best;
}

}  // namespace profconv::hpctoolkit
