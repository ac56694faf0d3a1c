// What a plan does with the instances of `data` and `ephemeral` blocks.
#include <algorithm>

#include "ingest/analysis/flow/deferral.hpp"
#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/preview/instance_planning.hpp"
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

}  // namespace

// A data source is a function of its arguments: with the same ones it finds the same, whatever it is called.
void InstancePlanning::plan_data(const Planned& planned) {
  PlannedObject& object = planned.object;
  add_read_files(object);
  object.identity = combined(combined(fingerprint_of(tree_.inputs.name + '\n' + object.address.type), object.provider),
                             tree_.inputs.symbols.fingerprint(object.body.arguments));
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
  if (!outputs) return;
  const Value defaults = object.body.arguments.find("defaults").value_or(Value());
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

// The surest of the changes that put its read off until the apply.
std::optional<std::pair<Certainty, ChangeSource>> InstancePlanning::awaited_change(const Planned& planned) {
  if (changes_.empty() || planned.object.address.kind != NodeKind::data) return std::nullopt;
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
