#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/answer.hpp"
#include "cli/mcp/tool_arguments.hpp"

namespace tfreach::cli::mcp {

// A question as a model sees it.
struct Tool {
  std::string name;
  std::string title;
  std::string description;
  std::vector<Argument> arguments;
  Answer (*ask)(query::Session&, const Arguments&) = nullptr;
  std::vector<std::string> in_order;  // see Layout
  bool has_headline = false;
};

// Each also takes `at`, `list`, `offset` and `limit`.
const std::vector<Tool>& tools();

// What a model should know of all of them.
std::string_view instructions();

}  // namespace tfreach::cli::mcp
