// Functions that compare the elements of collections, so that one unknown element leaves the whole result unknown.
#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "ingest/language/functions/function.hpp"

namespace tfreach::ingest {
namespace {

struct Before {
  bool operator()(const Value& a, const Value& b) const { return compare(a, b) < 0; }
};
using Ordered = std::set<Value, Before>;

Ordered ordered(const Value& list) {
  const auto items = as_sequence(list).items();
  return {items.begin(), items.end()};
}

template <typename Keep>
std::vector<Value> kept(const Value& list, Keep keep) {
  std::vector<Value> items;
  for (const Value& item : as_sequence(list).items()) {
    if (keep(item)) items.push_back(item);
  }
  return items;
}

Value compact(Arguments args) {
  return Value::list(
      kept(args[0], [](const Value& item) { return !item.is(Value::Kind::null) && !as_text(item).empty(); }));
}

Value distinct(Arguments args) {
  Ordered seen;
  return Value::list(kept(args[0], [&](const Value& item) { return seen.insert(item).second; }));
}

Value sort(Arguments args) {
  std::vector<Value> items;
  for (const Value& item : as_sequence(args[0]).items()) items.push_back(Value::string(as_text(item)));
  std::sort(items.begin(), items.end(), Before());
  return Value::list(std::move(items));
}

Value setunion(Arguments args) {
  Ordered all;
  for (const Value& list : args) all.merge(ordered(list));
  return Value::set({all.begin(), all.end()});
}

Value setintersection(Arguments args) {
  Value common = args[0];
  for (const Value& list : args) {
    const Ordered other = ordered(list);
    common = Value::set(kept(common, [&](const Value& item) { return other.contains(item); }));
  }
  return common;
}

Value setsubtract(Arguments args) {
  const Ordered other = ordered(args[1]);
  return Value::set(kept(args[0], [&](const Value& item) { return !other.contains(item); }));
}

Value matchkeys(Arguments args) {
  if (as_sequence(args[0]).length() != as_sequence(args[1]).length()) throw InvalidCall();
  const Ordered wanted = ordered(args[2]);
  std::size_t index = 0;
  return Value::list(kept(args[0], [&](const Value&) { return wanted.contains(args[1].at(index++)); }));
}

Value transpose(Arguments args) {
  std::map<std::string, std::vector<Value>> groups;
  for (std::size_t index = 0; index < as_map(args[0]).length(); ++index) {
    const Value list = args[0].at(index);
    for (const Value& item : as_sequence(list).items()) groups[as_text(item)].push_back(args[0].key_value(index));
  }
  Value::Members members;
  for (auto& [key, items] : groups) members.emplace_back(key, Value::list(std::move(items)));
  return Value::map(std::move(members));
}

constexpr auto kSetFunctions = std::to_array<Function>({
    {"compact", 1, Passing::derives, compact},
    {"distinct", 1, Passing::derives, distinct},
    {"matchkeys", 3, Passing::derives, matchkeys},
    {"setintersection", 1, Passing::derives, setintersection},
    {"setsubtract", 2, Passing::derives, setsubtract},
    {"setunion", 1, Passing::derives, setunion},
    {"sort", 1, Passing::embeds, sort},
    {"transpose", 1, Passing::embeds, transpose},
});

}  // namespace

std::span<const Function> set_functions() { return kSetFunctions; }

}  // namespace tfreach::ingest
