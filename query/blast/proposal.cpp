// The changes of a plan that is not in the store, as the start of a blast.
#include <fmt/core.h>

#include <map>
#include <set>

#include "query/blast/awaiting_readers.sql.hpp"
#include "query/blast/output_flows.sql.hpp"
#include "query/blast/plan_owners.sql.hpp"
#include "query/blast/seeds.hpp"
#include "query/json.hpp"
#include "schema/attribute_path.hpp"
#include "schema/error.hpp"
#include "schema/listing.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::query {
namespace {

std::string stored_address(const Instance& instance) {
  return to_string(instance.previous_address.value_or(instance.address));
}

// The one that has most of the plan's objects, at their addresses.
std::string workspace_of_plan(Session& session, const Snapshot& plan) {
  std::vector<Cell> objects;
  for (const Instance& instance : plan.instances) {
    if (instance.address.kind == NodeKind::resource && !instance.cloud_id.empty())
      objects.push_back(
          json_array(std::vector{instance.cloud_id, stored_address(instance), to_string(instance.address)}));
  }
  const Table owners = session.look_up(embedded::plan_owners_sql, {{"objects", json_array(objects)}});
  const auto shared = [&](std::size_t rank) { return rank < owners.size() ? owners[rank]["objects"].integer() : 0; };
  if (shared(0) > shared(1) && 2 * static_cast<std::size_t>(shared(0)) >= objects.size())
    return owners[0]["workspace"].text();
  std::string candidates;
  for (const Row owner : owners) {
    candidates += fmt::format("{}{} has {} of its {} objects", candidates.empty() ? " (" : ", ",
                              owner["workspace"].text(), owner["objects"].integer(), objects.size());
  }
  throw Error(fmt::format("cannot tell which workspace this plan is for{}{}. Name it with --workspace.", candidates,
                          candidates.empty() ? "" : ")"));
}

class PlanSeeder {
 public:
  PlanSeeder(Session& session, const Snapshot& plan, Seeds& seeds) : session_(session), plan_(plan), seeds_(seeds) {
    const Table addresses =
        session.look_up("SELECT id, text FROM address WHERE id BETWEEN :id << 32 AND (:id << 32) + 0xffffffff",
                        {{"id", seeds.settled}});
    for (const Row row : addresses) ids_[row["text"].text()] = row["id"].integer();
  }

  void add_instance(const Instance& instance) {
    const std::string action = action_of(instance);
    if (!instance.deposed.empty() && action == "delete") deposed_.push_back(to_string(instance.address));
    if (!instance.deposed.empty() || instance.address.kind != NodeKind::resource) return;
    if (action != "replace" && action != "update" && action != "delete") return;
    auto id = ids_.find(stored_address(instance));
    if (id == ids_.end()) id = ids_.find(to_string(instance.address));
    if (id == ids_.end()) {
      seeds_.limits.push_back(
          fmt::format("The store has no {}, so who holds its id is unknown.", to_string(instance.address)));
      return;
    }
    actions_[id->second] = action;
    seeds_.hits.push_back(
        {.id = id->second, .effect = action, .fate = action == "delete" ? Fate::gone : Fate::may_differ});
    for (const Change& change : instance.changes) {
      seeds_.hits.push_back({.id = id->second,
                             .argument = change.path,
                             .effect = action,
                             .kind = "value",
                             .unknown = change.unknown,
                             .fate = change.unknown ? Fate::may_differ : Fate::differs});
    }
  }

  // The plan says which parts change. The stored flows say by what, and whether an unknown one will be new.
  void add_output(const OutputChange& change) {
    const Address& output = plan_.nodes[change.output].address;
    const bool is_whole = change.path == with_name("outputs", output.name);
    const auto id = ids_.find(to_string(output));
    if (id == ids_.end() || (is_whole && change.action == "create")) {
      if (change.action != "delete") new_outputs_.emplace_back(with_name("outputs", output.name));
      return;
    }
    if (!is_whole && (change.action == "create" || change.action == "delete")) add_resizing(id->second, change);
    const bool is_exact = !change.unknown && (change.action == "update" || change.action == "create");
    const Fate fate = is_whole && change.action == "delete" ? Fate::gone : is_exact ? Fate::differs : Fate::may_differ;
    const Hit whole{.id = id->second, .argument = change.path, .effect = "relay", .fate = fate};
    bool explained = false;
    for (const Hit& source : sources_of(id->second, change.path)) {
      Hit& seed = seeds_.hits.emplace_back(source);
      if (!is_within(source.argument, change.path)) seed.argument = change.path;
      if (fate != Fate::may_differ) seed.fate = fate;
      explained = explained || seed.argument == change.path;
    }
    if (!explained) seeds_.hits.push_back(whole);
  }

