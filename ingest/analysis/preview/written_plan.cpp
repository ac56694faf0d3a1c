#include "ingest/analysis/preview/written_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

// A value that comes of more objects than a trace of this size holds says little about any one of them.
constexpr std::size_t kMaxSearchedTraceNodes = 256;

// Calls `visit(path, part)` for each part that is no collection, and gives the JSON of what that returns in the shape
// of the value. It recurses as deep as the value is, which is limited.
template <typename Visit>
Json json_with_leaves(JsonArena& arena, const std::string& path, const Value& value, const Visit& visit) {
  if (!value.is_collection()) return value.is(Value::Kind::null) ? Json() : visit(path, value);
  const Value bare = value.bare();
  std::vector<Json> items;
  std::vector<JsonMember> members;
  for (std::size_t index = 0; index < bare.length(); ++index) {
    const std::string inner =
        bare.is_sequence() ? with_index(path, static_cast<std::int64_t>(index)) : with_name(path, bare.key(index));
    const Json part = json_with_leaves(arena, inner, value.at(index), visit);
    if (bare.is_sequence()) {
      items.push_back(part);
    } else if (!part.is_null()) {
      members.push_back({bare.key(index), part});
    }
  }
  return bare.is_sequence() ? arena.array(items) : arena.object(members);
}

class PlanWriter {
 public:
  explicit PlanWriter(const PlanInputs& inputs) : inputs_(inputs), symbols_(inputs.symbols) {}

  WrittenPlan run(const std::deque<ExistingObject>& existing, const std::deque<PlannedObject>& declared,
                  const PredictedPlan& plan) && {
    workspace_.inputs = {Origin::plan};
    list_instances(existing, declared, plan);
    workspace_.moves = moves::AppliedMoves(inputs_.edited.configuration, workspace_.instances);
    for (InstanceId id{}; id < listed_.size(); ++id) trusts_base_ = trusts_base_ && !is_misjudged_in_base(id);
    for (InstanceId id{}; id < listed_.size(); ++id) {
      if (listed_[id].object != nullptr) learn_values(id);
    }
    for (InstanceId id{}; id < listed_.size(); ++id) {
      if (listed_[id].slot != nullptr) write_slot(id);
    }
    for (InstanceId id{}; id < listed_.size(); ++id) {
      if (listed_[id].object != nullptr) write_object(id);
      if (listed_[id].slot != nullptr) leave_identifiers_unknown(id);
    }
    return std::move(written_);
  }

 private:
  struct Listed {
    const PlannedObject* object = nullptr;  // of the base tree; null for what is created
    const PlannedObject* slot = nullptr;    // of the edited tree; null for what is destroyed
  };

  void list_instances(const std::deque<ExistingObject>& existing, const std::deque<PlannedObject>& declared,
                      const PredictedPlan& plan) {
    std::map<Address, const PlannedObject*> unlisted;  // by their addresses in the state
    for (const ExistingObject& object : existing) {
      if (object.state_address.kind == NodeKind::resource) unlisted.emplace(object.state_address, object.in_base);
    }
    for (const PlannedObject& slot : declared) {
      if (slot.address.kind != NodeKind::resource) continue;
      listed_[add_instance(slot.address, Action::no_op)].slot = &slot;
      samples_.try_emplace(slot.address.type, &slot);
    }
    for (const PredictedInstance& predicted : plan.instances) {
      if (predicted.address.kind == NodeKind::resource) add_prediction(predicted);
    }
    for (InstanceId id{}; id < listed_.size(); ++id) {
      RecordedInstance& instance = workspace_.instances[id];
      if (instance.action() == Action::create || instance.importing) continue;
      const auto object = unlisted.extract(instance.previous_address.value_or(instance.address));
      instance.in_state = !object.empty();
      if (instance.in_state) listed_[id].object = object.mapped();
    }
    // Evaluation has not reached these objects, as when they are in a module that is not installed.
    for (const auto& [address, object] : unlisted) {
      if (!workspace_.find_instance(address)) workspace_.instances[add_instance(address, Action::none)].in_state = true;
    }
  }

