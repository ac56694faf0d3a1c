#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "schema/provider_facts.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::store {

// Resource types, each with a requirement under which it is used.
using UsedTypes = std::set<std::pair<std::string, std::string>>;
UsedTypes types_in(const Snapshot& snapshot);

// The built-in catalogues, and those that were imported into the store.
ProviderFacts provider_facts(SQLite::Database& database);

// Keeps the store's copy of the facts in step with the catalogues. It writes within the caller's transaction.
class FactWriter {
 public:
  explicit FactWriter(SQLite::Database& database) : database_(database), facts_(provider_facts(database)) {}

  const ProviderFacts& facts() const { return facts_; }

  void add(const UsedTypes& used);
  void import(const std::string& text, const std::string& name);

  // Drops what no block needs, at any time, and writes the rest again.
  void rewrite();

 private:
  void write(const std::string& type, const std::string& requirement);
  std::int64_t set_of(const std::string& type, const TypeFacts& chosen);
  void write_again(const std::string& type);

  SQLite::Database& database_;
  ProviderFacts facts_;
  UsedTypes written_;                // in this run
  std::set<std::string> rewritten_;  // types
};

}  // namespace tfreach::store
