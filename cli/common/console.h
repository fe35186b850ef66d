#ifndef PROFCONV_CLI_COMMON_CONSOLE_H_
#define PROFCONV_CLI_COMMON_CONSOLE_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/strings/string_view.h"
#include "base/concurrency/executor.h"
#include "base/diagnostics.h"
#include "cli/common/flags.h"

namespace profconv::cli {

// A filter's standard error: one line for each message, and progress if it is a terminal.
class Console : public Diagnostics {
 public:
  // `remedies` must outlive it.
  Console(std::string program, const Flags& remedies);
  ~Console() override;

  // Hides all but errors.
  void set_quiet(bool quiet) { quiet_ = quiet; }

  void Error(absl::string_view message);
  void Warning(absl::string_view message) override;
  void Note(absl::string_view message) override;
  void WarningFor(const Reason& reason, absl::string_view message) override;
  void NoteFor(const Reason& reason, absl::string_view message) override;
  void Progress(absl::string_view stage, uint64_t done, uint64_t total) override;

  // From now on, work that reports no progress of its own shows the time that it has taken.
  void WatchForSilentWork();

  // Clears the progress line for good.
  void EndProgress();

  // Empty if there was none.
  const std::string& first_warning() const { return first_warning_; }

 private:
  class Screen;

  void Print(absl::string_view kind, absl::string_view message);

  std::string program_;
  const Flags& remedies_;
  std::unique_ptr<Screen> screen_;  // Shared with the thread that watches.
  bool quiet_ = false;
  std::string first_warning_;
  Executor watcher_{2};
};

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_CONSOLE_H_
