#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/analysis/preview/plan_inputs.hpp"
#include "query/columns.hpp"
#include "query/session.hpp"

// What a preview reads from the store.
namespace tfreach::preview {

// How a stored workspace was run. Each text is empty if that is not known.
struct StoredDefinition {
  std::string name;
  std::string backend;
  std::string root;
  std::string repository;
  std::string cli_workspace;
  std::string revision;
  bool has_source = false;
  bool has_settings = false;
  TFREACH_COLUMNS(name, backend, root, repository, cli_workspace, revision, has_source, has_settings)
  std::vector<std::string> backend_config;
  std::vector<std::string> var_files;
};
std::vector<StoredDefinition> stored_definitions(query::Session& session);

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
