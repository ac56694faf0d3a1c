#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/columns.hpp"
#include "query/gaps.hpp"
#include "query/session.hpp"
#include "schema/inputs.hpp"

// What the store has to go on. An empty list of workspaces means all, and names may repeat.
namespace tfreach::query {

inline void read_cell(const Cell& cell, Inputs& member) { member = Inputs::from_json(cell.text()); }
template <>
inline Cell cell_from(const Inputs& value) {
  return json_array(value.names());
}

struct LatestExport {
  std::string workspace;
  std::string captured_at;
  Inputs inputs;
  bool errored = false;
  bool complete = true;
  TFREACH_COLUMNS(workspace, captured_at, inputs, errored, complete)

  bool has_partial_plan() const { return inputs.plan && (errored || !complete); }
  Duration age_in(const Session& session) const;  // now, or as of --at
};

std::vector<LatestExport> latest_exports(Session& session, const std::vector<std::string>& workspaces);
std::vector<std::string> workspaces_of(const std::vector<LatestExport>& exports);

struct WorkspaceWarning {
  std::string workspace, code, message;  // as ingest gave it
  TFREACH_COLUMNS(workspace, code, message)
};

// Those of the workspaces that may have a warning about a link: a reader without a single producer, or one that asks
// for a missing output. Only they need the costly view `warnings`.
std::vector<std::string> maybe_warned_of_links(Session& session, const std::vector<std::string>& workspaces);

struct WorkspaceInputs {
  std::string workspace;
  Inputs inputs;
  TFREACH_COLUMNS(workspace, inputs)
};

std::vector<WorkspaceInputs> inputs_of(Session& session, const std::vector<std::string>& workspaces);

// What these workspaces lack, whatever is asked.
Gaps missing_inputs(const std::vector<WorkspaceInputs>& workspaces);

struct Coverage {
  std::vector<LatestExport> exports;
  std::vector<WorkspaceWarning> warnings;
  Gaps missing_inputs;
  std::int64_t workspaces_in_store = 0;
  Duration age = 0;  // of the oldest export
};

Coverage coverage_of(Session& session, const std::vector<std::string>& workspaces);

}  // namespace tfreach::query
