#include "base/concurrency/ordered_pipeline.h"

#include <condition_variable>
#include <deque>
#include <mutex>

#include "absl/functional/function_ref.h"

namespace profconv {

class OrderedPipeline::State {
 public:
  explicit State(int threads) : threads_(ThreadCount(threads)), executor_(threads) {}

  ~State() {
    {
      Lock lock(mutex_);
      WorkUntil(lock, 0, [&] { return queue_.empty(); });
      stopping_ = true;
    }
    changed_.notify_all();
  }

  void Submit(std::unique_ptr<Job> job) {
    Lock lock(mutex_);
    queue_.push_back({std::move(job)});
    // Helpers start only once there is a backlog, so that a tiny input pays for none.
    if (queue_.size() - started_ > 1) {
      const auto help = [this, worker = helpers_ + 1] {
        Lock own_lock(mutex_);
        WorkUntil(own_lock, worker, [&] { return stopping_; });
      };
      if (executor_.Start(help)) ++helpers_;
    }
    changed_.notify_one();
    WorkUntil(lock, 0, [&] { return queue_.size() <= 2 * threads_; });
  }

  void Wait() {
    Lock lock(mutex_);
    WorkUntil(lock, 0, [&] { return queue_.empty(); });
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Slot {
    std::unique_ptr<Job> job;
    bool has_run = false;
  };

  void WorkUntil(Lock& lock, int worker, absl::FunctionRef<bool()> done) {
    while (!done()) {
      if (!CommitFront(lock) && !RunNext(lock, worker)) changed_.wait(lock);
    }
  }

  bool CommitFront(Lock& lock) {
    if (queue_.empty() || !queue_.front().has_run || queue_.front().job == nullptr) return false;
    std::unique_ptr<Job> job = std::move(queue_.front().job);
    lock.unlock();
    job->Commit();
    job.reset();
    lock.lock();
    queue_.pop_front();
    --started_;
    changed_.notify_all();
    return true;
  }

  bool RunNext(Lock& lock, int worker) {
    if (started_ == queue_.size()) return false;
    Slot& slot = queue_[started_++];  // A deque's references survive changes at its ends.
    lock.unlock();
    slot.job->Run(worker);
    lock.lock();
    slot.has_run = true;
    changed_.notify_all();
    return true;
  }

  const size_t threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Slot> queue_;  // Not yet committed. The first `started_` are running or have run.
  size_t started_ = 0;
  bool stopping_ = false;
  int helpers_ = 0;
  Executor executor_;  // Last, so that its threads end first.
};

OrderedPipeline::OrderedPipeline(int threads) : state_(std::make_unique<State>(threads)) {}
OrderedPipeline::~OrderedPipeline() = default;
void OrderedPipeline::Submit(std::unique_ptr<Job> job) { state_->Submit(std::move(job)); }
void OrderedPipeline::Wait() { state_->Wait(); }

}  // namespace profconv
