#include "symbolize/kernel/kernel_source.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/mapping_traits.h"
#include "symbolize/kernel/modules.h"
#include "symbolize/kernel/recorded_kernel.h"
#include "symbolize/native/binary_frames.h"
#include "symbolize/native/elf/symbols.h"

namespace profconv {
namespace {

Failure UnknownPlace() {
  return {FailureKind::kDenied, "the recording does not say where the kernel was",
          "pass that boot's /proc/kallsyms with --kallsyms"};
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
               absl::StrCat(file->path(), " does not have the recorded build ID ", build_id),
               "pass the profiled kernel with --vmlinux"};
  }
  if (build_id.empty()) return nullptr;
  if (SharedElf file = finder.debug_files().FindByBuildId(build_id, "vmlinux")) return file;
  for (const absl::string_view release : CommentValues(profile, "kernel: ")) {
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
            absl::StrCat(vmlinux->path(), " has no symbol ", reference.name),
            "pass one that is not stripped, or that kernel's /proc/kallsyms with --kallsyms"};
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

void FromList(const SymbolList& list, Batch& batch) {
  batch.failure = list.symbols == nullptr ? list.failure : UnknownPlace();
  if (!list.shift) return;
  batch.failure = Uncovered();
  for (size_t i = 0; i < batch.addresses.size(); ++i) {
    if (batch.answers.Has(i)) continue;
    const auto symbol = list.symbols->Find(batch.addresses[i] + *list.shift);
    // Modules do not move with the kernel, and each boot puts them elsewhere.
    if (symbol && (symbol->module.empty() || list.is_of_same_boot)) {
      batch.answers.Set(i, Frame{symbol->name});
    }
  }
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
  if (!batch.answers.HasAll(batch.addresses.size())) {
    ASSIGN_OR_RETURN(const SymbolList list, &kernel == kernels_[0]
                                                ? FirstList()
                                                : SymbolList::Find(profile_, &kernel, finder_));
    FromList(list, batch);
  }
  // A kernel's debug file is hundreds of megabytes, so only where there would be no names at all.
  if (batch.answers.function_count() == 0) {
    const SharedElf vmlinux = finder_.debug_files().Download(profile_.strings[kernel.build_id],
                                                             Debuginfod::Kind::kDebugInfo);
    if (vmlinux != nullptr) FromVmlinux(context, vmlinux, finder_, batch);
  }
  // Once there are names, the rest is padding or patched-in code, whatever kallsyms lacked.
  if (batch.answers.function_count() > 0) batch.failure = Uncovered();
  if (vmlinux_failure.reason == FailureKind::kNone) return absl::OkStatus();
  if (batch.answers.function_count() > 0) {
    context.diagnostics.Warning(
        Printable(absl::StrCat("--vmlinux is not used: ", vmlinux_failure.problem)));
  } else {
    batch.failure = std::move(vmlinux_failure);
  }
  return absl::OkStatus();
}

const absl::StatusOr<SymbolList>& KernelSource::FirstList() {
  std::call_once(first_list_once_, [&] {
    first_list_ = SymbolList::Find(profile_, kernels_.empty() ? nullptr : kernels_[0], finder_);
  });
  return first_list_;
}

absl::StatusOr<SymbolList> KernelSource::ListForModules() {
  const auto is_first_build = [&](const Mapping* other) {
    return IsSameBuild(*kernels_[0], *other);
  };
  if (std::all_of(kernels_.begin(), kernels_.end(), is_first_build)) return FirstList();
  SymbolList none;
  none.failure = {FailureKind::kNotFound,
                  "the profile has several kernels, and does not say whose module this is",
                  "symbolize each profile before merging, or pass its .ko file with --binary"};
  return none;
}

}  // namespace profconv
