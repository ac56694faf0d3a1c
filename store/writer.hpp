#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/record.hpp"

namespace SQLite {
class Database;
}

namespace tfreach::store {

// What an ingest of a workspace read and reported, so that the next can say the same of the same inputs.
struct Receipt {
  std::string inputs_digest;  // empty if there is none
  std::size_t instances = 0;
  std::vector<std::string> warnings;
};

struct CommitOptions {
  std::optional<Timestamp> at;  // otherwise the record's own time, otherwise now
  std::string place;            // where the exports were found; empty for standard input
  bool force = false;           // accept what looks like another workspace, or like a loss
  std::string revision;         // of the checkout; empty if there is none
};

enum class Outcome { added, changed, unchanged };

struct Commit {
  Outcome outcome = Outcome::unchanged;
  std::vector<std::string> warnings;  // about how it follows the last one, so they are no part of its receipt
};

// The one writer of a store, for use on one thread at a time.
class Writer {
 public:
  // Takes the lock, and creates or upgrades the store. Throws an Error where it cannot.
  explicit Writer(const std::string& path);
  ~Writer();

  // The name under which the exports at `place` were last committed.
  std::optional<std::string> name_for_place(const std::string& place);

  // Writes one workspace whole, in a transaction that it may share with its neighbours. A WorkspaceError refuses this
  // record only; an Error, such as a full disk, ends the run. Either way the store keeps the earlier snapshot.
  Commit commit(Record record, const Receipt& receipt, const CommitOptions& options);

  // Of the workspace's last commit; an empty one if there was none.
  Receipt receipt_of(const std::string& workspace);

  // In place of a commit, for inputs that have the receipt's digest: notes that the snapshot still holds.
  Commit confirm(const std::string& workspace, std::optional<Timestamp> captured_at, const CommitOptions& options);

  // Ends the open transaction, which is otherwise lost with the writer.
  void flush();

  // With the catalogues that were imported into the store.
  const ProviderFacts& provider_facts() const;

  // For what is kept outside any workspace's history, after flush().
  SQLite::Database& database();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tfreach::store
