#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "schema/time.hpp"

namespace SQLite {
class Database;
}

// The file holds views of the present, for any SQLite client. A question that needs others hides them behind temporary
// views of the same names, which live in its connection's memory. It must hide them all, since a view in the file only
// ever sees what is in the file.
namespace tfreach::store {

// Puts this release's views into the file, in place of those with their names.
void install_views(SQLite::Database& database);

// Makes the connection show this release's views as of `at`, or else of now, whatever the store's format. Returns the
// SQL that did it, which is empty if the file's own views serve. Call it in the transaction that then reads them: an
// upgrade may come at any moment.
std::string overlay_views(SQLite::Database& database, std::optional<Timestamp> at);

// Runs `read` while the views show each of these workspaces as of its own time, and no other. One night's exports are
// minutes apart, so no single moment need have them all. The connection's views are then as before.
void with_views_at(SQLite::Database& database, const std::map<std::int64_t, Timestamp>& times,
                   const std::function<void()>& read);

}  // namespace tfreach::store
