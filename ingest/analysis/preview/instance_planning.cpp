#include "ingest/analysis/preview/instance_planning.hpp"

#include "ingest/analysis/preview/bodies.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {

void InstancePlanning::configure_provider(NodeId node, const Site& site, Scope& scope) {
  Evaluator evaluator(tree_.checked.context(), scope);
  const Value arguments = evaluate_body(site, {}, evaluator, tree_.checked).arguments;
  Value::Members others = arguments.members();
  std::erase_if(others, [](const auto& member) { return follows(Convention::default_tags_argument, member.first); });
  const Value rest = Value::object(std::move(others));
  const bool may_be_unknown = tree_.checked.influences().unknown(rest.deep()).has_value();
  providers_[tree_.workspace.address(node)] = {arguments,
                                               rest.length() > 0 ? tree_.inputs.symbols.fingerprint(rest) : 0,
                                               may_be_unknown ? Certainty::possible : Certainty::certain};
}

void InstancePlanning::plan_block(NodeId node, const Site& site, Scope& scope) {
  Symbols& symbols = tree_.inputs.symbols;
  const BlockInstances instances = tree_.keys.of(site, scope);
  const ChangeSource* of_keys = tree_.keys.source_of(site.address);
  const ChangeSource source = of_keys != nullptr ? *of_keys : ChangeSource();
  if (!instances.are_known) with_unknown_keys_.insert(site.address);
  std::vector<std::pair<InstanceKey, Value>> values;
  for (const auto& [key, bindings] : instances.all) {
    Site instance{site.address, site.declaration};
    instance.address.key = key;
    Evaluator evaluator(tree_.checked.context(), scope, bindings);
    const Planned planned{node, instance, evaluator, scope, evaluate_instance(instance, evaluator), source};
    if (site.address.kind == NodeKind::resource) {
      plan_managed(planned);
    } else {
      plan_data(planned);
    }
    values.emplace_back(key, value_of(planned.object, symbols));
    evaluator.bind("self", values.back().second);
    tree_.checked.check_conditions(evaluator, instance);
  }
  const bool has_no_keys = !instances.are_known && values.empty() && !tree_.inputs.stored.has_state;
  const bool is_unsure = has_no_keys || (!instances.are_known && base_ != nullptr && instances.value.deep());
  Value all = collect_instances(instances.repetition, values);
  if (is_unsure && values.empty()) {
    all =
        symbols.named(unsure_of({&instances.value, 1}), fingerprint_of(to_string(site.address)), {&instances.value, 1});
  }
  // What reads the block as a whole follows its keys, which only matters for naming the edit.
  if (base_ != nullptr && instances.value.deep() && all.is_collection())
    all = all.with(tree_.inputs.influences.add({.workspace = tree_.inputs.name, .source = source}));
  scope.values[to_string(site.declaration.address)] = symbols.named(all, fingerprint_of(to_string(site.address)));
}

PlannedObject& InstancePlanning::evaluate_instance(const Site& site, Evaluator& evaluator) {
  PlannedObject& object = objects_.emplace_back(PlannedObject{site.address});
  by_address_[site.address] = &object;
  object.facts = facts_of(site.address);
  object.body = evaluate_body(site, object.facts, evaluator, tree_.checked);
  if (site.address.kind == NodeKind::resource &&
      !names_under(Convention::marked_by_provider, site.address.type).empty())
    object.mark = tree_.inputs.influences.add({Influence::Kind::mark, tree_.inputs.name});
  if (object.is_untyped() && tree_.checked.influences().of(object.body.arguments.deep()).mark)
    object.unmarking = tree_.inputs.influences.add({Influence::Kind::unmarking, tree_.inputs.name});
  for (const AttributePath& path : site.declaration.source->ignore_changes) object.ignored.push_back(to_string(path));
  const auto& provider = site.declaration.provider;
  if (const auto found = provider ? providers_.find(without_keys(*provider)) : providers_.end();
      found != providers_.end()) {
    // A configuration that the plan does not know is like no other.
    const bool is_known = found->second.is_known == Certainty::certain;
    object.provider = is_known ? found->second.fingerprint : fingerprint_of("unknown");
    add_default_tags(object, found->second.arguments);
  }
  return object;
}

