// IdentifyBinaries: what this machine can tell of a profile's files, kept in the profile.

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/mapping_traits.h"
#include "symbolize/files/profile_files.h"
#include "symbolize/kernel/recorded_kernel.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/symbolize.h"

namespace profconv {
namespace {

// "nf_nat" for "[nf_nat]" and for "/lib/modules/6.1/nf-nat.ko.xz".
std::string ModuleName(absl::string_view path) {
  const absl::string_view name = BinaryName(path);
  return absl::StrReplaceAll(name.substr(0, name.rfind(".ko")), {{"[", ""}, {"]", ""}, {"-", "_"}});
}

// A module's name is in its file, so two modules never have one ID. Some versions of perf give
// them all the first one's.
void DropIdsThatModulesShare(Profile& profile) {
  absl::flat_hash_map<StringId, std::string> module_of;
  absl::flat_hash_set<StringId> shared;
  for (const Mapping& mapping : profile.mappings) {
    if (mapping.build_id == 0 || KindOf(profile, mapping) != MappingKind::kKernelModule) continue;
    const std::string name = ModuleName(profile.strings[mapping.file]);
    if (module_of.emplace(mapping.build_id, name).first->second != name) {
      shared.insert(mapping.build_id);
    }
  }
  for (Mapping& mapping : profile.mappings) {
    if (shared.contains(mapping.build_id) && KindOf(profile, mapping) != MappingKind::kKernel) {
      mapping.build_id = 0;
    }
  }
}

class Identification {
 public:
  explicit Identification(Profile& profile)
      : profile_(profile), is_local_(IsThisHost(profile.origin)) {}

  void Identify(const ProfileFiles& files, Mapping& mapping) {
    if (mapping.build_id != 0 || mapping.has_functions) return;
    const MappingKind kind = KindOf(profile_, mapping);
    if (kind == MappingKind::kJit && !is_local_) replaced_.push_back(&mapping);
    if (kind == MappingKind::kKernel) {
      const std::optional<std::string> build_id = IdentifyKernel(profile_, mapping);
      mapping.build_id = profile_.strings.Intern(build_id.value_or(""));
      if (!build_id) replaced_.push_back(&mapping);
    }
    if (mapping.file == 0) return;
    const FoundBinary found = files.Find(&mapping);
    if (!found) {
      const FailureKind failure = found.failure.reason;
      if (failure == FailureKind::kWrongFile || (failure != FailureKind::kNone && !is_local_)) {
        replaced_.push_back(&mapping);
      }
    } else if (found.evidence == Evidence::kLayout) {
      presumed_.emplace(found.file.path(), profile_.strings[mapping.file]);
      replaced_.push_back(&mapping);
    } else if (found.evidence > Evidence::kPath) {
      mapping.build_id = profile_.strings.Intern(found.build_id());
    }
  }

  // Marks go by path, so none is added before every mapping is judged.
  void Finish(Diagnostics& diagnostics) {
    absl::flat_hash_set<StringId> marked;
    for (const Mapping* mapping : replaced_) {
      if (marked.insert(mapping->file).second) AddMark(profile_, *mapping, Mark::kReplaced);
    }
    if (presumed_.empty()) return;
    const auto& [used, recorded] = *presumed_.begin();
    diagnostics.Note(Printable(absl::StrCat(
        used, ": taken for ", recorded, ", since its code fits; no build ID was recorded",
        presumed_.size() > 1 ? " (likewise " + Count(presumed_.size() - 1, "other file") + ")"
                             : "")));
  }

 private:
  Profile& profile_;
  const bool is_local_;
  std::vector<const Mapping*> replaced_;  // What is at their paths must not be used later.
  std::set<std::pair<std::string, std::string>> presumed_;  // The used path, and the recorded.
};

}  // namespace

absl::Status IdentifyBinaries(Profile& profile, BinaryStore& binaries, Diagnostics& diagnostics) {
  RETURN_IF_ERROR(binaries.CheckPaths());
  BinaryFinder& finder = FinderOf(binaries);
  DropIdsThatModulesShare(profile);
  Identification identification(profile);
  // The main program comes last: a given file is taken for it only if no library has its build ID.
  for (const bool is_main : {false, true}) {
    const ProfileFiles files(profile, finder);
    for (Mapping& mapping : profile.mappings) {
      if ((mapping.file == profile.mappings[0].file) == is_main) {
        identification.Identify(files, mapping);
      }
    }
  }
  RETURN_IF_ERROR(finder.files().Check());
  identification.Finish(diagnostics);
  return absl::OkStatus();
}

}  // namespace profconv
