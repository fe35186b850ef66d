// The cookbook's program: it spends its time in Parse, and leaks what Remember allocates.

#include <stdlib.h>
#include <time.h>

void* volatile kept;

__attribute__((noinline)) void Remember(void) { kept = malloc(1 << 20); }

__attribute__((noinline)) unsigned Parse(unsigned state) {
  for (volatile int i = 0; i < 1000000; ++i) state = state * 31 + i;
  return state;
}

int main(void) {
  for (int i = 0; i < 4; ++i) Remember();
  volatile unsigned state = 1;
  while (clock() < CLOCKS_PER_SEC / 2) state = Parse(state);
  return 0;
}
