#pragma once

#include <atomic>
#include <cstddef>

namespace tfreach::preview {

// The work that one preview may take in all. Each workspace has limits of its own, but an edit can add workspaces.
// The allowances go by the store, which the edit cannot change.
struct Limits {
  // Past these, the preview is refused.
  std::size_t files = 1'000'000;              // that are listed in one tree
  std::size_t bytes = std::size_t{1} << 30U;  // of the distinct files that are read
  std::size_t reading_steps = 10'000'000;     // to find the workspaces and read their source
  std::size_t unstored_workspaces = 5'000;
  // Past these, each remaining workspace is a gap.
  std::size_t evaluation_steps = 20'000'000;
  std::size_t instances = 200'000;  // beyond the stored ones

  std::size_t steps_per_stored_workspace = 400'000;  // for reading, and again for evaluation
  std::size_t steps_per_stored_instance = 2'000;
};

// What is left of the limits on reading, for all trees and threads.
class ReadingBudget {
 public:
  ReadingBudget(const Limits& limits, std::size_t stored_workspaces);

  void count_steps(std::size_t steps) { steps_ += steps; }
  // These throw an Error past a limit.
  void spend(std::size_t steps);
  void spend_bytes(std::size_t bytes);
  void check_files(std::size_t in_one_tree) const;

 private:
  Limits limits_;
  std::atomic<std::size_t> steps_ = 0;
  std::atomic<std::size_t> bytes_ = 0;
};

[[noreturn]] void refuse_trees(std::size_t limit, const char* of_what);

}  // namespace tfreach::preview
