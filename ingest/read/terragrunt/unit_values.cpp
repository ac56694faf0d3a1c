#include "ingest/read/terragrunt/unit_values.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "ingest/language/functions/function.hpp"
#include "ingest/language/operators.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

// A leaf of a trace has an instance and a path. Here the instance is the number of a dependency, and the path leads
// into its outputs. A leaf with this instance has, in the place of a path, the reason why a value is not known.
constexpr InstanceId kReasonLeaf(UINT32_MAX);

std::vector<std::pair<const TraceNode*, std::uint8_t>> leaves_of(Trace trace) {
  std::vector<std::pair<const TraceNode*, std::uint8_t>> leaves;
  std::set<std::pair<const TraceNode*, std::uint8_t>> seen;
  std::vector<std::pair<const TraceNode*, std::uint8_t>> pending;
  if (trace) pending.emplace_back(trace.node(), kExact);
  while (!pending.empty()) {
    const auto [node, looseness] = pending.back();
    pending.pop_back();
    if (!seen.emplace(node, looseness).second) continue;
    if (node->parts.empty()) leaves.emplace_back(node, looseness);
    for (const TraceNode* part : node->parts) pending.emplace_back(part, looseness | node->looseness);
  }
  return leaves;
}

}  // namespace

Value UnitValues::unknown(const std::string& reason, Type type) {
  const Refinement known = type.is_primitive() ? Refinement::never_null() : Refinement();
  return Value::opaque(traces_.attribute(kReasonLeaf, reason), std::move(type), known);
}

Value UnitValues::outputs(std::size_t dependency, Json recorded) {
  const InstanceId id(dependency);
  if (!recorded.is_object()) return remember(traces_.attribute(id, ""), {.dependency = dependency});
  const ObjectValues& values = recorded_.emplace_back(ObjectValues{.before = recorded, .after = recorded});
  return Value::of_instance(traces_, id, values, Typing::schema, {});
}

// Values are remembered by their identity, which an opaque value has only if it has a refinement. So it is given a
// refinement that claims nothing.
Value UnitValues::remember(Trace trace, Remembered what) {
  what.value = Value::opaque(trace, Type::unsure(), Refinement::untyped());
  what.value = named(what.value, (what.deep ? "deep " : "plain ") + what.path, what.layers);
  const void* identity = what.value.identity();
  return remembered_.emplace(identity, std::move(what)).first->second.value;
}

Value UnitValues::named(const Value& result, std::string_view operation, std::span<const Value> operands) {
  return symbols_ != nullptr ? symbols_->named(result, fingerprint_of(operation), operands) : result;
}

Value UnitValues::merge(std::span<const Value> layers, bool deep, EvaluationContext& context) {
  Value plain = call(find_function("merge"), layers, context);
  if (plain.is(Value::Kind::opaque)) {
    Remembered merged{.deep = deep};
    for (const Value& layer : layers) {
      const auto inner = remembered_.find(layer.identity());
      // Layers that were merged the other way stay one value, whose parts are all in doubt.
      const bool flattens = inner != remembered_.end() && inner->second.deep == deep;
      for (const Value& each : flattens ? layers_of(layer) : std::vector{layer}) merged.layers.push_back(each);
    }
    context.spend(merged.layers.size());
    return remember(plain.deep(), std::move(merged));
  }
  if (!deep || !plain.is(Value::Kind::map)) return plain;
  Value::Members members = plain.bare().members();
  for (auto& [key, value] : members) {
    std::optional<Value> merged;
    for (const Value& layer : layers) {
      if (const auto part = layer.is(Value::Kind::map) ? find(layer, key, context) : std::nullopt)
        merged = merged ? merge_deeply(*merged, *part, context) : *part;
    }
    value = merged.value_or(value);
  }
  return Value::object(std::move(members)).with(plain.added());
}

Value UnitValues::merge_deeply(const Value& under, const Value& over, EvaluationContext& context) {
  using enum Value::Kind;
  context.spend(1);
  const std::vector both{under, over};
  if (under.is(map) && over.is(map)) return merge(both, true, context);
  if (under.is_sequence() && over.is_sequence()) {
    std::vector<Value> items = under.items();
    for (Value& item : over.items()) items.push_back(std::move(item));
    context.spend(items.size());
    return Value::tuple(std::move(items)).with(under.shape() | over.shape());
  }
  const auto may_be_collection = [](const Value& value) {
    return value.is_collection() || (value.is(opaque) && !value.type().is_primitive());
  };
  return may_be_collection(under) && may_be_collection(over)
             ? named(Value::opaque(unsure_of(both).deep() | over.deep()), "deep", both)
             : over;
}

