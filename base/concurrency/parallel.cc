#include "base/concurrency/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace profconv {
namespace {

constexpr int kMaxThreads = 64;

// Gives false if the system refuses, as in a container at its limit. Fewer threads do the same
// work.
template <typename Work>
bool StartThread(std::vector<std::thread>& threads, const Work& work) {
  try {
    threads.emplace_back(work);
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace

int ThreadCount(int requested) {
  if (requested > 0) return std::min(requested, kMaxThreads);
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return kMaxThreads;  // Over 1,024 cores.
  return std::clamp(CPU_COUNT(&cpus), 1, kMaxThreads);
}

void ParallelFor(size_t count, int threads, absl::FunctionRef<void(size_t)> work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::thread> helpers;
  const size_t wanted = std::min<size_t>(ThreadCount(threads), count);
  for (size_t i = 1; i < wanted; ++i) {
    if (!StartThread(helpers, drain)) break;
  }
  drain();
  for (std::thread& helper : helpers) helper.join();
}

class OrderedPipeline::State {
 public:
  explicit State(int threads) : threads_(ThreadCount(threads)) {}

  ~State() {
    {
      Lock lock(mutex_);
      WorkUntil(lock, 0, [&] { return queue_.empty(); });
      stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  void Submit(std::unique_ptr<Job> job) {
    Lock lock(mutex_);
    queue_.push_back({std::move(job)});
    // Helpers start only once there is a backlog, so that a tiny input pays for none.
    if (queue_.size() - started_ > 1 && helpers_.size() + 1 < threads_) {
      StartThread(helpers_, [this, worker = static_cast<int>(helpers_.size()) + 1] {
        Lock own_lock(mutex_);
        WorkUntil(own_lock, worker, [&] { return stopping_; });
      });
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
  std::vector<std::thread> helpers_;
};

OrderedPipeline::OrderedPipeline(int threads) : state_(std::make_unique<State>(threads)) {}
OrderedPipeline::~OrderedPipeline() = default;
void OrderedPipeline::Submit(std::unique_ptr<Job> job) { state_->Submit(std::move(job)); }
void OrderedPipeline::Wait() { state_->Wait(); }

}  // namespace profconv
