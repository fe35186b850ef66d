#include "symbolize/locate/binary_finder.h"

#include <sys/stat.h>

#include <cerrno>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/input.h"
#include "base/io/read_all.h"
#include "base/path.h"
#include "base/status.h"
#include "profile/mapping_traits.h"

namespace profconv {
namespace {

constexpr char kPassIt[] = "pass the profiled file with --binary, or its root with --symfs";

absl::Status CheckPath(absl::string_view flag, const std::string& path, bool is_folder) {
  struct stat info = {};
  if (path.empty()) return absl::OkStatus();
  const std::string name = absl::StrCat(flag, "=", path);
  if (stat(path.c_str(), &info) != 0) return FileError(name, errno);
  if (S_ISDIR(info.st_mode) != is_folder) return FileError(name, is_folder ? ENOTDIR : EISDIR);
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Kallsyms>> ReadKallsyms(const std::string& path) {
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  ASSIGN_OR_RETURN(std::string text, ReadAll(input, "kallsyms", 256));
  auto kallsyms = std::make_shared<const Kallsyms>(std::move(text));
  if (kallsyms->empty() && !kallsyms->is_restricted()) {
    return BadInput(path, "no ADDRESS TYPE NAME lines; copy /proc/kallsyms with cat");
  }
  return kallsyms;
}

}  // namespace

struct BinaryFinder::Entry {
  std::once_flag once;
  const Binary* binary = nullptr;
  Failure failure;
  bool is_certain = false;  // By its build ID, or by the user's word.
  bool is_presumed = false;
};

// The search for one file. Each Try method gives true once it has the binary.
class BinaryFinder::Search {
 public:
  Search(BinaryFinder& finder, const RecordedFile& recorded)
      : finder_(finder),
        recorded_(recorded),
        path_(WithoutDeleted(recorded.path)),
        has_id_(!recorded.build_id.empty()),
        is_local_(IsThisHost(recorded.origin)) {}

  void Run(Entry& entry) {
    const bool by_user = TryGiven() || TrySymfs();
    if (!by_user && !(IsVdso(path_) ? TryVdso() : TryInPlace()) && !TryStores() &&
        !TryProcesses() && !TryServers()) {
      entry.is_presumed = !likely_path_.empty();
      if (!entry.is_presumed || !Offer(Open(likely_path_))) {
        Fail(FailureKind::kNotFound, "the file was not found");
        found_ = std::move(second_best_);
      }
    }
    entry.is_certain = has_id_ || by_user || IsVdso(path_);
    if (found_ == nullptr) {
      entry.failure = std::move(failure_);
    } else {
      entry.binary = &finder_.Adopt(found_, path_);
    }
  }

 private:
  // The first problem is with the likeliest place, and so the one to tell.
  bool Fail(FailureKind reason, std::string problem) {
    if (failure_.reason == FailureKind::kNone) failure_ = {reason, std::move(problem), kPassIt};
    return false;
  }

  bool Offer(SharedElf file) {
    if (file == nullptr) return false;
    if (has_id_ && !BuildIdMatches(recorded_.build_id, file->build_id())) {
      return Fail(FailureKind::kWrongFile,
                  absl::StrCat(file->path() == path_ ? "the file" : file->path(),
                               " does not have the recorded build ID ", recorded_.build_id));
    }
    const bool is_whole = !file->is_debug_only() && !file->is_cut_short();
    if (is_whole) {
      found_ = std::move(file);
    } else if (second_best_ == nullptr || second_best_->is_cut_short()) {
      second_best_ = std::move(file);
    }
    return is_whole;
  }

  SharedElf Open(const std::string& path) {
    absl::StatusOr<SharedElf> file = finder_.OpenOnce(path);
    if (file.ok()) return *std::move(file);
    if (!absl::IsNotFound(file.status())) {
      Fail(absl::IsPermissionDenied(file.status()) ? FailureKind::kDenied : FailureKind::kDamaged,
           std::string(absl::StripPrefix(file.status().message(), path_ + ": ")));
    }
    return nullptr;
  }

