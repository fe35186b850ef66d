#include "profile/mapping_traits.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/containers/hash_index.h"
#include "base/path.h"

namespace profconv {
namespace {

bool IsModulePath(absl::string_view name) {
  for (const char* compression : {".gz", ".xz", ".zst"}) absl::ConsumeSuffix(&name, compression);
  return absl::EndsWith(name, ".ko");
}

absl::string_view PrefixOf(Mark mark) {
  return mark == Mark::kRebased ? "#rebased " : "#replaced ";
}

constexpr size_t kGuidDigits = 32;

// In lower case and without dashes. Empty if it is not hex, or all zeros.
std::string PlainId(absl::string_view id) {
  std::string plain = absl::AsciiStrToLower(absl::StrReplaceAll(id, {{"-", ""}}));
  const bool is_hex = std::all_of(plain.begin(), plain.end(), absl::ascii_isxdigit);
  return is_hex && plain.find_first_not_of('0') != std::string::npos ? plain : "";
}

}  // namespace

MappingKind KindOf(const Profile& profile, const Mapping& mapping) {
  const absl::string_view name = profile.strings[mapping.file];
  if (absl::StartsWith(name, kKernelName)) return MappingKind::kKernel;
  if (absl::StartsWith(name, "[guest")) return MappingKind::kGuestKernel;
  if (IsVdso(name)) return MappingKind::kVdso;
  if (JitMappingPid(name)) return MappingKind::kJit;
  if (IsModulePath(name)) return MappingKind::kKernelModule;
  if (name.empty() || name == "[vsyscall]" || IsAnonymousMemory(name)) return MappingKind::kOther;
  const bool in_kernel = mapping.start.value() >> 63 != 0;
  if (name.front() == '[') return in_kernel ? MappingKind::kKernelModule : MappingKind::kOther;
  return in_kernel && name.front() != '/' ? MappingKind::kBpf : MappingKind::kFile;
}

bool IsVdso(absl::string_view name) {
  return absl::StartsWith(name, "[vdso") || name == "linux-vdso.so.1";
}

absl::string_view BinaryName(absl::string_view path) {
  path = WithoutDeleted(path);
  // On Unix a backslash is a letter like any other.
  return absl::StartsWith(path, "/") ? BaseName(path) : path.substr(path.find_last_of("/\\") + 1);
}

bool IsSharedLibrary(absl::string_view path) {
  const absl::string_view name = BinaryName(path);
  for (const char* end : {".so", ".dylib", ".dll", ".node", ".pyd"}) {
    if (absl::EndsWithIgnoreCase(name, end)) return true;
  }
  return absl::StrContains(name, ".so.") || absl::StrContains(name, ".so_") ||
         absl::EndsWith(FolderOf(path), absl::StrCat("/", name, ".framework")) ||
         absl::StrContains(path, absl::StrCat("/", name, ".framework/Versions/"));
}

bool IsAnonymousMemory(absl::string_view name) {
  for (const char* prefix :
       {"//anon", "/dev/zero", "/anon_hugepage", "[heap]", "[stack", "[anon", "/SYSV", "/memfd:"}) {
    if (absl::StartsWith(name, prefix)) return true;
  }
  return name.empty();
}

std::string JitMappingName(int64_t pid) { return absl::StrCat("/tmp/perf-", pid, ".map"); }

std::optional<int64_t> JitMappingPid(absl::string_view name) {
  name = BaseName(name);
  int64_t pid = 0;
  const bool matches = absl::ConsumePrefix(&name, "perf-") && absl::ConsumeSuffix(&name, ".map") &&
                       absl::SimpleAtoi(name, &pid);
  return matches ? std::optional(pid) : std::nullopt;
}

bool HasLinkedAddresses(const Mapping& mapping) {
  const uint64_t limit = mapping.limit.value();
  constexpr uint64_t kLargerThanAnyCode = UINT32_MAX;
  return mapping.start == RuntimeAddress() && mapping.offset == FileOffset() &&
         (limit == 0 || limit >= kLargerThanAnyCode);
}

std::string BuildIdOfLibrary(absl::string_view code_id, absl::string_view breakpad_id) {
  std::string code = PlainId(code_id);
  std::string breakpad = PlainId(breakpad_id);
  // A PE file's code ID is short, and does not lead to its PDB.
  const bool code_is_better = code.size() >= kGuidDigits || breakpad.empty() ||
                              absl::EqualsIgnoreCase(BreakpadIdOfElf(code), breakpad);
  return code_is_better ? code : breakpad;
}

std::string BreakpadIdOf(absl::string_view path, absl::string_view build_id) {
  const std::string id = absl::AsciiStrToUpper(PlainId(build_id));
  if (id.size() == kGuidDigits && !absl::StrContains(BinaryName(path), ".so")) return id + "0";
  constexpr size_t kSha1Digits = 40;
  const bool has_age = id.size() > kGuidDigits && id.size() < kSha1Digits;
  return has_age ? id : BreakpadIdOfElf(id);
}

// The first 16 bytes are read as a little-endian GUID, and the age is 0.
std::string BreakpadIdOfElf(absl::string_view build_id) {
  if (build_id.empty()) return "";
  std::string bytes = absl::AsciiStrToUpper(build_id);
  bytes.resize(kGuidDigits, '0');
  std::string id;
  for (const size_t byte : {3, 2, 1, 0, 5, 4, 7, 6}) id.append(bytes, 2 * byte, 2);
  return absl::StrCat(id, bytes.substr(id.size()), "0");
}

void DescribeMappings(Profile& profile) {
  constexpr size_t kLookAhead = 16;
  const LocationTable& locations = profile.locations;
  for (LocationId id = 0; id < locations.size(); ++id) {
    if (id + kLookAhead < locations.size()) Prefetch(locations.lines(id + kLookAhead).data());
    if (locations[id].mapping == kNoMapping) continue;
    Mapping& mapping = profile.mappings[locations[id].mapping];
    mapping.has_inline_frames |= locations.lines(id).size() > 1;
    for (const Line& line : locations.lines(id)) {
      const Function& function = profile.functions[line.function];
      mapping.has_functions |= function.name != 0;
      mapping.has_filenames |= function.file != 0;
      mapping.has_line_numbers |= line.line != 0;
    }
  }
}

void AddMark(Profile& profile, const Mapping& mapping, Mark mark) {
  profile.AddComment(absl::StrCat(PrefixOf(mark), profile.strings[mapping.file]));
}

bool HasMark(const Profile& profile, const Mapping& mapping, Mark mark) {
  return std::any_of(profile.comments.begin(), profile.comments.end(), [&](StringId comment) {
    return MarkedFile(profile.strings[comment], mark) == profile.strings[mapping.file];
  });
}

void AddJitLink(Profile& profile, const Mapping& mapping, int64_t pid) {
  profile.AddComment(absl::StrCat("#jit ", pid, " ", profile.strings[mapping.file]));
}

absl::flat_hash_map<absl::string_view, int64_t> JitLinks(const Profile& profile) {
  absl::flat_hash_map<absl::string_view, int64_t> links;
  for (const StringId id : profile.comments) {
    absl::string_view comment = profile.strings[id];
    if (!absl::ConsumePrefix(&comment, "#jit ")) continue;
    const size_t space = comment.find(' ');
    int64_t pid = 0;
    if (absl::SimpleAtoi(comment.substr(0, space), &pid)) links[comment.substr(space + 1)] = pid;
  }
  return links;
}

std::optional<absl::string_view> MarkedFile(absl::string_view comment, Mark mark) {
  return absl::ConsumePrefix(&comment, PrefixOf(mark)) ? std::optional(comment) : std::nullopt;
}

}  // namespace profconv
