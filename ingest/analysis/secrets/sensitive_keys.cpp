#include "ingest/analysis/secrets/sensitive_keys.hpp"

#include <algorithm>

#include "ingest/analysis/identity/resource_types.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

using MarkedPaths = std::vector<std::string>;

// `host` and `client_key` are structure. Without them, every reader of a sensitive object would read all of it.
bool is_data_key(const PathStep& step) {
  const auto* name = std::get_if<std::string>(&step);
  return name != nullptr && name->find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos;
}

// Markers miss copies, such as the `output` of a sensitive `input`.
MarkedPaths marked_with_copies(const InstanceValues& values) {
  MarkedPaths marked = values.sensitive_paths;
  const Json& state = values.known();
  for (const std::string& path : values.sensitive_paths) {
    const Json original = state[root_of(path)];
    if (!original.is_object()) continue;
    for (const JsonMember& member : state.members()) {
      if (member.key != root_of(path) && member.value == original) {
        marked.push_back(std::string(member.key) + path.substr(root_of(path).size()));
      }
    }
  }
  return marked;
}

}  // namespace

bool cut_inside(std::string& path, const MarkedPaths& marked) {
  bool is_cut = false;
  for (const std::string& outer : marked) {
    if (path.size() <= outer.size() || !is_within(path, outer)) continue;
    AttributePath steps = parse_attribute_path(path);
    const auto inside = static_cast<std::ptrdiff_t>(std::min(parse_attribute_path(outer).size(), steps.size()));
    const auto key = std::find_if(steps.begin() + inside, steps.end(), is_data_key);
    if (key == steps.end()) continue;
    path = to_string(AttributePath(steps.begin(), key));
    is_cut = true;
  }
  return is_cut;
}

void cut_sensitive_keys(Snapshot& snapshot, const Workspace& workspace) {
  std::vector<MarkedPaths> marked(snapshot.instances.size());
  for (InstanceId id{}; id < marked.size(); ++id) {
    Instance& instance = snapshot.instances[id];
    // All of `tfe_outputs.values` is marked, and its keys are the names of outputs.
    if (workspace.values[id].sensitive_paths.empty() || is_state_reader(instance.address)) continue;
    marked[id] = marked_with_copies(workspace.values[id]);
    bool is_cut = false;
    for (Change& change : instance.changes) is_cut = cut_inside(change.path, marked[id]) || is_cut;
    for (DriftedPath& drifted : instance.drifted) {
      if (cut_inside(drifted.path, marked[id])) drifted = {drifted.path};
    }
    // Of changes that now have one path, the store keeps the first.
    const auto forces = [](const Change& change) { return change.forces_replacement; };
    if (is_cut) std::stable_partition(instance.changes.begin(), instance.changes.end(), forces);
  }
  MarkedPaths outputs;
  for (const auto& [name, output] : workspace.outputs) {
    if (output.sensitive) outputs.push_back(with_name("outputs", name));
  }
  for (OutputChange& change : snapshot.output_changes) cut_inside(change.path, outputs);
  for (ConsumerKey& key : snapshot.consumer_keys) cut_inside(key.argument, marked[key.consumer]);
  for (Flow& flow : snapshot.flows) {
    if (flow.consumer.is_instance()) cut_inside(flow.argument, marked[flow.consumer.instance()]);
    const bool widens = flow.producer.is_instance() && cut_inside(flow.attribute, marked[flow.producer.instance()]);
    const bool is_output = flow.kind == FlowKind::output && cut_inside(flow.argument, outputs);
    if (widens || is_output) flow.evidence = std::max(flow.evidence, Evidence::mentioned);
  }
}

}  // namespace tfreach::ingest
