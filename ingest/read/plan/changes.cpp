#include "ingest/read/plan/changes.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_set>
#include <utility>

#include "ingest/read/state/objects.hpp"
#include "ingest/read/state/sensitive.hpp"

namespace tfreach::ingest {
namespace {

bool is_only(const std::vector<std::string>& actions, std::string_view action) {
  return actions.size() == 1 && actions.front() == action;
}

Json item_at(const Json& list, std::size_t index) { return index < list.items().size() ? list.items()[index] : Json(); }

// Finds the deepest paths at which two values differ or the second is unknown.
class Difference {
 public:
  // The keys inside a sensitive value are as secret as it is, so the search stops at each of these sorted paths.
  explicit Difference(const std::vector<std::string>& sensitive_paths) : sensitive_paths_(sensitive_paths) {}

  void compare(const Json& before, const Json& after, const Json& unknown, const std::string& path) {
    const std::size_t known = changes.size();
    if (!unknown.is_true() && !std::binary_search(sensitive_paths_.begin(), sensitive_paths_.end(), path)) {
      if (after.is_object() && (before.is_object() || before.is_null())) compare_members(before, after, unknown, path);
      if (after.is_array() && (before.is_array() || before.is_null())) compare_items(before, after, unknown, path);
    }
    if (changes.size() == known) changes.push_back({path, holds_true(unknown)});
  }

  std::vector<Change> changes;

 private:
  static bool differs(const Json& before, const Json& after, const Json& unknown) {
    return !(before == after) || holds_true(unknown);
  }

  void compare_members(const Json& before, const Json& after, const Json& unknown, const std::string& path) {
    std::vector<std::string_view> keys;
    for (const Json& side : {before, after, unknown}) {
      for (const JsonMember& member : side.members()) keys.push_back(member.key);
    }
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    for (const std::string_view key : keys) {
      if (differs(before[key], after[key], unknown[key])) {
        compare(before[key], after[key], unknown[key], with_name(path, key));
      }
    }
  }

  void compare_items(const Json& before, const Json& after, const Json& unknown, const std::string& path) {
    for (std::size_t i = 0; i < std::max(before.items().size(), after.items().size()); ++i) {
      if (differs(item_at(before, i), item_at(after, i), item_at(unknown, i))) {
        compare(item_at(before, i), item_at(after, i), item_at(unknown, i),
                with_index(path, static_cast<std::int64_t>(i)));
      }
    }
  }

  const std::vector<std::string>& sensitive_paths_;
};

// The parts of an output that change, and how. Its readers take elements by position or by key, or count them, so
// besides `update` a part can be added (`create`), removed (`delete`), or have its old value at another index (`move`).
class OutputDifference {
 public:
  OutputDifference(NodeId output, std::vector<OutputChange>& changes) : output_(output), changes_(changes) {}

  void compare(const Json& before, const Json& after, const Json& unknown, const std::string& path, bool moves) {
    if (before == after && !holds_true(unknown)) return;
    if (before.is_object() && after.is_object()) return compare_members(before, after, unknown, path, moves);
    if (before.is_array() && after.is_array()) return compare_items(before, after, unknown, path, moves);
    add(path, moves ? "move" : "update", unknown);
  }

 private:
  void add(const std::string& path, const char* action, const Json& unknown) {
    changes_.push_back({output_, path, action, holds_true(unknown)});
  }

  void compare_members(const Json& before, const Json& after, const Json& unknown, const std::string& path,
                       bool moves) {
    for (const auto& [key, value] : before.members()) {
      if (after.find(key) == nullptr && !unknown[key].is_true()) {
        add(with_name(path, key), "delete", {});
      } else {
        compare(value, after[key], unknown[key], with_name(path, key), moves);
      }
    }
    for (const auto& [key, value] : after.members()) {
      if (before.find(key) == nullptr) add(with_name(path, key), "create", unknown[key]);
    }
    for (const auto& [key, value] : unknown.members()) {
      if (value.is_true() && before.find(key) == nullptr && after.find(key) == nullptr)
        add(with_name(path, key), "create", value);
    }
  }

  void compare_items(const Json& before, const Json& after, const Json& unknown, const std::string& path, bool moves) {
    const std::size_t had = before.items().size();
    const std::size_t has = after.items().size();
    std::unordered_set<std::string_view> kept;
    for (const Json& item : after.items()) kept.insert(item.text());
    for (std::size_t i = 0; i < std::max(had, has); ++i) {
      const std::string part = with_index(path, static_cast<std::int64_t>(i));
      if (i >= had || i >= has) {
        add(part, i >= had ? "create" : "delete", item_at(unknown, i));
        continue;
      }
      const Json& old = before.items()[i];
      const bool may_be_kept = old.text().empty() ? had != has : kept.contains(old.text());
      compare(old, after.items()[i], item_at(unknown, i), part, moves || may_be_kept);
    }
  }

