// Links from an argument that holds a copy of an identifier, which no reference keeps up to date, to its owner.
#include <algorithm>
#include <unordered_set>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/links/context.hpp"
#include "ingest/analysis/values/attributes.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

// Whether the path is that of the provider's copy, as in `tags_all`, of a tag that an earlier map has.
bool is_repeated_tag(std::string_view path, const Json& object) {
  static const std::vector<std::string_view> kMaps = names_under(Convention::own_tags);
  const std::string_view root = root_of(path);
  if (!follows(Convention::merged_tags, root)) return false;
  const AttributePath steps = parse_attribute_path(path);
  const auto* key = std::get_if<std::string>(&steps.back());
  return key != nullptr && std::any_of(kMaps.begin(), std::ranges::find(kMaps, root),
                                       [&](std::string_view map) { return object[map].find(*key) != nullptr; });
}

using Identifiers = std::unordered_set<std::string_view>;

void add_identifiers(Identifiers& found, std::string_view text) {
  found.insert(text);
  for (const std::string_view identifier : embedded_identifiers(text)) found.insert(identifier);
}

void add_identifiers(Identifiers& found, const Json& value) {
  for_each_string(value, [&](std::string_view text) { add_identifiers(found, text); });
}

void add_literals(Identifiers& found, const hcl::Expr& expression) {
  if (expression.kind == hcl::ExprKind::string) add_identifiers(found, expression.text);
  for (const hcl::Expr& operand : expression.operands) add_literals(found, operand);
}

void add_literals(Identifiers& found, const hcl::Body& body) {
  for (const hcl::Attribute& attribute : body.attributes) add_literals(found, *attribute.expr);
  for (const hcl::Block& block : body.blocks) add_literals(found, block.body);
}

void add_literals(Identifiers& found, const Declaration& declaration) {
  for (const BlockArgument& argument : declaration.arguments) add_identifiers(found, argument.constant);
  if (!declaration.source) return;
  add_literals(found, declaration.source->body);
  for (const hcl::ExprPtr& expression : {declaration.source->value, declaration.source->for_each}) {
    if (expression) add_literals(found, *expression);
  }
}

class Pasted {
 public:
  Pasted(const Workspace& workspace, const ValueFlow& found, const LinkContext& context);

  void link(InstanceId id, LinkKeys& keys);

 private:
  std::optional<LinkEvidence> evidence_for(InstanceId id, const Attribute& attribute, const std::string& key);
  bool has_flow(InstanceId id, const Attribute& attribute, bool is_known_here);
  bool comes_from_a_dependency(InstanceId id, const std::string& value);
  const Identifiers& values_of(InstanceId id);
  const Identifiers& values_of(NodeId node);

  const Workspace& workspace_;
  const LinkContext& context_;
  std::vector<std::optional<NodeId>> dependency_blocks_ = blocks_of_state_dependencies(workspace_);
  std::optional<AttributeReader> reader_;
  Identifiers variables_;
  Identifiers literals_;
  Identifiers passed_;  // from dependencies
  Identifiers read_;    // by data sources
  std::vector<std::vector<const Flow*>> flows_into_;
  std::unordered_map<InstanceId, Identifiers> values_;
  std::unordered_map<NodeId, Identifiers> values_by_node_;
};

Pasted::Pasted(const Workspace& workspace, const ValueFlow& found, const LinkContext& context)
    : workspace_(workspace), context_(context), flows_into_(workspace.instances.size()) {
  for (const auto& variable : workspace.variables) add_identifiers(variables_, variable.second);
  for (const Module& module : workspace.configuration.modules) {
    for (const Declaration& declaration : module.declarations) add_literals(literals_, declaration);
  }
  const auto is_variable = [&](FlowEnd end) {
    return end.is_node() && workspace.address(end.node()).kind == NodeKind::variable;
  };
  for (const auto& [variable, parts] : found.passed) {
    for (const PassedPart& part : parts) {
      if (!is_variable(part.reader)) add_identifiers(passed_, part.value);
    }
  }
  for (const Flow& flow : found.flows) {
    // Only the store can tell whether a variable is another unit's output.
    if (flow.consumer.is_instance() && !flow.argument.empty() && !is_variable(flow.producer)) {
      flows_into_[flow.consumer.instance()].push_back(&flow);
    }
  }
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    const RecordedInstance& instance = workspace.instances[id];
    if (instance.address.kind != NodeKind::data) continue;
    if (!finds_no_object(instance.address)) read_.insert(values_of(id).begin(), values_of(id).end());
  }
}

const Identifiers& Pasted::values_of(NodeId node) {
  const auto [values, is_new] = values_by_node_.try_emplace(node);
  if (is_new) {
    for (const InstanceId id : workspace_.blocks[node].instances)
      add_identifiers(values->second, workspace_.values[id].known());
  }
  return values->second;
}

