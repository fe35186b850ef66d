#ifndef PROFCONV_BASE_CONCURRENCY_ORDERED_PIPELINE_H_
#define PROFCONV_BASE_CONCURRENCY_ORDERED_PIPELINE_H_

#include <memory>

#include "base/concurrency/executor.h"

namespace profconv {

// Runs jobs in parallel and then their second halves one at a time, in the order of submission.
// What the second halves build is thus the same at any number of threads.
//
// A job may have a sequel, whose halves follow its own. Sequels too are committed in the order of
// submission, but beside the commits of later jobs. So two tables can each be built in order, by
// two threads at once.
//
// The submitting thread counts as one of the threads: it works whenever the queue is full, which
// bounds the memory of the jobs in flight.
class OrderedPipeline {
 public:
  class Job {
   public:
    virtual ~Job() = default;
    // `worker` is below ThreadCount(threads), and no two jobs run on one worker at once.
    virtual void Run(int worker) = 0;
    virtual void Commit() = 0;
    // Called once, after Commit.
    virtual std::unique_ptr<Job> Sequel() { return nullptr; }
  };

  explicit OrderedPipeline(int threads);
  ~OrderedPipeline();  // Waits for all jobs.

  void Submit(std::unique_ptr<Job> job);

  // Returns once every job so far is committed, with its sequels.
  void Wait();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_CONCURRENCY_ORDERED_PIPELINE_H_