std::span<const Fact> InstancePlanning::facts_of(const Address& address) const {
  if (address.kind != NodeKind::resource) return {};
  const auto& requirements = tree_.inputs.stored.requirements;
  const auto found = requirements.find(address.type);
  return tree_.inputs.facts.of({address.type, found != requirements.end() ? std::string_view(found->second) : ""})
      .facts;
}

// The provider's default tags that the resource does not override become the argument `tags_all`, so that they are
// compared like any other argument.
void InstancePlanning::add_default_tags(PlannedObject& object, const Value& provider) {
  const std::optional<DefaultTags> names = provider.length() > 0 ? default_tags_of(object) : std::nullopt;
  if (!names) return;
  Value defaults = part_or_null(provider, parse_attribute_path(names->in_provider));
  if (defaults.is(Value::Kind::null)) return;
  const Value own = object.body.arguments.find(names->own).value_or(Value());
  if (defaults.is(Value::Kind::map)) {
    Value::Members members = defaults.members();
    std::erase_if(members, [&](const auto& member) { return own.find(member.first).has_value(); });
    defaults = Value::object(std::move(members)).with(defaults.shape());
  }
  Value::Members members = object.body.arguments.members();
  members.emplace_back(names->merged, defaults);
  object.body.arguments = Value::object(std::move(members));
}

void InstancePlanning::attach(PlannedObject& object, const ExistingObject& existing) const {
  object.stored = existing.stored;
  object.kept = existing.kept ? &*existing.kept : nullptr;
  object.identity = fingerprint_of(tree_.inputs.name + '\n' + to_string(existing.state_address));
}

void InstancePlanning::mark_changed(PlannedObject& object, const ChangeSource& source) {
  const std::string& workspace = tree_.inputs.name;
  object.changed = [&influences = tree_.inputs.influences, &workspace, source,
                    address = to_string(object.address)](const std::string& attribute) {
    return influences.add(
        {.workspace = workspace, .source = {source.edit, source.edit_workspace, workspace, address, attribute}});
  };
}

Trace InstancePlanning::unknown_in_plan(Certainty certainty) {
  const Trace unknown = tree_.inputs.influences.add({Influence::Kind::unknown, tree_.inputs.name});
  return certainty == Certainty::certain ? unknown : unknown.loosened(kMentioned);
}

void InstancePlanning::record(PredictedInstance instance) {
  const bool assumes_state = !tree_.inputs.stored.has_state && tree_.inputs.base != nullptr;
  if (instance.is_pending) instance.doubt = Doubt::pending_before;
  if (!instance.doubt && assumes_state) instance.doubt = Doubt::no_state;
  tree_.checked.plan().instances.push_back(std::move(instance));
}

void InstancePlanning::record_change(NodeId node, PredictedInstance instance) {
  const bool is_sure =
      !instance.doubt || std::ranges::any_of(instance.changes, [](const auto& change) { return !change.doubt; });
  if (!instance.is_pending && instance.action != Action::no_op)
    changes_[node].push_back({instance.address, is_sure, instance.source});
  record(std::move(instance));
}

void InstancePlanning::note_lost_instances(NodeId node) {
  if (base_ == nullptr) return;
  for (const auto& [address, existing] : tree_.existing.left_over_in(tree_.workspace.address(node))) {
    const std::optional<ChangeSource> source = source_of_removal(address);
    if (source && existing->in_base->is_declared) changes_[node].push_back({address, true, *source});
  }
}

const PlannedObject* InstancePlanning::find(const Address& address) const {
  const auto found = by_address_.find(address);
  return found != by_address_.end() ? found->second : nullptr;
}

void InstancePlanning::settle_left_over() {
  for (const auto& [address, existing] : tree_.existing.left_over()) {
    if (base_ != nullptr) {
      plan_removal(address, *existing);
      continue;
    }
    PlannedObject& object = objects_.emplace_back(PlannedObject{.address = address, .is_declared = false});
    object.facts = facts_of(address);
    attach(object, *existing);
    existing->in_base = &object;
  }
}

}  // namespace tfreach::ingest
