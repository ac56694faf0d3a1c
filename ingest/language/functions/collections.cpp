// Functions that pick or rearrange the parts of a collection, so that known parts survive beside unknown ones.
#include <algorithm>
#include <array>

#include "ingest/language/functions/function.hpp"
#include "ingest/language/operators.hpp"

namespace tfreach::ingest {
namespace {

using Kind = Value::Kind;

// What decides which parts a result has is not itself copied into it.
Trace deciding(const Value& value) { return value.shape().loosened(kLossy); }

Trace measuring(const Value& value) { return deciding(value).loosened(kMeasured); }

Value reshaped(const Value& result, Trace trace) { return result.with(trace, Refinement::not_null); }

Value same(Arguments args) { return args[0]; }

Value length(Arguments args) {
  const Value& value = args[0];
  if (value.is(Kind::opaque)) return reshaped(Value::opaque(), deciding(value));
  if (value.is_collection()) return reshaped(Value::number(static_cast<double>(value.length())), measuring(value));
  const std::string text = as_text(value);
  const auto characters = std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; });
  return reshaped(Value::number(static_cast<double>(characters)), deciding(value));
}

Value element(Arguments args) {
  const auto size = static_cast<std::int64_t>(as_sequence(args[0]).length());
  if (size == 0) return Value::error(args[0].shape());
  if (size == 1) return args[0].at(0).with(deciding(args[1]) | deciding(args[0].bare()));
  return args[0].at((as_integer(args[1]) % size + size) % size).with(deciding(args[1]) | deciding(args[0].bare()));
}

Value lookup(Arguments args) {
  if (const auto found = as_map(args[0]).find(as_text(args[1]))) return found->with(deciding(args[1]));
  return (args.size() > 2 ? args[2] : Value::error()).with(deciding(args[0]) | deciding(args[1]));
}

Value one(Arguments args) {
  if (as_sequence(args[0]).length() > 1) return Value::error(args[0].shape());
  return args[0].length() == 0 ? Value().with(args[0].shape()) : args[0].at(0);
}

Value concat(Arguments args) {
  std::vector<Value> items;
  Trace shape;
  for (const Value& list : args) {
    const auto more = as_sequence(list).bare().items();
    items.insert(items.end(), more.begin(), more.end());
    shape |= list.shape();
  }
  return reshaped(Value::list(std::move(items)), shape);
}

void flatten_into(const Value& list, std::vector<Value>& items, std::vector<Trace>& shapes) {
  shapes.push_back(list.shape());
  for (const Value& item : list.bare().items()) {
    if (item.is(Kind::opaque)) throw Unevaluable();  // it may be a list
    if (item.is_sequence()) {
      flatten_into(item, items, shapes);
    } else {
      if (item.refinement() == Refinement::untyped) shapes.push_back(item.added().loosened(kUnknownOnly));
      items.push_back(item);
    }
  }
}

Value flatten(Arguments args) {
  std::vector<Value> items;
  std::vector<Trace> shapes;
  flatten_into(as_sequence(args[0]), items, shapes);
  return reshaped(Value::list(std::move(items)), Trace::join(shapes));
}

Value slice(Arguments args) {
  const std::int64_t begin = as_integer(args[1]);
  const std::int64_t end = as_integer(args[2]);
  if (begin < 0 || end < begin || end > static_cast<std::int64_t>(as_sequence(args[0]).length())) throw InvalidCall();
  std::vector<Value> items;
  for (std::int64_t index = begin; index < end; ++index) items.push_back(args[0].bare().at(index));
  return reshaped(Value::list(std::move(items)), args[0].shape() | deciding(args[1]) | deciding(args[2]));
}

Value reverse(Arguments args) {
  auto items = as_sequence(args[0]).bare().items();
  std::reverse(items.begin(), items.end());
  return reshaped(Value::list(std::move(items)), args[0].shape());
}

Value chunklist(Arguments args) {
  const auto items = as_sequence(args[0]).bare().items();
  const std::int64_t size = as_integer(args[1]);
  if (size < 0) throw InvalidCall();
  std::vector<Value> chunks;
  for (auto begin = items.begin(); begin != items.end();) {
    const auto end = size == 0 || items.end() - begin < size ? items.end() : begin + size;
    chunks.push_back(Value::list({begin, end}));
    begin = end;
  }
  return reshaped(Value::list(std::move(chunks)), args[0].shape() | deciding(args[1]));
}

Value merge(Arguments args) {
  Value::Members members;
  std::vector<Trace> shapes;
  for (const Value& map : args) {
    shapes.push_back(map.shape());
    if (map.is(Kind::null)) continue;
    for (std::size_t index = 0; index < as_map(map).length(); ++index)
      members.emplace_back(map.key(index), map.bare().at(index));
  }
  return reshaped(Value::map(std::move(members)), Trace::join(shapes));
}

Value keys(Arguments args) {
  std::vector<Value> items;
  for (std::size_t index = 0; index < as_map(args[0]).length(); ++index) items.push_back(args[0].key_value(index));
  return reshaped(Value::list(std::move(items)), measuring(args[0]));
}

Value values(Arguments args) { return reshaped(Value::list(as_map(args[0]).bare().items()), args[0].shape()); }

Value zipmap(Arguments args) {
  if (as_sequence(args[0]).length() != as_sequence(args[1]).length()) throw InvalidCall();
  Value::Members members;
  for (std::size_t index = 0; index < args[0].length(); ++index) {
    members.emplace_back(as_text(args[0].at(index)), args[1].bare().at(index));
  }
  return reshaped(Value::map(std::move(members)), args[0].deep() | args[1].shape());
}

