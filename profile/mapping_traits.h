#ifndef PROFCONV_PROFILE_MAPPING_TRAITS_H_
#define PROFCONV_PROFILE_MAPPING_TRAITS_H_

// What converters tell symbolizers about a mapping through profile.proto's own fields, so that the
// two can run in different processes. These conventions are stored in users' files.

#include <cstdint>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "profile/profile.h"

namespace profconv {

// What a mapping's file name says that it is.
enum class MappingKind {
  kFile,          // A path. It may end in " (deleted)".
  kKernel,        // "[kernel.kallsyms]" and a reference symbol, whose address is the offset.
  kKernelModule,  // A path that ends in ".ko", perhaps compressed, or "[NAME]" in kernel space.
  kBpf,           // "bpf_prog_TAG_NAME", or another name from a KSYMBOL record.
  kGuestKernel,   // "[guest.kernel.kallsyms]", and the rest of a virtual machine's code.
  kVdso,          // "[vdso]".
  kJit,           // "perf-PID.map" in some folder: all of one process's generated code.
  kOther,         // "[vsyscall]", "[heap]", no name: nothing can name it.
};

inline constexpr absl::string_view kKernelName = "[kernel.kallsyms]";
inline constexpr absl::string_view kGuestKernelName = "[guest.kernel.kallsyms]";

MappingKind KindOf(const Profile& profile, const Mapping& mapping);

bool IsVdso(absl::string_view name);

// The last part of a recorded path, of Unix or Windows, without any " (deleted)".
absl::string_view BinaryName(absl::string_view path);

// Whether a path is called as a shared library is, on any system, and so is not the main program:
// "libc.so.6", "ld-2.31.so", "libz.1.dylib", "KERNEL32.DLL".
bool IsSharedLibrary(absl::string_view path);

// Whether executable memory with this name has no file behind it, and so holds generated code.
bool IsAnonymousMemory(absl::string_view name);

// "/tmp/perf-PID.map". A kJit mapping's offset equals its start.
std::string JitMappingName(int64_t pid);
std::optional<int64_t> JitMappingPid(absl::string_view name);

// The offset for a file whose addresses are known, but not where it was loaded. It lies past the
// end of any file, so that no symbolizer guesses.
inline constexpr uint64_t kUnknownOffset = uint64_t{1} << 62;

// The offset for a mapping that starts at the base of its file's image, whose addresses so say
// nothing of offsets in the file. The Firefox Profiler's are of this kind.
inline constexpr uint64_t kImageRelative = uint64_t{1} << 61;
inline bool IsImageRelative(const Mapping& mapping) {
  return mapping.offset.value() / kImageRelative == 1;
}

// Whether the mapping is from 0 with no real limit, and so holds the linker's own addresses.
bool HasLinkedAddresses(const Mapping& mapping);

// A mapping's build ID is, in lower-case hex: of ELF, the GNU build ID; of Mach-O, the UUID; of PE,
// its PDB's GUID and age, or else its time stamp and image size. Breakpad's ID may stand for any.
//
// This gives the best of the two that Breakpad, samply and the Firefox Profiler have. Either may be
// empty, and so may the result.
std::string BuildIdOfLibrary(absl::string_view code_id, absl::string_view breakpad_id);

// Breakpad's ID, in upper case, for the file at a recorded path. Empty without a build ID.
std::string BreakpadIdOf(absl::string_view path, absl::string_view build_id);
std::string BreakpadIdOfElf(absl::string_view build_id);

// Sets has_functions and its siblings where a mapping's locations bear them out.
void DescribeMappings(Profile& profile);

// A fact about the mappings of one file for which profile.proto has no field. Each is kept as a
// comment that starts with '#', which pprof carries along but does not show.
enum class Mark {
  // Processes loaded the file at different addresses, and its locations were moved to one of them.
  kRebased,
  // No build ID was recorded, and the file at this path was found not to be the profiled one.
  kReplaced,
};

void AddMark(Profile& profile, const Mapping& mapping, Mark mark);
bool HasMark(const Profile& profile, const Mapping& mapping, Mark mark);

// The file that a comment gives this mark to, if it does.
std::optional<absl::string_view> MarkedFile(absl::string_view comment, Mark mark);

// Says, by such a comment, that the perf map of another process than the file's name tells may list
// its code: that of a forked child's ancestor, or of the process that mapped a file that is not
// ELF.
void AddJitLink(Profile& profile, const Mapping& mapping, int64_t pid);
// The pids, by file. The views live as long as the profile's strings.
absl::flat_hash_map<absl::string_view, int64_t> JitLinks(const Profile& profile);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_MAPPING_TRAITS_H_
