#include "ingest/analysis/moves/evidence.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <deque>
#include <set>
#include "schema/conventions.hpp"

namespace tfreach::ingest::moves {
namespace {

constexpr std::size_t kMaxArguments = 4;
constexpr std::size_t kMaxValueSize = 200;

bool is_network_address(std::string_view value) {
  static const RE2 cidr(R"((\d{1,3}(\.\d{1,3}){3}|[0-9a-f:]*::)/\d{1,3})");
  return RE2::FullMatch(re2::StringPiece(value.data(), value.size()), cidr);
}

class ArgumentFinder {
 public:
  ArgumentFinder(const Workspace& workspace, const Secrets& secrets, const Profiles& profiles,
                 const Misplacements& found)
      : workspace_(workspace), secrets_(secrets), profiles_(profiles), placement_(found.placement) {
    for (InstanceId id{}; id < profiles.size(); ++id) {
      const RecordedInstance& instance = workspace.instances[id];
      if (const auto* key = std::get_if<std::string>(&instance.address.key)) keys_.insert(*key);
      for (const Tie& tie : profiles[id].refers) {
        const InstanceId dependent = placement_.object_at[id];
        if (dependent != kNobody && holds(dependent, tie)) witnesses_.try_emplace(tie.other, id, tie.path);
      }
      if (!profiles[id].is_object) continue;
      ++block_sizes_[instance.node];
      for (const Trait& trait : profiles[id].has) ++sharers_[{instance.node, trait.hash}];
    }
  }

  void describe(const Relocation& relocation, int chain, std::vector<MoveArgument>& arguments) {
    if (relocation.slot == kNobody) return;
    const InstanceId object = relocation.object;
    const std::vector<PathId> paths = telling_paths(relocation);
    for (const PathId path : paths) {
      arguments.push_back({chain, profiles_.paths.text(path), value_at(object, profiles_[object].has, path),
                           value_at(object, profiles_[object].wants, path)});
    }
    const auto witness = witnesses_.find(relocation.slot);
    if (!paths.empty() || witness == witnesses_.end()) return;
    const auto [dependent, path] = witness->second;
    const std::string name = to_string(workspace_.instances[dependent].address);
    arguments.push_back({chain, "held by " + name + '.' + profiles_.paths.text(path), "", ""});
  }

 private:
  bool holds(InstanceId dependent, const Tie& tie) const {
    const auto held = ties_like(profiles_[dependent].holds, tie);
    return held.size() == 1 && held.front().other == placement_.object_at[tie.other];
  }

  std::vector<PathId> telling_paths(const Relocation& relocation) {
    const Profile& object = profiles_[relocation.object];
    const Profile& slot = profiles_[relocation.slot];
    const NodeId node = workspace_.instances[relocation.object].node;
    std::set<PathId> paths;
    for (const Trait& trait : slot.wants) {
      if (!std::binary_search(object.has.begin(), object.has.end(), trait)) continue;
      const bool is_rare = sharers_[{node, trait.hash}] < block_sizes_[node];
      const bool is_alone = block_sizes_[node] == 1 && !trait.optional && profiles_.paths.text(trait.path) != "region";
      if (object.is_slot ? !std::binary_search(object.wants.begin(), object.wants.end(), trait) : is_rare || is_alone) {
        paths.insert(trait.path);
      }
    }
    for (const Tie& tie : slot.refers) {
      if (paths.empty() && holds(relocation.object, tie) && !is_common(tie)) paths.insert(tie.path);
    }
    std::erase_if(paths,
                  [&](PathId path) { return follows(Convention::merged_tags, root_of(profiles_.paths.text(path))); });
    std::vector<PathId> sorted(paths.begin(), paths.end());
    std::sort(sorted.begin(), sorted.end(), [&](PathId a, PathId b) {
      return std::pair(profiles_.paths.is_cosmetic(a), profiles_.paths.text(a)) <
             std::pair(profiles_.paths.is_cosmetic(b), profiles_.paths.text(b));
    });
    sorted.resize(std::min(sorted.size(), kMaxArguments));
    return sorted;
  }

  // A reference to a block's only instance tells no siblings apart.
  bool is_common(const Tie& tie) {
    return block_sizes_[workspace_.instances[placement_.object_at[tie.other]].node] == 1;
  }

