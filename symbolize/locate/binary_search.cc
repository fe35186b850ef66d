#include "symbolize/locate/binary_search.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/path.h"
#include "profile/mapping_traits.h"
#include "symbolize/reasons.h"

namespace profconv {
namespace {

// Each Try method gives true once it has the binary.
class Search {
 public:
  Search(const RecordedFile& recorded, const SearchPlaces& places)
      : recorded_(recorded),
        places_(places),
        path_(WithoutDeleted(recorded.path)),
        has_id_(!recorded.build_id.empty()),
        is_local_(IsThisHost(recorded.origin)) {}

  SearchResult Run() && {
    const bool is_found = TryGiven() || TrySymfs() || (IsVdso(path_) ? TryVdso() : TryInPlace()) ||
                          TryStores() || TryProcesses() || TryServers();
    if (is_found || best_.file) return std::move(best_);
    Fail(FailureKind::kNotFound, "the file was not found");
    return {{}, {}, std::move(failure_)};
  }

 private:
  // The first problem is with the likeliest place, and so the one to tell.
  bool Fail(FailureKind kind, std::string problem) {
    if (failure_.reason == FailureKind::kNone) failure_ = {kind, std::move(problem), "", kNoBinary};
    return false;
  }

  // `evidence` is what speaks for the file if no build ID was recorded.
  bool Offer(ObjectFile file, Evidence evidence = Evidence::kBuildId) {
    if (!file || file.is_gsym()) return false;
    const std::string name = file.path() == path_ ? "the file" : file.path();
    if (file.foreign != nullptr && file.is_damaged()) {
      return Fail(FailureKind::kDamaged, name + " is damaged or cut short");
    }
    if (has_id_ && !file.HasId(recorded_.build_id)) {
      return Fail(FailureKind::kWrongFile,
                  absl::StrCat(name, " does not have the recorded build ID ", recorded_.build_id));
    }
    const bool is_whole = !file.is_debug_only() && !file.is_damaged();
    if (is_whole || !best_.file || best_.file.is_damaged()) {
      best_ = {std::move(file), has_id_ ? Evidence::kBuildId : evidence, {}};
    }
    return is_whole;
  }

  ObjectFile Open(const std::string& path) {
    absl::StatusOr<ObjectFile> file = places_.files.Open(path);
    if (file.ok()) return *std::move(file);
    const absl::Status& error = file.status();
    if (absl::IsPermissionDenied(error)) {
      Fail(FailureKind::kDenied,
           absl::StrCat("no permission to read ", path == path_ ? "it" : path));
    } else if (!absl::IsNotFound(error)) {
      Fail(FailureKind::kDamaged, std::string(error.message()));
    }
    return {};
  }

  std::string WhyTheFileMayBeAnother(const FileFacts& facts) const {
    const std::string& host = recorded_.origin.host;
    if (!is_local_) return "the recording is from " + host;
    if (HasRecordedInode(recorded_, facts)) return "the file has been changed or replaced since";
    return absl::StrCat("the file has been replaced since, or the profile is a container's",
                        host.empty() ? " or another machine's" : "");
  }

  // For a place that the user did not name.
  bool TryPath(const std::string& recorded_spelling, bool needs_inode) {
    const std::string path = SpellingOnDisk(recorded_spelling);
    // The file comes first, so that one which takes its place meanwhile fails the test.
    ObjectFile file = Open(path);
    if (has_id_ || !file) return Offer(std::move(file));
    const std::optional<FileFacts> facts = FileFacts::Of(path);
    if (!facts || (needs_inode && !HasRecordedInode(recorded_, *facts))) return false;
    if (recorded_.is_replaced || !IsUnchanged(recorded_, *facts)) {
      return Fail(FailureKind::kWrongFile,
                  "no build ID was recorded, and " + WhyTheFileMayBeAnother(*facts));
    }
    if (recorded_.inode != 0) return Offer(std::move(file), Evidence::kInode);
    return Offer(std::move(file),
                 recorded_.origin.written_nanos != 0 ? Evidence::kTimes : Evidence::kPath);
  }

  // Looks where the file is unlikely to be, so that what is there instead is not worth telling.
  bool Probe(const std::string& path) {
    Failure before = failure_;
    const bool found = TryPath(path, /*needs_inode=*/true);
    failure_ = std::move(before);
    return found;
  }

  bool TryGiven() {
    for (const ObjectFile& file : places_.debug_files.all_given()) {
      const bool matches = file.HasId(recorded_.build_id) || file.HasNameOf(path_);
      if (matches && Offer(file, Evidence::kUsersWord)) return true;
    }
    // With no ID to check another file against, the user's debug file is all that is sure.
    return !has_id_ && best_.file;
  }

  bool TrySymfs() {
    if (places_.paths.symfs.empty()) return false;
    for (const std::string& path : PathsInRoot(places_.paths.symfs, path_)) {
      if (Offer(Open(SpellingOnDisk(path)), Evidence::kUsersWord)) return true;
    }
    return false;
  }

  bool TryVdso() {
    // Without an ID, only the place says whose it is: a 32-bit process has another one.
    const bool may_be_ours =
        has_id_ || (is_local_ && !recorded_.is_replaced && !recorded_.is_32_bit);
    const ObjectFile own = ObjectFile::FromBytes(OwnVdso(), path_).value_or(ObjectFile());
    if (may_be_ours && Offer(own, Evidence::kUsersWord)) return true;
    failure_ = {FailureKind::kWrongFile, "it is not the running kernel's", "", kOtherVdso};
    return false;
  }

  bool TryInPlace() {
    if (path_.empty() || path_[0] == '[') return false;
    // What is now at a deleted file's path is another file, and so may be what is at a path outside
    // the root that the user named.
    const bool needs_inode = path_ != recorded_.path || !places_.paths.symfs.empty();
    return TryPath(path_, needs_inode) ||
           (recorded_.pid > 0 && is_local_ &&
            Probe(absl::StrCat("/proc/", recorded_.pid, "/root", path_)));
  }

  bool TryStores() {
    return has_id_ && Offer(places_.debug_files.FindAnyById(recorded_.build_id, BinaryName(path_)));
  }

  bool TryProcesses() {
    if (!is_local_ || !absl::StartsWith(path_, "/") || (!has_id_ && recorded_.inode == 0)) {
      return false;
    }
    for (const std::string& root : places_.processes.ContainerRoots()) {
      if (Probe(root + path_)) return true;
    }
    for (const std::string& path : places_.processes.DeletedFiles(path_)) {
      if (Probe(path)) return true;
    }
    return false;
  }

  bool TryServers() {
    if (!has_id_ || IsInjectedCode(path_) || best_.file.foreign != nullptr) return false;
    DebugFiles& files = places_.debug_files;
    if (Offer({files.Download(recorded_.build_id, Debuginfod::Kind::kExecutable)})) return true;
    return (!best_.file || best_.file.is_damaged()) &&
           Offer({files.Download(recorded_.build_id, Debuginfod::Kind::kDebugInfo)});
  }

  const RecordedFile& recorded_;
  const SearchPlaces& places_;
  const std::string path_;
  const bool has_id_;
  const bool is_local_;
  SearchResult best_;
  Failure failure_;
};

}  // namespace

SearchResult SearchForBinary(const RecordedFile& recorded, const SearchPlaces& places) {
  return Search(recorded, places).Run();
}

}  // namespace profconv
