#pragma once

#include <SQLiteCpp/Database.h>

#include <set>
#include <string>
#include <vector>

#include "schema/snapshot.hpp"

// The `path` table, which takes attribute paths apart so that SQL need not.
namespace tfreach::store {

// Those of the snapshot's flows and link keys, each once.
std::vector<std::string> paths_in(const Snapshot& snapshot);

class PathWriter {
 public:
  explicit PathWriter(SQLite::Database& database);

  // Also adds those around it.
  void add(const std::string& path);

 private:
  SQLite::Statement insert_;
  std::set<std::string, std::less<>> added_;  // workspaces share most of their paths
};

// Makes the table hold just the paths that stored rows use: a path can hold a user's map key, which must go with them.
void rewrite_paths(SQLite::Database& database);

}  // namespace tfreach::store