  InstanceId add_instance(const Address& address, const Action& action) {
    const InstanceId id = workspace_.add_instance(address, "", Origin::plan);
    listed_.resize(workspace_.instances.size());
    written_.cloud_ids.resize(workspace_.instances.size());
    RecordedInstance& instance = workspace_.instances[id];
    if (action != Action::none) instance.set_action(action);
    if (const auto node = inputs_.edited.find_node(without_keys(address)))
      workspace_.blocks[instance.node].declaration = inputs_.edited.declaration(*node);
    if (const auto* key = std::get_if<std::string>(&address.key)) written_.stored_texts.insert(*key);
    return id;
  }

  void add_prediction(const PredictedInstance& predicted) {
    const InstanceId id = add_instance(predicted.address, predicted.action);
    RecordedInstance& instance = workspace_.instances[id];
    instance.previous_address = predicted.previous_address;
    instance.importing = predicted.importing;
    if (predicted.action == Action::destroy && !predicted.previous_address &&
        workspace_.declaration(instance.node) == nullptr)
      instance.action_reason = "delete_because_no_resource_config";
    for (const PredictedChange& change : predicted.changes) {
      if (change.doubt == Doubt::unkept_value && !change.unknown && change.path != "replace_triggered_by")
        written_.unchecked.insert(to_string(predicted.address));
      if (change.path != "replace_triggered_by") {
        instance.changes.push_back(change);
      } else if (const auto trigger = instance_named(change.source)) {
        instance.action_reason = "replace_by_triggers";
        written_.flows.push_back({id, change.path, *trigger, "", FlowKind::trigger});
      }
    }
  }

  std::optional<InstanceId> instance_named(const ChangeSource& source) const {
    const auto address = source.via_workspace == inputs_.name ? parse_address(source.via) : std::nullopt;
    return address ? workspace_.find_instance(*address) : std::nullopt;
  }

  // Whether the base tree has a wrong `moved` block for this object, or lacks one, which the edit may be there to mend.
  // Then the values that the base gives the object, and all that reads it, are not the ones that they really have.
  bool is_misjudged_in_base(InstanceId id) const {
    const PlannedObject* object = listed_[id].object;
    if (object == nullptr || object->stored == nullptr) return false;
    const moves::Chain& chain = workspace_.moves.chain(id);
    if (!object->is_declared) return !chain.planned.empty();
    const Address& in_state = workspace_.state_address(id);
    if (object->address == in_state) return false;
    const moves::Steps in_base = moves::steps_of(object->address);
    const moves::Chain as_in_base{.planned = {{moves::steps_of(in_state), in_base}}};
    const auto hop = std::ranges::find(chain.planned, in_base, &moves::Hop::to);
    return hop == chain.planned.end() || (as_in_base.is_rekeyed() && hop->statement != nullptr);
  }

  // Notes the symbols that an object is given, and what the store has of it.
  void learn_values(InstanceId id) {
    const PlannedObject& object = *listed_[id].object;
    JsonArena unused;
    json_with_leaves(unused, "", object.body.arguments, [&](const std::string& path, const Value& value) {
      const std::optional<Value> stored = object.kept != nullptr ? object.kept->whole(path) : std::nullopt;
      if (const auto text = stored ? text_of(*stored) : std::nullopt) written_.stored_texts.insert(*text);
      if (const auto text = text_of(value)) given_in_base_.emplace(object.address.type, path, *text);
      if (!value.is(Value::Kind::opaque)) return Json();
      std::optional<Value>& known = of_base_[symbols_.fingerprint(value)];
      if (!known && trusts_base_) known = stored;
      return Json();
    });
    if (object.stored == nullptr) return;
    for (const Attribute& attribute : object.stored->attributes) {
      if (attribute.role != AttributeRole::own) continue;
      written_.stored_texts.insert(attribute.value);
      if (parent_of(attribute.path).empty() && !object.body.arguments.find(attribute.path))
        identifiers_.try_emplace(attribute.value, id, attribute.path);
    }
  }

  // The pieces of a template are written one by one, since one may be an object's identifier.
  std::string text_for(const Value& value, bool in_template = false) const {
    if (auto text = text_of(value)) return std::move(*text);
    const Symbol* symbol = value.symbol();
    if (symbol == nullptr || symbol->form != Symbol::Form::text || in_template)
      return fmt::format("(symbol {:016x})", symbols_.fingerprint(value));
    std::string text;
    for (const Value& piece : symbol->operands) text += text_for(piece, true);
    return text;
  }

