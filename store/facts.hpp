#pragma once

#include <SQLiteCpp/Database.h>

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "schema/catalogue.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::store {

// A plan has changed this path, with or without replacing the object for it.
struct Observation {
  std::string path;
  bool forces = false;

  auto operator<=>(const Observation&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

// Each managed resource type of a snapshot, with what its plan shows of the provider.
using Observations = std::map<std::string, std::set<Observation>>;
Observations observations_in(const Snapshot& snapshot);

// A row of the `fact` table, whose comments give the words. Empty is null.
struct FactRow {
  std::string path;
  std::string role;
  std::string on_unknown;
  std::string on_change;
  std::string when_unset;
  std::string side_effects;
  std::string observed;
};

// The catalogues and the observations, merged. An imported catalogue comes before the built-in ones.
class Facts {
 public:
  // Without a store, only what is built in.
  explicit Facts(SQLite::Database* database);

  const std::deque<Catalogue>& imported() const { return imported_; }
  const Catalogue* catalogue_of(std::string_view type) const;
  std::vector<FactRow> of(const std::string& type) const;

  // Both write, within the caller's transaction.
  void learn(const Observations& observations);
  void import(const std::string& text, const std::string& name);

 private:
  void load_imported();
  bool observe(const std::string& type, const std::set<Observation>& observations);
  void write(const std::string& type);

  SQLite::Database* database_;
  std::deque<std::string> texts_;
  std::deque<Catalogue> imported_;
  Observations learned_;  // in this run
};

}  // namespace tfreach::store
