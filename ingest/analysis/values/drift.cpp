#include "ingest/analysis/values/drift.hpp"

#include <algorithm>
#include <set>

#include "ingest/analysis/values/attributes.hpp"
#include "ingest/analysis/values/settings.hpp"
#include "schema/difference.hpp"

namespace tfreach::ingest {
namespace {

// An object with more is listed by its top-level attributes.
constexpr std::size_t kMostDriftedPaths = 200;

ValueTree tree_of(const Json& value, const std::string& path, const InstanceValues& values) {
  using Kind = ValueTree::Kind;
  ValueTree tree{.kind = value.is_object()   ? Kind::object
                         : value.is_array()  ? Kind::list
                         : value.is_string() ? Kind::string
                         : value.is_null()   ? Kind::null
                                             : Kind::literal,
                 .text = std::string(value.text())};
  // The keys inside a sensitive value are as secret as it is.
  tree.is_opaque = std::ranges::binary_search(values.sensitive_paths, path) ||
                   std::ranges::binary_search(values.sensitive_before_refresh, path);
  for (const Json& item : value.items())
    tree.parts.push_back(tree_of(item, with_index(path, std::ssize(tree.parts)), values));
  for (const JsonMember& member : value.members())
    tree.parts.emplace_back(tree_of(member.value, with_name(path, member.key), values)).key = member.key;
  return tree;
}

// Only the attributes that the other version does not have letter for letter, which are few.
ValueTree tree_of_changes(const Json& object, const Json& other, const InstanceValues& values) {
  ValueTree tree{ValueTree::Kind::object};
  for (const JsonMember& member : object.members()) {
    if (member.value != other[member.key])
      tree.parts.emplace_back(tree_of(member.value, with_name("", member.key), values)).key = member.key;
  }
  return tree;
}

std::vector<Difference> by_attribute(const std::vector<Difference>& differences) {
  std::set<std::string> roots;
  for (const Difference& difference : differences) roots.emplace(root_of(difference.path));
  std::vector<Difference> coarse;
  coarse.reserve(roots.size());
  for (const std::string& root : roots) coarse.push_back({root, root, root});
  return coarse;
}

class DriftReader {
 public:
  DriftReader(const Workspace& workspace, const ProviderFacts& facts, const Secrets& secrets)
      : workspace_(workspace), attributes_(workspace, secrets), settings_(workspace, facts, secrets) {}

  DriftedPath loss_of(InstanceId id) {
    const Json& object = workspace_.values[id].before_refresh;
    const std::string cloud_id = settings_.value_at(id, object, attributes_.read(id, object), "id");
    return {"", cloud_id, cloud_id.empty() ? "" : "null"};
  }

  std::vector<DriftedPath> paths_of(InstanceId id) {
    const InstanceValues& values = workspace_.values[id];
    const ValueTree before = tree_of_changes(values.before_refresh, values.after_refresh, values);
    const ValueTree after = tree_of_changes(values.after_refresh, values.before_refresh, values);
    std::vector<Difference> differences = find_differences(before, after, workspace_.instances[id].address.type);
    if (differences.empty()) return {};
    if (differences.size() > kMostDriftedPaths) differences = by_attribute(differences);

    const std::vector<Attribute> had = attributes_.read(id, values.before_refresh);
    const std::vector<Attribute> has = attributes_.read(id, values.after_refresh);
    std::vector<DriftedPath> paths;
    for (const Difference& one : differences) {
      DriftedPath drifted{one.path, "null", "null"};
      if (!one.old_path.empty()) drifted.old_value = settings_.value_at(id, values.before_refresh, had, one.old_path);
      if (!one.new_path.empty()) drifted.new_value = settings_.value_at(id, values.after_refresh, has, one.new_path);
      // One value alone would read as if the other were unset, and two equal ones differ in what is not kept.
      if (drifted.old_value.empty() || drifted.new_value.empty() || drifted.old_value == drifted.new_value)
        drifted = {one.path};
      paths.push_back(std::move(drifted));
    }
    return paths;
  }

 private:
  const Workspace& workspace_;
  AttributeReader attributes_;
  SettingReader settings_;
};

}  // namespace

void add_drifted_paths(Snapshot& snapshot, const Workspace& workspace, const ProviderFacts& facts,
                       const Secrets& secrets) {
  DriftReader reader(workspace, facts, secrets);
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    Instance& instance = snapshot.instances[id];
    const InstanceValues& values = workspace.values[id];
    if (instance.drift.empty() || !instance.deposed.empty()) continue;
    if (instance.drift == "delete") {
      instance.drifted = {reader.loss_of(id)};
    } else if (values.before_refresh != values.after_refresh) {  // a redacted plan can hide what differs
      instance.drifted = reader.paths_of(id);
      if (instance.drifted.empty()) instance.drift.clear();
    }
  }
}

}  // namespace tfreach::ingest
