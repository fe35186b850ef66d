#include "symbolize/locate/binary_finder.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "absl/strings/str_cat.h"
#include "base/path.h"
#include "base/status.h"
#include "profile/mapping_traits.h"
#include "symbolize/locate/binary_search.h"
#include "symbolize/reasons.h"

namespace profconv {
namespace {

enum class PathKind { kFile, kFolder, kEither };

absl::Status CheckPath(const std::string& path, PathKind kind) {
  struct stat info = {};
  if (path.empty()) return absl::OkStatus();
  if (stat(path.c_str(), &info) != 0) return FileError(path, errno);
  if (S_ISDIR(info.st_mode))
    return kind == PathKind::kFile ? FileError(path, EISDIR) : absl::OkStatus();
  const bool may_be_archive = kind == PathKind::kEither && S_ISREG(info.st_mode);
  return kind == PathKind::kFile || may_be_archive ? absl::OkStatus() : FileError(path, ENOTDIR);
}

bool HasSizeOfCode(const ForeignFile::Image& image, uint64_t size) {
  constexpr uint64_t kPage = 4096;
  const auto is_size = [&](uint64_t bytes) { return (bytes + kPage - 1) / kPage * kPage == size; };
  return is_size(image.size) || is_size(image.text_size) ||
         std::any_of(image.code.begin(), image.code.end(),
                     [&](const ForeignFile::Code& code) { return is_size(code.size); });
}

const ForeignFile::Image* ChooseImage(const ForeignFile& file, const RecordedFile& recorded) {
  if (!recorded.build_id.empty()) return file.FindImage(recorded.build_id);
  for (const ForeignFile::Image& image : file.images()) {
    const uint64_t into = recorded.offset.value() - file.OffsetOf(image);
    if (file.images().size() == 1 || into < image.bytes.size()) return &image;
  }
  return nullptr;
}

}  // namespace

std::string FoundBinary::build_id() const {
  if (binary != nullptr) return binary->file().build_id();
  if (image == nullptr) return "";
  return image->id.empty() ? image->code_id : image->id;
}

bool FoundBinary::Fits(const RecordedFile& recorded) const {
  if (recorded.size == 0) return true;
  if (binary != nullptr) return binary->Fits(recorded.offset, recorded.size);
  return FitsExactly(recorded);
}

bool FoundBinary::FitsExactly(const RecordedFile& recorded) const {
  if (recorded.size == 0) return true;
  if (binary != nullptr) return binary->FitsExactly(recorded.offset, recorded.size);
  const auto fits = [&](const ForeignFile::Image& one) {
    return (image == nullptr || image == &one) && HasSizeOfCode(one, recorded.size);
  };
  return std::any_of(foreign->images().begin(), foreign->images().end(), fits);
}

struct BinaryFinder::Entry {
  std::once_flag once;
  SearchResult result;
};

BinaryFinder::BinaryFinder(SearchPaths paths)
    : paths_(std::move(paths)),
      files_(paths_.debug_dirs),
      debug_files_(paths_, processes_, files_) {}
BinaryFinder::~BinaryFinder() = default;

absl::Status BinaryFinder::CheckPaths() {
  RETURN_IF_ERROR(debug_files_.given_status());
  RETURN_IF_ERROR(CheckPath(paths_.symfs, PathKind::kFolder));
  for (const std::string& place : paths_.debug_dirs) {
    RETURN_IF_ERROR(CheckPath(place, PathKind::kEither));
  }
  RETURN_IF_ERROR(CheckPath(paths_.jit_dir, PathKind::kFolder));
  RETURN_IF_ERROR(CheckPath(paths_.jit_map, PathKind::kFile));
  RETURN_IF_ERROR(CheckPath(paths_.kallsyms, PathKind::kFile));
  return files_.tarballs().status();
}

const BinaryFinder::Entry& BinaryFinder::SearchOnce(const RecordedFile& recorded) {
  const Key key = recorded.build_id.empty()
                      ? Key(recorded.path, "", recorded.inode, recorded.inode_generation,
                            recorded.origin.written_nanos, IsThisHost(recorded.origin),
                            recorded.is_replaced, recorded.is_32_bit)
                      : Key(recorded.path, recorded.build_id, 0, 0, 0, false, false, false);
  std::unique_lock<std::mutex> lock(mutex_);
  std::unique_ptr<Entry>& slot = entries_[key];
  if (slot == nullptr) slot = std::make_unique<Entry>();
  Entry& entry = *slot;
  lock.unlock();
  std::call_once(entry.once, [&] {
    entry.result = SearchForBinary(recorded, {paths_, files_, debug_files_, processes_});
  });
  return entry;
}

FoundBinary BinaryFinder::Find(const RecordedFile& recorded) {
  const SearchResult& result = SearchOnce(recorded).result;
  Failure failure = result.failure;
  if (result.file) {
    FoundBinary found = Adopt(result.file, recorded, result.evidence);
    if (found.evidence >= Evidence::kUsersWord || found.Fits(recorded)) return found;
    failure = {FailureKind::kWrongFile,
               "no build ID was recorded, and the file's code does not fit", "", kNoBinary};
  }
  FoundBinary found = recorded.build_id.empty() ? FindByName(recorded) : FoundBinary();
  if (!found) found.failure = std::move(failure);
  return found;
}

// A folder of debug files may hold many builds, so one serves only if no other could.
FoundBinary BinaryFinder::FindByName(const RecordedFile& recorded) {
  if (paths_.debug_dirs.empty()) return {};
  const std::string path(WithoutDeleted(recorded.path));
  const std::optional<FileFacts> refused = FileFacts::Of(SpellingOnDisk(path));
  ObjectFile chosen;
  for (const std::string& candidate : debug_files_.places().ByName(BinaryName(path))) {
    const ObjectFile file = files_.OpenIfThere(candidate);
    if (!file || file.is_damaged() || file.is_gsym() || !file.HasNameOf(path)) continue;
    // Being in the user's folder too does not vouch for the file that was refused in its place.
    const std::optional<FileFacts> facts = FileFacts::Of(candidate);
    if (refused && facts && facts->inode == refused->inode && facts->changed == refused->changed) {
      continue;
    }
    if (!Adopt(file, recorded, Evidence::kLayout).FitsExactly(recorded)) continue;
    if (chosen && !AreOfOneBuild(chosen, file)) return {};
    if (!chosen || (chosen.is_debug_only() && !file.is_debug_only())) chosen = file;
  }
  return chosen ? Adopt(chosen, recorded, Evidence::kLayout) : FoundBinary();
}

const Binary& BinaryFinder::Adopt(const SharedElf& file, const std::string& recorded_path) {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::unique_ptr<Binary>& binary = adopted_[{file.get(), recorded_path}];
  if (binary == nullptr) binary = std::make_unique<Binary>(file, recorded_path, debug_files_);
  return *binary;
}

FoundBinary BinaryFinder::Adopt(const ObjectFile& file, const RecordedFile& recorded,
                                Evidence evidence) {
  FoundBinary found = {nullptr,
                       {},
                       evidence,
                       file.foreign,
                       nullptr,
                       file,
                       std::string(WithoutDeleted(recorded.path))};
  if (file.elf != nullptr) {
    found.binary = &Adopt(file.elf, found.recorded_path);
  } else {
    found.image = ChooseImage(*file.foreign, recorded);
  }
  return found;
}

}  // namespace profconv
