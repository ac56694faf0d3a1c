#pragma once

#include <SQLiteCpp/Database.h>

#include <map>
#include <set>
#include <string>
#include <utility>

#include "schema/provider_facts.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::store {

// The schema paths that a plan changes, each with whether that forces a replacement.
using PlannedPaths = std::set<std::pair<std::string, bool>>;

// For each managed resource type of the snapshot, even one with no change.
using PlannedPathsByType = std::map<std::string, PlannedPaths>;
PlannedPathsByType planned_paths(const Snapshot& snapshot);

// The built-in catalogues, and those that were imported into the store.
ProviderFacts provider_facts(SQLite::Database& database);

Observations observations_of(SQLite::Database& database, const std::string& type);

// Keeps the `fact` table in step with the catalogues and the observations. It writes within the caller's transaction.
class FactWriter {
 public:
  explicit FactWriter(SQLite::Database& database) : database_(database), facts_(provider_facts(database)) {}

  void learn(const PlannedPathsByType& planned);
  void import(const std::string& text, const std::string& name);

 private:
  bool observe(const std::string& type, const PlannedPaths& planned);
  void write(const std::string& type);

  SQLite::Database& database_;
  ProviderFacts facts_;
  PlannedPathsByType learned_;  // in this run
};

}  // namespace tfreach::store