  void state_limits() {
    add_limit(removed_, "The plan removes {}. What reads that by its key or index fails to plan, or is destroyed.");
    add_limit(deposed_, "The plan destroys deposed objects of {}: `tfreach find ID` shows who still holds their ids.");
    const Parameters wanted{{"workspace", seeds_.settled}, {"outputs", json_array(new_outputs_)}};
    add_limit(session_.look_up(embedded::awaiting_readers_sql, wanted).texts("reader"),
              "The plan adds an output that {} asks for, so what takes its value from there may change.");
  }

 private:
  void add_limit(const std::vector<std::string>& names, const char* sentence) {
    if (!names.empty()) seeds_.limits.push_back(fmt::format(fmt::runtime(sentence), some_of(names)));
  }

  // An element that comes or goes changes the length and the keys of its collection.
  void add_resizing(std::int64_t output, const OutputChange& change) {
    if (change.action == "delete") removed_.push_back(change.path);
    AttributePath collection = parse_attribute_path(change.path);
    collection.pop_back();
    const std::string shape = tfreach::to_string(collection) + ".#";
    if (resized_.insert(shape).second)
      seeds_.hits.push_back({.id = output, .argument = shape, .effect = "relay", .fate = Fate::differs});
  }

  // Those that overlap the path, of the flows into an output from what the plan changes.
  std::vector<Hit> sources_of(std::int64_t output, const std::string& path) {
    const auto [known, is_new] = sources_.try_emplace(output);
    auto& by_path = known->second;
    const Table flows = is_new ? session_.look_up(embedded::output_flows_sql, {{"id", output}}) : Table();
    for (const Row flow : flows) {
      const auto action = actions_.find(flow["producer"].integer());
      if (action == actions_.end()) continue;
      const bool is_fresh = action->second == "replace" && flow["fresh"].integer() != 0;
      by_path.emplace(flow["argument"].text(), Hit{.id = output,
                                                   .argument = flow["argument"].text(),
                                                   .effect = "relay",
                                                   .fate = is_fresh ? Fate::differs : Fate::may_differ,
                                                   .via = action->first,
                                                   .attribute = flow["attribute"].text()});
    }
    std::vector<Hit> found;
    for (std::size_t end = path.find_first_of(".["); end != std::string::npos;
         end = path.find_first_of(".[", end + 1)) {
      const auto [first, last] = by_path.equal_range(path.substr(0, end));
      for (auto outer = first; outer != last; ++outer) found.push_back(outer->second);
    }
    for (auto inner = by_path.lower_bound(path); inner != by_path.end() && inner->first.starts_with(path); ++inner) {
      if (is_within(inner->first, path)) found.push_back(inner->second);
    }
    return found;
  }

  Session& session_;
  const Snapshot& plan_;
  Seeds& seeds_;
  std::map<std::string, std::int64_t> ids_;
  std::map<std::int64_t, std::string> actions_;
  std::map<std::int64_t, std::multimap<std::string, Hit>> sources_;
  std::set<std::string> resized_;
  std::vector<std::string> removed_, deposed_;
  std::vector<Cell> new_outputs_;
};

}  // namespace

Seeds proposing(Session& session, const Snapshot& plan, const std::optional<std::string>& workspace) {
  if (!has_input(plan, Origin::plan))
    throw Error("--plan takes the JSON of a plan. Write it with `terraform show -json tfplan > plan.json`.");
  Seeds seeds{.workspaces = {workspace ? *workspace : workspace_of_plan(session, plan)}};
  seeds.settled = resolve_workspace(session, seeds.workspaces.front());
  seeds.errored = plan.errored;
  if (plan.errored) {
    seeds.limits.emplace_back("The plan failed, so it leaves out the changes and outputs that follow the failure.");
  } else if (!plan.complete) {
    seeds.limits.emplace_back("The plan is partial, so it may leave out changes.");
  }
  PlanSeeder seeder(session, plan, seeds);
  for (const Instance& instance : plan.instances) seeder.add_instance(instance);
  for (const OutputChange& change : plan.output_changes) seeder.add_output(change);
  seeder.state_limits();
  return seeds;
}

}  // namespace tfreach::query
