#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "schema/inputs.hpp"
#include "schema/time.hpp"
#include "store/state_identity.hpp"

namespace tfreach::store {

// A workspace as its latest capture has it.
struct StoredWorkspace {
  std::int64_t id = 0;
  std::string name;
  std::string place;  // where its exports were found; empty if that is not known
  StateIdentity identity;
  Timestamp captured_at = 0;
  std::optional<std::int64_t> serial;
  Inputs inputs;
  bool omits_state = false;  // a partial plan without a prior state
  // Its root module and how that is run, as the `workspaces` view has them. Each is empty if it is not known.
  std::string root, repository, backend_config, var_files, cli_workspace;
};

// Tells whether two workspaces of the store are one state under two names.
class StateComparer {
 public:
  explicit StateComparer(SQLite::Database& database);

  const std::vector<StoredWorkspace>& workspaces() const { return workspaces_; }

  // Throws an Error if there is none of that name.
  const StoredWorkspace& named(const std::string& name) const;

  // The others that have its backend or its lineage.
  std::vector<const StoredWorkspace*> relatives_of(const StoredWorkspace& workspace) const;

  // Whether at least half of the objects that the smaller one manages are the other's too.
  bool share_objects(const StoredWorkspace& a, const StoredWorkspace& b);

  // Whether the backend or the lineage says so, and nothing speaks against it.
  bool are_one_state(const StoredWorkspace& a, const StoredWorkspace& b);

  // Whether an ingest would have taken `next` as the next export of `former`, and lost no object by it.
  bool can_succeed(const StoredWorkspace& former, const StoredWorkspace& next);

 private:
  const std::vector<std::string>& objects_of(const StoredWorkspace& workspace);

  SQLite::Database& database_;
  std::vector<StoredWorkspace> workspaces_;  // by name
  std::multimap<std::string, const StoredWorkspace*> by_backend_;
  std::multimap<std::string, const StoredWorkspace*> by_lineage_;
  std::map<std::int64_t, std::vector<std::string>> objects_;
};

}  // namespace tfreach::store
