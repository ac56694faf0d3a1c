#include <algorithm>
#include <set>

#include "ingest/analysis/moves/report.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest::moves {
namespace {

constexpr std::size_t kMaxArguments = 4;
constexpr std::size_t kMaxValueSize = 200;

class ArgumentFinder {
 public:
  ArgumentFinder(const Workspace& workspace, const MayShow& may_show, const Summaries& summaries,
                 const Misplacements& found)
      : workspace_(workspace), may_show_(may_show), summaries_(summaries), placement_(found.placement) {
    for (InstanceId id{}; id < summaries.size(); ++id) {
      const RecordedInstance& instance = workspace.instances[id];
      for (const Dependency& dependency : summaries[id].refers) {
        const InstanceId dependent = placement_.object_at[id];
        if (dependent != kNobody && holds(dependent, dependency))
          holders_.try_emplace(dependency.other, id, dependency.path);
      }
      if (!summaries[id].is_object) continue;
      ++block_sizes_[instance.node];
      for (const Scalar& scalar : summaries[id].has) ++sharers_[{instance.node, scalar.hash}];
    }
  }

  void describe(const Misplacement& misplaced, std::vector<MoveArgument>& arguments) {
    if (misplaced.slot == kNobody) return;
    const InstanceId object = misplaced.object;
    const std::vector<PathId> paths = telling_paths(misplaced);
    for (const PathId path : paths) {
      arguments.push_back({misplaced.chain, summaries_.paths.text(path), value_at(object, summaries_[object].has, path),
                           value_at(object, summaries_[object].wants, path)});
    }
    const auto holder = holders_.find(misplaced.slot);
    if (!paths.empty() || holder == holders_.end()) return;
    const auto [dependent, path] = holder->second;
    const std::string name = to_string(workspace_.instances[dependent].address);
    arguments.push_back({misplaced.chain, "held by " + name + '.' + summaries_.paths.text(path), "", ""});
  }

 private:
  bool holds(InstanceId dependent, const Dependency& dependency) const {
    const auto held = at_same_path(summaries_[dependent].holds, dependency);
    return held.size() == 1 && held.front().other == placement_.object_at[dependency.other];
  }

  // The paths at which the object has what its rightful slot wants, and which tell it from its neighbours.
  std::vector<PathId> telling_paths(const Misplacement& misplaced) {
    const Summary& object = summaries_[misplaced.object];
    const Summary& slot = summaries_[misplaced.slot];
    const NodeId node = workspace_.instances[misplaced.object].node;
    std::set<PathId> paths;
    for (const Scalar& scalar : slot.wants) {
      if (!std::binary_search(object.has.begin(), object.has.end(), scalar)) continue;
      const bool is_rare = sharers_[{node, scalar.hash}] < block_sizes_[node];
      const bool is_alone =
          block_sizes_[node] == 1 && !scalar.optional && summaries_.paths.text(scalar.path) != "region";
      if (object.is_slot ? !std::binary_search(object.wants.begin(), object.wants.end(), scalar)
                         : is_rare || is_alone) {
        paths.insert(scalar.path);
      }
    }
    for (const Dependency& dependency : slot.refers) {
      if (paths.empty() && holds(misplaced.object, dependency) && !is_common(dependency)) paths.insert(dependency.path);
    }
    std::erase_if(paths,
                  [&](PathId path) { return follows(Convention::merged_tags, root_of(summaries_.paths.text(path))); });
    std::vector<PathId> sorted(paths.begin(), paths.end());
    std::sort(sorted.begin(), sorted.end(), [&](PathId a, PathId b) {
      return std::pair(summaries_.paths.is_cosmetic(a), summaries_.paths.text(a)) <
             std::pair(summaries_.paths.is_cosmetic(b), summaries_.paths.text(b));
    });
    sorted.resize(std::min(sorted.size(), kMaxArguments));
    return sorted;
  }

  // A reference to a block's only instance tells no siblings apart.
  bool is_common(const Dependency& dependency) {
    return block_sizes_[workspace_.instances[placement_.object_at[dependency.other]].node] == 1;
  }

  std::string value_at(InstanceId instance, const std::vector<Scalar>& scalars, PathId path) const {
    std::set<std::string_view> values;
    for (const Scalar& scalar : scalars) {
      if (scalar.path == path) values.insert(scalar.text);
    }
    std::string text;
    for (const std::string_view value : values) {
      if (std::max(text.size(), value.size()) > kMaxValueSize) return "";
      if (!may_show_(instance, summaries_.paths.text(path), value)) return "";
      text.append(text.empty() ? "" : ", ").append(value);
    }
    return text;
  }

  const Workspace& workspace_;
  const MayShow& may_show_;
  const Summaries& summaries_;
  const Placement& placement_;
  std::map<NodeId, std::size_t> block_sizes_;
  std::map<std::pair<NodeId, std::uint64_t>, std::size_t> sharers_;  // by block and scalar: how many objects have it
  std::map<InstanceId, std::pair<InstanceId, PathId>> holders_;      // by slot
};

}  // namespace

std::vector<MoveArgument> distinguishing_arguments(const Workspace& workspace, const MayShow& may_show,
                                                   const Summaries& summaries, const Misplacements& found) {
  ArgumentFinder finder(workspace, may_show, summaries, found);
  std::vector<MoveArgument> arguments;
  for (const Misplacement& misplaced : found.objects) finder.describe(misplaced, arguments);
  return arguments;
}

}  // namespace tfreach::ingest::moves
