// Functions that compare the elements of collections with one another.
#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "ingest/language/conversion.hpp"
#include "ingest/language/functions/function.hpp"
#include "ingest/language/known_length.hpp"

namespace tfreach::ingest {
namespace {

struct Before {
  bool operator()(const Value& a, const Value& b) const { return compare(a, b) < 0; }
};
using Ordered = std::set<Value, Before>;

Ordered ordered(const Value& list) {
  const auto items = list.items();
  return {items.begin(), items.end()};
}

template <typename Keep>
Value kept(const Value& list, Keep keep) {
  std::vector<Value> items;
  for (const Value& item : list.items()) {
    if (keep(item)) items.push_back(item.bare());
  }
  return Value::sequence_of(list.type(), std::move(items));
}

Value compact(Arguments args) {
  return kept(args[0], [](const Value& item) { return !item.text().empty(); });
}

Value distinct(Arguments args) {
  Ordered seen;
  return kept(args[0], [&](const Value& item) { return seen.insert(item).second; });
}

// Any unknown element leaves every element unknown, but the length is kept.
Value sort(Arguments args) {
  const Value& list = args[0];
  args.context().spend(list.size());
  std::vector<Cause> causes = list.causes();
  for (Cause& cause : causes) cause.left = Refinement::between(cause.left.least, cause.left.most);
  if (list.is(Value::Kind::opaque)) return Value::opaque({}, list.type(), Refinement::never_null()).with(causes);
  causes.push_back({list.bare().deep(), Refinement::of_length(list.length())});
  if (!list.is_concrete()) return Value::opaque({}, list.type(), Refinement::of_length(list.length())).with(causes);
  std::vector<Value> items;
  for (const Value& item : list.bare().items()) {
    if (item.is(Value::Kind::null)) return Value::error().with(causes);
    items.push_back(item.bare());
  }
  std::sort(items.begin(), items.end(), Before());
  return with_length_known(Value::list(Type::string(), std::move(items)).with(causes), args.dialect());
}

// Converts the sets to one type of element. An empty literal, which has no such type, plays no part in choosing it.
std::vector<Value> of_one_type(Arguments sets) {
  std::vector<Type> types;
  for (const Value& set : sets) {
    if (set.length() > 0 || !set.type().element().is(Type::Kind::any)) types.push_back(set.type().element());
  }
  const auto element = types.empty() ? Type::any() : unify(types);
  if (!element) throw InvalidCall();
  // Whether Terraform settles the `any` of a nested empty collection, or fails, turns on the order of its steps.
  const auto differs = [&](const Type& type) { return type != *element; };
  if (element->has_any() && std::any_of(types.begin(), types.end(), differs)) throw Unevaluable();
  std::vector<Value> converted;
  for (const Value& set : sets) converted.push_back(as_type(set, Type::set(*element)));
  return converted;
}

Value setunion(Arguments args) {
  const std::vector<Value> sets = of_one_type(args);
  std::vector<Value> all;
  for (const Value& set : sets) {
    args.context().spend(set.size());
    for (Value& item : set.items()) all.push_back(std::move(item));
  }
  return Value::sequence_of(sets[0].type(), std::move(all));
}

Value setintersection(Arguments args) {
  const std::vector<Value> sets = of_one_type(args);
  Value common = sets[0];
  for (const Value& set : sets) {
    const Ordered other = ordered(set);
    common = kept(common, [&](const Value& item) { return other.contains(item); });
  }
  return common;
}

Value setsubtract(Arguments args) {
  const std::vector<Value> sets = of_one_type(args);
  const Ordered other = ordered(sets[1]);
  return kept(sets[0], [&](const Value& item) { return !other.contains(item); });
}

Value matchkeys(Arguments args) {
  const auto type = unify(std::vector{args[1].type(), args[2].type()});
  if (!type || args[0].length() != args[1].length()) throw InvalidCall();
  const Value keys = as_type(args[1], *type);
  const Ordered wanted = ordered(as_type(args[2], *type));
  std::size_t index = 0;
  return kept(args[0], [&](const Value&) { return wanted.contains(keys.at(index++)); });
}

Value transpose(Arguments args) {
  std::map<std::string, std::vector<Value>> groups;
  for (std::size_t index = 0; index < args[0].length(); ++index) {
    const Value list = args[0].at(index);
    for (const Value& item : as_sequence(list).items()) groups[as_text(item)].push_back(args[0].key_value(index));
  }
  Value::Members members;
  for (auto& [key, items] : groups) members.emplace_back(key, Value::list(Type::string(), std::move(items)));
  return Value::map(Type::list(Type::string()), std::move(members));
}

}  // namespace

std::span<const Function> set_functions() {
  static const auto kFunctions = [] {
    const Type strings = Type::list(Type::string());
    const Type list = Type::list(Type::any());
    const Type set = Type::set(Type::any());
    const Parameter united{set, OnUnknown::rearranges};
    return std::vector<Function>{
        {.name = "compact", .parameters = {{strings}}, .result = strings, .compute = compact},
        {.name = "distinct", .parameters = {{list}}, .result = list, .compute = distinct},
        {.name = "matchkeys", .parameters = {{list}, {list}, {list}}, .result = list, .compute = matchkeys},
        {.name = "setintersection",
         .parameters = {{set}},
         .variadic = {{set}},
         .result = set,
         .compute = setintersection},
        {.name = "setsubtract", .parameters = {{set}, {set}}, .result = set, .compute = setsubtract},
        {.name = "setunion", .parameters = {united}, .variadic = united, .result = set, .compute = setunion},
        {.name = "sort", .parameters = {{strings, OnUnknown::handled}}, .result = strings, .compute = sort},
        {.name = "transpose",
         .parameters = {{Type::map(strings), OnUnknown::embeds}},
         .result = Type::map(strings),
         .compute = transpose},
    };
  }();
  return kFunctions;
}

}  // namespace tfreach::ingest
