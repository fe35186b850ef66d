#include "symbolize/kernel/kernel_source.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/mapping_traits.h"
#include "symbolize/kernel/modules.h"
#include "symbolize/kernel/reasons.h"
#include "symbolize/kernel/recorded_kernel.h"
#include "symbolize/native/binary_frames.h"
#include "symbolize/native/elf/symbols.h"

namespace profconv {
namespace {

Failure UnknownPlace() {
  return {FailureKind::kDenied, "the recording does not say where the kernel was", "", kOtherBoot};
}

// `failure` gets what is wrong with the user's.
SharedElf FindVmlinux(const Profile& profile, const Mapping& kernel, BinaryFinder& finder,
                      Failure& failure) {
  const std::string build_id = RecordedFile::Of(profile, kernel).build_id;
  for (const SharedElf& file : finder.debug_files().given()) {
    const bool is_named = file->path() == finder.paths().vmlinux;
    if (build_id.empty() ? is_named : BuildIdMatches(build_id, file->build_id())) return file;
    if (!is_named) continue;
    failure = {FailureKind::kWrongFile,
               absl::StrCat(file->path(), " does not have the recorded build ID ", build_id), "",
               kOtherKernel};
  }
  if (build_id.empty()) return nullptr;
  if (SharedElf file = finder.debug_files().FindByBuildId(build_id, "vmlinux")) return file;
  for (const std::string& release : profile.origin.kernel_releases) {
    for (const std::string& path : finder.debug_files().places().OfVmlinux(release)) {
      SharedElf file = OpenElfOrNull(path);
      if (file != nullptr && BuildIdMatches(build_id, file->build_id())) return file;
    }
  }
  return nullptr;
}

// Gives why the file is of no use, if so.
Failure FromVmlinux(const SourceContext& context, const SharedElf& vmlinux, BinaryFinder& finder,
                    Batch& batch) {
  const KernelReference reference = KernelReference::Of(context.profile, *batch.mapping);
  if (reference.address == 0) return UnknownPlace();
  const Binary& binary = finder.Adopt(vmlinux, vmlinux->path());
  std::optional<ElfAddress> linked = FindSymbol(*vmlinux, reference.name);
  if (!linked && binary.debug_file()) linked = FindSymbol(*binary.debug_file(), reference.name);
  if (!linked) {
    return {FailureKind::kNotFound,
            absl::StrCat(vmlinux->path(), " has no symbol ", reference.name), "", kOtherKernel};
  }
  std::vector<ElfAddress> addresses;
  addresses.reserve(batch.addresses.size());
  for (const RuntimeAddress address : batch.addresses) {
    const ElfAddress moved = *linked + (address - RuntimeAddress(reference.address));
    // One that wraps around is in no code, and must not break the order.
    const bool wraps = (address.value() < reference.address) != (moved < *linked);
    const ElfAddress edge(address.value() < reference.address ? 0 : UINT64_MAX);
    addresses.push_back(wraps ? edge : moved);
  }
  batch.answers = ReadFrames(binary, addresses, context.options.demangle, finder.debug_files(),
                             context.executor)
                      .answers;
  return {};
}

// Gives whether a longer or fresher list might name more.
bool FromList(const SymbolList& list, Batch& batch, Diagnostics& diagnostics) {
  batch.failure = list.symbols == nullptr || list.shift ? list.failure : UnknownPlace();
  if (!list.shift) return list.symbols != nullptr;
  bool has_unlisted = false;
  bool has_warned = false;
  for (size_t i = 0; i < batch.addresses.size(); ++i) {
    if (batch.answers.Has(i)) continue;
    const auto symbol = list.symbols->Find(batch.addresses[i] + *list.shift);
    // Modules do not move with the kernel, and each boot puts them elsewhere.
    if (!symbol || (!symbol->module.empty() && !list.is_of_same_boot)) {
      has_unlisted = true;
      continue;
    }
    batch.answers.Set(i, Frame{symbol->name});
    if (!symbol->is_in_doubt || std::exchange(has_warned, true)) continue;
    diagnostics.Warning(
        Printable(absl::StrCat("the kallsyms file ends without a newline, so the name ",
                               symbol->name, " may be cut short")));
  }
  return has_unlisted;
}

// The mapping of a piece of code that the kernel generated has that code's name. Other producers
// call whole files so, as "vmlinux" or "ext4".
void NameGeneratedCode(const Profile& profile, Batch& batch) {
  const absl::string_view name = profile.strings[batch.mapping->file];
  const auto starts_it = [&](const char* prefix) { return absl::StartsWith(name, prefix); };
  const auto prefixes = {"bpf_", "ftrace_", "kprobe_"};
  if (batch.mapping->build_id != 0 || std::none_of(prefixes.begin(), prefixes.end(), starts_it)) {
    batch.failure = {FailureKind::kNoSource, "it is kernel code that is not mapped as perf does it",
                     ""};
    return;
  }
  for (size_t i = 0; i < batch.addresses.size(); ++i) batch.answers.Set(i, Frame{name});
}

}  // namespace

KernelSource::KernelSource(const Profile& profile, BinaryFinder& finder)
    : profile_(profile), finder_(finder), kernels_(KernelsOf(profile)) {}

absl::Status KernelSource::Resolve(const SourceContext& context, absl::Span<Batch> batches) {
  for (Batch& batch : batches) {
    if (batch.mapping == nullptr) continue;
    switch (KindOf(profile_, *batch.mapping)) {
      case MappingKind::kKernel:
        RETURN_IF_ERROR(ResolveKernel(context, batch));
        break;
      case MappingKind::kKernelModule: {
        ASSIGN_OR_RETURN(const SymbolList list, ListForModules());
        ResolveModule(context, list, finder_, batch);
        break;
      }
      case MappingKind::kBpf:
        NameGeneratedCode(profile_, batch);
        break;
      case MappingKind::kGuestKernel:
        batch.failure = {FailureKind::kNoSource, "a virtual machine's code is not named",
                         "record inside it"};
        break;
      default:
        break;
    }
  }
  return absl::OkStatus();
}

absl::Status KernelSource::ResolveKernel(const SourceContext& context, Batch& batch) {
  const Mapping& kernel = *batch.mapping;
  Failure vmlinux_failure;
  if (const SharedElf vmlinux = FindVmlinux(profile_, kernel, finder_, vmlinux_failure)) {
    Failure failure = FromVmlinux(context, vmlinux, finder_, batch);
    if (vmlinux->path() == finder_.paths().vmlinux) vmlinux_failure = std::move(failure);
  }
  if (!batch.answers.HasAll(batch.addresses.size())) RETURN_IF_ERROR(FromLists(context, batch));
  // A kernel's debug file is hundreds of megabytes, so only where there would be no names at all.
  if (batch.answers.function_count() == 0) {
    const SharedElf vmlinux = finder_.debug_files().Download(profile_.strings[kernel.build_id],
                                                             Debuginfod::Kind::kDebugInfo);
    if (vmlinux != nullptr) FromVmlinux(context, vmlinux, finder_, batch);
  }
  // Once there are names, the rest is padding or patched-in code, whatever kallsyms lacked.
  const bool is_cut_short = batch.failure.reason == FailureKind::kDamaged;
  if (batch.answers.function_count() > 0 && !is_cut_short) batch.failure = Uncovered();
  if (vmlinux_failure.reason == FailureKind::kNone) return absl::OkStatus();
  if (batch.answers.function_count() > 0) {
    context.diagnostics.Warning(
        Printable(absl::StrCat("the given vmlinux is not used: ", vmlinux_failure.problem)));
  } else {
    batch.failure = std::move(vmlinux_failure);
  }
  return absl::OkStatus();
}

absl::Status KernelSource::FromLists(const SourceContext& context, Batch& batch) {
  for (const auto extent : {KallsymsFiles::Extent::kOwnCode, KallsymsFiles::Extent::kAll}) {
    ASSIGN_OR_RETURN(const SymbolList list,
                     SymbolList::Find(profile_, batch.mapping, extent, finder_));
    if (!FromList(list, batch, context.diagnostics)) break;
  }
  return absl::OkStatus();
}

absl::StatusOr<SymbolList> KernelSource::ListForModules() {
  const auto is_first_build = [&](const Mapping* other) {
    return IsSameBuild(*kernels_[0], *other);
  };
  std::call_once(for_modules_once_, [&] {
    if (std::all_of(kernels_.begin(), kernels_.end(), is_first_build)) {
      for_modules_ = SymbolList::Find(profile_, kernels_.empty() ? nullptr : kernels_[0],
                                      KallsymsFiles::Extent::kAll, finder_);
      return;
    }
    for_modules_.emplace().failure = {
        FailureKind::kNotFound,
        "the profile has several kernels, and does not say whose module this is",
        "symbolize each profile before merging"};
  });
  return for_modules_;
}

}  // namespace profconv
