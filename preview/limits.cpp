#include "preview/limits.hpp"

#include <fmt/core.h>

#include "schema/error.hpp"

namespace tfreach::preview {

ReadingBudget::ReadingBudget(const Limits& limits, std::size_t stored_workspaces) : limits_(limits) {
  limits_.reading_steps += limits.steps_per_stored_workspace * stored_workspaces;
}

void ReadingBudget::spend(std::size_t steps) {
  if ((steps_ += steps) > limits_.reading_steps) refuse_trees(limits_.reading_steps, "steps of reading");
}

void ReadingBudget::spend_bytes(std::size_t bytes) {
  if ((bytes_ += bytes) > limits_.bytes) refuse_trees(limits_.bytes, "bytes");
}

void ReadingBudget::check_files(std::size_t in_one_tree) const {
  if (in_one_tree > limits_.files) refuse_trees(limits_.files, "files");
}

void refuse_trees(std::size_t limit, const char* of_what) {
  throw Error(
      ErrorCode::limit,
      fmt::format("the trees are past the limit of {} {} for one preview. Split the edit, or plan it", limit, of_what));
}

}  // namespace tfreach::preview
