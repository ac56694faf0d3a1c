// What a plan does with the instances of `data` and `ephemeral` blocks.
#include <algorithm>

#include "ingest/analysis/flow/deferral.hpp"
#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/preview/instance_planning.hpp"
#include "ingest/analysis/preview/rendered_documents.hpp"
#include "ingest/workspace/state_location.hpp"

namespace tfreach::ingest {
namespace {

void add_settings_of(Backend& backend, const Value& value, const std::string& name) {
  if (value.is_sequence() && value.length() == 1) return add_settings_of(backend, value.at(0), name);
  for (std::size_t index = 0; index < value.length() && value.is(Value::Kind::map); ++index)
    add_settings_of(backend, value.at(index), (name.empty() ? "" : name + '.').append(value.key(index)));
  if (!value.is_collection() && !value.is(Value::Kind::null))
    backend.settings[name] = text_of(value).value_or(kUnknownSetting);
}

Backend backend_named_by(const PlannedObject& reader) {
  const auto text = [&](std::string_view name) {
    const Value value = reader.body.arguments.find(name).value_or(Value());
    return value.is(Value::Kind::null) ? "" : text_of(value).value_or(kUnknownSetting);
  };
  if (reader.address.type == "tfe_outputs")
    return {"remote", {{"organization", text("organization")}, {"workspaces.name", text("workspace")}}};
  Backend backend{.type = text("backend")};
  add_settings_of(backend, reader.body.arguments.find("config").value_or(Value()), "");
  backend.settings[kWorkspaceSetting] = text("workspace");
  return as_read(std::move(backend));
}

// The modules that a `depends_on` names, of the data source or of a call around it.
std::vector<ModulePath> awaited_modules(const Workspace& workspace, const DeclaredGraph& graph, NodeId data) {
  std::vector<ModulePath> modules;
  for (std::optional<NodeId> node = data; node;) {
    const ModulePath& around = workspace.address(*node).module;
    for (const Edge* edge : graph.edges(*node)) {
      for (const Label& label : edge->labels) {
        const auto call = label.kind == LabelKind::depends_on ? parse_address(label.reference) : std::nullopt;
        if (!call || call->kind != NodeKind::module) continue;
        ModulePath path = around;
        path.push_back({call->module.empty() ? call->name : call->module.front().name, {}});
        if (std::ranges::find(modules, path) == modules.end()) modules.push_back(std::move(path));
      }
    }
    node = around.empty() ? std::nullopt : workspace.find_node(call_of_module(around));
  }
  return modules;
}

// Which state is read does not depend on the values of the defaults for its outputs.
Value what_it_asks_for(const PlannedObject& data) {
  Value::Members members = without_unset(data.body).members();
  for (auto& [name, value] : members) {
    if (name != "defaults" || !is_state_reader(data.address) || !value.is(Value::Kind::map)) continue;
    Value::Members keys = value.members();
    for (auto& key : keys) key.second = Value();
    value = Value::object(std::move(keys));
  }
  return Value::object(std::move(members));
}

// Of a state that is not known, each output that has a default may be that default.
void give_defaults(PlannedObject& reader, const Value& defaults, Symbols& symbols) {
  for (const auto& [name, value] : defaults.members()) {
    const std::string path = with_name(outputs_attribute(reader.address), name);
    const Value either =
        symbols.named(unsure_of({&value, 1}), combined(reader.identity, fingerprint_of(path)), {&value, 1});
    reader.given.emplace_back(path, either);
  }
}

}  // namespace

// A data source is a function of its arguments: with the same ones it finds the same, whatever it is called.
void InstancePlanning::plan_data(const Planned& planned) {
  PlannedObject& object = planned.object;
  add_read_files(object);
  object.identity = combined(combined(fingerprint_of(tree_.inputs.name + '\n' + object.address.type), object.provider),
                             tree_.inputs.symbols.fingerprint(what_it_asks_for(object)));
  if (base_ == nullptr) {
    if (const ExistingObject* existing = tree_.existing.claim(object.address); existing != nullptr && existing->kept)
      object.kept = &*existing->kept;
    data_by_identity_.try_emplace(object.identity, &object);
    return read_other_state(object);
  }
  object.before = base_->find(object.address);
  if (object.before == nullptr || object.before->identity != object.identity) {
    const auto same = base_->data_by_identity_.find(object.identity);
    object.before = same != base_->data_by_identity_.end() ? same->second : nullptr;
  }
  const Trace arguments = object.body.arguments.deep();
  ChangeSource source = tree_.checked.source_of(arguments, planned.site.declaration.place);
  std::optional<Certainty> waits = tree_.checked.influences().unknown(arguments);
  if (const auto awaited = waits == Certainty::certain ? std::nullopt : awaited_change(planned);
      awaited && awaited->first > waits)
    std::tie(waits, source) = *awaited;
  if (object.before == nullptr) object.fate = PlannedObject::Fate::renewed;
  mark_changed(object, source);
  if (waits) object.unknown = unknown_in_plan(*waits);
  if (object.before != nullptr) object.given = tree_.inputs.neighbours.found_anew(object.before->address);
  read_other_state(object);
  if (!waits || object.address.kind != NodeKind::data) return;
  record({.address = object.address,
          .action = Action::read,
          .doubt = waits == Certainty::certain ? std::nullopt : std::optional(Doubt::possible_cause),
          .source = source});
}

void InstancePlanning::read_other_state(PlannedObject& object) {
  if (!is_state_reader(object.address)) return;
  Neighbours& neighbours = tree_.inputs.neighbours;
  object.producer = object.before != nullptr ? object.before->producer
                                             : neighbours.producer_of(base_ == nullptr ? &object.address : nullptr,
                                                                      backend_named_by(object));
  std::optional<Value> outputs = neighbours.outputs_of(object.producer, base_ == nullptr ? Tree::base : Tree::edited);
  const Value defaults = object.body.arguments.find("defaults").value_or(Value());
  if (defaults.is(Value::Kind::map)) object.given.emplace_back("defaults", defaults);
  if (!outputs && defaults.is(Value::Kind::map)) give_defaults(object, defaults, tree_.inputs.symbols);
  if (!outputs) return;
  if (defaults.is(Value::Kind::map)) {
    Value::Members members = defaults.members();
    for (auto& output : outputs->members()) members.push_back(std::move(output));
    outputs = Value::object(std::move(members));
  } else if (!defaults.is(Value::Kind::null)) {
    const std::array both{defaults, *outputs};
    outputs = tree_.inputs.symbols.named(unsure_of(both), fingerprint_of("defaults"), both);
  }
  if (base_ != nullptr && neighbours.is_guessed(object.before != nullptr ? object.before->address : object.address))
    outputs = outputs->with(tree_.inputs.influences.add({Influence::Kind::guessed_link}));
  outputs = outputs->with(object.unknown, Refinement::untyped());
  object.given.emplace_back(outputs_attribute(object.address), *outputs);
  if (object.address.type == "tfe_outputs") object.given.emplace_back("nonsensitive_values", *outputs);
}

// What an archive or a local file holds is an argument too, though only its path is written.
void InstancePlanning::add_read_files(PlannedObject& object) {
  for (const std::string_view name : names_under(Convention::read_path, object.address.type)) {
    const std::optional<Value> path = object.body.arguments.find(name);
    if (!path) continue;
    const WatchedFile file = tree_.checked.watch_file(*path);
    Value::Members members = object.body.arguments.members();
    members.emplace_back("content of " + std::string(name),
                         Value::string(std::to_string(file.content)).with(file.edit));
    object.body.arguments = Value::object(std::move(members));
  }
}

// A `depends_on` that names a module also waits for the objects in it whose blocks are gone.
std::optional<ChangeSource> InstancePlanning::awaited_removal(NodeId data) {
  const auto [known, is_new] = awaited_removals_.try_emplace(data);
  if (!is_new) return known->second;
  for (const ModulePath& module : awaited_modules(tree_.workspace, tree_.graph, data)) {
    for (const auto& [address, existing] : tree_.existing.left_over()) {
      tree_.checked.context().spend(1);
      const Address block = without_keys(address);
      const bool is_inside = std::ranges::mismatch(module, block.module).in1 == module.end();
      if (!is_inside || !existing->in_base->is_declared) continue;
      known->second = source_of_removal(address);
      if (known->second) return known->second;
    }
  }
  return std::nullopt;
}

// The surest of the changes that put its read off until the apply.
std::optional<std::pair<Certainty, ChangeSource>> InstancePlanning::awaited_change(const Planned& planned) {
  if (planned.object.address.kind != NodeKind::data) return std::nullopt;
  if (auto removal = awaited_removal(planned.node)) return std::pair(Certainty::certain, std::move(*removal));
  if (changes_.empty()) return std::nullopt;
  const auto [blocks, is_new] = awaited_.try_emplace(planned.node);
  if (is_new) blocks->second = awaited_blocks(tree_.workspace, tree_.graph, planned.node);
  std::optional<std::pair<Certainty, ChangeSource>> surest;
  for (const NodeId block : blocks->second) {
    const auto recorded = changes_.find(block);
    if (recorded == changes_.end()) continue;
    const bool is_same_module = tree_.workspace.address(block).module == tree_.workspace.address(planned.node).module;
    for (const AwaitedChange& changed : recorded->second) {
      tree_.checked.context().spend(1);
      if (is_same_module && changed.address.module != planned.object.address.module) continue;
      surest = {changed.is_sure ? Certainty::certain : Certainty::possible,
                {changed.source.edit, changed.source.edit_workspace, tree_.inputs.name, to_string(changed.address)}};
      if (changed.is_sure) return surest;
    }
  }
  return surest;
}

}  // namespace tfreach::ingest