std::optional<Value> UnitValues::find(const Value& whole, const std::string& key, EvaluationContext& context) {
  context.spend(1);
  if (!whole.is(Value::Kind::opaque)) {
    // Recorded outputs answer to any name, so that the reader of one that is missing is traced too.
    const auto part = whole.find(key);
    return part && whole.is_attribute() && part->is(Value::Kind::opaque) ? std::nullopt : part;
  }
  const auto known = remembered_.find(whole.identity());
  if (known == remembered_.end()) return named(unsure_of({&whole, 1}), '.' + key, {&whole, 1});
  const Remembered& what = known->second;
  if (what.layers.empty()) {
    const std::string path = with_name(what.path, key);
    return named(Value::opaque(traces_.attribute(InstanceId(what.dependency), path).loosened(kMentioned)), path, {});
  }
  std::optional<Value> found;
  for (const Value& layer : what.layers) {
    const auto inner = remembered_.find(layer.identity());
    const bool is_merge = inner != remembered_.end() && !inner->second.layers.empty();
    const auto part = is_merge ? named(unsure_of({&layer, 1}), '.' + key, {&layer, 1}) : find(layer, key, context);
    if (!part) continue;
    if (found && layer.is(Value::Kind::opaque)) {
      const std::vector both{*found, *part};
      found = named(unsure_of(both), "either", both);
    } else {
      found = found && what.deep ? merge_deeply(*found, *part, context) : *part;
    }
  }
  return found;
}

std::optional<Value> UnitValues::part_of(const Value& opaque, const Value& key, EvaluationContext& context) {
  const auto known = remembered_.find(opaque.identity());
  const auto name = text_of(key);
  if (known == remembered_.end() || !name) return std::nullopt;
  const Remembered& what = known->second;
  if (!what.layers.empty()) return find(opaque, *name, context).value_or(Value::error()).with(key.deep());
  const auto index = key.is(Value::Kind::number) ? integer_of(key) : std::nullopt;
  std::string path = index ? with_index(what.path, *index) : with_name(what.path, *name);
  // What a conditional has added on the way decides the part too.
  Trace trace = traces_.attribute(InstanceId(what.dependency), path) | key.deep().loosened(kLossy);
  for (const auto& [leaf, looseness] : leaves_of(opaque.deep())) {
    if (leaf->producer.instance() != what.dependency || leaf->path != what.path)
      trace |= traces_.attribute(leaf->producer.instance(), leaf->path).loosened(kLossy);
  }
  return remember(trace, {.dependency = what.dependency, .path = std::move(path)});
}

std::vector<Value> UnitValues::layers_of(const Value& value) const {
  const auto known = remembered_.find(value.identity());
  return known == remembered_.end() || known->second.layers.empty() ? std::vector{value} : known->second.layers;
}

std::vector<OutputRead> UnitValues::outputs_in(Trace trace) const {
  std::map<std::tuple<std::size_t, std::string_view>, std::uint8_t> tightest;
  for (const auto& [leaf, looseness] : leaves_of(trace)) {
    if (leaf->producer.instance() == kReasonLeaf || leaf->weight == 0) continue;
    tightest.try_emplace({leaf->producer.instance(), leaf->path}, looseness).first->second &= looseness;
  }
  std::vector<OutputRead> reads;
  for (const auto& [where, looseness] : tightest) {
    auto [dependency, path] = where;
    const bool is_shape = path.ends_with(kShapeStep);
    if (is_shape) path.remove_suffix(kShapeStep.size());
    reads.push_back({dependency, parse_attribute_path(path), looseness, is_shape});
  }
  return reads;
}

std::string UnitValues::why_unknown(const Value& value) const {
  std::set<std::string_view> reasons;
  for (const auto& [leaf, looseness] : leaves_of(value.deep())) {
    if (leaf->producer.instance() == kReasonLeaf) reasons.insert(leaf->path);
  }
  return reasons.empty() ? "" : std::string(*reasons.begin());
}

}  // namespace tfreach::ingest
