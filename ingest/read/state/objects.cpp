#include "ingest/read/state/objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "ingest/read/state/sensitive.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

void require_depth(const ModulePath& module, const JsonCursor& entry) {
  if (module.size() > kMaxModuleDepth) {
    entry.fail(fmt::format("modules are nested deeper than the limit of {} levels", kMaxModuleDepth));
  }
}

// Old lists hold references: `t.a.*`, `t.a.0`, `t.a[0]`, `module.m.output`.
std::optional<Address> parse_dependency(std::string_view text) {
  auto address = parse_address(text);
  if (!address) address = parse_address(text.substr(0, text.rfind('.')));
  if (!address || (!is_resource_kind(address->kind) && address->kind != NodeKind::module)) return std::nullopt;
  return without_keys(std::move(*address));
}

// Turns the entries of a state's dependency lists into positions in Workspace::state_dependencies.
class DependencyResolver {
 public:
  DependencyResolver(const State& state, Workspace& workspace)
      : state_(state), addresses_(workspace.state_dependencies) {}

  std::vector<std::uint32_t> resolve(const StateObject& object) {
    const ModulePath module = object.relative_dependencies ? without_keys(object.address.module) : ModulePath{};
    auto& known = meanings_[module];
    std::vector<std::uint32_t> positions;
    positions.reserve(object.dependencies.size());
    for (const std::uint32_t index : object.dependencies) {
      const auto [entry, added] = known.try_emplace(index);
      auto& [begin, end] = entry->second;
      if (added) {
        begin = addresses_.size();
        if (const auto& address = state_.dependencies.at(index)) add_meaning(*address, module);
        end = addresses_.size();
      }
      for (std::uint32_t position = begin; position < end; ++position) positions.push_back(position);
    }
    return positions;
  }

 private:
  // An old state lists a module where one of its outputs is used. That is taken as a dependency on all its blocks.
  void add_meaning(Address address, const ModulePath& module) {
    address.module.insert(address.module.begin(), module.begin(), module.end());
    if (address.kind != NodeKind::module) return addresses_.push_back(std::move(address));
    if (blocks_.empty()) {
      for (const StateObject& object : state_.objects) blocks_.insert(without_keys(object.address));
    }
    const ModulePath inner = module_of_call(address);
    for (auto block = blocks_.lower_bound({inner}); block != blocks_.end(); ++block) {
      if (block->module.size() < inner.size() || !std::equal(inner.begin(), inner.end(), block->module.begin())) break;
      addresses_.push_back(*block);
    }
  }

  const State& state_;
  std::vector<Address>& addresses_;
  // By the module that a list is relative to, and the entry: a range of positions.
  std::map<ModulePath, std::unordered_map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>>> meanings_;
  std::set<Address> blocks_;
};

bool is_planned(const RecordedInstance& instance, std::string_view action) {
  return instance.actions.size() == 1 && instance.actions.front() == action;
}

void add_object(StateObject& object, InstanceId id, DependencyResolver& resolver, Workspace& workspace) {
  RecordedInstance& instance = workspace.instances[id];
  InstanceValues& values = workspace.values[id];
  // Values are null where the plan's changes gave them already.
  mark_sensitive(object.sensitive, object.values.is_null() ? values.before : object.values, id, workspace);
  if (instance.drift == "delete") return;
  if (values.types.is_null()) values.types = object.types;
  if (values.before.is_null()) values.before = object.values;
  if (instance.actions.empty() && values.after.is_null()) values.after = values.before;
  if (values.dependencies.empty()) values.dependencies = resolver.resolve(object);
  object.dependencies = std::vector<std::uint32_t>();
  if (instance.provider.empty()) instance.provider = std::move(object.provider);
  values.provider_configuration = std::move(object.provider_configuration);
  instance.in_state = true;
  instance.tainted = instance.tainted || object.tainted;
  instance.create_before_destroy = instance.create_before_destroy || object.create_before_destroy;
}

}  // namespace

bool AddressFields::read(std::string_view field, JsonCursor& value) {
  if (field == "index") {
    key = read_instance_key(value);
  } else if (field == "address") {
    address = value.text();
  } else if (field == "mode") {
    mode = value.text();
  } else if (field == "type") {
    type = value.text();
  } else if (field == "name") {
    name = value.text();
  } else if (field == "module" || field == "module_address") {
    module = value.text();
  } else {
    return false;
  }
  return true;
}

