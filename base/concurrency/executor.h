#ifndef PROFCONV_BASE_CONCURRENCY_EXECUTOR_H_
#define PROFCONV_BASE_CONCURRENCY_EXECUTOR_H_

#include <cstddef>
#include <functional>
#include <memory>

#include "absl/functional/function_ref.h"

namespace profconv {

// The number of threads to use for an option's value: itself if positive, else the cores that this
// process may run on.
int ThreadCount(int requested);

// The one place where threads start. They start on demand, so a tiny input pays for none. If the
// system refuses one, as in a container at its limit, the threads that there are do the same work.
class Executor {
 public:
  // ThreadCount(threads) threads, of which the caller's is one.
  explicit Executor(int threads);
  ~Executor();  // Waits for the work that Start began.

  int threads() const;

  // Calls `work(i)` for each i below `count`, starting them in order.
  //
  // Loops may nest. Binaries differ in size a thousandfold, so a thread that runs out of binaries
  // joins the loop inside one that is still being worked on. Hold no lock across this call: while
  // it waits, the thread works on other loops.
  void For(size_t count, absl::FunctionRef<void(size_t)> work);

  // Runs `work` on a new thread, which then helps with loops. Gives false, and does not run it, if
  // no more threads can be had.
  bool Start(std::function<void()> work);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_CONCURRENCY_EXECUTOR_H_
