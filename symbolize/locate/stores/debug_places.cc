#include "symbolize/locate/stores/debug_places.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/path.h"
#include "profile/mapping_traits.h"
#include "symbolize/locate/paths.h"

namespace profconv {
namespace {

constexpr absl::string_view kSystemRoot = "/usr/lib/debug";

std::string RealPath(const std::string& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? path : real.string();
}

// "ROOT/.build-id/ab/cdef".
std::string InBuildIdTree(absl::string_view root, absl::string_view id) {
  return absl::StrCat(root, "/.build-id/", id.substr(0, 2), "/", id.substr(2));
}

// Microsoft's layout, "ROOT/NAME/ID/NAME". The ID of a PDB is in upper case. That of a PE file is a
// time stamp in upper case, and a size in lower case.
void AddInSymbolStore(absl::string_view root, absl::string_view name, absl::string_view id,
                      std::vector<std::string>& paths) {
  constexpr size_t kTimeDigits = 8;
  if (id.size() <= kTimeDigits) return;
  const std::string mixed =
      absl::StrCat(absl::AsciiStrToUpper(id.substr(0, kTimeDigits)), id.substr(kTimeDigits));
  for (const std::string& folder : {absl::AsciiStrToUpper(id), mixed}) {
    paths.push_back(absl::StrCat(root, "/", name, "/", folder, "/", name));
  }
}

std::string InDsym(absl::string_view bundle, absl::string_view name) {
  return absl::StrCat(bundle, ".dSYM/Contents/Resources/DWARF/", name);
}

}  // namespace

std::vector<std::string> BuildIdSpellings(absl::string_view build_id) {
  if (build_id.size() < 4 || !std::all_of(build_id.begin(), build_id.end(), absl::ascii_isxdigit)) {
    return {};
  }
  std::vector<std::string> forms = {absl::AsciiStrToLower(build_id)};
  for (const size_t digits : {32, 16}) {
    const std::string start = forms[0].substr(0, digits);
    if (start != forms[0] && BuildIdMatches(build_id, start)) forms.push_back(start);
  }
  return forms;
}

std::vector<std::string> DebugPlaces::Roots() const {
  std::vector<std::string> roots = paths_.debug_dirs;
  if (!paths_.symfs.empty()) roots.push_back(absl::StrCat(paths_.symfs, kSystemRoot));
  roots.emplace_back(kSystemRoot);
  return roots;
}

std::vector<std::string> DebugPlaces::ByBuildId(absl::string_view build_id,
                                                absl::string_view name) const {
  std::vector<std::string> roots = Roots();
  if (!paths_.perf_cache.empty()) roots.push_back(paths_.perf_cache);
  std::vector<std::string> by_id = paths_.debug_dirs;
  if (!paths_.debuginfod_cache.empty()) by_id.push_back(paths_.debuginfod_cache);
  std::vector<std::string> paths;
  for (const std::string& id : BuildIdSpellings(build_id)) {
    for (const std::string& root : roots) {
      // A distribution's layout, and then that of perf's cache.
      for (const char* end : {".debug", "", "/elf", "/debug", "/vdso"}) {
        paths.push_back(InBuildIdTree(root, id) + end);
      }
    }
    for (const std::string& root : by_id) {
      // debuginfod's layout, and then pprof's.
      for (const absl::string_view end : {{"debuginfo"}, {"executable"}, name}) {
        paths.push_back(absl::StrCat(root, "/", id, "/", end));
      }
    }
  }
  for (const std::string& root : paths_.debug_dirs) {
    for (const char* end : {"", ".debug"}) paths.push_back(absl::StrCat(root, "/", name, end));
    paths.push_back(InDsym(absl::StrCat(root, "/", name), name));
    for (const std::string& id : BuildIdSpellings(build_id)) {
      AddInSymbolStore(root, name, id, paths);
      AddInSymbolStore(root, PdbNameOf(name), id, paths);
    }
  }
  return paths;
}

std::vector<std::string> DebugPlaces::OfForeign(const std::string& path,
                                                absl::string_view recorded_path,
                                                const ForeignFile::Image& image) const {
  std::vector<std::string> paths;
  if (const absl::string_view pdb = BinaryName(image.pdb_path); !pdb.empty()) {
    paths = {absl::StrCat(FolderPrefix(path), pdb), image.pdb_path};
    for (const std::string& root : paths_.debug_dirs) {
      paths.push_back(absl::StrCat(root, "/", pdb));
      AddInSymbolStore(root, pdb, image.id, paths);
    }
  }
  // A dSYM lies beside its binary, or beside a bundle that holds it.
  for (absl::string_view bundle = path; !bundle.empty() && bundle != ".";
       bundle = FolderOf(bundle)) {
    paths.push_back(InDsym(bundle, BaseName(path)));
  }
  for (std::string& other : ByBuildId(image.id, BinaryName(recorded_path))) {
    paths.push_back(std::move(other));
  }
  return paths;
}

std::vector<std::string> DebugPlaces::OfGsym(const std::string& path,
                                             absl::string_view recorded_path) const {
  std::vector<std::string> paths = {path + ".gsym"};
  for (const std::string& root : paths_.debug_dirs) {
    paths.push_back(absl::StrCat(root, "/", BinaryName(recorded_path), ".gsym"));
  }
  return paths;
}

std::vector<std::string> DebugPlaces::ByName(absl::string_view name) {
  std::vector<std::string> paths = debug_dirs_.WithName(name);
  for (std::string& path : debug_dirs_.WithName(absl::StrCat(name, ".debug"))) {
    paths.push_back(std::move(path));
  }
  // The index may have stopped short of it.
  for (const std::string& root : paths_.debug_dirs) paths.push_back(absl::StrCat(root, "/", name));
  return paths;
}

std::vector<std::string> DebugPlaces::ByLink(const ElfFile& binary, absl::string_view recorded_path,
                                             absl::string_view link) const {
  const std::string name =
      link.empty() ? absl::StrCat(BaseName(recorded_path), ".debug") : std::string(link);
  const std::string real_path = RealPath(binary.path());
  const absl::string_view folder = FolderOf(recorded_path);
  std::vector<std::string> paths;
  const std::string in_root = absl::StrCat(paths_.symfs, folder);
  for (const absl::string_view beside : {FolderOf(real_path), absl::string_view(in_root), folder}) {
    paths.push_back(absl::StrCat(beside, "/", name));
    paths.push_back(absl::StrCat(beside, "/.debug/", name));
  }
  for (const std::string& root : Roots()) {
    paths.push_back(absl::StrCat(root, folder, "/", name));
    paths.push_back(absl::StrCat(root, absl::StripPrefix(folder, "/usr"), "/", name));
    paths.push_back(absl::StrCat(root, recorded_path));
    paths.push_back(absl::StrCat(root, "/", name));
  }
  paths.push_back(absl::StrCat(paths_.symfs, recorded_path));
  return paths;
}

std::vector<std::string> DebugPlaces::ByScan(absl::string_view build_id) {
  std::vector<std::string> paths;
  for (const std::string& id : BuildIdSpellings(build_id)) {
    for (std::string& path : debug_dirs_.WithId(id)) paths.push_back(std::move(path));
  }
  return paths;
}

std::vector<std::string> DebugPlaces::InContainers(const ElfFile& binary,
                                                   absl::string_view recorded_path,
                                                   absl::string_view link) {
  const absl::string_view folder = FolderOf(recorded_path);
  std::vector<std::string> paths;
  for (const std::string& root : processes_.ContainerRoots()) {
    const std::string system = absl::StrCat(root, kSystemRoot);
    if (!binary.build_id().empty()) {
      paths.push_back(InBuildIdTree(system, binary.build_id()) + ".debug");
    }
    if (link.empty()) continue;
    paths.push_back(absl::StrCat(root, folder, "/", link));
    paths.push_back(absl::StrCat(root, folder, "/.debug/", link));
    paths.push_back(absl::StrCat(system, folder, "/", link));
  }
  return paths;
}

std::vector<std::string> DebugPlaces::OfSupplement(const ElfFile& debug_file,
                                                   absl::string_view path,
                                                   absl::string_view build_id) {
  std::vector<std::string> paths = ByBuildId(build_id, BaseName(path));
  const std::string real_path = RealPath(debug_file.path());
  if (absl::StartsWith(path, "/")) {
    paths.emplace_back(path);
    paths.push_back(absl::StrCat(paths_.symfs, path));
    for (const std::string& root : processes_.ContainerRoots()) {
      paths.push_back(absl::StrCat(root, path));
    }
  }
  for (const absl::string_view folder : {FolderOf(real_path), FolderOf(debug_file.path())}) {
    paths.push_back(absl::StrCat(folder, "/", path));
    paths.push_back(absl::StrCat(folder, "/", BaseName(path)));
  }
  if (const size_t at = path.find("/.dwz/"); at != absl::string_view::npos) {
    for (const std::string& root : Roots()) paths.push_back(absl::StrCat(root, path.substr(at)));
    // A package that was unpacked elsewhere has it beside its .build-id folder.
    paths.push_back(absl::StrCat(FolderOf(real_path), "/../..", path.substr(at)));
  }
  return paths;
}

std::vector<std::string> DebugPlaces::OfKallsyms(absl::string_view build_id) const {
  std::vector<std::string> roots = paths_.debug_dirs;
  if (!paths_.perf_cache.empty()) roots.push_back(paths_.perf_cache);
  std::vector<std::string> paths;
  for (const std::string& id : BuildIdSpellings(build_id)) {
    for (const std::string& root : roots) {
      paths.push_back(absl::StrCat(root, "/[kernel.kallsyms]/", id, "/kallsyms"));
    }
    if (const auto unpacked = files_.tarballs().KallsymsOf(id)) paths.push_back(*unpacked);
  }
  return paths;
}

std::vector<std::string> DebugPlaces::OfPackage(const ElfFile& binary, const ElfFile& debug_file,
                                                absl::string_view recorded_path) const {
  std::vector<std::string> paths = {
      absl::StrCat(binary.path(), ".dwp"), absl::StrCat(paths_.symfs, recorded_path, ".dwp"),
      absl::StrCat(debug_file.path(), ".dwp"),
      absl::StrCat(absl::StripSuffix(debug_file.path(), ".debug"), ".dwp")};
  for (const std::string& root : Roots()) {
    paths.push_back(absl::StrCat(root, "/", BaseName(recorded_path), ".dwp"));
    paths.push_back(absl::StrCat(root, recorded_path, ".dwp"));
  }
  for (const std::string& path : paths_.binaries) {
    if (absl::EndsWith(path, ".dwp")) paths.push_back(path);
  }
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

std::vector<std::string> DebugPlaces::OfDwo(const ElfFile& binary, absl::string_view compile_dir,
                                            absl::string_view name) {
  const std::string built = absl::StartsWith(name, "/") || compile_dir.empty()
                                ? std::string(name)
                                : absl::StrCat(compile_dir, "/", name);
  std::vector<std::string> paths = {built};
  if (!paths_.symfs.empty()) paths.push_back(absl::StrCat(paths_.symfs, "/", built));
  std::vector<std::string> folders = paths_.debug_dirs;
  folders.emplace_back(FolderOf(binary.path()));
  for (const std::string& folder : folders) {
    paths.push_back(absl::StrCat(folder, "/", name));
    paths.push_back(absl::StrCat(folder, "/", BaseName(name)));
  }
  for (const std::string& root : processes_.ContainerRoots()) {
    paths.push_back(absl::StrCat(root, "/", built));
  }
  return paths;
}

std::vector<std::string> DebugPlaces::OfVmlinux(absl::string_view release) const {
  const std::string& root = paths_.symfs;
  return {absl::StrCat(root, kSystemRoot, "/boot/vmlinux-", release),
          absl::StrCat(root, kSystemRoot, "/lib/modules/", release, "/vmlinux"),
          absl::StrCat(root, "/lib/modules/", release, "/build/vmlinux"),
          absl::StrCat(root, "/boot/vmlinux-", release)};
}

std::vector<std::string> DebugPlaces::OfModule(absl::string_view build_id,
                                               absl::string_view recorded_path) const {
  const std::string plain =
      absl::StrCat(recorded_path.substr(0, recorded_path.rfind(".ko")), ".ko");
  std::vector<std::string> paths = ByBuildId(build_id, BaseName(plain));
  for (const std::string& root : Roots()) {
    for (const char* end : {"", ".debug"}) paths.push_back(absl::StrCat(root, plain, end));
  }
  paths.push_back(paths_.symfs + plain);
  return paths;
}

}  // namespace profconv
