#include "ingest/analysis/flow/switches.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace tfreach::ingest {
namespace {

std::set<std::string_view> switch_names(std::span<const Fact> facts) {
  std::set<std::string_view> names;
  for (const Fact& fact : facts) {
    for (const SideEffect& effect : fact.side_effects) {
      if (!effect.only_with.empty()) names.insert(effect.only_with);
    }
  }
  return names;
}

// The provider goes by the planned value, and takes null for false.
std::optional<bool> position_of_switch(const InstanceValues& values, std::string_view name) {
  const Json* value = (values.after.is_null() ? values.before : values.after).find(name);
  const bool is_sensitive = std::binary_search(values.sensitive_paths.begin(), values.sensitive_paths.end(), name);
  if (value == nullptr || is_sensitive || values.after_unknown[name].is_true()) return std::nullopt;
  return value->is_true();
}

}  // namespace

std::vector<Switch> read_switches(const Workspace& workspace, const ProviderFacts& facts) {
  std::map<std::string_view, std::set<std::string_view>> names_by_type;
  std::vector<Switch> switches;
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    const RecordedInstance& instance = workspace.instances[id];
    if (instance.address.kind != NodeKind::resource || !instance.deposed.empty()) continue;
    const auto [names, is_first] = names_by_type.try_emplace(instance.address.type);
    if (is_first) names->second = switch_names(facts.of({instance.address.type}).facts);
    for (const std::string_view name : names->second) {
      if (const auto is_on = position_of_switch(workspace.values[id], name))
        switches.push_back({id, std::string(name), *is_on});
    }
  }
  return switches;
}

}  // namespace tfreach::ingest
