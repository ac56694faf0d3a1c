#include "store/facts.hpp"

#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <array>
#include <vector>

#include "schema/error.hpp"
#include "schema/json_writer.hpp"
#include "store/execute.hpp"

namespace tfreach::store {
namespace {

constexpr const char* kDeleteUnusedChoices = R"(
DELETE FROM fact_choice WHERE (type, requirement) NOT IN (
  SELECT type, coalesce((SELECT text FROM shared_text WHERE id = used.requirement), '')
  FROM (SELECT DISTINCT type, requirement FROM node_history WHERE kind = 'resource') AS used))";

constexpr const char* kSelectUnusedSets = R"(
SELECT id FROM fact_set WHERE type = ?1 AND id NOT IN (SELECT fact_set FROM fact_choice WHERE type = ?1))";

constexpr const char* kChoose = R"(
INSERT INTO fact_choice (type, requirement, fact_set, fits) VALUES (?1, ?2, ?3, ?4)
ON CONFLICT DO UPDATE SET fact_set = ?3, fits = ?4 WHERE fact_set <> ?3 OR fits <> ?4)";

std::vector<std::string> first_column(SQLite::Statement& select) {
  std::vector<std::string> texts;
  while (select.executeStep()) texts.push_back(select.getColumn(0).getString());
  return texts;
}

template <NamedEnum Enum>
std::string name_or_empty(std::optional<Enum> value) {
  return value ? std::string(enum_name(*value)) : "";
}

std::string json_of(const std::vector<SideEffect>& effects) {
  if (effects.empty()) return "";
  JsonWriter json;
  json.begin_object();
  for (const SideEffect& effect : effects) {
    json.string(effect.attribute).begin_object();
    json.string("always").raw(effect.always ? "1" : "0").string("derived").raw(effect.derived ? "1" : "0");
    if (!effect.only_with.empty()) json.string("only_with").string(effect.only_with);
    json.end_object();
  }
  return json.end_object().take();
}

// The columns of the `fact` table. Empty stands for null.
std::array<std::string, 6> columns_of(const Fact& fact) {
  return {std::string(fact.path),        name_or_empty(fact.role),       name_or_empty(fact.on_unknown),
          name_or_empty(fact.on_change), name_or_empty(fact.when_unset), json_of(fact.side_effects)};
}

}  // namespace

UsedTypes types_in(const Snapshot& snapshot) {
  std::set<NodeId> nodes;
  for (const Instance& instance : snapshot.instances) {
    if (instance.address.kind == NodeKind::resource) nodes.insert(instance.node);
  }
  UsedTypes used;
  for (const NodeId node : nodes) used.emplace(snapshot.nodes[node].address.type, snapshot.nodes[node].requirement);
  return used;
}

ProviderFacts provider_facts(SQLite::Database& database) {
  std::vector<ProviderFacts::Import> imports;
  SQLite::Statement select(database, "SELECT text FROM imported_catalogue ORDER BY rowid");
  for (std::string& text : first_column(select)) imports.push_back({std::move(text), "an imported catalogue"});
  return ProviderFacts(std::move(imports));
}

void FactWriter::add(const UsedTypes& used) {
  for (const auto& [type, requirement] : used) {
    // The first sight of a type in a run brings the store up to this release's catalogues.
    if (!rewritten_.contains(type)) write_again(type);
    write(type, requirement);
  }
}

void FactWriter::write(const std::string& type, const std::string& requirement) {
  if (!written_.emplace(type, requirement).second) return;
  const TypeFacts& chosen = facts_.of({type, requirement});
  execute(database_, kChoose, type, requirement, set_of(type, chosen), chosen.fits ? 1 : 0);
}

// Requirements that come to the same facts share one set.
std::int64_t FactWriter::set_of(const std::string& type, const TypeFacts& chosen) {
  std::string all = chosen.provider() + ' ' + chosen.versions();
  for (const Fact& fact : chosen.facts) all += fmt::format("\n{}", fmt::join(columns_of(fact), " "));
  const auto digest = static_cast<std::int64_t>(XXH3_64bits(all.data(), all.size()));
  SQLite::Statement known(database_, "SELECT id FROM fact_set WHERE type = ? AND digest = ?");
  SQLite::bind(known, type, digest);
  if (known.executeStep()) return known.getColumn(0).getInt64();

  execute(database_,
          "INSERT INTO fact_set (type, provider, version, digest) VALUES (?, nullif(?, ''), nullif(?, ''), ?)", type,
          chosen.provider(), chosen.versions(), digest);
  const std::int64_t set = database_.getLastInsertRowid();
  SQLite::Statement insert(database_,
                           "INSERT INTO fact (fact_set, path, role, on_unknown, on_change, when_unset, side_effects) "
                           "VALUES (?, ?, nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''))");
  for (const Fact& fact : chosen.facts) {
    insert.reset();
    std::apply([&](const auto&... columns) { SQLite::bind(insert, set, columns...); }, columns_of(fact));
    insert.exec();
  }
  return set;
}

void FactWriter::write_again(const std::string& type) {
  rewritten_.insert(type);
  SQLite::Statement requirements(database_, "SELECT requirement FROM fact_choice WHERE type = ?");
  requirements.bind(1, type);
  for (const std::string& requirement : first_column(requirements)) write(type, requirement);
  SQLite::Statement unused(database_, kSelectUnusedSets);
  unused.bind(1, type);
  for (const std::string& set : first_column(unused)) {
    execute(database_, "DELETE FROM fact WHERE fact_set = ?", set);
    execute(database_, "DELETE FROM fact_set WHERE id = ?", set);
  }
}

void FactWriter::rewrite() {
  written_.clear();
  database_.exec(kDeleteUnusedChoices);
  SQLite::Statement types(database_, "SELECT DISTINCT type FROM fact_set");
  for (const std::string& type : first_column(types)) write_again(type);
}

void FactWriter::import(const std::string& text, const std::string& name) {
  const Catalogue catalogue(text, name);
  for (const std::string_view type : catalogue.types()) catalogue.facts(type);  // throws for a bad line
  if (catalogue.types().empty()) throw Error(ErrorCode::input, name + ": this catalogue lists no resource type.");
  execute(database_, "INSERT OR REPLACE INTO imported_catalogue (provider, version, text) VALUES (?, ?, ?)",
          std::string(catalogue.provider()), std::string(catalogue.version()), text);
  facts_ = provider_facts(database_);
  rewrite();
}

}  // namespace tfreach::store
