#include "schema/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace tfreach {
namespace {

class Pool {
 public:
  Pool(std::size_t count, std::size_t max_ahead, const std::function<std::size_t(std::size_t)>& produce)
      : produce_(produce), max_ahead_(max_ahead), ready_(count), sizes_(count), failures_(count) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  ~Pool() {
    std::unique_lock lock(mutex_);
    next_ = ready_.size();
    lock.unlock();
    room_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void start(std::size_t jobs) {
    jobs_ = jobs;
    while (threads_.size() < jobs) threads_.emplace_back([this] { work(); });
  }

  // All before `index` have been consumed.
  void wait_for(std::size_t index) {
    std::unique_lock lock(mutex_);
    for (; consumed_ < index; ++consumed_) held_ -= sizes_[consumed_];
    room_.notify_all();
    produced_.wait(lock, [&] { return ready_[index]; });
    if (failures_[index]) std::rethrow_exception(failures_[index]);
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      room_.wait(lock, [&] { return next_ == ready_.size() || next_ <= consumed_ + jobs_ || held_ < max_ahead_; });
      if (next_ == ready_.size()) return;
      const std::size_t index = next_++;
      lock.unlock();
      try {
        sizes_[index] = produce_(index);
      } catch (...) {
        failures_[index] = std::current_exception();
      }
      lock.lock();
      held_ += sizes_[index];
      ready_[index] = true;
      if (index == consumed_) produced_.notify_one();
    }
  }

  const std::function<std::size_t(std::size_t)>& produce_;
  const std::size_t max_ahead_;
  std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable produced_;
  std::vector<bool> ready_;
  std::vector<std::size_t> sizes_;
  std::vector<std::exception_ptr> failures_;
  std::size_t jobs_ = 0;
  std::size_t held_ = 0;  // bytes produced and not yet consumed
  std::size_t next_ = 0;
  std::size_t consumed_ = 0;
  std::vector<std::thread> threads_;
};

}  // namespace

void run_in_order(std::size_t count, std::size_t jobs, std::size_t max_ahead,
                  const std::function<std::size_t(std::size_t)>& produce,
                  const std::function<bool(std::size_t)>& consume) {
  Pool pool(count, max_ahead, produce);
  pool.start(std::min(std::max<std::size_t>(jobs, 1), count));
  for (std::size_t index = 0; index < count; ++index) {
    pool.wait_for(index);
    if (!consume(index)) return;
  }
}

void run_in_parallel(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work) {
  const auto produce = [&](std::size_t index) {
    work(index);
    return std::size_t{0};
  };
  run_in_order(count, jobs, SIZE_MAX, produce, [](std::size_t) { return true; });
}

std::size_t available_processors() {
#ifdef CPU_COUNT
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace tfreach
