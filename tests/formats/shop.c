#include <stdlib.h>

void* volatile kept;

__attribute__((noinline)) void stock(size_t bytes) { kept = malloc(bytes); }

__attribute__((noinline)) void pay(long rounds) {
  for (volatile long i = 0; i < rounds; i++) continue;
}

int main(int count, char** words) {
  for (int i = 0; i < 7; i++) stock(100000);
  pay(count > 1 ? atol(words[1]) : 1000);
  return 0;
}
