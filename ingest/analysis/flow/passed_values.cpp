#include "ingest/analysis/flow/passed_values.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/flow/evaluation.hpp"
#include "ingest/analysis/flow/value_index.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kShortestTellingText = 8;  // a shorter one may stand in another by chance

AttributePath starting_with(std::string name, const AttributePath& steps) {
  AttributePath path{std::move(name)};
  path.insert(path.end(), steps.begin(), steps.end());
  return path;
}

std::optional<NodeId> find_root_variable(const Workspace& workspace, const std::string& name) {
  return workspace.find_node({{}, NodeKind::variable, "", name});
}

// Whether the output stands whole in what was made of it, as in a template. A new one then gives a new result.
bool shows_through(Json output, Json result) {
  std::vector<Leaf> leaves;
  collect_strings(result, "", leaves);
  return output.text().size() >= kShortestTellingText &&
         std::ranges::any_of(leaves, [&](const Leaf& leaf) { return leaf.text.find(output.text()) != leaf.text.npos; });
}

PassedPart part_from(const Workspace& workspace, const Dependency& dependency, const PassedOutput& passed) {
  const auto variable = workspace.variables.find(passed.variable);
  const Json given = variable == workspace.variables.end() ? Json() : part_at(variable->second, passed.within);
  const Json output = part_at(dependency.outputs, passed.output);
  PassedPart part{dependency.node, to_string(starting_with("outputs", passed.output)), passed.within,
                  given.is_null() ? output : given, passed.is_copy};
  part.is_lossy = !passed.is_copy && !shows_through(output, given);
  // The keys of a sensitive map are secret too, so no path may lead into it.
  const std::optional<NodeId> node = find_root_variable(workspace, passed.variable);
  const Declaration* declaration = node ? workspace.declaration(*node) : nullptr;
  if (declaration != nullptr && declaration->sensitive && part.value.is_object()) {
    part.is_copy = false;
    part.is_lossy = true;
  }
  return part;
}

// Every workspace has variables, and few are units. So until Terragrunt's graph is known, only identifiers are
// followed.
void add_possible_parts(const Workspace& workspace, const std::string& name, Json value, PassedParts& passed) {
  const std::optional<NodeId> node = find_root_variable(workspace, name);
  if (!node || workspace.declaration(*node) == nullptr) return;
  if (workspace.declaration(*node)->sensitive) {
    if (workspace.may_be_unit) passed[name].push_back({*node, name, {}, value, false, value.text().empty()});
    return;
  }
  // Tags reach every resource, so each would cost a flow for every instance.
  const bool follows_all = workspace.may_be_unit && !name.ends_with("tags") && !name.ends_with("labels");
  AttributePath path;
  for_each_scalar(value, path, [&](const AttributePath& within, Json scalar) {
    if (follows_all || !identifiers_in(scalar.text()).empty())
      passed[name].push_back({*node, to_string(starting_with(name, within)), within, scalar});
  });
}

Trace trace_of_part(const PassedPart& part, TraceArena& traces) {
  return traces.attribute(part.reader, part.attribute).loosened(part.is_lossy ? kLossy : kExact);
}

// All the parts have the same first `depth` steps, which lead to this value.
Value traced_below(Value value, std::span<const PassedPart> parts, std::size_t depth, TraceArena& traces) {
  Trace whole;
  for (; !parts.empty() && parts.front().within.size() == depth; parts = parts.subspan(1)) {
    const PassedPart& part = parts.front();
    const bool is_unknown = value.is(Value::Kind::opaque);
    if (part.is_copy && !part.value.is_null() && !value.deep() && (is_unknown || value.is_collection())) {
      value = Value::of_attribute(traces, part.reader, part.attribute, part.value);
    } else {
      // What reads an unknown collection may read only another part of it than the one that changes.
      const bool may_have_parts = is_unknown && part.value.text().empty() && !value.type().is_primitive();
      whole |= trace_of_part(part, traces).loosened(may_have_parts ? kMentioned : kExact);
    }
  }
  if (parts.empty()) return value.with(whole);
  std::map<PathStep, std::span<const PassedPart>> by_step;
  while (!parts.empty()) {
    const PathStep& step = parts.front().within[depth];
    const auto end = std::ranges::find_if(parts, [&](const PassedPart& part) { return part.within[depth] != step; });
    by_step[step] = {parts.begin(), end};
    parts = {end, parts.end()};
  }
  if (value.is_collection()) {
    std::vector<Value> items;
    Value::Members members;
    for (std::size_t at = 0; at < value.length(); ++at) {
      const auto inner = by_step.extract(value.is_sequence() ? PathStep(static_cast<std::int64_t>(at))
                                                             : PathStep(std::string(value.key(at))));
      Value item = inner ? traced_below(value.at(at), inner.mapped(), depth + 1, traces) : value.at(at);
      if (value.is_sequence()) {
        items.push_back(std::move(item));
      } else {
        members.emplace_back(value.key(at), std::move(item));
      }
    }
    whole |= value.shape();
    value = value.is_sequence() ? Value::tuple(std::move(items)) : Value::object(std::move(members));
  }
  for (const auto& [step, unplaced] : by_step) {
    for (const PassedPart& part : unplaced) whole |= trace_of_part(part, traces).loosened(kMentioned);
  }
  return value.with(whole);
}

