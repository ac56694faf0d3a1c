#pragma once

#include <cstddef>
#include <functional>

namespace tfreach::ingest {

// Calls produce(i) for each i below `count` on up to `jobs` threads, and then consume(i) on this thread, in order.
// Production stays at most `lead` items ahead, which bounds memory. It ends early once `consume` returns false; an
// exception from either function is thrown here.
void run_in_order(std::size_t count, std::size_t jobs, std::size_t lead,
                  const std::function<void(std::size_t)>& produce, const std::function<bool(std::size_t)>& consume);

// The processors that this process may use.
std::size_t available_processors();

}  // namespace tfreach::ingest
