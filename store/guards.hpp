#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/record.hpp"

namespace tfreach::store {

// What the store remembers of a workspace.
struct Known {
  std::int64_t id = 0;
  std::string backend;  // these two are the last that any snapshot gave
  std::string lineage;
  std::string digest;
  Timestamp captured_at = 0;
  std::optional<std::int64_t> serial;
  bool has_plan_or_state = false;
  bool has_instances = false;
};

// Whether the record's backend or lineage shows it to be of another workspace.
bool is_another_workspace(const Known& known, const Record& record);

// Throws a WorkspaceError if `time` is before the latest capture.
void check_order(const Known& known, Timestamp time);

// Throws a WorkspaceError unless the record, captured at `time`, may follow what is known.
void check_succession(const Known& known, const Record& record, Timestamp time, bool force);

}  // namespace tfreach::store