// One passed string, number or boolean.
struct PassedScalar {
  const PassedPart* part = nullptr;
  std::string path;       // from the variable's name on
  std::string attribute;  // of the reader
  std::string_view text;
};

class PassedInference {
 public:
  PassedInference(const Workspace& workspace, const PassedParts& passed, FlowSink& sink)
      : workspace_(workspace), sink_(sink) {
    for (const auto& entry : passed) {
      std::vector<PassedScalar>& scalars = by_variable_[entry.first];
      for (const PassedPart& part : entry.second) {
        const std::string outer = to_string(starting_with(entry.first, part.within));
        if (part.value.is_null()) scalars.push_back({&part, outer, part.attribute, ""});
        AttributePath path = starting_with(entry.first, part.within);
        for_each_scalar(part.value, path, [&](const AttributePath& steps, Json scalar) {
          const std::string inner = part.is_copy ? to_string(steps) : outer;
          scalars.push_back({&part, inner, part.attribute + inner.substr(outer.size()), scalar.text()});
        });
      }
      for (const PassedScalar& scalar : scalars) {
        if (scalar.text.size() < kShortestTellingText) continue;
        index_.add(scalar.text);
        by_text_.emplace(scalar.text, &scalar);
      }
    }
  }

  void infer_instance(InstanceId id) {
    const NodeId node = workspace_.instances[id].node;
    const Declaration* declaration = workspace_.declaration(node);
    const InstanceValues& values = workspace_.values[id];
    // A plan has applied the variables to what it plans, and the state may lag behind them.
    for (const auto& [name, value] : (values.after.is_object() ? values.after : values.before).members()) {
      std::vector<const BlockArgument*> arguments;
      if (declaration != nullptr) {
        for (const BlockArgument& argument : declaration->arguments) {
          if (argument.kind == LabelKind::reference && root_of(argument.name) == name) arguments.push_back(&argument);
        }
        // A plan leaves dynamic blocks out of its configuration.
        const bool may_be_dynamic = !value.items().empty() && value.items()[0].is_object();
        if (arguments.empty() && !may_be_dynamic) continue;
      }
      infer(id, node, std::string(name), value, arguments);
    }
  }

  void infer_output(NodeId node, const std::string& name, Json value) {
    std::vector<const BlockArgument*> arguments;
    if (const BlockArgument* argument = workspace_.argument(node, "value")) arguments.push_back(argument);
    infer(node, node, with_name("outputs", name), value, arguments);
  }

