#include "query/why/resizing.hpp"

#include <algorithm>

#include "query/json.hpp"
#include "query/why/resized.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

// Those that the plan's own reason for the change points to.
std::vector<std::string> arguments_behind(const Planned& change) {
  if ((change.action == "create" && change.drift.empty()) || change.reason == "delete_because_count_index" ||
      change.reason == "delete_because_each_key")
    return {"count", "for_each"};
  std::vector<std::string> arguments;
  if (change.action != "update" && change.reason != "replace_because_cannot_update") return arguments;
  for (const ChangedPath& path : change.changes) {
    if (path.forces || change.action == "update") arguments.emplace_back(root_of(path.path));
  }
  arguments.erase(std::unique(arguments.begin(), arguments.end()), arguments.end());
  return arguments;
}

}  // namespace

std::optional<Resizing> Resizings::behind(const Planned& change) {
  const std::vector<std::string> arguments = arguments_behind(change);
  const std::optional<Address> own = parse_address(change.address);
  const bool repeats = change.action == "create" || change.action == "delete";
  if (arguments.empty() || !own || (repeats && !has_key(own->key))) return std::nullopt;
  const auto match_of = [&](const ModulePath& module, const InstanceKey& key, const std::string& action) {
    return repeats ? Match(module, key, action) : Match(module, {}, "");
  };
  const auto [known, is_new] = known_.try_emplace({change.node, arguments});
  if (is_new) {
    for (const Row row :
         session_.ask(embedded::resized_sql, {{"node", change.node}, {"arguments", json_array(arguments)}})) {
      const Address other = parse_address(row["address"].text()).value_or(Address());
      const bool is_sibling = without_keys(other.module) == without_keys(own->module);
      const InstanceKey& key = has_key(other.key) || other.module.empty() ? other.key : other.module.back().key;
      known->second.try_emplace(match_of(is_sibling ? other.module : ModulePath(), key, row["action"].text()),
                                Resizing{row["id"].integer(), row["argument"].text()});
    }
  }
  for (const ModulePath& module : {own->module, ModulePath()}) {
    const auto found = known->second.find(match_of(module, own->key, change.action));
    if (found != known->second.end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace tfreach::query
