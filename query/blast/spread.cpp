#include "query/blast/spread.hpp"

#include <map>
#include <set>

#include "query/blast/spread.sql.hpp"
#include "query/cells.hpp"
#include "query/json.hpp"

namespace tfreach::query {
namespace {

Cell seeds_as_json(const std::vector<Hit>& seeds) {
  std::vector<Cell> objects;
  objects.reserve(seeds.size());
  for (const Hit& seed : seeds) {
    objects.push_back(json_object({{"id", seed.id},
                                   {"path", seed.argument},
                                   {"effect", seed.effect},
                                   {"kind", seed.kind},
                                   {"sure", seed.sure},
                                   {"unknown", seed.unknown},
                                   {"fate", static_cast<int>(seed.fate)},
                                   {"via", seed.via},
                                   {"attribute", seed.attribute},
                                   {"side_effects", text_or_null(seed.side_effects)}}));
  }
  return json_array(objects);
}

Hit hit_of(const Row& row) {
  return {.id = row["id"].integer(),
          .argument = row["argument"].text(),
          .effect = row["effect"].text(),
          .kind = row["kind"].text(),
          .sure = row["sure"].integer() != 0,
          .unknown = row["unknown"].integer() != 0,
          .fate = static_cast<Fate>(row["fate"].integer()),
          .via = row["via"].integer(),
          .attribute = row["attribute"].text(),
          .evidence = row["evidence"].text(),
          .workspace = row["workspace"].text(),
          .address = row["address"].text()};
}

// An object that is replaced for another reason takes the new value of an ignored argument too. That needs two hits at
// once, which a recursive query cannot see.
std::vector<Hit> ignored_but_replaced(const std::vector<Hit>& hits) {
  std::map<std::int64_t, bool> replaced;  // certainly?
  for (const Hit& hit : hits) {
    if (hit.is_replacement()) replaced[hit.id] |= hit.is_certain();
  }
  std::vector<Hit> taken;
  for (const Hit& hit : hits) {
    const auto found = hit.effect == "ignored" ? replaced.find(hit.id) : replaced.end();
    if (found == replaced.end()) continue;
    Hit& seed = taken.emplace_back(hit);
    seed.effect = "relay";
    seed.sure = hit.sure && found->second;
  }
  return taken;
}

}  // namespace

std::vector<Hit> spread(Session& session, std::vector<Hit> seeds, std::optional<std::int64_t> settled) {
  std::set<std::tuple<std::int64_t, std::string, bool, bool, Fate>> added;
  while (true) {
    std::vector<Hit> hits;
    const Table rows = session.ask(embedded::spread_sql, {{"seeds", seeds_as_json(seeds)}, {"settled", settled}});
    hits.reserve(rows.size());
    for (const Row row : rows) hits.push_back(hit_of(row));
    const std::size_t before = seeds.size();
    for (Hit& seed : ignored_but_replaced(hits)) {
      if (added.emplace(seed.id, seed.argument, seed.sure, seed.unknown, seed.fate).second)
        seeds.push_back(std::move(seed));
    }
    if (seeds.size() == before) return hits;
  }
}

}  // namespace tfreach::query
