#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/graph/labels.hpp"
#include "schema/waves.hpp"

namespace tfreach::query {

class LabeledGraph;

struct Finding {
  std::string address;
  std::string message;  // what is wrong and what to do, without the address
  std::string file;     // empty without source
  std::int64_t line = 0;
  // Findings of one rule that share a cause are reported once, as those in each call of one module are. Empty for none.
  std::string cause;
  std::vector<Hop> edges;  // that the cure removes

  std::string workspace;  // a rule that runs within one need not set it
  // No rule sets these:
  std::string_view rule;
  std::vector<std::string> also;  // the other addresses with this cause
  std::optional<Saving> saving;   // of all their edges together
};

using Findings = std::vector<Finding>;

// Exactly one of the last two is set.
struct Rule {
  std::string_view name;     // permanent: `--rule` and JSON use it
  std::string_view summary;  // one line
  // Takes :workspaces, a JSON array of the names to report on. Gives workspace, address, message, file and line.
  std::string_view sql;
  Findings (*within)(const LabeledGraph& graph) = nullptr;
};

// In the order of their names.
const std::vector<Rule>& lint_rules();

}  // namespace tfreach::query
