#include "ingest/analysis/preview/root_variables.hpp"

#include "ingest/analysis/flow/given_values.hpp"
#include "ingest/analysis/preview/planned_object.hpp"

namespace tfreach::ingest {
namespace {

// The value with `part` at the end of these steps. If they lead into an opaque value, that follows from the part.
Value with_part(const Value& whole, std::span<const PathStep> steps, const Value& part, Symbols& symbols) {
  if (steps.empty()) return part;
  const auto* name = std::get_if<std::string>(&steps.front());
  const auto* index = std::get_if<std::int64_t>(&steps.front());
  if (name != nullptr && whole.is(Value::Kind::map)) {
    Value::Members members = whole.members();
    members.emplace_back(*name, with_part(whole.find(*name).value_or(Value()), steps.subspan(1), part, symbols));
    return Value::object(std::move(members));
  }
  if (index != nullptr && whole.is_sequence() && std::cmp_less(*index, whole.length())) {
    std::vector<Value> items = whole.items();
    items[*index] = with_part(items[*index], steps.subspan(1), part, symbols);
    return Value::tuple(std::move(items));
  }
  const std::array operands{whole, part};
  return symbols.named(unsure_of(operands), fingerprint_of("with part"), operands);
}

Value with_passed_outputs(Value value, const Site& site, const RootOfTree& root) {
  Symbols& symbols = root.inputs.symbols;
  for (const Dependency& dependency : root.workspace.dependencies) {
    for (const PassedOutput& passed : dependency.passed) {
      if (passed.variable != site.address.name) continue;
      const std::string producer = root.inputs.neighbours.producer_of(dependency);
      const Fingerprint name = fingerprint_of(dependency.workspace + '\n' + dependency.root);
      const Value outputs =
          root.inputs.neighbours.outputs_of(producer, root.tree).value_or(symbols.make({.fingerprint = name}));
      const Value output = part_at(outputs, passed.output);
      if (output.is(Value::Kind::error)) {
        root.checked.fail({to_string(site.address), FailureReason::missing_output,
                           passed.is_copy ? std::nullopt : std::optional(Doubt::fallback), passed.place,
                           std::string(root_of(to_string(passed.output)))});
      } else if (passed.is_copy) {
        value = with_part(value, passed.within, output, symbols);
      } else {
        const Value made = part_at(value, passed.within);
        const std::array operands{made.is(Value::Kind::error) ? value : made, output};
        value = with_part(value, passed.within, symbols.named(unsure_of(operands), name, operands), symbols);
      }
    }
  }
  return value;
}

bool is_passed(const Workspace& workspace, const std::string& variable) {
  return std::ranges::any_of(workspace.dependencies, [&](const Dependency& dependency) {
    return std::ranges::count(dependency.passed, variable, &PassedOutput::variable) > 0;
  });
}

bool has_origin(const Workspace& workspace, const std::string& variable) {
  return workspace.variable_origins.contains(variable) || is_passed(workspace, variable);
}

// A required variable that no file sets must come from the environment. If the base needed it from there too, it is
// given. If the edit newly needs it from there, the plan may fail.
void check_is_given(const Site& site, const RootOfTree& root, const Value* before) {
  if (root.tree == Tree::base || root.inputs.base == nullptr || site.declaration.source->value) return;
  if (before != nullptr && !has_origin(*root.inputs.base, site.address.name)) return;
  root.checked.fail({to_string(site.address), FailureReason::missing_argument, Doubt::fallback, site.declaration.place,
                     site.address.name});
}

}  // namespace

std::optional<Value> root_variable(const Site& site, const RootOfTree& root, const Value* before) {
  const std::string& name = site.address.name;
  Symbols& symbols = root.inputs.symbols;
  const Fingerprint own = fingerprint_of(root.inputs.name + '\n' + name);
  const auto origin = root.workspace.variable_origins.find(name);
  const std::optional<Value> given = given_root_value(root.workspace, name);
  if (!has_origin(root.workspace, name)) check_is_given(site, root, before);
  if (!given && !is_passed(root.workspace, name)) return std::nullopt;
  if (origin == root.workspace.variable_origins.end()) {
    const Refinement known{.not_null = !site.declaration.source->value};
    return with_passed_outputs(symbols.make({.fingerprint = own, .exists = true}, Type::unsure(), known), site, root);
  }
  const Fingerprint written = combined(own, origin->second.fingerprint);
  const Value value = with_passed_outputs(symbols.named(given.value_or(Value::opaque()), written), site, root);
  const bool is_same = before != nullptr && difference(symbols, *before, value, true) == Difference::none;
  const bool has_cause = root.checked.influences().of(value.deep()).nearest.has_value();
  return is_same || has_cause ? value : value.with(root.checked.edit_at(origin->second.place));
}

}  // namespace tfreach::ingest
