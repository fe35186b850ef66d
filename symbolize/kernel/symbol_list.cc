#include "symbolize/kernel/symbol_list.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/io/file.h"
#include "base/status.h"
#include "symbolize/kernel/reasons.h"
#include "symbolize/kernel/recorded_kernel.h"

namespace profconv {
namespace {

using Extent = KallsymsFiles::Extent;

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

// perf ends the kernel's mapping at _etext or _edata. Before 2018 it ran on to the first module.
bool HasOtherSize(const Mapping& kernel, const Kallsyms& list, uint64_t shift) {
  constexpr uint64_t kLargestKernel = uint64_t{256} << 20;
  constexpr RuntimeAddress kModulesOfX86(0xffff'ffff'c000'0000);
  if (kernel.limit - kernel.start > kLargestKernel || kernel.limit >= kModulesOfX86) return false;
  return !list.CanEndAt(kernel.limit + shift);
}

std::vector<RuntimeAddress> AddressesIn(const Profile& profile, const Mapping& mapping) {
  const auto id = static_cast<MappingId>(&mapping - profile.mappings.data());
  std::vector<RuntimeAddress> addresses;
  for (LocationId at = 0; at < profile.locations.size(); ++at) {
    if (profile.locations[at].mapping == id) addresses.push_back(profile.locations[at].address);
  }
  return addresses;
}

// Why the user's list cannot be the kernel's, if so.
Failure ObjectionTo(const Kallsyms& list, const std::string& path, const Profile& profile,
                    const Mapping* kernel) {
  if (list.is_restricted()) {
    return {FailureKind::kDenied, path + " has only zeros", "copy /proc/kallsyms as root"};
  }
  if (kernel == nullptr) return {};
  if (!CanBeOf(profile, *kernel, list)) {
    return {FailureKind::kWrongFile,
            absl::StrCat("the profile has several kernels, and ", path, " may be of another"),
            "symbolize each profile before merging"};
  }
  const std::optional<uint64_t> shift = Shift(profile, *kernel, list);
  if (shift && HasOtherSize(*kernel, list, *shift)) {
    return {FailureKind::kWrongFile, path + " is of a kernel of another size", "", kOtherKernel};
  }
  if (!shift && !list.CanHold(AddressesIn(profile, *kernel))) {
    return {FailureKind::kWrongFile, path + " has the kernel elsewhere than the samples do", "",
            kOtherBoot};
  }
  return {};
}

class Search {
 public:
  Search(const Profile& profile, const Mapping* kernel, BinaryFinder& finder)
      : profile_(profile), kernel_(kernel), finder_(finder), files_(finder.kallsyms()) {}

  absl::StatusOr<SymbolList> Run(Extent extent) && {
    RETURN_IF_ERROR(TryGiven());
    const bool is_given = list_.symbols != nullptr;
    if (!is_given && extent == Extent::kOwnCode) TryCached();
    if (list_.symbols == nullptr) TryLive(extent);
    if (list_.symbols == nullptr) TryCached();
    if (list_.symbols == nullptr) return std::move(list_);
    list_.failure = Uncovered();
    if (list_.symbols->is_cut_short()) {
      list_.failure = {FailureKind::kDamaged, "the kallsyms file is cut short", "copy it again"};
    }
    if (kernel_ != nullptr) list_.shift = Shift(profile_, *kernel_, *list_.symbols);
    // Where the shift is unknown, the list must be of this boot, or the user must say so.
    const bool may_be_same_boot = is_given || (list_.is_live && IsSinceBoot(profile_, *kernel_));
    if (!list_.shift && may_be_same_boot) list_.shift = 0;
    list_.is_of_same_boot = may_be_same_boot && list_.shift == 0U;
    return std::move(list_);
  }

 private:
  // The first problem is with the likeliest list, and so the one to tell.
  void Fail(Failure failure) {
    if (list_.failure.reason == FailureKind::kNone) list_.failure = std::move(failure);
  }

  absl::Status TryGiven() {
    const std::string& path = finder_.paths().kallsyms;
    if (path.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(SharedKallsyms given, files_.Given());
    Fail(ObjectionTo(*given, path, profile_, kernel_));
    if (list_.failure.reason == FailureKind::kNone) list_.symbols = std::move(given);
    return absl::OkStatus();
  }

  void TryLive(Extent extent) {
    if (kernel_ == nullptr || !IsRunningBuild(profile_, *kernel_)) {
      const bool is_known = kernel_ != nullptr && kernel_->build_id != 0;
      return Fail({FailureKind::kWrongFile,
                   is_known ? "the running kernel is not the profiled one"
                            : "no build ID shows that the running kernel is the profiled one",
                   "", kOtherKernel});
    }
    SharedKallsyms live = files_.Live(extent);
    if (live->empty()) {
      return Fail({FailureKind::kDenied, "/proc/kallsyms hides its addresses",
                   "run as root, or set the sysctls kernel.kptr_restrict=0 and "
                   "kernel.perf_event_paranoid=1"});
    }
    list_.symbols = std::move(live);
    list_.is_live = true;
  }

  void TryCached() {
    if (kernel_ == nullptr) return;
    const absl::string_view build_id = profile_.strings[kernel_->build_id];
    for (const std::string& path : finder_.debug_files().places().OfKallsyms(build_id)) {
      if (!OpenRegularFile(path).ok()) continue;
      const SharedKallsyms cached = files_.Saved(path).value_or(nullptr);
      if (cached == nullptr || cached->empty()) continue;
      list_.symbols = cached;
      return;
    }
  }

  const Profile& profile_;
  const Mapping* const kernel_;
  BinaryFinder& finder_;
  KallsymsFiles& files_;
  SymbolList list_;
};

}  // namespace

absl::StatusOr<SymbolList> SymbolList::Find(const Profile& profile, const Mapping* kernel,
                                            Extent extent, BinaryFinder& finder) {
  return Search(profile, kernel, finder).Run(extent);
}

}  // namespace profconv
