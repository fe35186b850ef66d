#include "symbolize/kernel/symbol_list.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/io/file.h"
#include "base/status.h"
#include "symbolize/kernel/recorded_kernel.h"

namespace profconv {
namespace {

// Nothing if the recording or the list does not say where the kernel was.
std::optional<uint64_t> Shift(const Profile& profile, const Mapping& kernel, const Kallsyms& list) {
  const KernelReference reference = KernelReference::Of(profile, kernel);
  const std::optional<RuntimeAddress> listed = list.AddressOf(reference.name);
  if (!listed || reference.address == 0) return std::nullopt;
  return listed->value() - reference.address;
}

// A saved list has no build ID. Of several builds, it belongs to the one that ran at its addresses.
bool CanBeOf(const Profile& profile, const Mapping& kernel, const Kallsyms& list) {
  bool has_other_builds = false;
  bool is_at_its_addresses = false;
  for (const Mapping* other : KernelsOf(profile)) {
    const bool is_same = IsSameBuild(kernel, *other);
    const bool is_unmoved = Shift(profile, *other, list) == 0U;
    if (is_unmoved && !is_same) return false;
    has_other_builds |= !is_same;
    is_at_its_addresses |= is_unmoved;
  }
  return is_at_its_addresses || !has_other_builds;
}

// The first problem is with the likeliest list, and so the one to tell.
void Fail(SymbolList& list, Failure failure) {
  if (list.failure.reason == FailureKind::kNone) list.failure = std::move(failure);
}

absl::Status TryGiven(const Profile& profile, const Mapping* kernel, BinaryFinder& finder,
                      SymbolList& list) {
  const std::string& path = finder.paths().kallsyms;
  if (path.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::shared_ptr<const Kallsyms> given, finder.GivenKallsyms());
  if (given->is_restricted()) {
    Fail(list, {FailureKind::kDenied, path + " has only zeros", "copy /proc/kallsyms as root"});
  } else if (kernel != nullptr && !CanBeOf(profile, *kernel, *given)) {
    Fail(list, {FailureKind::kWrongFile,
                absl::StrCat("the profile has several kernels, and ", path, " may be of another"),
                "symbolize each profile before merging"});
  } else {
    list.symbols = std::move(given);
  }
  return absl::OkStatus();
}

void TryLive(const Profile& profile, const Mapping* kernel, BinaryFinder& finder,
             SymbolList& list) {
  if (kernel == nullptr || !IsRunningBuild(profile, *kernel)) {
    const bool is_known = kernel != nullptr && kernel->build_id != 0;
    return Fail(list, {FailureKind::kWrongFile,
                       is_known ? "the running kernel is not the profiled one"
                                : "no build ID shows that the running kernel is the profiled one",
                       "pass its /proc/kallsyms with --kallsyms, or --vmlinux"});
  }
  if (finder.LiveKallsyms()->empty()) {
    return Fail(list, {FailureKind::kDenied, "/proc/kallsyms hides its addresses",
                       "run as root, or set the sysctls kernel.kptr_restrict=0 and "
                       "kernel.perf_event_paranoid=1"});
  }
  list.symbols = finder.LiveKallsyms();
  list.is_live = true;
}

std::shared_ptr<const Kallsyms> FindCached(absl::string_view build_id, BinaryFinder& finder) {
  for (const std::string& path : finder.debug_files().places().OfKallsyms(build_id)) {
    auto cached = std::make_shared<const Kallsyms>(ReadRegularFile(path).value_or(""));
    if (!cached->empty()) return cached;
  }
  return nullptr;
}

}  // namespace

absl::StatusOr<SymbolList> SymbolList::Find(const Profile& profile, const Mapping* kernel,
                                            BinaryFinder& finder) {
  SymbolList list;
  RETURN_IF_ERROR(TryGiven(profile, kernel, finder, list));
  const bool is_given = list.symbols != nullptr;
  if (!is_given) TryLive(profile, kernel, finder, list);
  if (list.symbols == nullptr && kernel != nullptr) {
    list.symbols = FindCached(profile.strings[kernel->build_id], finder);
  }
  if (list.symbols == nullptr) return list;
  list.failure = {};
  if (kernel != nullptr) list.shift = Shift(profile, *kernel, *list.symbols);
  // Where the shift is unknown, the list must be of this boot, or the user must say so.
  const bool may_be_same_boot = is_given || (list.is_live && IsSinceBoot(profile, *kernel));
  if (!list.shift && may_be_same_boot) list.shift = 0;
  list.is_of_same_boot = may_be_same_boot && list.shift == 0U;
  return list;
}

}  // namespace profconv
