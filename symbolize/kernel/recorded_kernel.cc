#include "symbolize/kernel/recorded_kernel.h"

#include <sys/utsname.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "absl/strings/strip.h"
#include "base/io/file.h"
#include "profile/mapping_traits.h"
#include "symbolize/kernel/kallsyms.h"
#include "symbolize/kernel/kallsyms_files.h"
#include "symbolize/locate/recorded_file.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {
namespace {

int64_t BootNanos() {
  const auto now = [](clockid_t clock) {
    timespec time = {};
    clock_gettime(clock, &time);
    return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
  };
  return now(CLOCK_REALTIME) - now(CLOCK_BOOTTIME);
}

// The start of the running kernel's list. The kernel takes long to write all of it.
Kallsyms FirstLiveSymbols() {
  constexpr char kPath[] = "/proc/kallsyms";
  std::string text(4096, '\0');
  const absl::StatusOr<UniqueFd> fd = OpenRegularFile(kPath);
  text.resize(fd.ok() ? ReadSome(fd->get(), kPath, text.data(), text.size()).value_or(0) : 0);
  return Kallsyms(std::move(text));
}

}  // namespace

KernelReference KernelReference::Of(const Profile& profile, const Mapping& kernel) {
  const absl::string_view name = absl::StripPrefix(profile.strings[kernel.file], kKernelName);
  return {name.empty() ? "_text" : name, HasLoadAddress(kernel) ? kernel.offset.value() : 0};
}

std::vector<const Mapping*> KernelsOf(const Profile& profile) {
  std::vector<const Mapping*> kernels;
  for (const Mapping& mapping : profile.mappings) {
    if (KindOf(profile, mapping) == MappingKind::kKernel) kernels.push_back(&mapping);
  }
  return kernels;
}

bool IsSameBuild(const Mapping& a, const Mapping& b) {
  return a.build_id == b.build_id && (a.build_id != 0 || a.offset == b.offset);
}

bool IsSinceBoot(const Profile& profile, const Mapping& kernel) {
  const Origin origin = RecordedFile::Of(profile, kernel).origin;
  return IsThisHost(origin) && origin.written_nanos >= BootNanos();
}

std::optional<std::string> IdentifyKernel(const Profile& profile, const Mapping& kernel) {
  const RecordedFile recorded = RecordedFile::Of(profile, kernel);
  const std::vector<std::string>& releases = profile.origin.kernel_releases;
  const int64_t end = recorded.origin.written_nanos;
  utsname names = {};
  uname(&names);
  const auto is_another = [&](absl::string_view release) { return release != names.release; };
  if (recorded.is_replaced || !IsThisHost(recorded.origin) || (end != 0 && end < BootNanos()) ||
      std::any_of(releases.begin(), releases.end(), is_another)) {
    return std::nullopt;
  }
  const KernelReference reference = KernelReference::Of(profile, kernel);
  const std::optional<RuntimeAddress> live = FirstLiveSymbols().AddressOf(reference.name);
  const bool is_same =
      live && reference.address != 0 ? live->value() == reference.address : !releases.empty();
  // Without randomization many kernels start at one address, so it takes more than that.
  const bool has_more = !releases.empty() || end != 0;
  return is_same && has_more ? std::optional(LiveKernelBuildId()) : std::nullopt;
}

bool IsRunningBuild(const Profile& profile, const Mapping& kernel) {
  const std::string build_id = RecordedFile::Of(profile, kernel).build_id;
  return build_id.empty() ? IdentifyKernel(profile, kernel).has_value()
                          : BuildIdMatches(build_id, LiveKernelBuildId());
}

}  // namespace profconv
