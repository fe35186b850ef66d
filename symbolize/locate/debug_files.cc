#include "symbolize/locate/debug_files.h"

#include <elf.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/io/decompress.h"
#include "base/path.h"

namespace profconv {
namespace {

struct DebugLink {
  absl::string_view name;
  uint32_t checksum = 0;
};

DebugLink ReadDebugLink(const ElfFile& binary) {
  const ElfFile::Section* section = binary.FindSection(".gnu_debuglink");
  if (section == nullptr) return {};
  ByteReader reader = binary.Reader(section->bytes);
  const absl::string_view name = reader.CString();
  reader.Skip(-reader.position() % 4);
  const uint32_t checksum = reader.U32();
  return reader.ok() ? DebugLink{name, checksum} : DebugLink{};
}

bool BelongsTo(const ElfFile& candidate, const ElfFile& binary, const DebugLink& link) {
  if (!binary.build_id().empty() && !candidate.build_id().empty()) {
    return candidate.build_id() == binary.build_id();
  }
  const absl::string_view bytes = candidate.bytes();
  return !link.name.empty() && Crc32(bytes) == link.checksum;
}

// Judges the candidates for a binary's debug file, and keeps the best.
class DebugFileChoice {
 public:
  DebugFileChoice(const ElfFile& binary, absl::string_view recorded_path, OpenFiles& files)
      : binary_(binary),
        recorded_path_(recorded_path),
        files_(files),
        link_(ReadDebugLink(binary)) {}

  // These give true once there is one with DWARF.
  bool Offer(const SharedElf& file) {
    if (file == nullptr) return false;
    if (file->is_cut_short()) {
      problem_ = absl::StrCat(file->path(), " is cut short");
    } else if (!BelongsTo(*file, binary_, link_)) {
      if (file->is_debug_only()) problem_ = absl::StrCat(file->path(), " is of another build");
    } else if (HasDwarf(*file)) {
      problem_.clear();
      best_ = file;
      return true;
    } else if (best_ == nullptr && file->FindSectionOfType(SHT_SYMTAB) != nullptr) {
      best_ = file;
    }
    return false;
  }

  bool OfferPaths(const std::vector<std::string>& paths) {
    return std::any_of(paths.begin(), paths.end(), [&](const std::string& path) {
      return path != binary_.path() && Offer(files_.OpenIfThere(path).elf);
    });
  }

  // Most of the files that the user gave are for other binaries, which is no problem.
  bool OfferGiven(const std::vector<SharedElf>& files) {
    for (const SharedElf& file : files) {
      if (file.get() == &binary_) continue;
      if (BelongsTo(*file, binary_, link_)) {
        if (Offer(file)) return true;
      } else if (ObjectFile{file}.HasNameOf(recorded_path_)) {
        problem_ = absl::StrCat(file->path(), " is of another build");
      }
    }
    return false;
  }

  absl::string_view link_name() const { return link_.name; }
  const SharedElf& best() const { return best_; }
  const std::string& problem() const { return problem_; }

 private:
  const ElfFile& binary_;
  absl::string_view recorded_path_;
  OpenFiles& files_;
  DebugLink link_;
  SharedElf best_;
  std::string problem_;
};

// A dSYM is a folder, and stands for the files in it.
std::vector<std::string> FilesOf(const std::string& given) {
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator at(given + "/Contents/Resources/DWARF", error), end;
       !error && at != end; at.increment(error)) {
    paths.push_back(at->path());
  }
  std::sort(paths.begin(), paths.end());
  return paths.empty() ? std::vector{given} : paths;
}

}  // namespace

bool HasDwarf(const ElfFile& file) { return file.FindSection(".debug_info") != nullptr; }

const std::vector<ObjectFile>& DebugFiles::all_given() {
  std::call_once(given_once_, [&] {
    std::vector<std::string> names = paths_.binaries;
    if (!paths_.vmlinux.empty()) names.push_back(paths_.vmlinux);
    for (const std::string& name : names) {
      for (const std::string& path : FilesOf(name)) {
        const absl::StatusOr<ObjectFile> file = files_.Open(path);
        given_status_.Update(file.status());
        if (!file.ok()) continue;
        all_given_.push_back(*file);
        if (file->elf != nullptr) given_.push_back(file->elf);
      }
    }
  });
  return all_given_;
}

const std::vector<SharedElf>& DebugFiles::given() {
  all_given();
  return given_;
}

const absl::Status& DebugFiles::given_status() {
  all_given();
  return given_status_;
}

ObjectFile DebugFiles::FindAnyById(absl::string_view build_id, absl::string_view name) {
  ObjectFile debug_only;
  for (const bool is_scan : {false, true}) {
    for (const std::string& path :
         is_scan ? places_.ByScan(build_id) : places_.ByBuildId(build_id, name)) {
      ObjectFile file = files_.OpenIfThere(path);
      if (!file || file.is_damaged() || file.is_gsym() || !file.HasId(build_id)) continue;
      if (!file.is_debug_only()) return file;
      if (!debug_only) debug_only = std::move(file);
    }
  }
  return debug_only;
}

