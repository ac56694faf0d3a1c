#include "ingest/language/unification.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace tfreach::ingest {
namespace {

using TypeKind = Type::Kind;
using Types = std::span<const Type>;

bool some_are(Types types, TypeKind kind) {
  return std::any_of(types.begin(), types.end(), [&](const Type& type) { return type.is(kind); });
}

// A tuple or an object like `shape`, of other parts.
Type with_parts(const Type& shape, std::vector<Type> parts) {
  if (shape.is(TypeKind::tuple)) return Type::tuple(std::move(parts));
  std::vector<Type::Attribute> attributes;
  attributes.reserve(parts.size());
  for (std::size_t index = 0; index < parts.size(); ++index)
    attributes.push_back({shape.names()[index], std::move(parts[index])});
  return Type::object(std::move(attributes));
}

std::optional<Type> converted_to_collection(const Type& from, const Type& to) {
  if (from.is_vague()) return Type::collection(to.kind(), converted_type(Type::unsure(), to.element()).value_or(from));
  if (from.parts().empty()) return to.required();
  const auto element = to.element().is(TypeKind::any) ? unify(from.distinct_parts()) : to.element();
  if (!element) return std::nullopt;
  std::vector<Type> parts;
  for (const Type& part : from.distinct_parts()) {
    // A tuple of objects and the literal `null` has no type of element.
    if (element->is(TypeKind::any) && from.is(TypeKind::tuple) && !part.is(TypeKind::any)) return std::nullopt;
    auto converted = converted_type(part, *element);
    if (!converted) return std::nullopt;
    parts.push_back(std::move(*converted));
  }
  // In an object, the literal `null` takes the type of the others, if they have just one.
  if (element->is(TypeKind::any) && from.is(TypeKind::object)) {
    std::erase(parts, Type::any());
    if (parts.empty()) return to.required();
    if (std::ranges::any_of(parts, [&](const Type& part) { return same_type(part, parts.front()) == false; }))
      return std::nullopt;
  }
  const auto common = unify(parts);
  return common ? std::optional(Type::collection(to.kind(), *common)) : std::nullopt;
}

std::optional<Type> converted_to_structure(const Type& from, const Type& to) {
  const bool is_tuple = to.is(TypeKind::tuple);
  if (is_tuple && !from.is_vague() && (!from.is(TypeKind::tuple) || from.parts().size() != to.parts().size()))
    return std::nullopt;
  std::vector<Type> parts;
  for (std::size_t index = 0; index < to.parts().size(); ++index) {
    const Type& wanted = to.parts()[index];
    const bool missing = from.is(TypeKind::object) && !from.position_of(to.names()[index]);
    auto part =
        missing ? std::nullopt : converted_type(is_tuple ? from.at(index) : from.attribute(to.names()[index]), wanted);
    // A map whose elements do not suit an optional attribute may just lack it.
    if (!part && !is_tuple && to.is_optional(index) && (missing || from.is(TypeKind::map))) part = wanted.required();
    if (!part) return std::nullopt;
    parts.push_back(std::move(*part));
  }
  return with_parts(to, std::move(parts));
}

bool all_convert(Types types, const Type& to) {
  return std::all_of(types.begin(), types.end(),
                     [&](const Type& type) { return converted_type(type, to).has_value(); });
}

// A list, a set or a map that holds the parts of them all.
std::optional<Type> unified_collection(TypeKind kind, Types types) {
  std::vector<Type> parts;
  for (const Type& type : types) {
    if (type.is_vague()) parts.push_back(Type::unsure());
    parts.insert(parts.end(), type.distinct_parts().begin(), type.distinct_parts().end());
  }
  const auto element = unify(parts);
  if (!element) return std::nullopt;
  const Type collection = Type::collection(kind, *element);
  return all_convert(types, collection) ? std::optional(collection) : std::nullopt;
}

// Tuples of one length, or objects with the same names, are unified part by part. Others become a list or a map.
std::optional<Type> unified_structure(Types types) {
  const Type& first = types.front();
  const TypeKind fallback = first.is(TypeKind::tuple) ? TypeKind::list : TypeKind::map;
  for (const Type& type : types) {
    if (type.parts().size() != first.parts().size() || !std::ranges::equal(type.names(), first.names()))
      return unified_collection(fallback, types);
  }
  std::vector<Type> parts;
  for (std::size_t index = 0; index < first.parts().size(); ++index) {
    std::vector<Type> across;
    for (const Type& type : types) across.push_back(type.parts()[index]);
    auto part = unify(across);
    if (!part) return std::nullopt;
    parts.push_back(std::move(*part));
  }
  const Type structure = with_parts(first, std::move(parts));
  return all_convert(types, structure) ? structure : unified_collection(fallback, types);
}

// Of sequences alone, or of mappings alone, leaving aside those that are `unsure`.
std::optional<Type> unified_compound(Types types, bool sequences) {
  const TypeKind collection = sequences ? TypeKind::list : TypeKind::map;
  const bool vague = std::any_of(types.begin(), types.end(), [](const Type& type) { return type.is_vague(); });
  const bool has_collection = some_are(types, collection);
  if (vague && !has_collection) return sequences ? Type::sequence() : Type::mapping();
  const auto is_kind = [&](const Type& type) { return type.kind() == types.front().kind(); };
  const bool one_kind = std::all_of(types.begin(), types.end(), is_kind);
  if (one_kind && types.front().is_structure()) return unified_structure(types);
  if (one_kind || !some_are(types, TypeKind::set)) {
    if (auto common = unified_collection(one_kind ? types.front().kind() : collection, types)) return common;
  }
  // Failing that, the first of the types themselves to which all convert. Lists and maps are tried before other kinds,
  // and among them elements of `string` first and elements of `any` last.
  std::vector<Type> candidates(types.begin(), types.end());
  const auto rank = [&](const Type& type) {
    return std::pair(!type.is(collection), type.element().has_any() ? 2 : type.element().is(TypeKind::string) ? 0 : 1);
  };
  std::ranges::stable_sort(candidates, {}, rank);
  constexpr std::size_t kMostTried = 16;
  candidates.resize(std::min(candidates.size(), kMostTried));
  const auto found =
      std::ranges::find_if(candidates, [&](const Type& type) { return !type.is_vague() && all_convert(types, type); });
  return found != candidates.end() && !one_kind ? std::optional(*found) : std::nullopt;
}

}  // namespace

