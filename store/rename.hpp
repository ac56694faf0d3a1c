#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <string>

namespace tfreach::store {

struct Renaming {
  bool joined = false;        // the store had both names
  std::int64_t captures = 0;  // that the workspace now has
};

// Gives a workspace another name, in all its history and in the links stated from and to it. Where the store has that
// name too, the two histories become one, and of two captures of one time the new name's stays. Without `force`, that
// is an Error unless they are one state.
Renaming rename_workspace(SQLite::Database& database, const std::string& old_name, const std::string& new_name,
                          bool force);

}  // namespace tfreach::store
