#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <map>
#include <vector>

#include "schema/time.hpp"

namespace tfreach::store {

// The times of captures, each with the id of the workspace that it was ingested into.
using Captures = std::map<Timestamp, std::int64_t>;

Captures captures_of(SQLite::Database& database, std::int64_t workspace);

// Gives the workspace the history that it would have if just these captures, at least one, had been ingested into it.
// Another workspace that some are taken from is left as it is. The caller holds a transaction.
void rewrite_history(SQLite::Database& database, std::int64_t workspace, const Captures& captures);

// Removes the workspace with all its history, but not the links stated for it.
void delete_workspace(SQLite::Database& database, std::int64_t workspace);

// How many rows the workspace has in the *_history tables.
std::int64_t count_history(SQLite::Database& database, std::int64_t workspace);

// Removes the workspace's addresses that no row of its history has.
void delete_unused_addresses(SQLite::Database& database, std::int64_t workspace);

}  // namespace tfreach::store
