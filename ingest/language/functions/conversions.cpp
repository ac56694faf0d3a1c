// Functions that change a value's type or its marks, and nothing else.
#include <vector>

#include "ingest/language/conversion.hpp"
#include "ingest/language/functions/function.hpp"

namespace tfreach::ingest {
namespace {

// Unlike the conversion of a variable, these forget all that was known of an unknown value.
Value converted_explicitly(const Value& value, const Type& type) {
  const Value converted = convert(value, type);
  return converted.bare().with(converted.added());
}

template <Type (*kPrimitive)()>
Value to_primitive(Arguments args) {
  return converted_explicitly(args[0], kPrimitive());
}

template <Type::Kind kKind>
Value to_collection(Arguments args) {
  return converted_explicitly(args[0], Type::collection(kKind, Type::any()));
}

Value unmarked(Arguments args) { return args[0]; }

}  // namespace

std::span<const Function> conversion_functions() {
  static const auto kFunctions = [] {
    const Parameter anything{.on_unknown = OnUnknown::handled, .allow_null = true, .allow_untyped = true};
    return std::vector<Function>{
        // Values carry no marks here. An ephemeral one is in no plan or state, so it is opaque anyway.
        {.name = "ephemeralasnull", .parameters = {anything}, .compute = unmarked},
        {.name = "issensitive", .parameters = {{.allow_null = true, .allow_untyped = true}}, .result = Type::boolean()},
        {.name = "nonsensitive", .parameters = {anything}, .compute = unmarked},
        {.name = "sensitive", .parameters = {anything}, .compute = unmarked},
        {.name = "tobool", .parameters = {anything}, .compute = to_primitive<Type::boolean>},
        {.name = "tolist", .parameters = {anything}, .compute = to_collection<Type::Kind::list>},
        {.name = "tomap", .parameters = {anything}, .compute = to_collection<Type::Kind::map>},
        {.name = "tonumber", .parameters = {anything}, .compute = to_primitive<Type::number>},
        {.name = "toset", .parameters = {anything}, .compute = to_collection<Type::Kind::set>},
        {.name = "tostring", .parameters = {anything}, .compute = to_primitive<Type::string>},
    };
  }();
  return kFunctions;
}

}  // namespace tfreach::ingest
