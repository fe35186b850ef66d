#include "cli/common/fatal_signals.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <new>
#include <tuple>

namespace profconv::cli {
namespace {

// Signal handlers take no arguments of ours.
const char* program_name = nullptr;
Output* pending_output = nullptr;
std::atomic<bool> dying = false;
std::atomic<bool> outlasts_one = false;
std::atomic<int> interrupts = 0;

void Say(const char* message) {
  const char* over_progress = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
  for (const char* part : {over_progress, program_name, ": ", message, "\n"}) {
    std::ignore = write(STDERR_FILENO, part, std::strlen(part));
  }
}

void GiveUp(const char* message) {
  // Several threads may fault at once. The first ends the process.
  while (dying.exchange(true)) pause();
  pending_output->Abandon();
  Say(message);
}

void OnInterrupt(int number) {
  const int interrupted_errno = errno;  // This returns, and only then does the signal strike.
  if (number == SIGINT && outlasts_one && ++interrupts == 1) {
    Say("reading the pipe to its end; interrupt again to stop");
  } else {
    GiveUp("interrupted");
    // Dying of the signal tells a shell to stop its loop too.
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  errno = interrupted_errno;
}

void OnBusError(int /*number*/) {
  GiveUp("an input or binary shrank while it was being read; try again once it is complete");
  _exit(1);
}

void OnOutOfMemory() {
  GiveUp("out of memory");
  _exit(1);
}

void Handle(int number, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(number, &action, nullptr);
}

}  // namespace

void OutlastOneInterrupt() { outlasts_one = true; }

void HandleFatalSignals(const char* program, Output* output) {
  program_name = program;
  pending_output = output;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that nohup or a shell has turned off stays off.
    if (std::signal(number, SIG_IGN) != SIG_IGN) Handle(number, OnInterrupt);
  }
  Handle(SIGBUS, OnBusError);
  Handle(SIGXFSZ, SIG_IGN);
  Handle(SIGPIPE, SIG_IGN);
  std::set_new_handler(OnOutOfMemory);
}

}  // namespace profconv::cli