  Json json_of_leaf(const Value& leaf) {
    const auto write = [&](const std::string& /*path*/, const Value& part) { return arena_.string(text_for(part)); };
    const auto known = leaf.is(Value::Kind::opaque) ? of_base_.find(symbols_.fingerprint(leaf)) : of_base_.end();
    return json_with_leaves(arena_, "", known != of_base_.end() ? known->second.value_or(leaf) : leaf, write);
  }

  void write_slot(InstanceId id) {
    const Value& arguments = listed_[id].slot->body.arguments;
    std::set<std::string> unknown;
    InstanceValues& values = workspace_.values[id];
    values.after = json_with_leaves(arena_, "", arguments, [&](const std::string& path, const Value& leaf) {
      const bool is_new_symbol = leaf.is(Value::Kind::opaque) && !of_base_.contains(symbols_.fingerprint(leaf));
      if (is_new_symbol && add_flows(id, path, leaf.deep())) {
        unknown.insert(path);
        return Json();
      }
      const Json json = json_of_leaf(leaf);
      if (const auto found = identifiers_.find(json.text()); found != identifiers_.end())
        add_flow({id, path, found->second.first, found->second.second, FlowKind::value, Evidence::value});
      return json;
    });
    values.after_unknown = json_with_leaves(arena_, "", arguments, [&](const std::string& path, const Value&) {
      return unknown.contains(path) ? Json::boolean(true) : Json();
    });
  }

  // Adds a flow from each object that the plan makes anew and that the value comes from. Returns whether the value is
  // unknown until the apply.
  bool add_flows(InstanceId consumer, const std::string& path, Trace trace) {
    const std::size_t before = written_.flows.size();
    std::vector<const TraceNode*> nodes(trace ? 1 : 0, trace.node());
    std::unordered_set<const TraceNode*> seen;
    std::set<InstanceId> producers;
    for (std::size_t next = 0; next < std::min(nodes.size(), kMaxSearchedTraceNodes); ++next) {
      for (const TraceNode* part :
           std::span(nodes[next]->parts).first(std::min(nodes[next]->parts.size(), kMaxSearchedTraceNodes))) {
        if (seen.insert(part).second) nodes.push_back(part);
      }
      if (!nodes[next]->parts.empty() || !nodes[next]->producer.is_instance()) continue;
      const ChangeSource& source = inputs_.influences.at(nodes[next]->producer.instance()).source;
      const std::optional<InstanceId> producer = source.attribute.empty() ? std::nullopt : instance_named(source);
      const PlannedObject* made = producer ? listed_[*producer].slot : nullptr;
      if (made == nullptr || made->fate != PlannedObject::Fate::renewed || !producers.insert(*producer).second)
        continue;
      const std::string attribute(root_of(source.attribute));
      const bool is_given = made->body.arguments.find(attribute) || (made->is_untyped() && attribute == "output");
      if (is_given) continue;
      add_flow({consumer, path, *producer, attribute});
    }
    return written_.flows.size() > before || influences_.unknown(trace);
  }

  void add_flow(Flow flow) {
    identifiers_of(flow.producer.instance()).insert(flow.attribute);
    written_.flows.push_back(std::move(flow));
  }

  // The attributes by which others hold objects of its type.
  std::set<std::string>& identifiers_of(InstanceId id) {
    const auto [known, is_new] = identifying_.try_emplace(workspace_.instances[id].address.type);
    if (!is_new) return known->second;
    for (const std::string_view name : names_under(Convention::identity)) {
      if (parent_of(name).empty()) known->second.emplace(name);
    }
    return known->second;
  }

  void leave_identifiers_unknown(InstanceId id) {
    InstanceValues& values = workspace_.values[id];
    std::vector<JsonMember> members(values.after_unknown.members().begin(), values.after_unknown.members().end());
    for (const std::string& name : identifiers_of(id)) {
      if (values.after.find(name) == nullptr) members.push_back({name, Json::boolean(true)});
    }
    values.after_unknown = arena_.object(members);
  }