  std::string WhyTheFileIsAnother() const {
    const std::string& host = recorded_.origin.host;
    if (!is_local_) return "the recording is from " + host;
    return host.empty() ? "the file has been replaced since, or the profile is another machine's"
                        : "the file has been replaced since";
  }

  // For a place that the user did not name.
  bool TryPath(const std::string& path, bool needs_inode) {
    if (has_id_) return Offer(Open(path));
    const std::optional<FileFacts> facts = FileFacts::Of(path);
    if (facts && needs_inode && facts->inode != recorded_.inode) return false;
    const Likeness likeness = facts ? Compare(recorded_, *facts, is_local_) : Likeness::kSame;
    if (facts && (recorded_.is_replaced || likeness == Likeness::kOther)) {
      return Fail(FailureKind::kWrongFile,
                  "no build ID was recorded, and " + WhyTheFileIsAnother());
    }
    if (likeness == Likeness::kSame) return Offer(Open(path));
    // A container may have the very file at the same path, so one that is only likely waits.
    if (!likely_has_inode_) {
      likely_path_ = path;
      likely_has_inode_ = facts && facts->inode == recorded_.inode;
    }
    return false;
  }

  // Looks where the file is unlikely to be, so that what is there instead is not worth telling.
  bool Probe(const std::string& path, bool needs_inode) {
    Failure before = failure_;
    const bool found = TryPath(path, needs_inode);
    failure_ = std::move(before);
    return found;
  }

  bool TryGiven() {
    for (const SharedElf& file : finder_.debug_files_.given()) {
      const bool matches =
          BuildIdMatches(recorded_.build_id, file->build_id()) || HasNameOf(*file, path_);
      if (matches && Offer(file)) return true;
    }
    // With no ID to check another file against, the user's debug file is all that is sure.
    if (!has_id_) found_ = std::move(second_best_);
    return found_ != nullptr;
  }

  bool TrySymfs() {
    const std::string& root = finder_.paths_.symfs;
    return !root.empty() && Offer(Open(PathInRoot(root, path_)));
  }

  bool TryVdso() {
    // Without an ID, only the place says whose it is: a 32-bit process has another one.
    const bool may_be_ours =
        has_id_ || (is_local_ && !recorded_.is_replaced && !recorded_.is_32_bit);
    absl::StatusOr<std::unique_ptr<ElfFile>> own = ElfFile::FromBytes(OwnVdso(), path_);
    if (may_be_ours && own.ok() && Offer(*std::move(own))) return true;
    failure_ = {FailureKind::kWrongFile, "it is not the running kernel's",
                "convert on the profiled machine, or pass its ~/.debug with --debug-dir"};
    return false;
  }

  bool TryInPlace() {
    if (path_.empty() || path_[0] == '[') return false;
    // What is now at a deleted file's path is another file, and so may be what is at a path outside
    // the root that the user named.
    const bool needs_inode = path_ != recorded_.path || !finder_.paths_.symfs.empty();
    return TryPath(path_, needs_inode) ||
           (recorded_.pid > 0 && is_local_ &&
            Probe(absl::StrCat("/proc/", recorded_.pid, "/root", path_), /*needs_inode=*/true));
  }

  bool TryStores() {
    return has_id_ &&
           Offer(finder_.debug_files_.FindByBuildId(recorded_.build_id, BaseName(path_)));
  }

  bool TryProcesses() {
    if (!is_local_ || !absl::StartsWith(path_, "/") || (!has_id_ && recorded_.inode == 0)) {
      return false;
    }
    for (const std::string& root : finder_.processes_.ContainerRoots()) {
      if (Probe(root + path_, /*needs_inode=*/true)) return true;
    }
    for (const std::string& path : finder_.processes_.DeletedFiles(path_)) {
      if (Probe(path, /*needs_inode=*/true)) return true;
    }
    return false;
  }

  bool TryServers() {
    if (!has_id_ || IsInjectedCode(path_)) return false;
    DebugFiles& files = finder_.debug_files_;
    if (Offer(files.Download(recorded_.build_id, Debuginfod::Kind::kExecutable))) return true;
    return (second_best_ == nullptr || second_best_->is_cut_short()) &&
           Offer(files.Download(recorded_.build_id, Debuginfod::Kind::kDebugInfo));
  }

