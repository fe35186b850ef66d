// Spends its time in an inlined function, in names that are hard to tell from perf script's own
// punctuation, and in the kernel.
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <initializer_list>
#include <thread>

#include "tests/support/burn.h"

namespace {

constexpr long kMillis = 30;

template <typename Signature>
struct Task {
  __attribute__((noinline)) void operator()() const { Burn(kMillis); }
};

__attribute__((noinline)) void InThread(const char* name) {
  prctl(PR_SET_NAME, name);
  Task<void(int, char)>()();
}

}  // namespace

int main() {
  for (const char* name : {"pool 12", "tmux: server", "cafe", "a;b [003]"}) {
    std::thread(InThread, name).join();
  }
  static char zeros[1 << 20];
  const int file = open("/dev/zero", O_RDONLY);
  for (int i = 0; i < 1000; ++i) {
    if (read(file, zeros, sizeof zeros) < 0) return 1;
  }
  Burn(kMillis);
}
