#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "query/coverage.hpp"
#include "schema/kept.hpp"

namespace tfreach::query {

// The two exports of a workspace that are compared.
struct Baseline {
  std::int64_t id = 0;
  std::string workspace;
  Timestamp since = 0, last = 0;
  bool is_late = false;  // its first export stands in for an earlier one
  bool is_new = false;   // other workspaces had one by then, and it had none
  Inputs inputs, past_inputs;
  std::optional<Kept> kept, past_kept;  // none for an export that release 1.0.0 stored
  bool was_written = false;             // both are raw states, with different serials
  TFREACH_COLUMNS(id, workspace, since, last, is_late, is_new, inputs, past_inputs, kept, past_kept, was_written)

  Kept kept_by_both() const {
    return std::min(kept.value_or(Kept::identifiers), past_kept.value_or(Kept::identifiers));
  }
  // Release 1.0.0 kept other identifiers and tags, and made other link keys.
  bool spans_upgrade() const { return kept.has_value() != past_kept.has_value(); }
};

}  // namespace tfreach::query