SharedElf DebugFiles::Download(absl::string_view build_id, Debuginfod::Kind kind) {
  if (build_id.size() % 2 == 1) return nullptr;  // It is Breakpad's or a PDB's.
  for (const std::string& id : BuildIdSpellings(build_id)) {
    if (SharedElf file = debuginfod_.Fetch(id, kind)) return file;
  }
  return nullptr;
}

SharedForeign DebugFiles::FindForeign(const std::string& id, bool wants_gsym,
                                      const std::vector<std::string>& paths,
                                      absl::string_view recorded_path, std::string& problem) {
  if (id.empty()) return nullptr;
  const auto is_right = [&](const ObjectFile& file) {
    if (file.foreign == nullptr || file.is_gsym() != wants_gsym) return false;
    const ForeignFile::Image* image = file.foreign->FindImage(id);
    if (image != nullptr) return image->has_debug_info;
    if (problem.empty() && file.HasNameOf(recorded_path)) {
      problem = file.path() + (file.is_damaged() ? " is damaged" : " is of another build");
    }
    return false;
  };
  for (const ObjectFile& file : all_given()) {
    if (is_right(file)) return file.foreign;
  }
  for (const bool is_scan : {false, true}) {
    for (const std::string& path : is_scan ? places_.ByScan(id) : paths) {
      if (const ObjectFile file = files_.OpenIfThere(path); is_right(file)) return file.foreign;
    }
  }
  return nullptr;
}

SharedForeign DebugFiles::FindDebugFile(const ForeignFile& binary, const ForeignFile::Image& image,
                                        absl::string_view recorded_path, std::string& problem) {
  return FindForeign(image.id, /*wants_gsym=*/false,
                     places_.OfForeign(binary.path(), recorded_path, image), recorded_path,
                     problem);
}

SharedForeign DebugFiles::FindGsym(const std::string& path, const std::string& build_id,
                                   absl::string_view recorded_path, std::string& problem) {
  if (IsInjectedCode(recorded_path)) return nullptr;
  return FindForeign(build_id, /*wants_gsym=*/true, places_.OfGsym(path, recorded_path),
                     recorded_path, problem);
}

SharedElf DebugFiles::FindDebugFile(const ElfFile& binary, absl::string_view recorded_path,
                                    std::string& problem) {
  if (IsInjectedCode(recorded_path)) return nullptr;
  const std::string& id = binary.build_id();
  DebugFileChoice choice(binary, recorded_path, files_);
  const bool is_local =
      choice.OfferGiven(given()) ||
      choice.OfferPaths(places_.ByBuildId(id, BaseName(recorded_path))) ||
      choice.OfferPaths(places_.ByLink(binary, recorded_path, choice.link_name())) ||
      choice.OfferPaths(places_.ByScan(id)) ||
      choice.OfferPaths(places_.InContainers(binary, recorded_path, choice.link_name()));
  if (!is_local) choice.Offer(Download(id, Debuginfod::Kind::kDebugInfo));
  problem = choice.problem();
  return choice.best();
}

SharedElf DebugFiles::FindSupplement(const ElfFile& debug_file, absl::string_view path,
                                     absl::string_view build_id) {
  const auto matches = [&](const SharedElf& file) {
    if (file == nullptr || file->is_cut_short()) return false;
    // DWARF 5's own form of the link has a checksum in place of a build ID, in both files.
    const FileLink link = SupplementLink(*file);
    return link.path.empty() && (file->build_id() == build_id || link.id == build_id);
  };
  if (build_id.empty()) return nullptr;
  for (const SharedElf& file : given()) {
    if (matches(file)) return file;
  }
  for (const bool is_scan : {false, true}) {
    for (const std::string& candidate :
         is_scan ? places_.ByScan(build_id) : places_.OfSupplement(debug_file, path, build_id)) {
      if (SharedElf file = Open(candidate); matches(file)) return file;
    }
  }
  return Download(build_id, Debuginfod::Kind::kDebugInfo);
}

FileLink SupplementLink(const ElfFile& file) {
  if (const ElfFile::Section* section = file.FindSection(".gnu_debugaltlink")) {
    ByteReader reader(section->bytes);
    const absl::string_view path = reader.CString();
    return {path, absl::BytesToHexString(reader.rest())};
  }
  const ElfFile::Section* section = file.FindSection(".debug_sup");
  if (section == nullptr) return {};
  ByteReader reader(section->bytes);
  reader.Skip(3);  // The version, and whether this is the supplement.
  const absl::string_view path = reader.CString();
  return {path, absl::BytesToHexString(reader.Bytes(reader.Uleb128()))};
}

}  // namespace profconv
