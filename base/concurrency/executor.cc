#include "base/concurrency/executor.h"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace profconv {

int ThreadCount(int requested) {
  constexpr int kMaxThreads = 64;
  if (requested > 0) return std::min(requested, kMaxThreads);
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return kMaxThreads;  // Over 1,024 cores.
  return std::clamp(CPU_COUNT(&cpus), 1, kMaxThreads);
}

class Executor::State {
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

  int threads() const { return static_cast<int>(threads_); }

  bool Start(std::function<void()> work) {
    const Lock lock(mutex_);
    return AddHelper(std::move(work));
  }

  void For(size_t count, absl::FunctionRef<void(size_t)> work) {
    Loop loop = {work, count};
    Lock lock(mutex_);
    loop.serial = ++loops_started_;
    open_.push_back(&loop);
    while (helpers_.size() + 1 < count && AddHelper(nullptr)) {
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

  bool AddHelper(std::function<void()> first) {
    if (was_refused_ || helpers_.size() + 1 >= threads_) return false;
    try {
      helpers_.emplace_back([this, first = std::move(first)] {
        if (first) first();
        Help();
      });
    } catch (const std::system_error&) {
      was_refused_ = true;
    }
    return !was_refused_;
  }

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
  bool was_refused_ = false;
  std::vector<std::thread> helpers_;
};

Executor::Executor(int threads) : state_(std::make_unique<State>(threads)) {}
Executor::~Executor() = default;

int Executor::threads() const { return state_->threads(); }
bool Executor::Start(std::function<void()> work) { return state_->Start(std::move(work)); }

void Executor::For(size_t count, absl::FunctionRef<void(size_t)> work) {
  if (count == 1) work(0);
  if (count > 1) state_->For(count, work);
}

}  // namespace profconv