  NodeId output_;
  std::vector<OutputChange>& changes_;
};

void mark_replace_paths(const Json& replace_paths, std::vector<Change>& changes) {
  const auto by_path = [](const Change& a, const Change& b) { return a.path < b.path; };
  std::sort(changes.begin(), changes.end(), by_path);
  for (const Json& steps : replace_paths.items()) {
    AttributePath path;
    for (const Json& step : steps.items()) path.push_back(to_step(step));
    Change forced{.path = to_string(path), .forces_replacement = true};
    const auto place = std::lower_bound(changes.begin(), changes.end(), forced, by_path);
    if (place != changes.end() && place->path == forced.path) {
      place->forces_replacement = true;
      continue;
    }
    for (auto inner = place; inner != changes.end() && inner->path.starts_with(forced.path); ++inner) {
      forced.unknown = forced.unknown || (inner->unknown && is_within(inner->path, forced.path));
    }
    changes.insert(place, std::move(forced));
  }
}

std::set<std::string> texts_of(const std::vector<AttributePath>& some, const std::vector<AttributePath>& more = {}) {
  std::set<std::string> texts;
  for (const AttributePath& path : some) texts.insert(to_string(path));
  for (const AttributePath& path : more) texts.insert(to_string(path));
  return texts;
}

// Terraform plans an update where a value stays and only its sensitive mark comes or goes.
void add_changed_marks(const PlannedChange& change, std::vector<Change>& changes) {
  std::vector<std::string> paths;
  std::ranges::set_symmetric_difference(texts_of(change.before_sensitive), texts_of(change.after_sensitive),
                                        std::back_inserter(paths));
  if (paths.empty()) return;
  std::set<std::string, std::less<>> changed;
  for (const Change& other : changes) changed.emplace(root_of(other.path));
  for (std::string& path : paths) {
    if (!changed.contains(root_of(path))) changes.push_back({.path = std::move(path), .sensitivity_only = true});
  }
}

// All of a new object differs, so only what is unknown in it is worth listing.
std::vector<Change> changed_paths(const PlannedChange& change, const std::vector<std::string>& sensitive_paths) {
  Difference difference(sensitive_paths);
  const Json& before = change.before.is_null() ? change.after : change.before;
  if (!change.after.is_null() && (!(before == change.after) || holds_true(change.after_unknown))) {
    difference.compare(before, change.after, change.after_unknown, "");
  }
  if (is_only(change.actions, "update")) add_changed_marks(change, difference.changes);
  mark_replace_paths(change.replace_paths, difference.changes);
  return std::move(difference.changes);
}

// Terraform 0.15.4 to 1.0.0 give drift neither address nor key, so the instance is found by its id after the refresh.
// An object that was deleted has no id then, and so matches the instance that the plan creates in its place.
class KeyFinder {
 public:
  explicit KeyFinder(const Workspace& workspace) {
    for (InstanceId id{}; id < workspace.values.size(); ++id) {
      Address block = workspace.instances[id].address;
      InstanceKey key = std::exchange(block.key, {});
      keys_[{std::move(block), workspace.values[id].before["id"].text()}].push_back(std::move(key));
    }
  }

  // False if no one instance fits.
  bool complete(ResourceChange& drift) const {
    const auto found = keys_.find({drift.address, drift.change.after["id"].text()});
    if (found == keys_.end() || found->second.size() != 1) return false;
    drift.address.key = found->second.front();
    return true;
  }

