#pragma once

#include <SQLiteCpp/Database.h>

#include "store/guards.hpp"

// A state has no time of its own, and is dated when it is ingested. So a plan that is ingested after it looks older,
// though it may describe the very same objects.
namespace tfreach::store {

// Whether nothing but such a state makes a plan of that time too old.
bool is_late_plan(SQLite::Database& database, const Known& known, Timestamp time);

// Whether the record has a plan that starts from just the managed objects that the store has now.
bool plans_stored_objects(SQLite::Database& database, const Known& known, const Record& record);

}  // namespace tfreach::store
