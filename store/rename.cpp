#include "store/rename.hpp"

#include <SQLiteCpp/Transaction.h>
#include <fmt/core.h>

#include "schema/error.hpp"
#include "store/captures.hpp"
#include "store/execute.hpp"
#include "store/same_state.hpp"
#include "store/stated_links.hpp"

namespace tfreach::store {
namespace {

void check_joinable(StateComparer& states, const StoredWorkspace& old, const StoredWorkspace& next) {
  if (states.are_one_state(old, next)) return;
  // A plan alone gives neither a backend nor a lineage.
  if (!old.identity.differs(next.identity) && states.share_objects(old, next)) return;
  const char* reason = old.identity.backend_differs(next.identity)   ? "has another backend"
                       : old.identity.lineage_differs(next.identity) ? "has another state lineage"
                                                                     : "manages other objects";
  throw Error(
      ErrorCode::usage,
      fmt::format("the store has a workspace {0} already, which {2}. Choose another name, remove it with `tfreach "
                  "forget {0}`, or pass --force to join its history with that of {1}.",
                  next.name, old.name, reason));
}

void join_histories(SQLite::Database& database, const StoredWorkspace& old, const StoredWorkspace& next) {
  Captures captures = captures_of(database, next.id);
  captures.merge(captures_of(database, old.id));
  rewrite_history(database, next.id, captures);
  delete_workspace(database, old.id);
  if (old.captured_at > next.captured_at) {
    execute(database, "UPDATE workspace SET place = nullif(?, '') WHERE id = ?", old.place, next.id);
  }
}

}  // namespace

Renaming rename_workspace(SQLite::Database& database, const std::string& old_name, const std::string& new_name,
                          bool force) {
  if (new_name.empty()) throw Error(ErrorCode::usage, "the new name is empty.");
  if (new_name == old_name) throw Error(ErrorCode::usage, fmt::format("{} has that name already.", old_name));
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  StateComparer states(database);
  const StoredWorkspace& old = states.named(old_name);
  const bool joined = has_workspace(database, new_name);
  const StoredWorkspace& kept = joined ? states.named(new_name) : old;
  if (joined && !force) check_joinable(states, old, kept);

  // First, so that rows which differ only in the name become one in a join.
  rename_in_links(database, old_name, new_name);
  if (joined) {
    join_histories(database, old, kept);
  } else {
    // A snapshot depends on its name, so the next ingest must not take the same inputs for the same snapshot.
    execute(database, "UPDATE workspace SET name = ?, digest = NULL, inputs_digest = NULL WHERE id = ?", new_name,
            old.id);
  }
  restate_keys(database, new_name);
  const auto captures = static_cast<std::int64_t>(captures_of(database, kept.id).size());
  transaction.commit();
  return {joined, captures};
}

}  // namespace tfreach::store
