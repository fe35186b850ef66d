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
      WorkUntil(lock, 0, [&] { return in_flight_ == 0; });
      stopping_ = true;
    }
    changed_.notify_all();
  }

  void Submit(std::unique_ptr<Job> job) {
    Lock lock(mutex_);
    Lane& lane = lanes_.front();
    lane.queue.push_back({std::move(job)});
    ++in_flight_;
    // Helpers start only once there is a backlog, so that a tiny input pays for none.
    if (lane.queue.size() - lane.started > 1) {
      const auto help = [this, worker = helpers_ + 1] {
        Lock own_lock(mutex_);
        WorkUntil(own_lock, worker, [&] { return stopping_; });
      };
      if (executor_.Start(help)) ++helpers_;
    }
    changed_.notify_one();
    WorkUntil(lock, 0, [&] { return in_flight_ <= 2 * threads_; });
  }

  void Wait() {
    Lock lock(mutex_);
    WorkUntil(lock, 0, [&] { return in_flight_ == 0; });
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Slot {
    std::unique_ptr<Job> job;
    bool has_run = false;
  };

  // The submitted jobs, or the sequels of those in the lane before.
  struct Lane {
    std::deque<Slot> queue;  // Not yet committed. The first `started` are running or have run.
    size_t started = 0;
  };

  void WorkUntil(Lock& lock, int worker, absl::FunctionRef<bool()> done) {
    while (!done()) {
      if (!Step(lock, worker)) changed_.wait(lock);
    }
  }

  // Commits come first, since no other thread can help with them, and then the oldest work.
  bool Step(Lock& lock, int worker) {
    for (size_t lane = lanes_.size(); lane-- > 0;) {
      if (CommitFront(lock, lane)) return true;
    }
    for (size_t lane = lanes_.size(); lane-- > 0;) {
      if (RunNext(lock, lanes_[lane], worker)) return true;
    }
    return false;
  }

  bool CommitFront(Lock& lock, size_t number) {
    auto& [queue, started] = lanes_[number];
    if (queue.empty() || !queue.front().has_run || queue.front().job == nullptr) return false;
    std::unique_ptr<Job> job = std::move(queue.front().job);
    lock.unlock();
    job->Commit();
    job = job->Sequel();
    lock.lock();
    queue.pop_front();
    --started;
    if (job == nullptr) {
      --in_flight_;
    } else {
      if (number + 1 == lanes_.size()) lanes_.emplace_back();
      lanes_[number + 1].queue.push_back({std::move(job)});
    }
    changed_.notify_all();
    return true;
  }

  bool RunNext(Lock& lock, Lane& lane, int worker) {
    if (lane.started == lane.queue.size()) return false;
    Slot& slot = lane.queue[lane.started++];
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
  std::deque<Lane> lanes_{1};  // A deque's references survive changes at its ends.
  size_t in_flight_ = 0;
  bool stopping_ = false;
  int helpers_ = 0;
  Executor executor_;  // Last, so that its threads end first.
};

OrderedPipeline::OrderedPipeline(int threads) : state_(std::make_unique<State>(threads)) {}
OrderedPipeline::~OrderedPipeline() = default;
void OrderedPipeline::Submit(std::unique_ptr<Job> job) { state_->Submit(std::move(job)); }
void OrderedPipeline::Wait() { state_->Wait(); }

}  // namespace profconv
