#include "engine/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace gridrush {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// Waking a sleeping thread takes about as long as a short task, so threads first spin this long.
constexpr auto kSpin = 100us;
constexpr auto kInterruptInterval = 20ms;

std::atomic<void (*)()> interrupt_check{nullptr};

struct Cancelled {};

template <class Condition>
bool spin_until(Condition condition) {
  const auto deadline = Clock::now() + kSpin;
  while (!condition()) {
    if (Clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

// Workers share ownership of a job, because one may arrive after the caller has returned.
class Job {
 public:
  Job(size_t count, size_t threads, const std::function<void(size_t)>& task)
      : task_(&task), threads_(threads), claimed_(count), unfinished_(count) {}

  size_t threads() const { return threads_; }
  bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }

  void work(size_t seat) {
    const size_t count = claimed_.size();
    const size_t first = seat * count / threads_;
    size_t done = 0;
    for (size_t offset = 0; offset < count; ++offset) {
      const size_t index = (first + offset) % count;
      if (claimed_[index].load(std::memory_order_relaxed) || claimed_[index].exchange(true)) {
        continue;
      }
      if (!cancelled()) attempt([&] { (*task_)(index); });
      ++done;
    }
    if (done > 0 && unfinished_.fetch_sub(done) == done) {
      const std::scoped_lock lock(mutex_);
      finished_.notify_one();
    }
  }

  void finish() {
    const auto finished = [this] { return unfinished_.load() == 0; };
    for (bool done = spin_until(finished); !done;) {
      if (!cancelled()) attempt(check_interrupt);
      std::unique_lock lock(mutex_);
      done = finished_.wait_for(lock, kInterruptInterval, finished);
    }
    // Taken out of the job, so that the caller and not a late worker destroys it.
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  template <class Action>
  void attempt(Action action) {
    try {
      action();
    } catch (...) {
      if (!cancelled_.exchange(true)) error_ = std::current_exception();
    }
  }

  const std::function<void(size_t)>* task_;
  size_t threads_;
  std::vector<std::atomic<bool>> claimed_;
  std::atomic<size_t> unfinished_;
  std::atomic<bool> cancelled_{false};
  std::exception_ptr error_;
  std::mutex mutex_;
  std::condition_variable finished_;
};

thread_local const Job* current_job = nullptr;
thread_local bool is_worker = false;

void join(Job& job, size_t seat) {
  const Job* outer = std::exchange(current_job, &job);
  job.work(seat);
  current_job = outer;
}

class Pool {
 public:
  // A newer job replaces an older one, whose caller then finishes it with the workers it has.
  void offer(const std::shared_ptr<Job>& job) {
    {
      const std::scoped_lock lock(mutex_);
      hire(job->threads() - 1);
      job_ = job;
      generation_.fetch_add(1);
    }
    offered_.notify_all();
  }

 private:
  void hire(size_t wanted) {
    try {
      for (; workers_ < wanted; ++workers_) {
        std::thread([this, seat = workers_ + 1] { serve(seat); }).detach();
      }
    } catch (const std::system_error&) {
      return;  // The system has no more threads; the caller does their share.
    }
  }

  [[noreturn]] void serve(size_t seat) {
    is_worker = true;
    uint64_t seen = 0;
    const auto offered = [&] { return generation_.load() != seen; };
    for (;;) {
      std::unique_lock lock(mutex_);
      // The untimed wait needs a newer libstdc++ than many conda environments have.
      while (!offered()) offered_.wait_for(lock, 1h);
      seen = generation_.load();
      const std::shared_ptr<Job> job = job_;
      lock.unlock();
      if (seat < job->threads()) {
        join(*job, seat);
        spin_until(offered);
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::shared_ptr<Job> job_;
  std::atomic<uint64_t> generation_{0};
  size_t workers_ = 0;
};

// Never destroyed: its workers outlive main. A forked child has none of them, and may have
// inherited a locked mutex, so it gets a new pool.
Pool* pool = [] {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, [] { pool = new Pool; });
#endif
  return new Pool;
}();

}  // namespace

void parallel_for(size_t count, size_t threads, const std::function<void(size_t)>& task) {
  threads = std::min(threads, count);
  if (threads <= 1) {
    for (size_t index = 0; index < count; ++index) task(index);
    return;
  }
  const auto job = std::make_shared<Job>(count, threads, task);
  pool->offer(job);
  join(*job, 0);
  job->finish();
}

void check_interrupt() {
  if (current_job != nullptr && current_job->cancelled()) throw Cancelled{};
  if (is_worker) return;
  thread_local Clock::time_point next_check;
  const auto now = Clock::now();
  if (now < next_check) return;
  next_check = now + kInterruptInterval;
  if (const auto check = interrupt_check.load()) check();
}

void set_interrupt_check(void (*check)()) { interrupt_check.store(check); }

}  // namespace gridrush
