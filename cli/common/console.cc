#include "cli/common/console.h"

#include <unistd.h>

#include <chrono>
#include <ctime>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/io/file.h"
#include "base/text.h"

namespace profconv::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kProgressDelay = std::chrono::seconds(1);
constexpr auto kProgressInterval = std::chrono::milliseconds(100);
constexpr auto kSilenceInterval = std::chrono::milliseconds(500);
constexpr absl::string_view kClearLine = "\r\033[K";

void Show(absl::string_view text) { WriteAll(STDERR_FILENO, "", text).IgnoreError(); }

bool InBackground() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

// Standard error, whose last line may be one of progress. Threads may share it.
class Console::Screen {
 public:
  bool is_terminal() const { return is_terminal_; }

  void Print(absl::string_view line) {
    const std::lock_guard lock(mutex_);
    Show(absl::StrCat(std::exchange(drawn_, false) ? kClearLine : "", line, "\n"));
  }

  // Draws unless the last drawing is younger than `interval`.
  void Draw(absl::string_view progress, Clock::duration interval) {
    const std::lock_guard lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (ended_ || now < start_ + kProgressDelay || now < last_drawing_ + interval) return;
    last_drawing_ = now;
    if (InBackground()) return;
    drawn_ = true;
    Show(absl::StrCat(kClearLine, progress));
  }

  void EndProgress() {
    const std::lock_guard lock(mutex_);
    ended_ = true;
    if (std::exchange(drawn_, false)) Show(kClearLine);
  }

  // Goes by processor time, so that a filter that only waits for its pipe leaves the line to
  // others.
  void Watch(const std::string& program) {
    constexpr std::clock_t kBusy = CLOCKS_PER_SEC / 100;
    for (std::clock_t before = std::clock(); !HasEnded();) {
      std::this_thread::sleep_for(kSilenceInterval);
      const std::clock_t used = std::clock();
      if (used - std::exchange(before, used) < kBusy) continue;
      const auto seconds = (Clock::now() - start_) / std::chrono::seconds(1);
      Draw(absl::StrCat(program, ": working, ", seconds, " s"), kSilenceInterval);
    }
  }

 private:
  bool HasEnded() {
    const std::lock_guard lock(mutex_);
    return ended_;
  }

  const bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  Clock::time_point last_drawing_ = start_;
  bool drawn_ = false;
  bool ended_ = false;
};

Console::Console(std::string program, const Flags& remedies)
    : program_(std::move(program)), remedies_(remedies), screen_(std::make_unique<Screen>()) {}

Console::~Console() { EndProgress(); }

void Console::Error(absl::string_view message) { Print("", message); }

void Console::Warning(absl::string_view message) {
  if (first_warning_.empty()) first_warning_ = std::string(message);
  if (!quiet_) Print("warning: ", message);
}

void Console::Note(absl::string_view message) {
  if (!quiet_) Print("note: ", message);
}

void Console::WarningFor(const Reason& reason, absl::string_view message) {
  Warning(absl::StrCat(message, remedies_.RemedyFor(reason)));
}

void Console::NoteFor(const Reason& reason, absl::string_view message) {
  Note(absl::StrCat(message, remedies_.RemedyFor(reason)));
}

void Console::Progress(absl::string_view stage, uint64_t done, uint64_t total) {
  if (!screen_->is_terminal() || quiet_) return;
  const std::string amount =
      total == 0 ? absl::StrCat(done >> 20, " MiB") : absl::StrCat(100 * done / total, "%");
  screen_->Draw(absl::StrCat(program_, ": ", Printable(stage), " ", amount), kProgressInterval);
}

void Console::WatchForSilentWork() {
  if (!screen_->is_terminal() || quiet_) return;
  // With no thread to spare, the work goes on unwatched.
  watcher_.Start([this] { screen_->Watch(program_); });
}

void Console::EndProgress() { screen_->EndProgress(); }

void Console::Print(absl::string_view kind, absl::string_view message) {
  screen_->Print(absl::StrCat(program_, ": ", kind, Printable(message)));
}

}  // namespace profconv::cli
