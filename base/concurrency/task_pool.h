#ifndef PROFCONV_BASE_CONCURRENCY_TASK_POOL_H_
#define PROFCONV_BASE_CONCURRENCY_TASK_POOL_H_

#include <cstddef>
#include <memory>

#include "absl/functional/function_ref.h"

namespace profconv {

// Parallel loops that may nest. Binaries differ in size a thousandfold, so a thread that runs out
// of binaries joins the loop inside one that is still being worked on.
class TaskPool {
 public:
  // ThreadCount(threads) threads, of which the caller's is one. The others start on demand.
  explicit TaskPool(int threads);
  ~TaskPool();

  // Calls `work(i)` for each i below `count`, starting them in order. Hold no lock across this
  // call: while it waits, the thread works on other loops.
  void For(size_t count, absl::FunctionRef<void(size_t)> work);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_CONCURRENCY_TASK_POOL_H_