std::optional<Type> converted_type(const Type& from, const Type& to) {
  if (to.is(TypeKind::any) || from == to) return from;
  if (from.is(TypeKind::any) || to.is(TypeKind::unsure)) return to.required();
  if (to.is_primitive()) {
    const bool through_text = from.is_primitive() && (from.is(TypeKind::string) || to.is(TypeKind::string));
    return through_text || from.is(TypeKind::unsure) ? std::optional(to) : std::nullopt;
  }
  if (!from.is(TypeKind::unsure) && (from.is_sequence() != to.is_sequence() || from.is_mapping() != to.is_mapping()))
    return std::nullopt;
  if (to.is_vague()) return to;
  return to.is_collection() ? converted_to_collection(from, to) : converted_to_structure(from, to);
}

std::optional<Type> unify(Types given) {
  std::vector<Type> types;
  bool has_any = false;
  for (const Type& type : given) {
    has_any = has_any || type.is(TypeKind::any);
    if (!type.is(TypeKind::any) && (types.empty() || types.back() != type)) types.push_back(type);
  }
  if (types.empty()) return has_any ? std::optional(Type::any()) : std::nullopt;
  const auto all_are = [&](bool (Type::*test)() const) {
    return std::ranges::all_of(types, [&](const Type& type) { return type.is(TypeKind::unsure) || (type.*test)(); });
  };
  if (all_are(&Type::is_primitive)) {
    if (some_are(types, TypeKind::string)) return Type::string();
    if (some_are(types, TypeKind::unsure)) return Type::unsure();
    if (types.size() == 1) return types.front();
  } else if (const bool sequences = all_are(&Type::is_sequence); sequences || all_are(&Type::is_mapping)) {
    auto common = types.size() == 1 ? types.front() : unified_compound(types, sequences);
    // Beside `any`, compound types of one kind stay undecided.
    const auto is_kind = [&](const Type& type) { return type.kind() == types.front().kind(); };
    if (!has_any || (common && !std::ranges::all_of(types, is_kind))) return common;
  }
  const bool clash = some_are(types, TypeKind::object) && some_are(types, TypeKind::tuple);
  return has_any && !clash ? std::optional(Type::any()) : std::nullopt;
}

}  // namespace tfreach::ingest