// The first argument that is not empty. Those before it decide only by being empty.
Value first_filled(Arguments args, bool (*is_empty)(const Value&)) {
  Trace passed;
  for (std::size_t index = 0; index < args.size(); ++index) {
    const Value& value = args[index];
    if (value.is_opaque_text()) return reshaped(value.bare(), passed | value.added());
    if (value.is(Kind::opaque)) return reshaped(unsure_of(args.subspan(index)), passed | value.shape());
    if (!value.is(Kind::null) && !is_empty(value)) return reshaped(value.bare(), passed | value.added());
    passed |= deciding(value);
  }
  return Value::error(passed);
}

Value coalesce(Arguments args) {
  return first_filled(args, [](const Value& value) { return value.is(Kind::string) && value.text().empty(); });
}

Value coalescelist(Arguments args) {
  return first_filled(args, [](const Value& value) { return value.length() == 0; });
}

// Where the value is among the elements, and what could leave that unknown.
std::pair<std::size_t, Trace> search(const Value& list, const Value& wanted) {
  if (!as_sequence(list).is_concrete() || !wanted.is_concrete()) throw Unevaluable();
  for (std::size_t index = 0; index < list.length(); ++index) {
    const Value item = list.bare().at(index);
    if (equal(item, wanted)) return {index, (list.shape() | item.deep() | wanted.deep()).loosened(kLossy)};
  }
  return {list.length(), (list.deep() | wanted.deep()).loosened(kLossy)};
}

Value contains(Arguments args) {
  const auto [index, trace] = search(args[0], args[1]);
  return reshaped(Value::boolean(index < args[0].length()), trace);
}

Value index_of(Arguments args) {
  auto [found, trace] = search(args[0], args[1]);
  if (found == args[0].length()) return Value::error(trace);
  for (std::size_t before = 0; before < found && args[0].deep(); ++before)
    trace |= args[0].at(before).deep().loosened(kLossy);
  return reshaped(Value::number(static_cast<double>(found)), trace);
}

Value anytrue(Arguments args) {
  Value result = Value::boolean(false);
  for (const Value& item : as_sequence(args[0]).items()) {
    result = apply_binary("||", result, item.is(Kind::null) ? Value::boolean(false).with(item.deep()) : item,
                          ShortCircuit::yes);
  }
  return reshaped(result, deciding(args[0]));
}

// It stops at the first element that is unknown or false.
Value alltrue(Arguments args) {
  Trace seen = deciding(args[0]);
  for (const Value& item : as_sequence(args[0]).items()) {
    seen |= deciding(item);
    if (item.is(Kind::null) || !as_truth(item)) return reshaped(Value::boolean(false), seen);
  }
  return reshaped(Value::boolean(true), seen);
}

Value tolist(Arguments args) {
  if (!args[0].is(Kind::set)) return args[0];
  return Value::list(args[0].bare().items()).with(args[0].shape());
}

Value toset(Arguments args) {
  return args[0].is(Kind::list) ? Value::set(args[0].bare().items()).with(args[0].shape()) : args[0];
}

Value setproduct(Arguments args) {
  std::vector<std::vector<Value>> rows(1);
  Trace shape;
  for (const Value& list : args) {
    if (rows.size() * as_sequence(list).length() * args.size() > kMaxValueSize) throw TooMuchWork();
    const auto items = list.bare().items();
    std::vector<std::vector<Value>> longer;
    for (const auto& row : rows) {
      for (const Value& item : items) longer.emplace_back(row).push_back(item);
    }
    rows = std::move(longer);
    shape |= list.shape();
  }
  std::vector<Value> tuples;
  tuples.reserve(rows.size());
  for (auto& row : rows) tuples.push_back(Value::list(std::move(row)));
  const bool any_set = std::any_of(args.begin(), args.end(), [](const Value& list) { return list.is(Kind::set); });
  return reshaped(any_set ? Value::set(std::move(tuples)) : Value::list(std::move(tuples)), shape);
}

constexpr Passing kSelects = Passing::selects;

constexpr auto kCollectionFunctions = std::to_array<Function>({
    {"alltrue", 1, kSelects, alltrue},
    {"anytrue", 1, kSelects, anytrue},
    {"chunklist", 2, kSelects, chunklist},
    {"coalesce", 1, kSelects, coalesce},
    {"coalescelist", 1, kSelects, coalescelist},
    {"concat", 1, kSelects, concat},
    {"contains", 2, kSelects, contains},
    {"element", 2, kSelects, element},
    {"flatten", 1, kSelects, flatten},
    {"index", 2, kSelects, index_of},
    {"keys", 1, kSelects, keys},
    {"length", 1, kSelects, length},
    {"lookup", 2, kSelects, lookup},
    {"merge", 0, kSelects, merge},
    {"nonsensitive", 1, kSelects, same},
    {"one", 1, kSelects, one},
    {"reverse", 1, kSelects, reverse},
    {"sensitive", 1, kSelects, same},
    {"setproduct", 2, kSelects, setproduct},
    {"slice", 3, kSelects, slice},
    {"tolist", 1, kSelects, tolist},
    {"tomap", 1, kSelects, same},
    {"toset", 1, kSelects, toset},
    {"values", 1, kSelects, values},
    {"zipmap", 2, kSelects, zipmap},
});

}  // namespace

std::span<const Function> collection_functions() { return kCollectionFunctions; }

}  // namespace tfreach::ingest
