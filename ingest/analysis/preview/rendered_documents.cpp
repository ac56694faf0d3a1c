#include "ingest/analysis/preview/rendered_documents.hpp"

#include <algorithm>

#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

// Both recurse as deep as the blocks are nested, which the parser limits.
template <typename IsUnset>
Value without_arguments(const Value& block, const std::string& path, const Body& body, const IsUnset& is_unset) {
  if (!block.is(Value::Kind::map)) return block;
  Value::Members members;
  for (auto& [name, value] : block.bare().members()) {
    const std::string inner = with_name(path, name);
    if (value.is(Value::Kind::null) || is_unset(name, value)) continue;
    if (!body.blocks.contains(inner) || !value.is_sequence()) {
      members.emplace_back(name, value);
    } else if (value.length() > 0) {
      std::vector<Value> items = value.items();
      for (Value& item : items) item = without_arguments(item, inner, body, is_unset);
      members.emplace_back(name, Value::tuple(std::move(items)));
    }
  }
  return Value::object(std::move(members));
}

// Sorts the lists of strings, and with `sorts_blocks` all lists. Unknown elements go last and keep their order, so that
// each is compared with its counterpart in the other tree.
Value in_one_order(const Value& value, bool sorts_blocks, Symbols& symbols) {
  if (value.is(Value::Kind::map)) {
    Value::Members members = value.members();
    for (auto& [name, member] : members) member = in_one_order(member, sorts_blocks, symbols);
    return Value::object(std::move(members));
  }
  if (!value.is_sequence()) return value;
  std::vector<Value> items = value.items();
  for (Value& item : items) item = in_one_order(item, sorts_blocks, symbols);
  if (sorts_blocks || std::ranges::all_of(items, [](const Value& item) { return item.is(Value::Kind::string); })) {
    std::ranges::stable_sort(
        items, {}, [&](const Value& item) { return item.is_concrete() ? symbols.fingerprint(item) : ~Fingerprint(); });
  }
  return Value::tuple(std::move(items));
}

}  // namespace

Value without_unset(const Body& body) {
  return without_arguments(body.arguments, "", body, [](const std::string&, const Value&) { return false; });
}

Value rendered_document(const PlannedObject& object, const std::string& attribute, Symbols& symbols) {
  const auto is_default = [&](const std::string& name, const Value& value) {
    const std::optional<std::string> text = text_of(value);
    return text ? follows(Convention::rendered_default, name + '=' + *text, object.address.type)
                : value.is_collection() && value.length() == 0;
  };
  Value arguments = without_arguments(object.body.arguments, "", object.body, is_default);
  const bool has_sets = follows(Convention::rendered_from_sets, attribute, object.address.type);
  if (has_sets) arguments = in_one_order(arguments, /*sorts_blocks=*/false, symbols);
  const Fingerprint operation = fingerprint_of(object.address.type + attribute);
  return symbols.make({.fingerprint = combined(operation, symbols.fingerprint(arguments)),
                       .form = Symbol::Form::injective,
                       .operation = operation,
                       .operands = {has_sets ? in_one_order(arguments, /*sorts_blocks=*/true, symbols) : arguments},
                       .is_fresh = symbols.is_fresh(arguments),
                       .exists = true},
                      Type::string(), Refinement::never_null());
}

}  // namespace tfreach::ingest
