#include "ingest/analysis/flow/passed_values.hpp"

#include <algorithm>
#include <utility>

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/flow/value_index.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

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

// The parts of a plan's variable that may have come from another workspace. Every workspace has variables and few are
// Terragrunt units, so unless the estate has a graph of units, only the parts that hold identifiers are followed.
void add_possible_parts(const Workspace& workspace, const std::string& name, Json value, PassedParts& passed) {
  const std::optional<NodeId> node = find_root_variable(workspace, name);
  if (!node || workspace.declaration(*node) == nullptr) return;
  if (workspace.declaration(*node)->sensitive) {
    if (workspace.may_be_unit) {
      passed[name].push_back(
          {.reader = *node, .attribute = name, .value = value, .is_copy = false, .is_lossy = value.text().empty()});
    }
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

// Puts the traces of the parts into a piece of the variable: the one that the first `depth` steps of every part lead
// to. A part for which the value has no place is mentioned by the piece as a whole.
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

}  // namespace

AttributePath starting_with(std::string name, const AttributePath& steps) {
  AttributePath path{std::move(name)};
  path.insert(path.end(), steps.begin(), steps.end());
  return path;
}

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
