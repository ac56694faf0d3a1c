#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/coverage.hpp"
#include "query/history/diff.hpp"

namespace tfreach::cli {

struct DiffReport {
  query::Diff diff;
  std::optional<Timestamp> since;
  GapCount gaps;
  std::vector<std::string> notes;
};

std::string render_text(const DiffReport& report);
std::string render_markdown(const DiffReport& report);

}  // namespace tfreach::cli
