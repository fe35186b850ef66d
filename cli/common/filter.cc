#include "cli/common/filter.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/concurrency/executor.h"
#include "base/io/file.h"
#include "base/status.h"
#include "cli/common/fatal_signals.h"
#include "cli/common/version.h"
#include "profile/codec.h"

namespace profconv::cli {
namespace {

// glibc would hand each large buffer back to the kernel, and the next would fault its pages in
// anew. Huge pages are no cure: a virtual machine's host may take back each one that is freed.
void KeepFreedMemory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // What a thread frees serves only the threads of its arena.
  constexpr int kThreadsInArena = 4;
  mallopt(M_ARENA_MAX, 1 + (ThreadCount(0) - 1) / kThreadsInArena);
#endif
}

constexpr int kFailure = 1;
constexpr int kUsageFailure = 2;

std::string Help(const Usage& usage, const Flags& flags) {
  std::string help = absl::StrCat("Usage: ", usage.name, " [OPTION]... ", usage.arguments, "\n",
                                  usage.summary, "\n", flags.Help(), "\nExamples:\n");
  for (const absl::string_view line : absl::StrSplit(usage.examples, '\n', absl::SkipEmpty())) {
    absl::StrAppend(&help, "  ", line, "\n");
  }
  return help;
}

// After `2>&-` the output would get descriptor 2, and the warnings with it. Each closed descriptor
// is opened the wrong way round, so that using it still fails.
void ReserveStandardDescriptors() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace

Filter::Filter(const Usage& usage) : usage_(usage), console_(usage.name, flags_) {}

// Lets nothing out that --strict forbids.
class Filter::CheckedOutput : public Sink {
 public:
  explicit CheckedOutput(Filter& filter) : filter_(filter) {}

  absl::Status Write(absl::string_view bytes) override {
    filter_.CheckStrict();
    if (filter_.writes_to_terminal()) filter_.console_.EndProgress();
    return filter_.output_->Write(bytes);
  }

 private:
  Filter& filter_;
};

void Filter::Run(int argc, char** argv, absl::FunctionRef<absl::Status(Sink&)> work) {
  Start(argc, argv);
  CheckedOutput output(*this);
  const absl::Status status = work(output);
  if (!HasReason(status, kClosedPipe)) {
    Check(status);
    CheckStrict();
    Check(output_->Commit());
  }
  Exit(exit_status_);
}

void Filter::RunToProfile(int argc, char** argv,
                          absl::FunctionRef<absl::StatusOr<Profile>()> make) {
  absl::StatusOr<Profile> profile;  // Here, so that it is never freed.
  Run(argc, argv, [&](Sink& output) {
    RefuseTerminal();
    profile = make();
    return profile.ok() ? WriteProfile(*profile, output, {/*gzip=*/true, threads_})
                        : profile.status();
  });
}

void Filter::RunToText(int argc, char** argv,
                       absl::FunctionRef<absl::StatusOr<std::string>()> make) {
  Run(argc, argv, [&](Sink& output) {
    const absl::StatusOr<std::string> text = make();
    return text.ok() ? output.Write(*text) : text.status();
  });
}

std::string Filter::InputPath() {
  if (!arguments_.empty()) return arguments_.front();
  if (isatty(STDIN_FILENO) != 0) UsageError("no input: name a file, or pipe one in");
  return "-";
}

absl::Status Filter::AboutInput(const absl::Status& status) const {
  const bool is_named = !arguments_.empty() && arguments_.front() != "-";
  const std::string name = is_named ? arguments_.front() : "standard input";
  return Reworded(status, absl::StrCat(name, ": ", status.message()));
}

void Filter::RefuseTerminal() {
  if (!writes_to_terminal()) return;
  UsageError("a profile is not written to a terminal: give -o FILE, redirect, or pipe to pbtop");
}

void Filter::UsageError(absl::string_view message) {
  console_.Error(absl::StrCat(message, "; see ", usage_.name, " --help"));
  Exit(kUsageFailure);
}

void Filter::Start(int argc, char** argv) {
  KeepFreedMemory();
  ReserveStandardDescriptors();
  bool quiet = false;
  bool help = false;
  bool version = false;
  flags_.Section("Options of every filter");
  flags_.Add("-i, --input=PATH", "the input, as an alternative to an argument", &arguments_);
  flags_.Add("-o, --output=PATH", "write here, not to standard output", &output_path_);
  flags_.Add("-f, --overwrite", "replace the output file if it exists", &force_);
  flags_.Add("--threads=N", "use at most N threads (default: one for each core)", &threads_);
  flags_.Add("--strict", "fail on any warning, before anything is written", &strict_);
  flags_.Add("-q, --quiet", "hide warnings, notes and progress", &quiet);
  flags_.Add("-h, --help", "show this help", &help);
  flags_.Add("--version", "show the version", &version);
  flags_.AddRemedy(kOutOfResources, "raise the limit that ulimit shows");

  absl::StatusOr<std::vector<std::string>> positional = flags_.Parse(argc, argv);
  if (!positional.ok()) UsageError(positional.status().message());
  if (help) PrintAndExit(Help(usage_, flags_));
  if (version) PrintAndExit(absl::StrCat(usage_.name, " (profconv) ", kVersion, "\n"));
  if (usage_.subject != nullptr) {
    if (positional->empty()) UsageError(absl::StrCat("needs ", usage_.subject));
    subject_ = positional->front();
    positional->erase(positional->begin());
  }
  arguments_.insert(arguments_.end(), positional->begin(), positional->end());
  if (arguments_.size() > 1 && !absl::StrContains(usage_.arguments, "...")) {
    UsageError(absl::StrCat("takes one input, not both ", arguments_[0], " and ", arguments_[1]));
  }
  if (output_path_.empty()) UsageError("-o needs a path");
  console_.set_quiet(quiet);

  auto output =
      Output::Open(output_path_, force_ ? Output::IfExists::kReplace : Output::IfExists::kFail);
  Check(output.status());
  output_ = *std::move(output);
  HandleFatalSignals(usage_.name, output_.get());
  console_.WatchForSilentWork();
}

void Filter::CheckStrict() {
  if (!strict_ || console_.first_warning().empty()) return;
  console_.Error(absl::StrCat("stopped by --strict: ", console_.first_warning()));
  Exit(kFailure);
}

void Filter::Check(const absl::Status& status) {
  if (status.ok()) return;
  const std::string remedy =
      absl::IsAlreadyExists(status) ? "; -f replaces it" : flags_.RemedyFor(status);
  // Before the message, which may go to the same file.
  if (output_ != nullptr) output_->Abandon();
  console_.Error(absl::StrCat(status.message(), remedy));
  Exit(kFailure);
}

void Filter::PrintAndExit(absl::string_view text) {
  Check(WriteAll(STDOUT_FILENO, "standard output", text));
  Exit(EXIT_SUCCESS);
}

void Filter::Exit(int status) {
  console_.EndProgress();
  if (output_ != nullptr) output_->Abandon();
  std::_Exit(status);
}

}  // namespace profconv::cli