 private:
  std::map<std::pair<Address, std::string_view>, std::vector<InstanceKey>> keys_;
};

std::string action_word(std::vector<std::string> actions) {
  return std::string(RecordedInstance{.actions = std::move(actions)}.action().word());
}

}  // namespace

PlannedChange read_change(JsonCursor& change, JsonArena& arena) {
  PlannedChange planned;
  change.each_member([&](std::string_view key, JsonCursor& value) {
    if (key == "actions") planned.actions = value.texts();
    if (key == "before") planned.before = value.read(arena);
    if (key == "after") {
      const bool same = is_only(planned.actions, "no-op") && !planned.before.is_null();
      planned.after = same ? planned.before : value.read(arena);
    }
    if (key == "after_unknown") planned.after_unknown = value.read(arena);
    if (key == "before_sensitive") planned.before_sensitive = read_marked_paths(value);
    if (key == "after_sensitive") planned.after_sensitive = read_marked_paths(value);
    if (key == "replace_paths") planned.replace_paths = value.read(arena);
    if (key == "importing") planned.importing = value.kind() != Json::Kind::null;
  });
  return planned;
}

ResourceChange read_resource_change(JsonCursor& entry, JsonArena& arena) {
  ResourceChange result;
  AddressFields fields;
  entry.each_member([&](std::string_view key, JsonCursor& value) {
    if (fields.read(key, value)) return;
    if (key == "change") result.change = read_change(value, arena);
    if (key == "deposed") result.deposed = value.text();
    if (key == "provider_name") result.provider = provider_source(value.text());
    if (key == "action_reason") result.reason = value.text();
    if (key == "previous_address") {
      const AddressFields previous{.address = value.text()};
      if (!previous.address.empty()) result.previous_address = previous.resolve(value);
    }
  });
  result.address = fields.resolve(entry);
  result.address_text = fields.address;
  if (result.previous_address == result.address) result.previous_address.reset();
  return result;
}

void add_resource_change(ResourceChange entry, Workspace& workspace) {
  const InstanceId id = workspace.add_instance(entry.address, entry.deposed, Origin::plan);
  PlannedChange& change = entry.change;
  InstanceValues& values = workspace.values[id];
  values.before = change.before;
  values.after = change.after;
  values.after_unknown = change.after_unknown;
  mark_sensitive(change.before_sensitive, change.before, id, workspace);
  mark_sensitive(change.after_sensitive, change.after, id, workspace);

  RecordedInstance& instance = workspace.instances[id];
  instance.changes = changed_paths(change, values.sensitive_paths);
  instance.provider = std::move(entry.provider);
  instance.previous_address = std::move(entry.previous_address);
  instance.in_state = !change.before.is_null();
  instance.importing = change.importing;
  instance.tainted = entry.reason == "replace_because_tainted";
  instance.create_before_destroy = change.actions == std::vector<std::string>{"create", "delete"};
  instance.action_reason = std::move(entry.reason);
  instance.actions = std::move(change.actions);
}

void add_drift(std::vector<ResourceChange> entries, Workspace& workspace) {
  std::optional<KeyFinder> finder;
  for (ResourceChange& entry : entries) {
    mark_values(entry.change.before_sensitive, entry.change.before, entry.address, workspace);
    mark_values(entry.change.after_sensitive, entry.change.after, entry.address, workspace);
    if (entry.address_text.empty() && !has_key(entry.address.key)) {
      if (!finder) finder.emplace(workspace);
      if (!finder->complete(entry)) continue;
    }
    const InstanceId id = workspace.add_instance(entry.address, entry.deposed, Origin::plan);
    RecordedInstance& instance = workspace.instances[id];
    if (instance.provider.empty()) instance.provider = std::move(entry.provider);
    if (!instance.previous_address) instance.previous_address = std::move(entry.previous_address);
    if (is_only(entry.change.actions, "no-op")) continue;
    instance.drift = action_word(std::move(entry.change.actions));
    InstanceValues& values = workspace.values[id];
    values.before_refresh = entry.change.before;
    values.after_refresh = entry.change.after;
    const std::set<std::string> marked = texts_of(entry.change.before_sensitive, entry.change.after_sensitive);
    values.sensitive_before_refresh.assign(marked.begin(), marked.end());
  }
}

void add_output_change(const std::string& name, const PlannedChange& change, Workspace& workspace) {
  const Address address{.kind = NodeKind::output, .name = name};
  mark_values(change.before_sensitive, change.before, address, workspace);
  mark_values(change.after_sensitive, change.after, address, workspace);
  const OutputValue value{change.before.is_null() ? change.after : change.before};
  OutputValue& output = workspace.outputs.try_emplace(name, value).first->second;
  output.sensitive = output.sensitive || !change.before_sensitive.empty() || !change.after_sensitive.empty();
  if (output.sensitive && change.before_sensitive.empty() && change.after_sensitive.empty()) {
    workspace.marked_values.push_back({change.after, address});  // before Terraform 0.15, a change has no markers
  }
  if (change.actions.empty() || is_only(change.actions, "no-op")) return;

  const std::string path = with_name("outputs", name);
  const NodeId node = workspace.add_node(address, Origin::plan);
  std::vector<OutputChange>& changes = workspace.output_changes;
  const bool is_update = is_only(change.actions, "update");
  const std::size_t known = changes.size();
  if (is_update && !output.sensitive)
    OutputDifference(node, changes).compare(change.before, change.after, change.after_unknown, path, false);
  if (changes.size() > known) return;
  // The keys inside a sensitive value are as secret as it is, so a `partial` change does not say which parts differ.
  const bool is_partial =
      is_update && (change.before.is_object() || change.before.is_array() || change.before == change.after);
  changes.push_back(
      {node, path, is_partial ? "partial" : action_word(change.actions), holds_true(change.after_unknown)});
}

}  // namespace tfreach::ingest
