// Functions that pick or rearrange the parts of a collection, so that known parts survive beside unknown ones.
#include <algorithm>
#include <utility>
#include <vector>

#include "ingest/language/conversion.hpp"
#include "ingest/language/functions/function.hpp"
#include "ingest/language/operators.hpp"

namespace tfreach::ingest {
namespace {

using Kind = Value::Kind;

// How a result turns unknown with `argument`: with `left` known of it, or with no type if the argument has none.
std::vector<Cause> following(const Value& argument, const Refinement& left, Looseness looseness = kExact) {
  std::vector<Cause> causes = argument.causes();
  for (Cause& cause : causes)
    cause = {cause.trace.loosened(looseness), cause.left.typed ? left : Refinement::untyped()};
  return causes;
}

// What is known of an element that an unknown key picks.
Refinement left_of_element(const Value& collection) {
  return {.typed = !collection.is_tuple() && !collection.is_object()};
}

// The type of a sequence of the same elements: a tuple's own, or else a list.
Type type_in_sequence(const Value& collection) {
  if (collection.is_tuple() || collection.is_object()) return Type::any();
  const Type type = collection.type();
  return type.is_vague() ? Type::sequence() : Type::list(type.element());
}

const Value& as_list(const Value& value) {
  if (as_sequence(value).is(Kind::set)) throw InvalidCall();
  return value;
}

// Function::refine for a result that is as long as its argument. An argument of a vague type may be a tuple or an
// object, whose length stays known.
Refinement as_long(Arguments args, std::size_t unknown, const Refinement& left) {
  const bool vague = args[unknown].type().is_vague();
  return vague ? Refinement::between(left.least, left.most) : Refinement::never_null();
}

// Function::refine for a result that is made of the elements of the argument at `kSequence`, as the other arguments
// say. If that is a tuple, the type of the result depends on those others, and is lost when one of them turns unknown.
template <std::size_t kSequence>
Refinement shaped_by_others(Arguments args, std::size_t unknown, const Refinement& /*left*/) {
  return unknown != kSequence && args[kSequence].is_tuple() ? Refinement::untyped() : Refinement::never_null();
}

Value element(Arguments args) {
  const Value& list = as_list(args[0]);
  const auto size = static_cast<std::int64_t>(list.length());
  const std::vector<Cause> by_index = following(args[1], left_of_element(list), kLossy);
  if (size == 0) return Value::error(list.is_tuple() ? Trace() : list.shape()).with(by_index);
  const std::int64_t index = size == 1 && args[1].is(Kind::opaque) ? 0 : as_integer(args[1]);
  if (index < 0 && args.dialect().negative_element.is_absent()) return Value::error(list.shape()).with(by_index);
  return list.at((index % size + size) % size).with(by_index).with(following(list.bare(), {}, kLossy));
}

Value lookup(Arguments args) {
  if (args.size() > 3) throw InvalidCall();
  const Value& map = as_map(args[0]);
  Value fallback = Value::error();
  if (args.size() > 2) fallback = map.is_object() ? args[2] : as_type(args[2], map.type().element());
  const std::vector<Cause> by_key = following(args[1], left_of_element(map), kLossy);
  if (args[1].is(Kind::opaque)) return unsure_of(args).with(following(map, {}, kLossy)).with(by_key);
  if (const auto found = map.find(args[1].text())) return found->with(by_key);
  return fallback.with(following(map, {}, kLossy)).with(by_key);
}

Value one(Arguments args) {
  const Value& list = as_sequence(args[0]);
  if (list.length() > 1) return Value::error(list.is_tuple() ? list.shape().loosened(kMentioned) : list.shape());
  if (list.length() == 1) return list.at(0).with(list.length_cause().trace);
  return Value::null(list.is_tuple() ? Type::any() : list.type().element()).with(following(list, {}));
}

// The result of `concat` or `merge` if an argument is opaque, and else nothing.
std::optional<Value> opaque_join(Arguments args, const Type& type) {
  if (std::none_of(args.begin(), args.end(), [](const Value& part) { return part.is(Kind::opaque); }))
    return std::nullopt;
  std::vector<Cause> causes;
  for (const Value& part : args) causes.push_back({part.shape().loosened(kLossy), Refinement::untyped()});
  return Value::opaque({}, type, Refinement::never_null()).with(unsure_of(args).added_causes()).with(causes);
}

// How the result of `concat` or `merge` turns unknown with an argument. A list or a map keeps its type. A `structure`,
// a tuple or an object, has its length in its type, so it does only if the argument keeps its shape.
std::vector<Cause> causes_of_join(Arguments args, bool structure) {
  std::vector<Cause> causes;
  for (const Value& part : args) {
    for (const Cause& cause : part.causes()) {
      const bool typed = structure ? part.keeps_shape(cause.left) : cause.left.typed;
      causes.push_back({cause.trace, typed ? Refinement::never_null() : Refinement::untyped()});
    }
  }
  return causes;
}

Value concat(Arguments args) {
  if (auto result = opaque_join(args, Type::sequence())) return *result;
  std::vector<Type> types;
  for (const Value& list : args) types.push_back(type_in_sequence(as_list(list)));
  const bool has_tuple = std::ranges::any_of(args, &Value::is_tuple);
  const bool vague = std::ranges::any_of(types, &Type::is_vague);
  const Type type = has_tuple ? Type::any() : vague ? Type::sequence() : unify(types).value_or(Type::any());
  std::vector<Value> items;
  for (const Value& list : args) {
    const auto more = (type.is_collection() ? as_type(list.bare(), type) : list.bare()).items();
    if (items.size() + more.size() > kMaxValueSize) throw TooMuchWork();
    items.insert(items.end(), more.begin(), more.end());
  }
  return Value::sequence_of(type, std::move(items)).with(causes_of_join(args, type.is(Type::Kind::any)));
}

// Maps of one type make a map, and anything else an object.
Type merged_type(Arguments args) {
  if (args.empty() || std::ranges::any_of(args, &Value::is_object)) return Type::any();
  std::optional<bool> alike = true;
  for (const Value& map : args) {
    if (const auto same = same_type(map.type(), args[0].type()); same != true) alike = same;
    if (alike == false) return Type::any();
  }
  return !alike ? Type::mapping() : args[0].type().is(Type::Kind::map) ? args[0].type() : Type::any();
}

Value merge(Arguments args) {
  if (auto result = opaque_join(args, Type::mapping())) return *result;
  Value::Members members;
  bool untyped = false;
  for (const Value& map : args) {
    if (map.is(Kind::null)) {
      const Type type = map.type();
      untyped = untyped || type.is(Type::Kind::any);
      if (!untyped && (type.is_primitive() || type.is_sequence())) throw InvalidCall();
      continue;
    }
    if (members.size() + as_map(map).length() > kMaxValueSize) throw TooMuchWork();
    for (auto& member : map.bare().members()) members.push_back(std::move(member));
  }
  const Type type = merged_type(args);
  std::vector<Cause> causes = causes_of_join(args, type.is(Type::Kind::any));
  for (Cause& cause : causes) cause.left = untyped ? Refinement::untyped() : cause.left;
  return Value::mapping_of(type, std::move(members)).with(causes);
}

void flatten_into(const Value& list, std::vector<Value>& items, std::vector<Trace>& shapes,
                  EvaluationContext& context) {
  context.spend(list.length());
  shapes.push_back(list.shape());
  for (const Value& item : list.bare().items()) {
    if (item.is_sequence()) {
      flatten_into(item, items, shapes, context);
      continue;
    }
    const Type type = item.is(Kind::map) ? Type::mapping() : item.type();
    if (item.is(Kind::opaque) && !type.is_primitive() && !type.is_mapping()) throw Unevaluable();
    // An unknown element that may be a list leaves the length unknown.
    for (const Cause& cause : item.causes()) {
      if (!cause.left.typed || type.is_sequence()) shapes.push_back(cause.trace.loosened(kUnknownOnly));
    }
    items.push_back(item);
  }
}

Value flatten(Arguments args) {
  std::vector<Value> items;
  std::vector<Trace> shapes;
  flatten_into(as_sequence(args[0]), items, shapes, args.context());
  return Value::tuple(std::move(items)).with(Trace::join(shapes), Refinement::untyped());
}

Value slice(Arguments args) {
  const std::int64_t begin = as_integer(args[1]);
  const std::int64_t end = as_integer(args[2]);
  if (begin < 0 || end < begin || std::cmp_greater(end, as_list(args[0]).length())) throw InvalidCall();
  std::vector<Value> items;
  for (std::int64_t index = begin; index < end; ++index) items.push_back(args[0].at(index));
  return Value::sequence_of(type_in_sequence(args[0]), std::move(items));
}

Value reverse(Arguments args) {
  auto items = as_sequence(args[0]).items();
  std::reverse(items.begin(), items.end());
  // The unknown elements of a set come last, and so move the others.
  const Trace reordered = args[0].length_cause().trace.loosened(kMentioned);
  for (Value& item : items) item = item.with(reordered);
  return Value::sequence_of(type_in_sequence(args[0]), std::move(items));
}

Value chunklist(Arguments args) {
  const auto items = args[0].items();
  const std::int64_t size = as_integer(args[1]);
  if (size < 0) throw InvalidCall();
  const Type type = args[0].type();
  std::vector<Value> chunks;
  for (auto begin = items.begin(); begin != items.end();) {
    const auto end = size == 0 || items.end() - begin < size ? items.end() : begin + size;
    chunks.push_back(Value::sequence_of(type, {begin, end}));
    begin = end;
  }
  return Value::list(type, std::move(chunks));
}

Value keys(Arguments args) {
  const Value& map = as_map(args[0]);
  std::vector<Value> items;
  items.reserve(map.length());
  for (std::size_t index = 0; index < map.length(); ++index) items.push_back(map.key_value(index));
  std::vector<Cause> causes;
  for (const Cause& cause : map.causes()) {
    if (!map.keeps_shape(cause.left))
      causes.push_back({cause.trace.loosened(kLossy), cause.left.typed ? Refinement::never_null() : cause.left});
  }
  const Type type = type_in_sequence(map);
  return Value::sequence_of(type.is_collection() ? Type::list(Type::string()) : type, std::move(items)).with(causes);
}

Value values(Arguments args) { return Value::sequence_of(type_in_sequence(as_map(args[0])), args[0].items()); }

Value zipmap(Arguments args) {
  if (args[0].length() != as_list(args[1]).length()) throw InvalidCall();
  Value::Members members;
  for (std::size_t index = 0; index < args[0].length(); ++index)
    members.emplace_back(as_text(args[0].at(index)), args[1].at(index));
  const Type list = type_in_sequence(args[1]);
  const Type type = list.is_collection() ? Type::map(list.element()) : list.is_vague() ? Type::mapping() : list;
  return Value::mapping_of(type, std::move(members));
}

// The first argument that is not null or an empty string. Those before it count only by being empty, so their
// traces are lossy.
Value coalesce(Arguments args) {
  std::vector<Type> types;
  for (const Value& value : args) types.push_back(value.type());
  const auto type = unify(types);
  if (!type) throw InvalidCall();
  const bool others_give_type = args.size() > 1 && type->is_primitive();
  std::vector<Cause> causes;
  for (std::size_t index = 0; index < args.size(); ++index) {
    const Value value = as_type(args[index], *type);
    const bool is_text = !value.is_collection() && same_type(value.type(), Type::string()) != false;
    const bool empty = value.is(Kind::null) || (value.is(Kind::string) && value.text().empty());
    const bool unsure = value.is(Kind::opaque) && (value.may_be_null() || (is_text && value.known().least < 1));
    for (const Cause& cause : args[index].added_causes()) {
      const bool typed = !type->is(Type::Kind::any) && (cause.left.typed || others_give_type);
      causes.push_back(
          {cause.trace.loosened(empty ? kLossy : kExact), typed ? Refinement::never_null() : Refinement::untyped()});
    }
    if (unsure) {
      const Type known_type = type->has_any() ? Type::unsure() : *type;
      return Value::opaque({}, known_type, Refinement::never_null())
          .with(unsure_of(args.subspan(index)).deep(), Refinement::never_null())
          .with(causes);
    }
    if (!empty) return value.bare().with(causes);
  }
  return Value::error().with(causes);
}

Value coalescelist(Arguments args) {
  for (const Value& list : args) {
    const Type type = list.is_tuple() ? Type::sequence() : list.type();
    if (type.is(Type::Kind::set) || (!type.is_sequence() && !type.is(Type::Kind::unsure))) throw InvalidCall();
  }
  Trace passed;
  for (std::size_t index = 0; index < args.size(); ++index) {
    const Value& list = args[index];
    const bool has_items = list.is(Kind::opaque) ? list.known().least >= 1 : list.length() > 0;
    if (has_items) return list.bare().with(passed | list.added(), Refinement::untyped());
    if (list.is(Kind::opaque)) {
      return Value::opaque({}, Type::sequence(), Refinement::never_null())
          .with(unsure_of(args.subspan(index)).deep() | passed | list.shape(), Refinement::untyped());
    }
    passed |= list.shape().loosened(kLossy);
  }
  return Value::error(passed);
}

Value setproduct(Arguments args) {
  std::vector<std::vector<Value>> rows(1);
  std::vector<Type> columns;
  std::vector<Cause> causes;
  for (const Value& given : args) {
    const Value list = as_sequence(given).is(Kind::set) ? given : as_type(given, Type::list(Type::any()));
    if (rows.size() * list.length() * args.size() > kMaxValueSize) throw TooMuchWork();
    const auto items = list.bare().items();
    std::vector<std::vector<Value>> longer;
    for (const auto& row : rows) {
      for (const Value& item : items) longer.emplace_back(row).push_back(item);
    }
    rows = std::move(longer);
    columns.push_back(list.type().element());
    for (Cause& cause : following(given, Refinement::never_null())) causes.push_back(std::move(cause));
    causes.push_back({given.length_cause().trace, Refinement::between(1, Refinement::kUnbounded)});
  }
  std::vector<Value> tuples;
  tuples.reserve(rows.size());
  for (auto& row : rows) tuples.push_back(Value::tuple(std::move(row)));
  const Type row = Type::tuple(std::move(columns));
  const bool any_set = std::any_of(args.begin(), args.end(), [](const Value& list) { return list.is(Kind::set); });
  return Value::sequence_of(any_set ? Type::set(row) : Type::list(row), std::move(tuples)).with(causes);
}

}  // namespace

std::span<const Function> collection_functions() {
  static const auto kFunctions = [] {
    const Parameter traced{.on_unknown = OnUnknown::handled};
    const Parameter traced_or_null{.on_unknown = OnUnknown::handled, .allow_null = true, .allow_untyped = true};
    const Parameter rearranged{.on_unknown = OnUnknown::rearranges};
    const Parameter position{Type::number()};
    const Type sequence = Type::sequence();
    return std::vector<Function>{
        {.name = "chunklist",
         .parameters = {{Type::list(Type::any()), OnUnknown::rearranges}, position},
         .result = Type::list(Type::any()),
         .compute = chunklist},
        {.name = "coalesce", .variadic = traced_or_null, .compute = coalesce},
        {.name = "coalescelist", .parameters = {traced_or_null}, .variadic = traced_or_null, .compute = coalescelist},
        {.name = "concat", .parameters = {traced}, .variadic = traced, .compute = concat},
        {.name = "element", .parameters = {traced, {Type::number(), OnUnknown::handled}}, .compute = element},
        {.name = "flatten", .parameters = {traced}, .result = sequence, .compute = flatten},
        {.name = "keys", .parameters = {traced}, .result = sequence, .compute = keys},
        {.name = "lookup",
         .parameters = {traced, {Type::string(), OnUnknown::handled}},
         .variadic = traced_or_null,
         .compute = lookup},
        {.name = "merge", .variadic = traced_or_null, .compute = merge},
        {.name = "one", .parameters = {traced}, .compute = one},
        {.name = "reverse", .parameters = {rearranged}, .result = sequence, .compute = reverse, .refine = as_long},
        {.name = "setproduct",
         .parameters = {traced, traced},
         .variadic = traced,
         .result = sequence,
         .compute = setproduct},
        {.name = "slice",
         .parameters = {rearranged, position, position},
         .result = sequence,
         .compute = slice,
         .refine = shaped_by_others<0>},
        {.name = "values", .parameters = {rearranged}, .result = sequence, .compute = values, .refine = as_long},
        {.name = "zipmap",
         .parameters = {{Type::list(Type::string()), OnUnknown::embeds}, rearranged},
         .result = Type::mapping(),
         .compute = zipmap,
         .refine = shaped_by_others<1>},
    };
  }();
  return kFunctions;
}

}  // namespace tfreach::ingest
