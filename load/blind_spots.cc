#include "load/blind_spots.h"

#include <elf.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/text.h"
#include "profile/mapping_traits.h"
#include "symbolize/files/linked_address.h"
#include "symbolize/files/profile_files.h"
#include "unwind/step/code.h"

namespace profconv {
namespace {

constexpr size_t kDraws = 400;
constexpr size_t kLeastDraws = kDraws / 10;

struct Interpreter {
  absl::string_view loop;
  absl::string_view own_frames;  // How the names start where the recording does show its functions.
  absl::string_view advice;
};

constexpr Interpreter kInterpreters[] = {
    {"_PyEval_EvalFrameDefault",
     "py::", "run Python 3.12 or later with -X perf, or record with py-spy"},
    {"vm_exec_core", "[JIT]", "record with rbspy"},
    {"execute_ex", "JIT$", "record with Xdebug"},
    {"luaV_execute", "Lua:", "use a profiler for Lua"},
    {"Perl_runops_standard", "Perl:", "use a profiler for Perl"},
};

// Samples at even steps through the total, so that each is drawn as often as it is large.
std::vector<size_t> Draw(const Profile& profile) {
  const size_t type = profile.DefaultSampleType();
  const auto size = [&](size_t sample) {
    return std::abs(static_cast<double>(profile.samples.value(sample, type)));
  };
  double total = 0;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) total += size(sample);
  std::vector<size_t> drawn;
  double sum = 0;
  for (size_t sample = 0; sample < profile.samples.size() && total > 0; ++sample) {
    sum += size(sample);
    while (drawn.size() < kDraws &&
           (static_cast<double>(drawn.size()) + 0.5) * total < sum * kDraws)
      drawn.push_back(sample);
  }
  return drawn;
}

class Judge {
 public:
  Judge(const Profile& profile, BinaryStore& binaries)
      : profile_(profile), files_(profile, FinderOf(binaries)) {
    has_jvm_ =
        std::any_of(profile.mappings.begin(), profile.mappings.end(), [&](const Mapping& mapping) {
          return BinaryName(profile.strings[mapping.file]) == "libjvm.so";
        });
  }

  // What the stack hides, to follow "of the samples". Empty if nothing.
  std::string Of(absl::Span<const LocationId> stack) {
    for (const Interpreter& interpreter : kInterpreters) {
      if (Has(stack, interpreter.loop, true) && !Has(stack, interpreter.own_frames, false)) {
        return absl::StrCat("are in or under ", interpreter.loop,
                            ", which hides the script's own functions; ", interpreter.advice);
      }
    }
    if (stack.empty() || profile_.locations[stack[0]].mapping == kNoMapping) return "";
    const Location& leaf = profile_.locations[stack[0]];
    const Mapping& mapping = profile_.mappings[leaf.mapping];
    if (KindOf(profile_, mapping) == MappingKind::kJit) {
      if (Has(stack.first(1), "Interpreter", true)) {
        return "are in the JVM's interpreter, which hides the methods that it runs; record with "
               "JFR";
      }
      const absl::Span<const Line> lines = profile_.locations.lines(stack[0]);
      if (lines.empty() || mapping.has_inline_frames) return "";
      const Function& function = profile_.functions[lines[0].function];
      const bool is_java = has_jvm_ || (function.name != function.system_name &&
                                        absl::StrContains(profile_.strings[function.name], '.'));
      return is_java
                 ? "are in Java methods whose map lacks what was inlined into them; record with JFR"
                 : "";
    }
    if (!profile_.origin.walked_frame_pointers || !IsWithoutFrame(leaf)) return "";
    return "are in code without a frame, whose caller perf record -g skips; record with "
           "--call-graph dwarf";
  }

 private:
  bool Has(absl::Span<const LocationId> stack, absl::string_view start, bool is_whole) const {
    return std::any_of(stack.begin(), stack.end(), [&](LocationId id) {
      const absl::Span<const Line> lines = profile_.locations.lines(id);
      const absl::string_view name =
          lines.empty() ? "" : profile_.strings[profile_.functions[lines.back().function].name];
      return is_whole ? name == start : absl::StartsWith(name, start);
    });
  }

  // By its unwind table. On AArch64 the link register makes up for it.
  bool IsWithoutFrame(const Location& leaf) {
    const Mapping& mapping = profile_.mappings[leaf.mapping];
    const auto [entry, is_new] = found_.try_emplace(leaf.mapping);
    if (is_new) entry->second = files_.Find(&mapping);
    const Binary* binary = entry->second.binary;
    if (binary == nullptr || binary->machine() != EM_X86_64 || binary->eh_frame_hdr().bytes.empty())
      return false;
    const std::optional<ElfAddress> address = LinkedAddress(entry->second, &mapping, leaf.address);
    const unwind::FrameTable table(unwind::SectionOf(*binary, binary->eh_frame()),
                                   unwind::SectionOf(*binary, binary->eh_frame_hdr()));
    const std::optional<unwind::Row> row = address ? table.Find(*address) : std::nullopt;
    const auto& convention = unwind::InstructionSet::X86_64().convention();
    return row && row->cfa.kind == unwind::Rule::Kind::kRegister &&
           row->cfa.base == convention.stack_pointer &&
           row->columns[row->return_column].kind != unwind::Rule::Kind::kUndefined;
  }

  const Profile& profile_;
  const ProfileFiles files_;
  bool has_jvm_ = false;
  std::map<MappingId, FoundBinary> found_;
};

}  // namespace

void NoteBlindSpots(const Profile& profile, absl::string_view name, BinaryStore& binaries,
                    Diagnostics& diagnostics) {
  if (profile.sample_types.empty()) return;
  Judge judge(profile, binaries);
  std::map<std::string, size_t> counts;
  size_t last = SIZE_MAX;
  std::string hidden;
  for (const size_t sample : Draw(profile)) {
    if (std::exchange(last, sample) != sample) hidden = judge.Of(profile.samples.stack(sample));
    if (!hidden.empty()) ++counts[hidden];
  }
  const auto most =
      std::max_element(counts.begin(), counts.end(),
                       [](const auto& a, const auto& b) { return a.second < b.second; });
  if (most == counts.end() || most->second < kLeastDraws) return;
  diagnostics.Note(absl::StrCat(name, ": about ", most->second * 100 / kDraws, "% of the samples ",
                                most->first));
}

}  // namespace profconv
