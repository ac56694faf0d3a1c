#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "schema/inputs.hpp"
#include "store/record.hpp"
#include "store/state_identity.hpp"

namespace tfreach::store {

// What the store remembers of a workspace.
struct Known {
  std::int64_t id = 0;
  std::string name;
  StateIdentity identity;  // the last that any snapshot gave
  std::string digest;
  Timestamp captured_at = 0;
  std::optional<std::int64_t> serial;
  Inputs inputs;
  bool has_instances = false;
};

// Throws a WorkspaceError unless an export can have been captured at `time`.
void check_time(Timestamp time);

// Throws a WorkspaceError if `time` is before the latest capture.
void check_order(const Known& known, Timestamp time);

// Throws a WorkspaceError unless the record, captured at `time`, may follow what is known.
void check_succession(const Known& known, const Record& record, Timestamp time, bool force);

// A warning, if a snapshot of the `next` inputs knows less than one of the `former`.
std::optional<std::string> loss_of_inputs(const Inputs& former, const Inputs& next);

}  // namespace tfreach::store
