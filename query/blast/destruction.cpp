// What `terraform plan -destroy -target` takes with its target.
#include <map>
#include <set>

#include "query/blast/edges_to.sql.hpp"
#include "query/blast/start.hpp"

namespace tfreach::query {
namespace {

struct Doomed {
  std::int64_t id = 0;
  ModulePath module;
};

// Terraform orders blocks, so every instance of a dependent goes. The exception is a dependent in the same module, of
// which only the instances in the same module instance go.
class Destruction {
 public:
  Destruction(Session& session, Start& start) : start_(start) {
    std::set<std::int64_t> targets;
    for (const StoredObject& object : start.objects) targets.insert(object.id);
    std::set<std::int64_t> nodes;
    for (const OrderedAfter& instance : start.dependents) {
      nodes.insert(instance.node);
      if (!instance.in_state && !targets.contains(instance.id)) continue;
      const Doomed object{instance.id, parse_address(instance.address).value_or(Address()).module};
      if (targets.contains(object.id)) {
        queue_.push_back({instance.node, object});
      } else {
        standing_[instance.node][object.module].push_back(object);
      }
    }
    for (const Row edge : session.look_up(embedded::edges_to_sql, {{"nodes", cell_from(nodes)}}))
      dependents_[edge["dependency"].integer()].emplace_back(edge["dependent"].integer(), edge["exact"].integer() != 0);
  }

  void run() {
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      const Visit visit = queue_[next];
      const auto dependents = dependents_.find(visit.node);
      if (dependents == dependents_.end() || !seen_.emplace(visit.node, visit.cause.module).second) continue;
      for (const auto& [node, exact] : dependents->second)
        reach({node, visit.cause, exact ? visit.doubt : Doubt::approximate_edge});
    }
  }

 private:
  struct Visit {
    std::int64_t node = 0;
    Doomed cause;
    std::optional<Doubt> doubt;
  };

  // Destroys the instances of a dependent, and queues it. A node with no instance to lose, such as a local, passes the
  // cause on.
  void reach(const Visit& visit) {
    auto& modules = standing_[visit.node];
    const bool is_sibling =
        !modules.empty() && without_keys(modules.begin()->first) == without_keys(visit.cause.module);
    const auto [first, last] =
        is_sibling ? modules.equal_range(visit.cause.module) : std::pair(modules.begin(), modules.end());
    if (first == last && !taken_.contains(visit.node)) queue_.push_back(visit);
    for (auto module = first; module != last; ++module) {
      taken_.insert(visit.node);
      queue_.push_back({visit.node, module->second.front(), visit.doubt});
      for (const Doomed& object : module->second) {
        start_.arrivals.push_back(
            {.id = object.id, .effect = EffectKind::destroy, .doubt = visit.doubt, .via = visit.cause.id});
      }
    }
    modules.erase(first, last);
  }

  Start& start_;
  std::map<std::int64_t, std::vector<std::pair<std::int64_t, bool>>> dependents_;
  std::map<std::int64_t, std::map<ModulePath, std::vector<Doomed>>> standing_;  // by node and module instance
  std::set<std::int64_t> taken_;                                                // nodes that have lost an instance
  std::vector<Visit> queue_;
  std::set<std::pair<std::int64_t, ModulePath>> seen_;
};

}  // namespace

Start destroying(Session& session, const BlastRequest& request) {
  Start start = replacing(session, request);
  for (Arrival& arrival : start.arrivals) {
    if (arrival.effect == EffectKind::reread) throw BlastRefusal(BlastRefusal::destroys_data);
    if (arrival.effect == EffectKind::replace) arrival.effect = EffectKind::destroy;
  }
  Destruction(session, start).run();
  for (Arrival& arrival : start.arrivals) {
    arrival.unknown = false;
    arrival.after_apply = AfterApply::gone;
  }
  return start;
}

}  // namespace tfreach::query
