// Three threads wait in queue::Stand, and then the main one prints a line and waits too.

#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <thread>

namespace queue {

std::atomic<int> standing;

template <typename Ticket>
void Stand(Ticket /*ticket*/) {
  for (++standing;;) pause();  // The wait.
}

}  // namespace queue

int main() {
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);  // Yama lets only a parent attach.
  for (int i = 0; i < 3; ++i) std::thread([] { queue::Stand("a) at b:1"); }).detach();
  while (queue::standing < 3) usleep(1000);
  std::puts("ready");
  std::fflush(stdout);
  pause();
}