  // An instance whose key is a passed value, which its `for_each` reads, gets another key with another value.
  void add_key_flows() {
    std::map<FlowEnd, std::vector<Flow>> read;  // by the node of the `for_each`, or a wide value
    for (const Flow& flow : sink_.flows) {
      const bool may_give_keys = flow.kind == FlowKind::for_each || flow.kind == FlowKind::wide;
      if (may_give_keys && !flow.producer.is_instance() && !flow.unknown_only) read[flow.consumer].push_back(flow);
    }
    for (auto& [consumer, flows] : read) {
      for (std::size_t at = 0, count = flows.size(); at < count; ++at) {
        const auto wide = flows[at].producer.is_wide_value() ? read.find(flows[at].producer) : read.end();
        if (wide != read.end()) flows.insert(flows.end(), wide->second.begin(), wide->second.end());
      }
    }
    if (read.empty()) return;
    const auto add = [&](InstanceId instance, std::optional<NodeId> node, const InstanceKey& key) {
      const auto* text = std::get_if<std::string>(&key);
      const auto flows = node && text != nullptr ? read.find(*node) : read.end();
      if (flows == read.end()) return;
      for (const auto& [value, scalar] : scalars_in(*text)) {
        const auto flow = std::ranges::find_if(flows->second, [&, one = scalar](const Flow& other) {
          return other.producer == one->part->reader && is_within(one->attribute, other.attribute);
        });
        if (flow == flows->second.end()) continue;
        sink_.add(instance, "each.key", FlowKind::key, sink_.traces().attribute(flow->producer, scalar->attribute),
                  value == *text ? flow->evidence : Evidence::mentioned);
      }
    };
    for (const Block& block : workspace_.blocks) {
      for (const InstanceId instance : block.instances) {
        const Address& address = workspace_.instances[instance].address;
        add(instance, workspace_.instances[instance].node, address.key);
        for (ModulePath path = address.module; !path.empty(); path.pop_back())
          add(instance, workspace_.find_node(without_keys(call_of_module(path))), path.back().key);
      }
    }
  }

 private:
  std::vector<std::pair<std::string_view, const PassedScalar*>> scalars_in(std::string_view text) const {
    std::vector<std::pair<std::string_view, const PassedScalar*>> scalars;
    for (const TextIndex::Occurrence& found : index_.find_in(text)) {
      const auto [first, last] = by_text_.equal_range(found.value);
      scalars.insert(scalars.end(), first, last);
    }
    return scalars;
  }

  void infer(FlowEnd consumer, NodeId node, const std::string& path, Json value,
             const std::vector<const BlockArgument*>& arguments) {
    const auto add = [&](const std::string& argument, const PassedScalar& scalar, Evidence evidence, bool is_lossy) {
      const Trace trace = sink_.traces().attribute(scalar.part->reader, scalar.attribute);
      sink_.add(consumer, argument, consumer.is_node() ? FlowKind::output : FlowKind::value,
                trace.loosened(is_lossy || scalar.part->is_lossy ? kLossy : kExact), evidence);
    };
    const std::vector<const PassedScalar*> referred = referred_by(node, arguments);
    const bool may_hold_any =
        arguments.empty() || std::ranges::any_of(arguments, [&](const BlockArgument* argument) {
          return argument->uses_each_value || argument->uses_key ||
                 std::ranges::any_of(argument->references, [&](const Reference& reference) {
                   return !is_resource_kind(reference.subject.kind) && !is_root_variable(node, reference);
                 });
        });
    std::set<const PassedScalar*> seen;
    std::vector<Leaf> leaves;
    collect_strings(value, path, leaves);
    for (const Leaf& leaf : leaves) {
      for (const auto& [text, scalar] : scalars_in(leaf.text)) {
        const bool is_referred = std::ranges::binary_search(referred, scalar);
        const bool is_telling = text == leaf.text || !identifiers_in(text).empty();
        if (!is_referred && !(may_hold_any && is_telling)) continue;
        add(leaf.path, *scalar, is_referred ? Evidence::reference : Evidence::value, false);
        seen.insert(scalar);
      }
    }
    // What is referred to and not seen may have been changed past recognition, unless another part was picked.
    const bool is_explained = std::ranges::any_of(referred, [&](const auto* scalar) { return seen.contains(scalar); });
    for (const PassedScalar* scalar : referred) {
      if (!is_explained || scalar->text.size() < kShortestTellingText) add(path, *scalar, Evidence::reference, true);
    }
  }

  bool is_root_variable(NodeId node, const Reference& reference) const {
    return reference.subject.kind == NodeKind::variable && workspace_.address(node).module.empty();
  }

  // Sorted.
  std::vector<const PassedScalar*> referred_by(NodeId node, const std::vector<const BlockArgument*>& arguments) const {
    std::vector<const PassedScalar*> referred;
    for (const BlockArgument* argument : arguments) {
      for (const Reference& reference : argument->references) {
        const auto scalars = by_variable_.find(reference.subject.name);
        if (!is_root_variable(node, reference) || scalars == by_variable_.end()) continue;
        const std::string read = to_string(starting_with(reference.subject.name, reference.rest));
        for (const PassedScalar& scalar : scalars->second) {
          if (overlaps(scalar.path, read)) referred.push_back(&scalar);
        }
      }
    }
    std::ranges::sort(referred);
    return referred;
  }

