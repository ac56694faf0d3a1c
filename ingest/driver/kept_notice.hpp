#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/read/discovery/discovery.hpp"
#include "schema/kept.hpp"

namespace SQLite {
class Database;
}

namespace tfreach::ingest {

// What to tell the user before settings are stored for workspaces that had none: because release 1.0.0 wrote them, or
// because --no-settings was given last time and is forgotten now.
std::optional<std::string> notice_of_new_settings(SQLite::Database& database,
                                                  const std::vector<WorkspaceFiles>& workspaces, Kept kept);

}  // namespace tfreach::ingest
