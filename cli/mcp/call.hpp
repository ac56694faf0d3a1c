#pragma once

#include <optional>
#include <string>

#include "cli/mcp/server.hpp"
#include "cli/mcp/tools.hpp"

namespace tfreach::cli::mcp {

struct ToolResult {
  std::string json;  // an object: see `bounded_result`, or else {error: {code, message}}
  bool is_error = false;
};

// Opens the store for this call alone, so it sees the latest ingest and holds up no later one.
ToolResult call_tool(const Tool& tool, std::optional<simdjson::dom::object> given, const Settings& settings);

}  // namespace tfreach::cli::mcp
