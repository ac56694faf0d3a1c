#include "ingest/language/type.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tfreach::ingest {

struct Type::Node {
  std::vector<Type> parts;
  std::vector<std::string> names;
  std::vector<bool> optional;
  // Stands for the whole type, so that comparing two takes no time however large they are.
  std::uint64_t digest = 0;
  std::size_t size = 1;
  bool uniform = true;
  bool sure = true;
  bool has_any = false;
  bool has_optional = false;
};

Type Type::of_node(Kind kind, Node node) {
  std::vector<std::uint64_t> digests{static_cast<std::uint64_t>(kind)};
  for (const Type& part : node.parts) {
    digests.push_back(part.digest());
    node.uniform = node.uniform && part == node.parts.front();
    node.sure = node.sure && part.is_sure();
    node.has_any = node.has_any || part.has_any();
    node.has_optional = node.has_optional || (part.node_ && part.node_->has_optional);
  }
  for (std::size_t index = 0; index < node.names.size(); ++index) {
    digests.push_back(
        XXH3_64bits_withSeed(node.names[index].data(), node.names[index].size(), node.optional[index] ? 1 : 0));
    node.has_optional = node.has_optional || node.optional[index];
  }
  node.digest = XXH3_64bits(digests.data(), digests.size() * sizeof(std::uint64_t));
  for (const Type& part : node.parts) {
    node.size += part.size();
    if (node.uniform) break;
  }
  Type type(kind);
  type.node_ = std::make_shared<const Node>(std::move(node));
  return type;
}

Type Type::collection(Kind kind, Type element) { return of_node(kind, {.parts = {std::move(element)}}); }

Type Type::tuple(std::vector<Type> elements) { return of_node(Kind::tuple, {.parts = std::move(elements)}); }

Type Type::object(std::vector<Attribute> attributes) {
  const auto by_name = [](const Attribute& a, const Attribute& b) { return a.name < b.name; };
  if (!std::is_sorted(attributes.begin(), attributes.end(), by_name))
    std::stable_sort(attributes.begin(), attributes.end(), by_name);
  Node node;
  for (Attribute& attribute : attributes) {
    if (!node.names.empty() && node.names.back() == attribute.name) continue;
    node.names.push_back(std::move(attribute.name));
    node.parts.push_back(std::move(attribute.type));
    node.optional.push_back(attribute.optional);
  }
  return of_node(Kind::object, std::move(node));
}

Type Type::of_json(Json json) {
  if (json.text() == "string") return string();
  if (json.text() == "number") return number();
  if (json.text() == "bool") return boolean();
  if (json.text() == "dynamic") return any();
  if (json.items().size() < 2) return unsure();
  const std::string_view name = json.items()[0].text();
  const Json inner = json.items()[1];
  if (name == "list") return list(of_json(inner));
  if (name == "set") return set(of_json(inner));
  if (name == "map") return map(of_json(inner));
  if (name == "tuple") {
    std::vector<Type> elements;
    for (const Json& element : inner.items()) elements.push_back(of_json(element));
    return tuple(std::move(elements));
  }
  if (name != "object") return unsure();
  std::vector<Attribute> attributes;
  for (const JsonMember& member : inner.members())
    attributes.push_back({std::string(member.key), of_json(member.value)});
  return object(std::move(attributes));
}

bool Type::is_sure() const { return node_ ? node_->sure : !is_vague(); }

bool Type::has_any() const { return node_ ? node_->has_any : is(Kind::any); }

std::span<const Type> Type::parts() const { return node_ ? node_->parts : std::span<const Type>(); }

std::span<const Type> Type::distinct_parts() const {
  return parts().empty() || !node_->uniform ? parts() : parts().first(1);
}

std::span<const std::string> Type::names() const { return node_ ? node_->names : std::span<const std::string>(); }

bool Type::is_optional(std::size_t attribute) const { return node_->optional[attribute]; }

Type Type::required() const {
  if (!node_ || !node_->has_optional) return *this;
  Node node{.names = node_->names, .optional = std::vector<bool>(node_->names.size())};
  for (const Type& part : parts()) node.parts.push_back(part.required());
  return of_node(kind_, std::move(node));
}

Type Type::element() const { return is_collection() ? parts().front() : unsure(); }

Type Type::at(std::size_t index) const {
  return is(Kind::tuple) && index < parts().size() ? parts()[index] : element();
}

std::optional<std::size_t> Type::position_of(std::string_view name) const {
  const auto all = names();
  const auto found = std::lower_bound(all.begin(), all.end(), name);
  return found != all.end() && *found == name ? std::optional<std::size_t>(found - all.begin()) : std::nullopt;
}

Type Type::attribute(std::string_view name) const {
  const auto position = position_of(name);
  return position ? parts()[*position] : element();
}

std::size_t Type::size() const { return node_ ? node_->size : 1; }

std::uint64_t Type::digest() const { return node_ ? node_->digest : static_cast<std::uint64_t>(kind_); }

std::optional<bool> same_type(const Type& a, const Type& b) {
  if (a.is_sure() && b.is_sure()) return a == b;
  if (a.is(Type::Kind::unsure) || b.is(Type::Kind::unsure)) return std::nullopt;
  if (a.is_vague() || b.is_vague()) {
    if (a.is_sequence() == b.is_sequence() && a.is_mapping() == b.is_mapping()) return std::nullopt;
    return false;
  }
  if (a.kind() != b.kind() || a.parts().size() != b.parts().size() || !std::ranges::equal(a.names(), b.names()))
    return false;
  for (std::size_t index = 0; index < a.parts().size(); ++index) {
    if (same_type(a.parts()[index], b.parts()[index]) == false) return false;
  }
  return std::nullopt;
}

std::string to_string(const Type& type) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"any", "bool", "number", "string", "list", "set", "map", "tuple", "object", "unsure", "sequence", "mapping"});
  std::string name(kNames.at(static_cast<std::size_t>(type.kind())));
  if (type.is_collection()) return name + '(' + to_string(type.element()) + ')';
  if (!type.is_structure()) return name;
  const bool named = type.is(Type::Kind::object);
  std::string parts;
  for (std::size_t index = 0; index < type.parts().size(); ++index) {
    const std::string part = to_string(type.parts()[index]);
    if (index > 0) parts += ',';
    if (named) parts += type.names()[index] + '=';
    parts += named && type.is_optional(index) ? "optional(" + part + ')' : part;
  }
  return name + (named ? "({" + parts + "})" : "([" + parts + "])");
}

}  // namespace tfreach::ingest
