#include "symbolize/symbolize.h"

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/mapping_traits.h"
#include "symbolize/file_source.h"
#include "symbolize/jit/jit_source.h"
#include "symbolize/kernel/kernel_source.h"
#include "symbolize/kernel/recorded_kernel.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/source.h"

namespace profconv {
namespace {

// Shows the progress of downloads too, which run on several threads, for as long as it lives.
class DiagnosticsWithDownloads : public Diagnostics {
 public:
  DiagnosticsWithDownloads(Diagnostics& inner, Debuginfod& debuginfod)
      : inner_(inner), debuginfod_(debuginfod) {
    debuginfod_.SetProgress([this](uint64_t received, uint64_t total) {
      Progress("downloading debug files", received, total);
    });
  }
  ~DiagnosticsWithDownloads() override { debuginfod_.SetProgress(nullptr); }

  // Messages come only while no other thread runs.
  void Warning(absl::string_view message) override { inner_.Warning(message); }
  void Note(absl::string_view message) override { inner_.Note(message); }
  void WarningFor(const Reason& reason, absl::string_view message) override {
    inner_.WarningFor(reason, message);
  }
  void NoteFor(const Reason& reason, absl::string_view message) override {
    inner_.NoteFor(reason, message);
  }

  void Progress(absl::string_view stage, uint64_t done, uint64_t total) override {
    const std::lock_guard<std::mutex> lock(mutex_);
    inner_.Progress(stage, done, total);
  }

 private:
  Diagnostics& inner_;
  Debuginfod& debuginfod_;
  std::mutex mutex_;
};

// What came of the search for the mappings that have no build ID.
struct Doubts {
  std::vector<const Mapping*> replaced;
  std::set<std::string> presumed;
};

void Identify(const FileSource& files, Mapping& mapping, Profile& profile, Doubts& doubts) {
  if (mapping.build_id != 0 || mapping.has_functions) return;
  const bool is_local = IsThisHost(profile.origin);
  const MappingKind kind = KindOf(profile, mapping);
  if (kind == MappingKind::kJit && !is_local) doubts.replaced.push_back(&mapping);
  if (kind == MappingKind::kKernel) {
    const std::optional<std::string> build_id = IdentifyKernel(profile, mapping);
    mapping.build_id = profile.strings.Intern(build_id.value_or(""));
    if (!build_id) doubts.replaced.push_back(&mapping);
  }
  const FoundBinary found = files.Find(&mapping);
  if (found.binary != nullptr) {
    if (found.is_presumed) doubts.presumed.emplace(profile.strings[mapping.file]);
    if (mapping.file != 0) {
      mapping.build_id = profile.strings.Intern(found.binary->file().build_id());
    }
  } else if (found.failure.reason == FailureKind::kWrongFile ||
             (found.failure.reason != FailureKind::kNone && !is_local)) {
    doubts.replaced.push_back(&mapping);
  }
}

void NotePresumed(const std::set<std::string>& paths, Diagnostics& diagnostics) {
  if (paths.empty()) return;
  const std::string others =
      paths.size() > 1 ? absl::StrCat(" and ", Count(paths.size() - 1, "other file")) : "";
  diagnostics.Note(Printable(absl::StrCat(
      *paths.begin(), others, ": no build ID was recorded, and only times and size match; if the ",
      "profile is of another machine or build, pass its files with --symfs or --binary")));
}

}  // namespace

absl::Status IdentifyBinaries(Profile& profile, BinaryStore& binaries) {
  CollectedDiagnostics unread;
  return IdentifyBinaries(profile, binaries, unread);
}

absl::Status IdentifyBinaries(Profile& profile, BinaryStore& binaries, Diagnostics& diagnostics) {
  RETURN_IF_ERROR(binaries.finder().CheckPaths());
  Doubts doubts;
  // The main program comes last: a given file is taken for it only if no library has its build ID.
  for (const bool is_main : {false, true}) {
    const FileSource files(profile, binaries.finder());
    for (Mapping& mapping : profile.mappings) {
      if ((mapping.file == profile.mappings[0].file) != is_main) continue;
      Identify(files, mapping, profile, doubts);
    }
  }
  // Marks go by path, so none is added before every mapping is judged.
  for (const Mapping* mapping : doubts.replaced) AddMark(profile, *mapping, Mark::kReplaced);
  NotePresumed(doubts.presumed, diagnostics);
  return absl::OkStatus();
}

absl::Status Symbolize(Profile& profile, BinaryStore& binaries, Diagnostics& diagnostics,
                       const SymbolizeOptions& options) {
  RETURN_IF_ERROR(IdentifyBinaries(profile, binaries, diagnostics));
  FileSource files(profile, binaries.finder());
  for (const SharedElf& file : files.unused()) {
    diagnostics.Warning(Printable(absl::StrCat(
        file->path(), ": not used, since nothing in the profile has its build ID or its name")));
  }
  KernelSource kernel(profile, binaries.finder());
  JitSource jit(profile, binaries.finder().paths());
  Debuginfod& debuginfod = binaries.finder().debug_files().debuginfod();
  DiagnosticsWithDownloads shared(diagnostics, debuginfod);
  RETURN_IF_ERROR(ApplySources({&files, &kernel, &jit}, options, profile, shared));
  for (const std::string& problem : debuginfod.TakeProblems()) {
    diagnostics.Warning(Printable(problem));
  }
  return absl::OkStatus();
}

}  // namespace profconv
