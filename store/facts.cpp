#include "store/facts.hpp"

#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <array>

#include "schema/attribute_path.hpp"
#include "schema/error.hpp"
#include "schema/json_writer.hpp"
#include "store/execute.hpp"

namespace tfreach::store {
namespace {

// Gives a row only if the facts are new or have changed.
constexpr const char* kUpdateFactSet = R"(
INSERT INTO fact_set (type, provider, version, digest) VALUES (?1, nullif(?2, ''), nullif(?3, ''), ?4)
ON CONFLICT DO UPDATE SET provider = excluded.provider, version = excluded.version, digest = ?4 WHERE digest <> ?4
RETURNING id)";

template <NamedEnum Enum>
std::string name_or_empty(std::optional<Enum> value) {
  return value ? std::string(enum_name(*value)) : "";
}

std::string json_of(const std::vector<SideEffect>& effects) {
  if (effects.empty()) return "";
  JsonWriter json;
  json.begin_object();
  for (const SideEffect& effect : effects) json.string(effect.attribute).raw(effect.always ? "1" : "0");
  return json.end_object().take();
}

// The columns of the `fact` table. Empty stands for null.
std::array<std::string, 7> columns_of(const Fact& fact) {
  return {std::string(fact.path),        name_or_empty(fact.role),       name_or_empty(fact.on_unknown),
          name_or_empty(fact.on_change), name_or_empty(fact.when_unset), json_of(fact.side_effects),
          name_or_empty(fact.observed)};
}

}  // namespace

PlannedPathsByType planned_paths(const Snapshot& snapshot) {
  std::set<std::pair<InstanceId, std::string_view>> fed;
  for (const Flow& flow : snapshot.flows) {
    if (flow.kind == FlowKind::value && !snapshot.instances[flow.consumer.instance()].changes.empty())
      fed.emplace(flow.consumer.instance(), root_of(flow.argument));
  }
  PlannedPathsByType found;
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    const Instance& instance = snapshot.instances[id];
    if (instance.address.kind != NodeKind::resource) continue;
    PlannedPaths& planned = found[instance.address.type];
    const bool updated = !instance.changes.empty() && instance.action() == Action::update;
    for (const Change& change : instance.changes) {
      // An unknown that no argument brings is the update's result, and not its cause.
      const bool is_cause = !change.unknown || fed.contains({id, root_of(change.path)});
      if (change.forces_replacement || (updated && is_cause))
        planned.emplace(schema_path(change.path), change.forces_replacement);
    }
  }
  return found;
}

ProviderFacts provider_facts(SQLite::Database& database) {
  ProviderFacts facts;
  SQLite::Statement select(database, "SELECT text FROM imported_catalogue ORDER BY rowid");
  while (select.executeStep()) facts.import(select.getColumn(0).getString(), "an imported catalogue");
  return facts;
}

Observations observations_of(SQLite::Database& database, const std::string& type) {
  Observations observations;
  SQLite::Statement select(database, "SELECT path, forces FROM observation WHERE type = ?");
  for (select.bind(1, type); select.executeStep();) {
    const Observed observed = select.getColumn(1).getInt() != 0 ? Observed::replace : Observed::update;
    const auto [known, is_first] = observations.try_emplace(select.getColumn(0).getString(), observed);
    if (!is_first) known->second = Observed::both;
  }
  return observations;
}

// A path is cut back to one that the catalogue has, or to its first name: the rest may be the keys of a user's map.
bool FactWriter::observe(const std::string& type, const PlannedPaths& planned) {
  SQLite::Statement insert(database_, "INSERT OR IGNORE INTO observation (type, path, forces) VALUES (?, ?, ?)");
  bool is_news = false;
  for (const auto& [path, forces] : planned) {
    std::string_view known = root_of(path);
    for (const std::string_view outer : enclosing_paths(path)) {
      if (facts_.find({type}, outer) != nullptr) known = outer;
    }
    if (known.empty()) continue;
    insert.reset();
    SQLite::bind(insert, type, std::string(known), forces ? 1 : 0);
    is_news |= insert.exec() > 0;
  }
  return is_news;
}

void FactWriter::learn(const PlannedPathsByType& planned) {
  for (const auto& [type, paths] : planned) {
    const auto [known, is_first] = learned_.try_emplace(type);
    const std::size_t before = known->second.size();
    known->second.insert(paths.begin(), paths.end());
    const bool is_news = known->second.size() > before && observe(type, paths);
    // The first sight in a run brings a store up to this release's catalogues.
    if (is_first || is_news) write(type);
  }
}

void FactWriter::write(const std::string& type) {
  const Catalogue* catalogue = facts_.catalogue_of({type});
  const std::string provider(catalogue != nullptr ? catalogue->provider() : "");
  const std::string version(catalogue != nullptr ? catalogue->version() : "");
  const Observations observations = observations_of(database_, type);
  const std::vector<Fact> facts = facts_.of({type}, observations);
  std::string all = provider + ' ' + version;
  for (const Fact& fact : facts) all += fmt::format("\n{}", fmt::join(columns_of(fact), " "));
  SQLite::Statement changed(database_, kUpdateFactSet);
  SQLite::bind(changed, type, provider, version, static_cast<std::int64_t>(XXH3_64bits(all.data(), all.size())));
  if (!changed.executeStep()) return;
  const std::int64_t set = changed.getColumn(0).getInt64();
  changed.reset();

  execute(database_, "DELETE FROM fact WHERE fact_set = ?", set);
  SQLite::Statement insert(database_,
                           "INSERT INTO fact VALUES (?, ?, nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''), "
                           "nullif(?, ''), nullif(?, ''))");
  for (const Fact& fact : facts) {
    insert.reset();
    std::apply([&](const auto&... columns) { SQLite::bind(insert, set, columns...); }, columns_of(fact));
    insert.exec();
  }
}

void FactWriter::import(const std::string& text, const std::string& name) {
  const Catalogue catalogue(text, name);
  for (const std::string_view type : catalogue.types()) catalogue.facts(type);  // throws for a bad line
  if (catalogue.types().empty()) throw Error(name + ": this catalogue lists no resource type.");
  execute(database_, "INSERT OR REPLACE INTO imported_catalogue VALUES (?, ?)", std::string(catalogue.provider()),
          text);
  facts_ = provider_facts(database_);

  std::vector<std::string> types;
  SQLite::Statement select(database_, "SELECT type FROM fact_set");
  while (select.executeStep()) types.push_back(select.getColumn(0).getString());
  for (const std::string& type : types) write(type);
}

}  // namespace tfreach::store