  void write_object(InstanceId id) {
    const PlannedObject& object = *listed_[id].object;
    InstanceValues& values = workspace_.values[id];
    const auto write = [&](const std::string& path, const Value& leaf) {
      return json_of_leaf(siblings_value(object, path).value_or(leaf));
    };
    const Json arguments = object.is_declared && trusts_base_
                               ? json_with_leaves(arena_, "", object.body.arguments, write)
                               : stored_arguments(id);
    std::vector<JsonMember> members(arguments.members().begin(), arguments.members().end());
    for (const std::string& name : identifiers_of(id)) {
      if (arguments.find(name) == nullptr)
        members.push_back({name, json_of_leaf(attribute_of(object, {name}, symbols_))});
    }
    values.before = arena_.object(members);
    if (object.stored != nullptr) written_.cloud_ids[id] = object.stored->cloud_id;
  }

  // The stored value, if the base tree gives that to an object of this type. Where that is another object, the state
  // has them crossed. A stored value that the source has nowhere may be the provider's rewording, or come from `-var`.
  std::optional<Value> siblings_value(const PlannedObject& object, const std::string& path) const {
    const bool is_comparable = object.kept != nullptr && path == schema_path(path);
    std::optional<Value> stored = is_comparable ? object.kept->scalar(path) : std::nullopt;
    const std::optional<std::string> text = stored ? text_of(*stored) : std::nullopt;
    return text && given_in_base_.contains({object.address.type, path, *text}) ? stored : std::nullopt;
  }

  // The identifiers that the store has of a text that it does not keep whole.
  Json held_at(const Instance& stored, const std::string& path) {
    std::vector<Json> held;
    for (const Attribute& attribute : stored.attributes) {
      if (attribute.role == AttributeRole::held && attribute.path == path)
        held.push_back(arena_.string(attribute.value));
    }
    return held.empty() ? Json() : arena_.array(held);
  }

  // The arguments of an object for which the base tree cannot be trusted: the stored values at the paths that the
  // edited tree sets in an object of this type.
  Json stored_arguments(InstanceId id) {
    const PlannedObject& object = *listed_[id].object;
    const PlannedObject* like = listed_[id].slot != nullptr ? listed_[id].slot : samples_[object.address.type];
    if (like == nullptr || object.kept == nullptr) return {};
    const bool may_be_mixed_up = workspace_.moves.chain(id).is_rekeyed() || object.is_declared;
    return json_with_leaves(arena_, "", like->body.arguments, [&](const std::string& path, const Value& /*wanted*/) {
      const std::optional<Value> stored = object.kept->whole(path);
      if (!stored && may_be_mixed_up) written_.unchecked.insert(to_string(workspace_.instances[id].address));
      if (!stored) return held_at(*object.stored, path);
      if (const auto text = text_of(*stored)) written_.stored_texts.insert(*text);
      return json_of_leaf(*stored);
    });
  }

  const PlanInputs& inputs_;
  Symbols& symbols_;
  InfluenceReader influences_{inputs_.influences, inputs_.name};
  WrittenPlan written_;
  Workspace& workspace_ = written_.workspace;
  JsonArena& arena_ = workspace_.arena;
  ById<InstanceId, Listed> listed_;
  bool trusts_base_ = true;                                                    // to tell what each object has
  std::set<std::tuple<std::string, std::string, std::string>> given_in_base_;  // each a type, a path and a value
  std::map<std::string, const PlannedObject*> samples_;            // an instance of each type in the edited tree
  std::unordered_map<Fingerprint, std::optional<Value>> of_base_;  // each with its stored value, if there is one
  std::map<std::string, std::pair<InstanceId, std::string>, std::less<>> identifiers_;  // each with its attribute
  std::map<std::string, std::set<std::string>> identifying_;                            // by type
};

}  // namespace

WrittenPlan write_plan(const PlanInputs& inputs, const std::deque<ExistingObject>& existing,
                       const std::deque<PlannedObject>& declared, const PredictedPlan& plan) {
  return PlanWriter(inputs).run(existing, declared, plan);
}

}  // namespace tfreach::ingest
