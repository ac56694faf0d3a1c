// What `terraform plan -destroy -target` takes with its target.
#include <map>
#include <set>

#include "query/blast/edges_after.sql.hpp"
#include "query/blast/ordered_after.sql.hpp"
#include "query/blast/seeds.hpp"
#include "query/json.hpp"
#include "schema/address.hpp"
#include "schema/error.hpp"

namespace tfreach::query {
namespace {

struct Doomed {
  std::int64_t id = 0;
  ModulePath module;
};

// Terraform orders blocks, so every instance of a dependent goes. Only the instances of one module keep apart.
class Destruction {
 public:
  Destruction(Session& session, Seeds& seeds) : seeds_(seeds) {
    const Cell nodes = json_array(seeds.nodes);
    for (const Row edge : session.look_up(embedded::edges_after_sql, {{"nodes", nodes}}))
      dependents_[edge["dependency"].integer()].emplace_back(edge["dependent"].integer(), edge["exact"].integer() != 0);
    std::set<std::int64_t> targets;
    for (const Hit& hit : seeds.hits) targets.insert(hit.id);
    for (const Row instance : session.look_up(embedded::ordered_after_sql, {{"nodes", nodes}})) {
      if (instance["in_state"].integer() == 0 && !targets.contains(instance["id"].integer())) continue;
      const Doomed object{instance["id"].integer(),
                          parse_address(instance["address"].text()).value_or(Address()).module};
      if (targets.contains(object.id)) {
        queue_.push_back({instance["node"].integer(), object, true});
      } else {
        standing_[instance["node"].integer()][object.module].push_back(object);
      }
    }
  }

  void run() {
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      const Visit visit = queue_[next];
      const auto dependents = dependents_.find(visit.node);
      if (dependents == dependents_.end() || !seen_.emplace(visit.node, visit.cause.module).second) continue;
      for (const auto& [node, exact] : dependents->second) reach({node, visit.cause, visit.sure && exact});
    }
  }

 private:
  struct Visit {
    std::int64_t node = 0;
    Doomed cause;
    bool sure = true;
  };

  void reach(const Visit& visit) {
    auto& modules = standing_[visit.node];
    const bool is_sibling =
        !modules.empty() && without_keys(modules.begin()->first) == without_keys(visit.cause.module);
    const auto [first, last] =
        is_sibling ? modules.equal_range(visit.cause.module) : std::pair(modules.begin(), modules.end());
    if (first == last && !taken_.contains(visit.node)) queue_.push_back(visit);
    for (auto module = first; module != last; ++module) {
      taken_.insert(visit.node);
      queue_.push_back({visit.node, module->second.front(), visit.sure});
      for (const Doomed& object : module->second) {
        seeds_.hits.push_back(
            {.id = object.id, .effect = "delete", .kind = "order", .sure = visit.sure, .via = visit.cause.id});
      }
    }
    modules.erase(first, last);
  }

  Seeds& seeds_;
  std::map<std::int64_t, std::vector<std::pair<std::int64_t, bool>>> dependents_;
  std::map<std::int64_t, std::map<ModulePath, std::vector<Doomed>>> standing_;  // by node and module instance
  std::set<std::int64_t> taken_;                                                // nodes that have lost an instance
  std::vector<Visit> queue_;
  std::set<std::pair<std::int64_t, ModulePath>> seen_;
};

}  // namespace

Seeds destroying(Session& session, const std::vector<Subject>& subjects) {
  Seeds seeds = replacing(session, subjects);
  for (Hit& hit : seeds.hits) {
    if (hit.effect == "reread") throw Error("a data source cannot be destroyed. Name the resource that it reads.");
    if (hit.effect == "replace") hit.effect = "delete";
  }
  Destruction(session, seeds).run();
  for (Hit& hit : seeds.hits) {
    hit.unknown = false;
    hit.fate = Fate::gone;
  }
  return seeds;
}

}  // namespace tfreach::query