  bool may_store(InstanceId instance, const std::string& path, std::string_view value) const {
    const auto& sensitive = workspace_.values[instance].sensitive_paths;
    const auto is_marked = [&](const std::string& marked) { return overlaps(schema_path(marked), path); };
    const AttributePath steps = parse_attribute_path(path);
    const auto is_secret_step = [](const PathStep& step) {
      return std::holds_alternative<std::string>(step) && is_secret_name(std::get<std::string>(step));
    };
    if (value.size() > kMaxValueSize || secrets_.is_secret(value)) return false;
    if (std::any_of(sensitive.begin(), sensitive.end(), is_marked)) return false;
    if (std::any_of(steps.begin(), steps.end(), is_secret_step)) return false;
    // A key is stored anyway.
    return secrets_.keep_values || is_identifier_path(path) || keys_.contains(value) || is_network_address(value);
  }

  std::string value_at(InstanceId instance, const std::vector<Trait>& traits, PathId path) const {
    std::set<std::string_view> values;
    for (const Trait& trait : traits) {
      if (trait.path == path) values.insert(trait.text);
    }
    std::string text;
    for (const std::string_view value : values) {
      if (text.size() > kMaxValueSize || !may_store(instance, profiles_.paths.text(path), value)) return "";
      text.append(text.empty() ? "" : ", ").append(value);
    }
    return text;
  }

  const Workspace& workspace_;
  const Secrets& secrets_;
  const Profiles& profiles_;
  const Placement& placement_;
  std::set<std::string_view> keys_;
  std::map<NodeId, std::size_t> block_sizes_;
  std::map<std::pair<NodeId, std::uint64_t>, std::size_t> sharers_;
  std::map<InstanceId, std::pair<InstanceId, PathId>> witnesses_;  // by slot
};

// For each instance, those whose change it may cause.
std::vector<std::vector<InstanceId>> changed_dependents(const Workspace& workspace, const std::vector<Flow>& flows,
                                                        const Profiles& profiles) {
  std::vector<std::vector<InstanceId>> dependents(profiles.size());
  for (InstanceId id{}; id < profiles.size(); ++id) {
    if (!profiles[id].is_changed || !profiles[id].is_object || !profiles[id].is_slot) continue;
    const auto& changes = workspace.instances[id].changes;
    std::set<std::string_view> changed;
    for (const Change& change : changes) changed.insert(root_of(change.path));
    for (const std::vector<Tie>* ties : {&profiles[id].holds, &profiles[id].refers}) {
      for (const Tie& tie : *ties) {
        if (changed.contains(root_of(profiles.paths.text(tie.path)))) dependents[tie.other].push_back(id);
      }
    }
  }
  for (const Flow& flow : flows) {
    const bool joins_instances = flow.producer.is_instance() && flow.consumer.is_instance();
    if (joins_instances && flow.kind == FlowKind::trigger && profiles[flow.producer.instance()].is_changed &&
        workspace.instances[flow.consumer.instance()].action_reason == "replace_by_triggers") {
      dependents[flow.producer.instance()].push_back(flow.consumer.instance());
    }
  }
  return dependents;
}

}  // namespace

std::vector<MoveArgument> distinguishing_arguments(const Workspace& workspace, const Secrets& secrets,
                                                   const Profiles& profiles, const Misplacements& found,
                                                   const std::map<InstanceId, int>& chains) {
  ArgumentFinder finder(workspace, secrets, profiles, found);
  std::vector<MoveArgument> arguments;
  for (const Relocation& relocation : found.relocations) {
    finder.describe(relocation, chains.at(relocation.object), arguments);
  }
  return arguments;
}

std::vector<MoveCollateral> collateral_changes(const Workspace& workspace, const std::vector<Flow>& flows,
                                               const Profiles& profiles, const Misplacements& found,
                                               const std::map<InstanceId, int>& chains) {
  const auto dependents = changed_dependents(workspace, flows, profiles);
  std::vector<bool> seen(profiles.size());
  std::deque<std::pair<InstanceId, int>> causes;
  for (const Relocation& relocation : found.relocations) {
    seen[relocation.object] = true;
    if (relocation.slot == kNobody) continue;
    causes.emplace_back(relocation.object, chains.at(relocation.object));
    causes.emplace_back(relocation.slot, chains.at(relocation.object));
  }
  std::vector<MoveCollateral> collateral;
  for (; !causes.empty(); causes.pop_front()) {
    const auto [cause, chain] = causes.front();
    for (const InstanceId id : dependents[cause]) {
      const RecordedInstance& instance = workspace.instances[id];
      const bool has_own_reason = found.placement.object_at[id] != id || found.placement.fit[id].faults() > 0 ||
                                  instance.tainted || instance.action_reason == "replace_by_request";
      if (seen[id] || has_own_reason) continue;
      seen[id] = true;
      collateral.push_back({chain, to_string(instance.address), std::string(instance.action().word())});
      causes.emplace_back(id, chain);
    }
  }
  return collateral;
}

}  // namespace tfreach::ingest::moves
