// What a plan does to the instances of a `resource` block.
#include <fmt/core.h>

#include <algorithm>

#include "ingest/analysis/flow/arguments.hpp"
#include "ingest/analysis/preview/changes.hpp"
#include "ingest/analysis/preview/instance_planning.hpp"
#include "ingest/workspace/address_steps.hpp"

namespace tfreach::ingest {
namespace {

// The change that decides the action: one that replaces before one that does not, and then a certain one.
const PredictedChange& weightiest(const std::vector<PredictedChange>& changes) {
  return *std::ranges::max_element(changes, {}, [](const PredictedChange& change) {
    return std::pair(change.forces_replacement, !change.doubt.has_value());
  });
}

// What the plan does to an object that the edit leaves alone.
Action pending_action(const PlannedObject& object) {
  if (object.stored == nullptr) return Action::no_op;
  const Action planned = object.stored->action();
  if (object.stored->tainted || planned == Action::replace) return Action::replace;
  if (planned != Action::none) return planned == Action::update ? Action::update : Action::no_op;
  // A state shows one kind of pending change by itself: a default tag that an object does not have.
  const std::optional<DefaultTags> names = default_tags_of(object);
  const Value defaults = names ? object.body.arguments.find(names->merged).value_or(Value()) : Value();
  const auto is_missing = [&](const auto& tag) {
    const auto kept = object.kept->scalar(with_name(names->merged, tag.first));
    const std::string wanted = text_of(tag.second).value_or("");
    return !wanted.empty() && (kept ? text_of(*kept) != wanted : object.kept->lacks_tag(tag.first));
  };
  const bool lacks_tag =
      defaults.is(Value::Kind::map) && object.ignored.empty() && std::ranges::any_of(defaults.members(), is_missing);
  return lacks_tag ? Action::update : Action::no_op;
}

// A `terraform_data` is imported with nothing but its id. Of any other object, nothing is known.
Action action_after_import(const PlannedObject& object) {
  const auto sets = [&](const std::string& name) {
    const auto ignores = [&](const std::string& path) { return is_within(name, path); };
    return object.is_untyped() && !object.body.arguments.find(name).value_or(Value()).is(Value::Kind::null) &&
           std::ranges::none_of(object.ignored, ignores);
  };
  return sets("triggers_replace") ? Action::replace : sets("input") ? Action::update : Action::no_op;
}

// The `removed` block that covers the object, if any.
const Refactoring* removed_block(const Configuration& configuration, const Address& object) {
  const Address block = without_keys(object);
  for (const Module& module : configuration.modules) {
    for (const Refactoring& removed : module.refactorings) {
      if (removed.kind != Refactoring::Kind::removed || !removed.from) continue;
      Address from = without_keys(*removed.from);
      from.module.insert(from.module.begin(), module.path.begin(), module.path.end());
      const bool covers = from.kind == NodeKind::module
                              ? moves::starts_with(moves::steps_of(block), moves::steps_of(module_of_call(from)))
                              : from == block;
      if (covers) return &removed;
    }
  }
  return nullptr;
}

// Whether the keys that an `import` block computes, from the outside in, are those of the address.
bool has_keys(const Address& address, const ModulePath& scope, std::span<const Value> keys) {
  std::vector<std::string> own;
  const auto add = [&](const InstanceKey& key) {
    if (const auto* text = std::get_if<std::string>(&key)) own.push_back(*text);
    if (const auto* index = std::get_if<std::int64_t>(&key)) own.push_back(std::to_string(*index));
  };
  for (std::size_t step = scope.size(); step < address.module.size(); ++step) add(address.module[step].key);
  add(address.key);
  return std::ranges::equal(own, keys,
                            [](const std::string& a, const Value& b) { return text_of(b).value_or(a) == a; });
}

}  // namespace

void InstancePlanning::plan_managed(const Planned& planned) {
  PlannedObject& object = planned.object;
  object.identity = fingerprint_of(tree_.inputs.name + '\n' + to_string(object.address));
  ExistingObject* existing = tree_.existing.claim(object.address);
  if (existing != nullptr) attach(object, *existing);
  if (base_ != nullptr && existing != nullptr) return plan_existing(planned, *existing);
  add_triggers(planned);
  if (base_ != nullptr) return plan_new(planned);
  if (existing == nullptr) return;
  existing->in_base = &object;
  by_type_[object.address.type].push_back(&object);
}

void InstancePlanning::plan_existing(const Planned& planned, const ExistingObject& existing) {
  PlannedObject& object = planned.object;
  const Declaration& declaration = planned.site.declaration;
  const PlannedObject& before = *existing.in_base;
  object.before = object.sample = &before;
  object.identity = before.identity;
  KnownOfType known{.amendments = tree_.inputs.stored.amendments};
  if (const auto others = base_->by_type_.find(object.address.type); others != base_->by_type_.end())
    known.objects = others->second;
  object.changes = changes_of(object, known, tree_.inputs.symbols, tree_.checked.influences());
  add_triggers(planned);
  if (before.is_declared && before.provider != object.provider) {
    tree_.checked.add_gap("changed-provider",
                          fmt::format("the configuration of {} changes, or other objects use it. Its objects may then "
                                      "be in another account or region. Plan this workspace",
                                      declaration.provider ? to_string(*declaration.provider) : "a provider"));
  }
  PredictedInstance instance{.address = object.address, .action = pending_action(object), .source = planned.of_keys};
  if (existing.state_address != object.address) instance.previous_address = existing.state_address;
  const bool renews_anyway = instance.action == Action::replace && tree_.spreads_pending;
  if (object.changes.empty()) {
    if (renews_anyway) renew_as_pending(object);
    instance.is_pending = before.address == object.address;
    if (instance.action != Action::no_op) instance.doubt = Doubt::pending_before;
    if (instance.action != Action::no_op || instance.previous_address) record(std::move(instance));
    return;
  }
  for (PredictedChange& change : object.changes) {
    if (change.source.edit.file.empty() && change.source.via.empty()) change.source = planned.of_keys;
  }
  const PredictedChange& cause = weightiest(object.changes);
  const bool is_replaced_anyway = instance.action == Action::replace && !cause.forces_replacement;
  instance.action = cause.forces_replacement || is_replaced_anyway ? Action::replace : Action::update;
  instance.doubt = is_replaced_anyway ? Doubt::pending_before : cause.doubt;
  instance.source = cause.source;
  instance.changes = object.changes;
  instance.creates_first = creates_first(planned.node);
  object.fate = cause.forces_replacement ? PlannedObject::Fate::renewed : PlannedObject::Fate::updated;
  object.certainty = certainty_given(cause.doubt);
  mark_changed(object, cause.source);
  object.side_effects = side_effects_of(object, unknown_in_plan(Certainty::certain), tree_.inputs.symbols);
  for (const RenewedAttribute& side : object.side_effects) object.unknown |= side.unknown;
  if (cause.forces_replacement) {
    object.unknown = unknown_in_plan(object.certainty);
    check_may_destroy(declaration, instance, &planned.evaluator);
  } else if (renews_anyway) {
    renew_as_pending(object);
  }
  record_change(planned.node, std::move(instance));
}

void InstancePlanning::renew_as_pending(PlannedObject& object) {
  object.fate = PlannedObject::Fate::renewed;
  object.certainty = Certainty::possible;
  object.unknown = unknown_in_plan(Certainty::possible);
  mark_changed(object, {});
}

// Terraform passes `create_before_destroy` on to all that the resource depends on.
bool InstancePlanning::creates_first(NodeId node) {
  if (!creating_first_) {
    std::vector<NodeId> asking;
    for (NodeId block{}; block < tree_.workspace.blocks.size(); ++block) {
      const Declaration* declaration = tree_.workspace.declaration(block);
      if (declaration != nullptr && declaration->source && declaration->source->create_before_destroy)
        asking.push_back(block);
    }
    const std::vector<NodeId> all = tree_.graph.with_dependencies(std::move(asking));
    creating_first_.emplace(all.begin(), all.end());
  }
  return creating_first_->contains(node);
}

void InstancePlanning::plan_new(const Planned& planned) {
  PlannedObject& object = planned.object;
  Symbols& symbols = tree_.inputs.symbols;
  PredictedInstance instance{.address = object.address, .action = Action::create, .source = planned.of_keys};
  const PlannedObject* awaited = base_->find(object.address);  // the base tree has it, and the state does not yet
  instance.is_pending = awaited != nullptr && awaited->stored == nullptr && tree_.inputs.stored.has_state &&
                        symbols.fingerprint(awaited->body.arguments) == symbols.fingerprint(object.body.arguments) &&
                        !tree_.checked.influences().unknown(object.body.arguments.deep());
  if (const std::optional<Value> id = import_id(planned)) {
    instance.action = action_after_import(object);
    instance.importing = true;
    if (!object.is_untyped()) instance.doubt = Doubt::imported_object;
    const Declaration* former = declaration_of(base_->tree_.workspace, object.address);
    if (former == nullptr || former->imports.empty()) instance.is_pending = false;
    if (!instance.is_pending) object.given.emplace_back("id", *id);
  } else if (instance.is_pending) {
    object.before = awaited;
  } else {
    const auto others = base_->by_type_.find(object.address.type);
    object.sample = others != base_->by_type_.end() ? others->second.front() : nullptr;
    object.identity = combined(object.identity, fingerprint_of("created"));
    object.fate = PlannedObject::Fate::renewed;
    object.unknown = unknown_in_plan(Certainty::certain);
    mark_changed(object, instance.source);
    // The base declares it too and the state lacks it, perhaps only because a variable really has another value.
    if (awaited != nullptr && awaited->stored == nullptr) instance.doubt = Doubt::pending_before;
  }
  record_change(planned.node, std::move(instance));
}

// The id under which an `import` block brings the instance in. Nothing if none does.
std::optional<Value> InstancePlanning::import_id(const Planned& planned) {
  for (const ImportBlock& import : planned.site.declaration.imports) {
    Scope* scope = &planned.scope;
    while (scope->path.size() > tree_.workspace.configuration.modules[import.module].path.size()) scope = scope->caller;
    Evaluator evaluator(tree_.checked.context(), *scope);
    const Value rounds = import.for_each ? tree_.checked.value_of(*import.for_each, evaluator, planned.site) : Value();
    const bool is_listed = rounds.is_collection();
    for (std::size_t round = 0; round < (is_listed ? rounds.length() : 1); ++round) {
      evaluator.bind("each",
                     is_listed ? each_object(rounds.key_value(round), rounds.at(round)) : each_object(rounds, rounds));
      const auto evaluate = [&](const hcl::ExprPtr& expr) {
        return tree_.checked.value_of(*expr, evaluator, planned.site);
      };
      std::vector<Value> keys;
      std::ranges::transform(import.keys, std::back_inserter(keys), evaluate);
      const Value id = import.id ? evaluate(import.id) : Value();
      evaluator.unbind();
      if (!has_keys(planned.object.address, scope->path, keys)) continue;
      if (const auto unknown = tree_.checked.influences().unknown(id.deep() | rounds.shape())) {
        tree_.checked.fail({to_string(planned.object.address), FailureReason::unknown_import,
                            unknown == Certainty::certain ? std::nullopt : std::optional(Doubt::possible_cause),
                            planned.site.declaration.place, "", tree_.checked.source_of(id.deep(), {})});
      }
      return text_of(id) ? id
                         : tree_.inputs.symbols.make(
                               {.fingerprint = combined(planned.object.identity, fingerprint_of("imported"))});
    }
  }
  return std::nullopt;
}

// Fails the plan if `prevent_destroy` is set. An instance that is gone has no evaluator, so if the setting is an
// expression, the failure is only possible.
void InstancePlanning::check_may_destroy(const Declaration& declaration, const PredictedInstance& instance,
                                         Evaluator* evaluator) {
  const BlockSource& source = *declaration.source;
  std::optional<bool> forbids = source.prevent_destroy;
  if (const hcl::ExprPtr& expr = source.computed_prevent_destroy)
    forbids = evaluator != nullptr ? truth_of(evaluator->value_of(*expr)) : std::nullopt;
  if (forbids == false || instance.is_pending) return;
  tree_.checked.fail({to_string(instance.address), FailureReason::prevent_destroy,
                      forbids ? instance.doubt : Doubt::unkept_value, declaration.place, "", instance.source});
}

void InstancePlanning::plan_removal(const Address& address, const ExistingObject& existing) {
  const std::optional<ChangeSource> source = source_of_removal(address);
  if (!source) return;
  PredictedInstance instance{.address = address, .action = Action::destroy, .source = *source};
  if (existing.state_address != address) instance.previous_address = existing.state_address;
  const auto forgets = [&](const Workspace& workspace) {
    const Refactoring* removed = removed_block(workspace.configuration, address);
    return removed != nullptr && !removed->destroy;
  };
  if (forgets(tree_.workspace)) instance.action = Action::forget;
  if (const Refactoring* removed = removed_block(tree_.workspace.configuration, address))
    instance.source = {removed->place, tree_.inputs.name};
  const bool was_left_over = !existing.in_base->is_declared && base_->source_of_removal(existing.in_base->address);
  instance.is_pending = was_left_over && forgets(base_->tree_.workspace) == (instance.action == Action::forget);
  const Declaration* declaration = declaration_of(tree_.workspace, address);
  if (declaration != nullptr && declaration->source) check_may_destroy(*declaration, instance, nullptr);
  record(std::move(instance));
}

// The outermost block around the object that is gone, or has lost its key. Nothing if the object lies in a module that
// is not installed, which may well still declare it.
std::optional<ChangeSource> InstancePlanning::source_of_removal(const Address& address) const {
  const std::vector<Module>& modules = tree_.workspace.configuration.modules;
  if (modules.empty()) return ChangeSource();
  const Module* module = &modules.front();
  ChangeSource source;
  ModulePath path;
  for (std::size_t depth = 0; depth <= address.module.size(); ++depth) {
    const bool is_call = depth < address.module.size();
    const Address block =
        is_call ? Address{path, NodeKind::module, "", address.module[depth].name} : address_in(path, address);
    if (declaration_of(tree_.workspace, block) == nullptr) {
      const Declaration* former = base_ != nullptr ? declaration_of(base_->tree_.workspace, block) : nullptr;
      return former != nullptr ? ChangeSource{former->place, tree_.inputs.name} : source;
    }
    const ChangeSource* of_keys = tree_.keys.source_of(block);
    if (base_ != nullptr && of_keys == nullptr) return source;  // the module instance around it is gone
    if (of_keys != nullptr) source = *of_keys;
    if (!is_call) break;
    const auto child = module->children.find(block.name);
    if (child == module->children.end())
      return tree_.keys.lacks(block, address.module[depth].key) ? std::optional(source) : std::nullopt;
    module = &modules[child->second];
    path.push_back(address.module[depth]);
  }
  return source;
}

}  // namespace tfreach::ingest