Address AddressFields::resolve(const JsonCursor& entry) const {
  std::optional<Address> result = parse_address(address);
  if (!result && !type.empty()) {
    const bool prefixed = mode == "data" || mode == "ephemeral";
    result = parse_address(fmt::format("{}{}{}.{}", prefixed ? mode : "", prefixed ? "." : "", type, name));
    if (module.empty() && address.starts_with("module.")) result.reset();
  }
  if (!result || !is_resource_kind(result->kind))
    entry.fail("this entry has no valid resource address; export it again");
  if (result->module.empty()) result->module = resolve_module(module, entry);
  if (mode == "data") result->kind = NodeKind::data;
  if (has_key(key)) result->key = key;
  require_depth(result->module, entry);
  return std::move(*result);
}

std::optional<std::int64_t> to_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

InstanceKey read_instance_key(JsonCursor& value) {
  const Json::Kind kind = value.kind();
  const std::string_view text = value.text();
  if (kind == Json::Kind::null) return {};
  if (kind == Json::Kind::string) return normalize(std::string(text));
  const std::int64_t index = to_integer(text).value_or(-1);
  if (index < 0) value.fail("an instance key is a string or a whole number; export it again");
  return index;
}

ModulePath resolve_module(std::string_view text, const JsonCursor& entry) {
  std::optional<ModulePath> module = parse_module_path(text);
  if (!module) entry.fail("this entry has no valid module address; export it again");
  require_depth(*module, entry);
  return std::move(*module);
}

std::string provider_source(std::string_view text) {
  if (const std::size_t open = text.rfind("provider[\""); open != std::string_view::npos) {
    text.remove_prefix(text.find('"', open) + 1);
    return std::string(text.substr(0, text.find('"')));
  }
  if (text.find('/') != std::string_view::npos) return std::string(text);
  constexpr std::string_view kPrefix = "provider.";
  if (const std::size_t at = text.rfind(kPrefix); at != std::string_view::npos) text.remove_prefix(at + kPrefix.size());
  return std::string(text.substr(0, text.find('.')));
}

std::vector<std::uint32_t> DependencyTable::read_list(JsonCursor& list) {
  std::vector<std::uint32_t> indexes;
  list.each_item([&](JsonCursor& item) { indexes.push_back(add(item.text())); });
  return indexes;
}

std::uint32_t DependencyTable::add(std::string_view text) {
  const auto [entry, added] = indexes_.try_emplace(key_.assign(text), addresses_.size());
  if (added) addresses_.push_back(parse_dependency(text));
  return entry->second;
}

void add_outputs(const Json& outputs, Workspace& workspace) {
  for (const auto& [name, output] : outputs.members()) {
    const bool sensitive = output["sensitive"].is_true();
    if (sensitive) workspace.marked_values.push_back({output["value"], {{}, NodeKind::output, "", std::string(name)}});
    OutputValue& known = workspace.outputs.try_emplace(std::string(name), OutputValue{output["value"]}).first->second;
    known.sensitive = known.sensitive || sensitive;
  }
}

void add_state(State state, Origin origin, Workspace& workspace) {
  const bool beside_plan = origin == Origin::state && has_input(workspace, Origin::plan);
  const auto moves = beside_plan ? moves::planned_moves(workspace.instances) : std::map<Address, Address>{};
  DependencyResolver resolver(state, workspace);
  std::set<InstanceId> seen;
  std::size_t unplanned = 0;
  for (StateObject& object : state.objects) {
    const auto moved = moves.find(object.address);
    const bool stays = moved == moves.end() || workspace.find_instance(object.address);
    const std::size_t known = workspace.instances.size();
    const InstanceId id = workspace.add_instance(stays ? object.address : moved->second, object.deposed, origin);
    const RecordedInstance& instance = workspace.instances[id];
    const bool managed = instance.address.kind == NodeKind::resource;
    unplanned += managed && instance.drift.empty() && (id >= known || is_planned(instance, "create"));
    seen.insert(id);
    add_object(object, id, resolver, workspace);
  }
  if (seen.size() < state.objects.size()) {
    workspace.warn("duplicate-instance",
                   "the state lists an instance more than once, and its entries are taken as one");
  }
  if (beside_plan && unplanned > 0) {
    workspace.warn("state-differs",
                   fmt::format("the state holds {} instance{} that the plan does not know to exist: the "
                               "two were exported at different times",
                               unplanned, unplanned == 1 ? "" : "s"));
  }
  workspace.has_state_objects = workspace.has_state_objects || !state.objects.empty();
  add_outputs(state.outputs, workspace);
  if (workspace.checks.empty()) workspace.checks = std::move(state.checks);
  if (workspace.terraform_version.empty()) workspace.terraform_version = std::move(state.terraform_version);
}

}  // namespace tfreach::ingest
