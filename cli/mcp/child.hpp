#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "schema/time.hpp"

namespace tfreach::cli::mcp {

struct Allowance {
  Duration time = 0;
  std::size_t memory = 0;  // in bytes, besides what the process has already
};

// Runs the work in a forked process, and returns its text. Throws an Error if that runs out of time or crashes. Past
// its memory, the work's allocations fail. The calling process must have only one thread.
//
// Nothing less bounds every question: SQLite cannot be interrupted while it compiles a statement or calls a function,
// and much of a question's work is not SQL. All that the work opened, locked or allocated goes with the process.
std::string run_in_child(const std::function<std::string()>& work, const Allowance& allowance);

}  // namespace tfreach::cli::mcp