  BinaryFinder& finder_;
  const RecordedFile& recorded_;
  const std::string path_;
  const bool has_id_;
  const bool is_local_;
  SharedElf found_;
  SharedElf second_best_;    // A debug file, or a binary that is cut short.
  std::string likely_path_;  // The first with the recorded inode, or else the file in place.
  bool likely_has_inode_ = false;
  Failure failure_;
};

BinaryFinder::BinaryFinder(SearchPaths paths)
    : paths_(std::move(paths)), debug_files_(paths_, processes_) {}
BinaryFinder::~BinaryFinder() = default;

absl::Status BinaryFinder::CheckPaths() {
  RETURN_IF_ERROR(debug_files_.given_status());
  RETURN_IF_ERROR(CheckPath("--symfs", paths_.symfs, /*is_folder=*/true));
  for (const std::string& folder : paths_.debug_dirs) {
    RETURN_IF_ERROR(CheckPath("--debug-dir", folder, /*is_folder=*/true));
  }
  RETURN_IF_ERROR(CheckPath("--jit-dir", paths_.jit_dir, /*is_folder=*/true));
  RETURN_IF_ERROR(CheckPath("--jit-map", paths_.jit_map, /*is_folder=*/false));
  return CheckPath("--kallsyms", paths_.kallsyms, /*is_folder=*/false);
}

FoundBinary BinaryFinder::Find(const RecordedFile& recorded) {
  const Key key = recorded.build_id.empty()
                      ? Key(recorded.path, "", recorded.inode, recorded.inode_generation,
                            recorded.started_nanos, recorded.origin.written_nanos,
                            recorded.is_replaced, recorded.is_32_bit)
                      : Key(recorded.path, recorded.build_id, 0, 0, 0, 0, false, false);
  Entry* entry = nullptr;
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    std::unique_ptr<Entry>& slot = entries_[key];
    if (slot == nullptr) slot = std::make_unique<Entry>();
    entry = slot.get();
  }
  std::call_once(entry->once, [&] { Search(*this, recorded).Run(*entry); });
  if (entry->binary == nullptr) return {nullptr, entry->failure};
  const bool fits = entry->is_certain || recorded.size == 0 ||
                    (entry->is_presumed ? entry->binary->FitsExactly(recorded.offset, recorded.size)
                                        : entry->binary->Fits(recorded.offset, recorded.size));
  if (!fits) {
    return {nullptr,
            {FailureKind::kWrongFile, "no build ID was recorded, and the file's code does not fit",
             kPassIt}};
  }
  return {entry->binary, {}, entry->is_presumed};
}

absl::StatusOr<std::shared_ptr<const Kallsyms>> BinaryFinder::GivenKallsyms() {
  std::call_once(given_kallsyms_once_, [&] { given_kallsyms_ = ReadKallsyms(paths_.kallsyms); });
  return given_kallsyms_;
}

std::shared_ptr<const Kallsyms> BinaryFinder::LiveKallsyms() {
  std::call_once(live_kallsyms_once_, [&] {
    live_kallsyms_ = std::make_shared<Kallsyms>(ReadRegularFile("/proc/kallsyms").value_or(""));
  });
  return live_kallsyms_;
}

absl::StatusOr<SharedElf> BinaryFinder::OpenOnce(const std::string& path) {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::weak_ptr<const ElfFile>& known = opened_[path];
  SharedElf file = known.lock();
  if (file != nullptr) return file;
  ASSIGN_OR_RETURN(file, ElfFile::Open(path));
  known = file;
  return file;
}

const Binary& BinaryFinder::Adopt(const SharedElf& file, const std::string& recorded_path) {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::unique_ptr<Binary>& binary = adopted_[{file.get(), recorded_path}];
  if (binary == nullptr) binary = std::make_unique<Binary>(file, recorded_path, debug_files_);
  return *binary;
}

}  // namespace profconv
