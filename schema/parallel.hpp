#pragma once

#include <cstddef>
#include <functional>

namespace tfreach {

// Calls produce(i) for each i below `count` on up to `jobs` threads, and then consume(i) on this thread, in order.
// `produce` returns the bytes that its item holds. Production stays at most `max_ahead` bytes ahead, or one item for
// each thread if that is more. It ends early once `consume` returns false; an exception from either function is thrown
// here.
void run_in_order(std::size_t count, std::size_t jobs, std::size_t max_ahead,
                  const std::function<std::size_t(std::size_t)>& produce,
                  const std::function<bool(std::size_t)>& consume);

// Calls work(i) for each i below `count` on up to `jobs` threads. The exception of the first that fails is thrown here.
void run_in_parallel(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work);

// The processors that this process may use.
std::size_t available_processors();

}  // namespace tfreach
