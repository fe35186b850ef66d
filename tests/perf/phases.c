// Spends its time in two threads and a child process, each in a function of its own.
// With an argument, it runs one thread until it is killed.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/burn.h"

enum { kMillis = 60 };

__attribute__((noinline)) static void in_child(void) { Burn(kMillis); }

__attribute__((noinline)) static void in_parent(void) { Burn(kMillis); }

static void* in_thread(void* result) {
  Burn(kMillis);
  return result;
}

int main(int argc, char** argv) {
  while (argc > 1) in_parent();
  if (fork() == 0) {
    in_child();
    _exit(0);
  }
  pthread_t thread;
  pthread_create(&thread, NULL, in_thread, NULL);
  in_parent();
  pthread_join(thread, NULL);
  return wait(NULL) < 0;
}
