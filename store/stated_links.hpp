#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <cstdint>
#include <string>
#include <vector>

#include "schema/time.hpp"

namespace tfreach::store {

struct StatedLink {
  std::string workspace;
  std::string reader;  // the address of a remote-state reader; empty for mere order
  std::string producer;
};

// A reader has one producer, so this replaces what was stated for it before.
void state_link(SQLite::Database& database, const StatedLink& link);

// Without a producer, removes the link to whichever it is. Returns whether there was one.
bool remove_stated_link(SQLite::Database& database, const StatedLink& link);

// Makes what is stated for the workspace now hold from its latest capture on.
void restate_keys(SQLite::Database& database, const std::string& name);

// Changes a workspace's name at either end of every stated link, present and past.
void rename_in_links(SQLite::Database& database, const std::string& old_name, const std::string& new_name);

// Whether a graph of Terragrunt's has given any order.
bool has_unit_order(SQLite::Database& database);

bool has_workspace(SQLite::Database& database, const std::string& name);

// Replaces all that Terragrunt's graph gave before as the dependencies of these workspaces.
void set_unit_order(SQLite::Database& database, const std::vector<std::string>& units,
                    const std::vector<StatedLink>& order);

// Saves each later question a pass over all remote-state readers. The writer's last step.
void remember_unlinked_readers(SQLite::Database& database);

// A stated link takes effect as consumer keys of the lowest rank, which keeps `_link` a plain join. No snapshot has
// them, so they are added again after each one that is written.
class StatedKeys {
 public:
  explicit StatedKeys(SQLite::Database& database);

  void add(std::int64_t workspace, Timestamp time);

 private:
  SQLite::Statement insert_;
};

}  // namespace tfreach::store