  const Workspace& workspace_;
  FlowSink& sink_;
  std::map<std::string, std::vector<PassedScalar>> by_variable_;
  TextIndex index_;
  std::multimap<std::string_view, const PassedScalar*> by_text_;
};

}  // namespace

PassedParts find_passed_parts(const Workspace& workspace) {
  PassedParts passed;
  bool has_unit_source = false;
  for (const Dependency& dependency : workspace.dependencies) {
    has_unit_source = has_unit_source || !dependency.root.empty();
    for (const PassedOutput& output : dependency.passed)
      passed[output.variable].push_back(part_from(workspace, dependency, output));
  }
  if (!has_unit_source && has_input(workspace, Origin::plan)) {
    for (const auto& [name, value] : workspace.variables) {
      if (!passed.contains(name)) add_possible_parts(workspace, name, value, passed);
    }
  }
  for (auto& [name, parts] : passed) std::ranges::stable_sort(parts, {}, &PassedPart::within);
  return passed;
}

Value with_passed_traces(const Value& given, const Declaration& variable, std::span<const PassedPart> parts,
                         TraceArena& traces) {
  const hcl::ExprPtr type = variable.source ? variable.source->type : nullptr;
  const bool is_scalar = type != nullptr && type->kind == hcl::ExprKind::variable &&
                         (type->text == "string" || type->text == "number" || type->text == "bool");
  return traced_below(given.is(Value::Kind::opaque) && is_scalar ? Value::opaque({}, Type::string()) : given, parts, 0,
                      traces);
}

void complete_passed_flows(const Workspace& workspace, const PassedParts& passed, const Evaluated& evaluated,
                           FlowSink& sink) {
  if (passed.empty()) return;
  PassedInference inference(workspace, passed, sink);
  for (const Block& block : workspace.blocks) {
    for (const InstanceId id : block.instances) {
      if (!evaluated.instances[id]) inference.infer_instance(id);
    }
  }
  for (const auto& [name, output] : workspace.outputs) {
    const std::optional<NodeId> node = workspace.find_node({{}, NodeKind::output, "", name});
    if (node && !evaluated.outputs[*node]) inference.infer_output(*node, name, output.value);
  }
  inference.add_key_flows();
  // Another workspace's outputs arrive known.
  std::erase_if(sink.flows, [](const Flow& flow) { return flow.producer.is_node() && flow.unknown_only; });
}

std::vector<Edge> edges_to_dependencies(const Workspace& workspace) {
  std::vector<Edge> edges;
  for (const Dependency& dependency : workspace.dependencies) {
    std::map<NodeId, std::vector<Label>> labels;
    for (const PassedOutput& passed : dependency.passed) {
      const std::optional<NodeId> variable = find_root_variable(workspace, passed.variable);
      if (!variable) continue;
      std::string reference = to_string(workspace.address(dependency.node)) + ".outputs";
      if (!passed.output.empty()) reference += '.' + to_string(AttributePath{passed.output.front()});
      if (std::ranges::count(labels[*variable], reference, &Label::reference) == 0)
        labels[*variable].push_back({LabelKind::reference, "inputs", reference, passed.place, Origin::source});
    }
    for (auto& [variable, all] : labels) edges.push_back({variable, dependency.node, std::move(all)});
  }
  return edges;
}

std::vector<std::string_view> identifiers_in(std::string_view text) {
  constexpr std::size_t kUuidLength = 36;
  constexpr std::size_t kFirstDash = 8;
  if (const Shape shape = shape_of(text); shape != Shape::none && shape != Shape::private_ip) return {text};
  std::vector<std::string_view> found = embedded_identifiers(text);
  std::erase_if(found, [](std::string_view one) { return shape_of(one) == Shape::private_ip; });
  for (std::size_t dash = text.find('-', kFirstDash); dash != text.npos; dash = text.find('-', dash + 1)) {
    const std::string_view candidate = text.substr(dash - kFirstDash, kUuidLength);
    if (shape_of(candidate) == Shape::uuid) found.push_back(candidate);
  }
  return found;
}

}  // namespace tfreach::ingest
