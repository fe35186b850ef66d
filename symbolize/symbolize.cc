#include "symbolize/symbolize.h"

#include <mutex>
#include <string>

#include "base/status.h"
#include "base/text.h"
#include "symbolize/files/file_source.h"
#include "symbolize/files/profile_files.h"
#include "symbolize/jit/jit_source.h"
#include "symbolize/kernel/kernel_source.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/reasons.h"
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

}  // namespace

absl::Status Symbolize(Profile& profile, BinaryStore& binaries, Diagnostics& diagnostics,
                       const SymbolizeOptions& options) {
  RETURN_IF_ERROR(IdentifyBinaries(profile, binaries, diagnostics));
  BinaryFinder& finder = FinderOf(binaries);
  const ProfileFiles known(profile, finder);
  known.WarnOfUnused(diagnostics);
  FileSource files(known);
  KernelSource kernel(profile, finder);
  JitSource jit(profile, binaries.paths());
  Debuginfod& debuginfod = finder.debug_files().debuginfod();
  DiagnosticsWithDownloads shared(diagnostics, debuginfod);
  RETURN_IF_ERROR(ApplySources(
      {&files, &kernel, &jit}, [&] { return finder.files().Check(); }, options, profile, shared));
  for (const std::string& problem : debuginfod.TakeProblems()) {
    diagnostics.WarningFor(kDebuginfodFailed, Printable(problem));
  }
  return absl::OkStatus();
}

}  // namespace profconv
