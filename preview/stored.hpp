#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/analysis/preview/plan_inputs.hpp"
#include "query/columns.hpp"
#include "query/session.hpp"

// What a preview reads from the store.
namespace tfreach::preview {

// Nothing if the store has no such workspace.
std::optional<ingest::StoredWorkspace> stored_workspace(query::Session& session, const std::string& name);

// One workspace reads the state of another, or looks up an attribute of one of its objects.
struct StoredLink {
  std::string workspace;
  std::string reader;
  std::string argument;  // of a look-up; empty for a state
  std::string producer;  // a workspace
  std::string object;    // in it
  std::string attribute;
  bool is_guessed = false;
  TFREACH_COLUMNS(workspace, reader, argument, producer, object, attribute, is_guessed)
};
std::vector<StoredLink> stored_links(query::Session& session);

}  // namespace tfreach::preview
