#include "store/facts.hpp"

#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "schema/attribute_path.hpp"
#include "schema/error.hpp"

namespace tfreach::store {
namespace {

// The catalogue spells each word as a letter. Empty for a letter that stands for none.
std::string word_for(char letter, std::initializer_list<std::string_view> words, std::string_view letters) {
  const std::size_t at = letters.find(letter);
  return at == std::string_view::npos ? "" : std::string(words.begin()[at]);
}

// Plans show what happened with one value, so they can cast doubt on a fact but cannot make one certain.
std::string effect_of(char letter, std::string_view observed) {
  const bool forced = observed == "replace" || observed == "both";
  const bool updated = observed == "update" || observed == "both";
  if (letter == 'R') return updated ? "replace?" : "replace";
  if (forced || letter == 'C') return "replace?";
  if (letter == 'U') return "update";
  if (letter == 'M' || (updated && letter != '-')) return "update?";
  return letter == '?' ? "" : "none";
}

FactRow row_of(const Fact& fact, std::string observed) {
  std::string side_effects;
  for (const SideEffect& effect : fact.side_effects) {
    side_effects += side_effects.empty() ? '[' : ',';
    side_effects += fmt::format(R"("{}{}")", effect.attribute, effect.certain ? "" : "?");
  }
  return {.path = std::string(fact.path),
          .role = word_for(fact.role, {"required", "optional", "both", "computed", "block"}, "robck"),
          .on_unknown = effect_of(fact.on_unknown, observed),
          .on_change = effect_of(fact.on_change, observed),
          .when_unset = word_for(fact.when_unset, {"unknown", "null", "default"}, "und"),
          .side_effects = side_effects.empty() ? "" : side_effects + ']',
          .observed = std::move(observed)};
}

}  // namespace

Observations observations_in(const Snapshot& snapshot) {
  std::set<std::pair<InstanceId, std::string_view>> fed;
  for (const Flow& flow : snapshot.flows) {
    if (flow.kind == FlowKind::value && !snapshot.instances[flow.consumer.index].changes.empty())
      fed.emplace(flow.consumer.index, root_of(flow.argument));
  }
  Observations found;
  for (InstanceId id = 0; id < snapshot.instances.size(); ++id) {
    const Instance& instance = snapshot.instances[id];
    if (instance.address.kind != NodeKind::resource) continue;
    std::set<Observation>& seen = found[instance.address.type];
    const bool updated = !instance.changes.empty() && action_of(instance) == "update";
    for (const Change& change : instance.changes) {
      // An unknown that no argument brings is the update's result, and not its cause.
      const bool is_cause = !change.unknown || fed.contains({id, root_of(change.path)});
      if (change.forces_replacement || (updated && is_cause))
        seen.insert({schema_path(change.path), change.forces_replacement});
    }
  }
  return found;
}

Facts::Facts(SQLite::Database* database) : database_(database) { load_imported(); }

void Facts::load_imported() {
  imported_.clear();
  texts_.clear();
  if (database_ == nullptr) return;
  SQLite::Statement select(*database_, "SELECT text FROM imported_catalogue ORDER BY rowid DESC");
  while (select.executeStep())
    imported_.emplace_back(texts_.emplace_back(select.getColumn(0).getString()), "an imported catalogue");
}

const Catalogue* Facts::catalogue_of(std::string_view type) const {
  for (const Catalogue& catalogue : imported_) {
    if (catalogue.has(type)) return &catalogue;
  }
  return builtin_catalogue_of(type);
}

std::vector<FactRow> Facts::of(const std::string& type) const {
  std::map<std::string, std::string, std::less<>> observed;
  if (database_ != nullptr) {
    SQLite::Statement select(*database_,
                             "SELECT path, iif(count(*) > 1, 'both', iif(forces, 'replace', 'update')) "
                             "FROM observation WHERE type = ? GROUP BY path");
    select.bind(1, type);
    while (select.executeStep()) observed[select.getColumn(0).getString()] = select.getColumn(1).getString();
  }
  std::vector<FactRow> rows;
  const Catalogue* catalogue = catalogue_of(type);
  for (const Fact& fact : catalogue != nullptr ? catalogue->facts(type) : std::vector<Fact>()) {
    const auto seen = observed.extract(std::string(fact.path));
    rows.push_back(row_of(fact, seen ? seen.mapped() : ""));
  }
  for (const auto& [path, seen] : observed) rows.push_back(row_of({.path = path}, seen));
  std::sort(rows.begin(), rows.end(), [](const FactRow& a, const FactRow& b) { return a.path < b.path; });
  return rows;
}

// A path is cut back to one that the catalogue has, or to its first name: the rest may be the keys of a user's map.
bool Facts::observe(const std::string& type, const std::set<Observation>& observations) {
  const Catalogue* catalogue = catalogue_of(type);
  const std::vector<Fact> facts = catalogue != nullptr ? catalogue->facts(type) : std::vector<Fact>();
  SQLite::Statement insert(*database_, "INSERT OR IGNORE INTO observation (type, path, forces) VALUES (?, ?, ?)");
  bool is_news = false;
  for (const auto& [path, forces] : observations) {
    std::string_view known = root_of(path);
    for (const Fact& fact : facts) {
      if (fact.path.size() > known.size() && is_within(path, fact.path)) known = fact.path;
    }
    if (known.empty()) continue;
    insert.reset();
    SQLite::bind(insert, type, std::string(known), forces ? 1 : 0);
    is_news |= insert.exec() > 0;
  }
  return is_news;
}

void Facts::learn(const Observations& observations) {
  for (const auto& [type, seen] : observations) {
    const auto [known, is_first] = learned_.try_emplace(type);
    const std::size_t before = known->second.size();
    known->second.insert(seen.begin(), seen.end());
    const bool is_news = known->second.size() > before && observe(type, seen);
    // The first sight in a run brings a store up to this release's catalogues.
    if (is_first || is_news) write(type);
  }
}

void Facts::write(const std::string& type) {
  const Catalogue* catalogue = catalogue_of(type);
  const std::string provider(catalogue != nullptr ? catalogue->provider() : "");
  const std::string version(catalogue != nullptr ? catalogue->version() : "");
  const std::vector<FactRow> rows = of(type);
  std::string all = provider + ' ' + version;
  for (const FactRow& row : rows) {
    all += fmt::format("\n{} {} {} {} {} {} {}", row.path, row.role, row.on_unknown, row.on_change, row.when_unset,
                       row.side_effects, row.observed);
  }
  SQLite::Statement source(
      *database_,
      "INSERT INTO fact_source VALUES (?1, nullif(?2, ''), nullif(?3, ''), ?4) ON CONFLICT DO UPDATE "
      "SET provider = excluded.provider, version = excluded.version, digest = ?4 WHERE digest <> ?4");
  SQLite::bind(source, type, provider, version, static_cast<std::int64_t>(XXH3_64bits(all.data(), all.size())));
  if (source.exec() == 0) return;

  SQLite::Statement clear(*database_, "DELETE FROM fact WHERE type = ?");
  clear.bind(1, type);
  clear.exec();
  SQLite::Statement insert(*database_,
                           "INSERT INTO fact VALUES (?, ?, nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''), "
                           "nullif(?, ''), nullif(?, ''))");
  for (const FactRow& row : rows) {
    insert.reset();
    SQLite::bind(insert, type, row.path, row.role, row.on_unknown, row.on_change, row.when_unset, row.side_effects,
                 row.observed);
    insert.exec();
  }
}

void Facts::import(const std::string& text, const std::string& name) {
  const Catalogue catalogue(text, name);
  for (const std::string_view type : catalogue.types()) catalogue.facts(type);  // throws for a bad line
  if (catalogue.types().empty()) throw Error(name + ": this catalogue lists no resource type.");
  SQLite::Statement insert(*database_, "INSERT OR REPLACE INTO imported_catalogue (provider, text) VALUES (?, ?)");
  SQLite::bind(insert, std::string(catalogue.provider()), text);
  insert.exec();
  load_imported();

  std::vector<std::string> types;
  SQLite::Statement select(*database_, "SELECT type FROM fact_source");
  while (select.executeStep()) types.push_back(select.getColumn(0).getString());
  for (const std::string& type : types) write(type);
}

}  // namespace tfreach::store
