#include "base/concurrency/task_pool.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "base/concurrency/parallel.h"

namespace profconv {

class TaskPool::State {
 public:
  explicit State(int threads) : threads_(ThreadCount(threads)) {}

  ~State() {
    {
      const Lock lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  void For(size_t count, absl::FunctionRef<void(size_t)> work) {
    Loop loop = {work, count};
    Lock lock(mutex_);
    loop.serial = ++loops_started_;
    open_.push_back(&loop);
    while (helpers_.size() + 1 < std::min(threads_, count)) {
      helpers_.emplace_back([this] { Help(); });
    }
    changed_.notify_all();
    while (loop.finished < count) {
      if (loop.started < count) {
        RunOne(loop, lock);
      } else if (!open_.empty() && open_.back()->serial > loop.serial) {
        // Never an older loop: that could start a whole binary while this one holds its memory.
        RunOne(*open_.back(), lock);
      } else {
        changed_.wait(lock);
      }
    }
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Loop {
    absl::FunctionRef<void(size_t)> work;
    size_t count;
    size_t started = 0;
    size_t finished = 0;
    size_t serial = 0;
  };

  void Help() {
    Lock lock(mutex_);
    while (!stopping_) {
      if (open_.empty()) {
        changed_.wait(lock);
      } else {
        RunOne(*open_.back(), lock);
      }
    }
  }

  void RunOne(Loop& loop, Lock& lock) {
    const size_t index = loop.started++;
    if (loop.started == loop.count) open_.erase(std::find(open_.begin(), open_.end(), &loop));
    lock.unlock();
    loop.work(index);
    lock.lock();
    if (++loop.finished == loop.count) changed_.notify_all();
  }

  const size_t threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> open_;  // Those with work left to start, oldest first.
  size_t loops_started_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> helpers_;
};

TaskPool::TaskPool(int threads) : state_(std::make_unique<State>(threads)) {}
TaskPool::~TaskPool() = default;

void TaskPool::For(size_t count, absl::FunctionRef<void(size_t)> work) {
  if (count == 1) work(0);
  if (count > 1) state_->For(count, work);
}

}  // namespace profconv
