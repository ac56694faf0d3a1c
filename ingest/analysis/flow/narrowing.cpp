#include "ingest/analysis/flow/narrowing.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/flow/confirmation.hpp"
#include "ingest/analysis/flow/value_index.hpp"

namespace tfreach::ingest {
namespace {

// One of the flows that an argument may have, with those of the producer's strings that stand in the argument.
struct Rival {
  Flow flow;
  std::vector<Leaf> seen;
  bool is_chosen = false;  // the argument has a string that no other rival's producer has
};

void find_seen(const Workspace& workspace, std::vector<Rival>& rivals, std::string_view recorded) {
  TextIndex index;
  for (auto& [flow, seen, is_chosen] : rivals) {
    collect_strings(attribute_value(workspace.values[flow.producer.instance()], flow.attribute), flow.attribute, seen);
    for (const Leaf& leaf : seen) index.add(leaf.text);
  }
  const std::set<std::string_view> names = whole_names_in(index, recorded);
  for (Rival& rival : rivals) std::erase_if(rival.seen, [&](const Leaf& leaf) { return !names.contains(leaf.text); });
}

// Marks the chosen rivals, and returns their strings that stand in the argument.
std::set<std::string_view> choose_rivals(std::vector<Rival>& rivals) {
  std::map<std::string_view, std::set<FlowEnd>> holders;
  for (const Rival& rival : rivals) {
    for (const Leaf& leaf : rival.seen) holders[leaf.text].insert(rival.flow.producer);
  }
  std::set<std::string_view> explained;
  for (Rival& rival : rivals) {
    rival.is_chosen = std::ranges::any_of(rival.seen, [&](const Leaf& leaf) { return holders[leaf.text].size() == 1; });
    if (!rival.is_chosen) continue;
    for (const Leaf& leaf : rival.seen) explained.insert(leaf.text);
  }
  return explained;
}

// Adds the flows of the chosen rivals, and of those that have a string which the chosen do not explain. If none is
// chosen, all stay.
void add_remaining(const Workspace& workspace, InstanceId consumer, std::vector<Rival> rivals,
                   std::vector<Flow>& flows) {
  const std::string argument = rivals.front().flow.argument;
  find_seen(workspace, rivals, recorded_lines(workspace.values[consumer], argument));
  const std::set<std::string_view> explained = choose_rivals(rivals);
  const Json value = attribute_value(workspace.values[consumer], argument);
  const bool is_copy = value.is_string() && explained.contains(value.text());
  const auto is_unexplained = [&](const Leaf& leaf) { return !explained.contains(leaf.text); };
  for (auto& [flow, seen, is_chosen] : rivals) {
    if (is_chosen && is_copy && flow.attribute.empty()) {
      // The whole object was mentioned, and the value tells which attribute it is a copy of.
      for (const Leaf& leaf : seen) {
        if (leaf.text != value.text()) continue;
        flows.emplace_back(flow).attribute = leaf.path;
        flows.back().lossy = false;
      }
    } else if (is_chosen || explained.empty() || std::ranges::any_of(seen, is_unexplained)) {
      flows.push_back(std::move(flow));
    }
  }
}

}  // namespace

void narrow_to_recorded(const Workspace& workspace, InstanceId consumer, const std::vector<std::string>& arguments,
                        std::vector<Flow>& flows, std::size_t first) {
  if (arguments.empty()) return;
  const auto is_settled = [&](const Flow& flow) {
    return flow.kind != FlowKind::value || flow.evidence != Evidence::mentioned || !flow.producer.is_instance() ||
           flow.unknown_only || std::none_of(arguments.begin(), arguments.end(), [&](const std::string& argument) {
             return is_within(flow.argument, argument);
           });
  };
  const auto open = std::stable_partition(flows.begin() + static_cast<std::ptrdiff_t>(first), flows.end(), is_settled);
  // An attribute that only decides between others, as a condition does, is lossy. It is no rival of theirs.
  std::map<std::tuple<std::string, std::string, std::string, bool>, std::vector<Rival>> groups;
  for (const Flow& flow : std::span(open, flows.end())) {
    const std::string& type = workspace.instances[flow.producer.instance()].address.type;
    groups[{flow.argument, type, flow.attribute, flow.lossy}].push_back({flow});
  }
  flows.erase(open, flows.end());
  for (auto& [key, rivals] : groups) {
    if (rivals.size() == 1 && !rivals.front().flow.attribute.empty()) {
      flows.push_back(std::move(rivals.front().flow));
    } else {
      add_remaining(workspace, consumer, std::move(rivals), flows);
    }
  }
}

}  // namespace tfreach::ingest
