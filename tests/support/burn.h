// For the C and C++ programs that tests record.

#ifndef PROFCONV_TESTS_SUPPORT_BURN_H_
#define PROFCONV_TESTS_SUPPORT_BURN_H_

#include <time.h>

// Spends this much of the thread's processor time, inlined in its caller. A count of turns would
// not do: processors differ tenfold in how fast they count, and so in the samples that they give.
//
// Not static, since perf script names an inlined C++ function reliably only by its linkage name.
inline __attribute__((always_inline)) void Burn(long millis) {
  for (long end = 0;;) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    const long now = time.tv_sec * 1000000 + time.tv_nsec / 1000;
    if (end == 0) end = now + millis * 1000;
    if (now >= end) return;
    for (volatile long left = 200000; left > 0; left = left - 1) {
    }
  }
}

#endif  // PROFCONV_TESTS_SUPPORT_BURN_H_
