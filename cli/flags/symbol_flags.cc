#include "cli/flags/symbol_flags.h"

#include <memory>

#include "base/http/url.h"
#include "base/status.h"
#include "symbolize/kernel/reasons.h"
#include "symbolize/reasons.h"
#include "symbolize/remote/remote.h"

namespace profconv::cli {
namespace {

void AddRemedies(Flags& flags) {
  flags.AddRemedy(kNoBinary, "pass the profiled file with --binary, or its root with --symfs");
  flags.AddRemedy(kNoDebugFile,
                  "install its debug package, pass --debug-dir, or set DEBUGINFOD_URLS");
  flags.AddRemedy(kNoSplitDwarf, "pass its folder with --debug-dir");
  flags.AddRemedy(kOtherVdso,
                  "convert on the profiled machine, or pass its ~/.debug with --debug-dir");
  flags.AddRemedy(kNoJitFile, "--jit-dir names the folder of perf-PID.map and jit-PID.dump files");
  flags.AddRemedy(kNoJitProcess, "pass its perf map with --jit-map");
  flags.AddRemedy(kNoMemoryMap, "pass the program with --binary, or its server with --remote");
  flags.AddRemedy(kNoLoadAddress, "convert the recording itself with perf_to_profile");
  flags.AddRemedy(kOtherKernel,
                  "pass a copy of its /proc/kallsyms with --kallsyms, or its image with --vmlinux");
  flags.AddRemedy(kOtherBoot,
                  "pass a copy of /proc/kallsyms from the profiled boot with --kallsyms");
  flags.AddRemedy(kNoModuleFile,
                  "pass the module with --binary, or a copy of /proc/kallsyms with --kallsyms");
  flags.AddRemedy(kDebuginfodFailed, "see DEBUGINFOD_URLS");
  flags.AddRemedy(kNoLlvm, "install LLVM 19's shared library (Debian: libllvm19)");
  flags.AddRemedy(kNeedsLlvm, "leave out --symbolizer=builtin");
}

}  // namespace

SymbolFlags::SymbolFlags(Filter& filter) : filter_(filter) {
  Flags& flags = filter.flags();
  flags.Section("Symbols");
  flags.AddChoice("--symbolize=all|none", "none keeps only addresses and build IDs", &enabled_,
                  {{"all", true}, {"none", false}});
  flags.Add("--binary=FILE", "a profiled binary or its debug file (repeatable)", &paths_.binaries);
  flags.Add("--symfs=DIR", "the root of the profiled machine or container", &paths_.symfs);
  flags.Add("--debug-dir=DIR", "a folder or archive of binaries and debug files (repeatable)",
            &paths_.debug_dirs);
  flags.Add("--kallsyms=FILE", "a copy of the profiled /proc/kallsyms", &paths_.kallsyms);
  flags.Add("--vmlinux=FILE", "the profiled kernel, for lines too", &paths_.vmlinux);
  flags.Add("--jit-dir=DIR", "where perf-PID.map and jit-PID.dump files are", &paths_.jit_dir);
  flags.Add("--jit-map=FILE", "the perf map of a profile of one process", &paths_.jit_map);
  flags.AddChoice("--demangle=STYLE", "short (the default), templates, full or none", &demangle_,
                  {{"short", DemangleStyle::kShort},
                   {"templates", DemangleStyle::kTemplates},
                   {"full", DemangleStyle::kFull},
                   {"none", DemangleStyle::kNone}});
  flags.AddChoice("--symbolizer=WHICH", "builtin, llvm, or auto: LLVM where the first cannot serve",
                  &options_.symbolizer,
                  {{"auto", Symbolizer::kAuto},
                   {"builtin", Symbolizer::kBuiltin},
                   {"llvm", Symbolizer::kLlvm}});
  // The value is checked later, because the parser's message would quote a password in it.
  flags.Add("--remote=URL",
            "ask the running process for the names that files do not give; HOST:PORT is enough",
            [this](absl::string_view url) {
              remote_ = std::string(url);
              return absl::OkStatus();
            });
  flags.Add("--trust-remote", "take its names even if it seems to run another program",
            &trust_remote_);
  http_.Declare(flags);
  AddRemedies(flags);
}

absl::Status SymbolFlags::Check() {
  if (remote_) {
    const absl::Status status = Url::Parse(*remote_).status();
    if (!status.ok()) filter_.UsageError(absl::StrCat("--remote: ", status.message()));
  }
  RETURN_IF_ERROR(http_.Finish(filter_));
  return binaries_.emplace(paths_).CheckPaths();
}

absl::StatusOr<SymbolizeOptions> SymbolFlags::Options(const std::string& own_page) {
  if (enabled_ && (remote_ || !own_page.empty())) {
    RemoteOptions remote;
    remote.http = http_.options();
    remote.max_reply_size = http_.max_reply_size().value_or(remote.max_reply_size);
    remote.verify = remote_ && !trust_remote_;
    ASSIGN_OR_RETURN(server_, NewRemoteSource(remote_.value_or(own_page), remote));
  }
  SymbolizeOptions options = options_;
  options.demangle = demangle_.value_or(options.demangle);
  options.restyle = demangle_.has_value();
  options.threads = filter_.threads();
  options.last_source = server_.get();
  return options;
}

}  // namespace profconv::cli