const Identifiers& Pasted::values_of(InstanceId id) {
  const auto [values, is_new] = values_.try_emplace(id);
  if (is_new) add_identifiers(values->second, workspace_.values[id].known());
  return values->second;
}

// A set's elements have no stable index, so paths are compared without them and the value decides.
bool Pasted::has_flow(InstanceId id, const Attribute& attribute, bool is_known_here) {
  const std::string path = schema_path(attribute.path);
  const bool may_be_built = !is_drawn(shape_of(attribute));
  const bool is_given = literals_.contains(attribute.value) || variables_.contains(attribute.value);
  // Where no plan lists the instance, its state may lag behind what its references give now.
  const bool may_lag = workspace_.instances[id].actions.empty();
  const bool knows_variables = has_input(workspace_, Origin::plan);
  return std::any_of(flows_into_[id].begin(), flows_into_[id].end(), [&](const Flow* flow) {
    if (root_of(flow->argument) != root_of(path) || !overlaps(schema_path(flow->argument), path)) return false;
    if (is_known_here || passed_.contains(attribute.value)) return true;
    const bool is_exact = flow->argument == attribute.path;
    const bool will_follow = may_lag && flow->kind == FlowKind::value && flow->evidence <= Evidence::reference;
    if (!is_given && ((may_be_built && is_exact) || (will_follow && (is_exact || knows_variables)))) return true;
    return flow->producer.is_instance() && values_of(flow->producer.instance()).contains(attribute.value);
  });
}

bool Pasted::comes_from_a_dependency(InstanceId id, const std::string& value) {
  const std::vector<std::uint32_t>& dependencies = workspace_.values[id].dependencies;
  return std::any_of(dependencies.begin(), dependencies.end(), [&](std::uint32_t dependency) {
    const std::optional<NodeId> node = dependency_blocks_[dependency];
    return node && values_of(*node).contains(value);
  });
}

// None unless the value is pasted.
std::optional<LinkEvidence> Pasted::evidence_for(InstanceId id, const Attribute& attribute, const std::string& key) {
  const auto owner = context_.owned().find(key);
  const bool is_owned = owner != context_.owned().end();
  const bool is_known_here = is_owned || read_.contains(attribute.value);
  const bool in_variable = variables_.contains(attribute.value);
  const bool in_literal = literals_.contains(attribute.value);
  // An argument that comes out null is computed by the provider, often from an object that is known here.
  if ((is_owned && owner->second.instance == id) || (is_known_here && !in_variable && !in_literal)) return std::nullopt;

  const Declaration* declaration = context_.declaration_of(id);
  if (declaration == nullptr) {
    // A state does not tell arguments from computed attributes, nor what a data source was given.
    const bool is_argument = workspace_.instances[id].address.kind == NodeKind::resource &&
                             workspace_.configuration.modules.empty() && is_unique(shape_of(attribute));
    const bool is_pasted =
        is_argument && !has_flow(id, attribute, false) && !comes_from_a_dependency(id, attribute.value);
    return is_pasted ? std::optional(LinkEvidence::state) : std::nullopt;
  }
  // A plan leaves dynamic blocks out of its configuration.
  const bool may_be_dynamic =
      declaration->source == nullptr && in_variable && attribute.path.find("].") != std::string::npos;
  if (!may_be_dynamic && !context_.is_configured(id, attribute.path)) return std::nullopt;
  if (has_flow(id, attribute, is_known_here)) return std::nullopt;
  return in_variable ? LinkEvidence::variable : in_literal ? LinkEvidence::literal : LinkEvidence::argument;
}

void Pasted::link(InstanceId id, LinkKeys& keys) {
  const RecordedInstance& instance = workspace_.instances[id];
  const InstanceValues& values = workspace_.values[id];
  if (!instance.deposed.empty() || is_state_reader(instance.address)) return;
  // What counts is what the configuration holds now: a corrected id is mended by the next apply.
  std::vector<Attribute> planned;
  const bool changes = !values.before.is_null() && instance.action().is_pending();
  if (changes) {
    if (!reader_) reader_.emplace(workspace_, context_.secrets());
    planned = reader_->read(id, values.after);
  }
  for (const Attribute& attribute : changes ? planned : context_.attributes_of(id)) {
    if (attribute.role != AttributeRole::held && attribute.role != AttributeRole::tag) continue;
    if (is_repeated_tag(attribute.path, changes ? values.after : values.known())) continue;
    std::string key = context_.key_of(attribute);
    if (const auto evidence = key.empty() ? std::nullopt : evidence_for(id, attribute, key)) {
      keys.consumer_keys.push_back({std::move(key), id, attribute.path, LinkKind::pasted, *evidence});
    }
  }
}

}  // namespace

void link_pasted(const Workspace& workspace, const ValueFlow& flow, const LinkContext& context, LinkKeys& keys) {
  Pasted pasted(workspace, flow, context);
  for (InstanceId id{}; id < workspace.instances.size(); ++id) pasted.link(id, keys);
}

}  // namespace tfreach::ingest
