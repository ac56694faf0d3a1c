#include "query/why/resizing.hpp"

#include <algorithm>

#include "query/why/read_nodes.sql.hpp"
#include "query/why/resized.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

// The arguments that the plan's own reason for the change points to.
std::vector<std::string> arguments_behind(const PlannedInstance& change) {
  if ((change.action == Action::create && change.drift == Action::none) ||
      change.reason == ActionReason::delete_because_count_index ||
      change.reason == ActionReason::delete_because_each_key)
    return {"count", "for_each"};
  std::vector<std::string> arguments;
  if (change.action != Action::update && change.reason != ActionReason::replace_because_cannot_update) return arguments;
  for (const Change& path : change.changes) {
    if (path.forces_replacement || change.action == Action::update) arguments.emplace_back(root_of(path.path));
  }
  arguments.erase(std::unique(arguments.begin(), arguments.end()), arguments.end());
  return arguments;
}

std::vector<Resizing> resizings_read_by(Session& session, std::int64_t node,
                                        const std::vector<std::string>& arguments) {
  const Table labels = session.ask(embedded::read_nodes_sql, {{"node", node}});
  std::vector<std::vector<Cell>> reads;
  for (const std::string& argument : arguments) {
    for (const Row label : labels) {
      if (is_within(label["argument"].text(), argument)) reads.push_back({label["dependency"], argument});
    }
  }
  if (reads.empty()) return {};
  return rows_as<Resizing>(session.ask(embedded::resized_sql, {{"reads", cell_from(reads)}}));
}

}  // namespace

std::optional<Resizing> Resizings::behind(const PlannedInstance& change) {
  const std::vector<std::string> arguments = arguments_behind(change);
  const std::optional<Address> own = parse_address(change.address);
  if (arguments.empty() || !own || (change.comes_or_goes() && !has_key(own->key))) return std::nullopt;
  const auto match_of = [&](const ModulePath& module, const InstanceKey& key, const Action& action) {
    return change.comes_or_goes() ? Match(module, key, action.kind()) : Match(module, {}, Action::none);
  };
  const auto [known, is_new] = known_.try_emplace({change.node, arguments});
  if (is_new) {
    for (const Resizing& resizing : resizings_read_by(session_, change.node, arguments)) {
      const Address other = parse_address(resizing.address).value_or(Address());
      const bool is_sibling = without_keys(other.module) == without_keys(own->module);
      const InstanceKey& key = has_key(other.key) || other.module.empty() ? other.key : other.module.back().key;
      known->second.try_emplace(match_of(is_sibling ? other.module : ModulePath(), key, resizing.action), resizing);
    }
  }
  for (const ModulePath& module : {own->module, ModulePath()}) {
    const auto found = known->second.find(match_of(module, own->key, change.action));
    if (found != known->second.end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace tfreach::query
