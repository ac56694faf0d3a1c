#include "ingest/language/scope.hpp"

#include "ingest/language/operators.hpp"

namespace tfreach::ingest {

Value collect_instances(Repetition repetition, const std::vector<std::pair<InstanceKey, Value>>& instances) {
  std::vector<Value> items;
  Value::Members members;
  for (const auto& [key, value] : instances) {
    const auto* index = std::get_if<std::int64_t>(&key);
    const auto* name = std::get_if<std::string>(&key);
    if (repetition == Repetition::count && index != nullptr) {
      if (static_cast<std::size_t>(*index) >= kMaxValueSize) throw TooMuchWork();
      // A partial plan may leave gaps.
      items.resize(std::max<std::size_t>(items.size(), *index + 1), Value::opaque());
      items[*index] = value;
    } else if (repetition == Repetition::for_each && name != nullptr) {
      members.emplace_back(*name, value);
    } else if (repetition == Repetition::single || repetition == Repetition::enabled) {
      return value;
    }
  }
  switch (repetition) {
    case Repetition::count: return Value::tuple(std::move(items));
    case Repetition::for_each: return Value::object(std::move(members));
    case Repetition::enabled: return {};
    default: return Value::opaque();
  }
}

const Value& whole_module(CallInstances& call) {
  if (call.whole) return *call.whole;
  std::vector<std::pair<InstanceKey, Value>> instances;
  instances.reserve(call.instances.size());
  for (const auto& [key, scope] : call.instances) {
    instances.emplace_back(key, Value::object({scope->outputs.begin(), scope->outputs.end()}));
  }
  const Value all = collect_instances(call.repetition, instances);
  return call.whole.emplace(call.unlisted ? unsure_of({&all, 1}).with(call.unlisted) : all);
}

}  // namespace tfreach::ingest
