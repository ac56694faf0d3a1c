#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/language/json.hpp"

namespace tfreach::ingest {

// A type of Terraform's, or as much of one as we know.
//
// A plan records values as JSON, where `["a"]` may be a list, a set or a tuple, and `null` may be of any type.
// Terraform knew which and we do not, so three kinds here are ours: `unsure`, `sequence` and `mapping`. They are not
// `any`, which is Terraform's own "not decided": the type of the literal `null`, and a wildcard in a constraint.
class Type {
 public:
  enum class Kind : std::uint8_t {
    any,
    boolean,
    number,
    string,
    list,
    set,
    map,
    tuple,
    object,
    unsure,    // some type
    sequence,  // a list, a set or a tuple
    mapping,   // a map or an object
  };
  struct Attribute;

  Type() = default;
  static Type any() { return {}; }
  static Type boolean() { return Type(Kind::boolean); }
  static Type number() { return Type(Kind::number); }
  static Type string() { return Type(Kind::string); }
  static Type unsure() { return Type(Kind::unsure); }
  static Type sequence() { return Type(Kind::sequence); }
  static Type mapping() { return Type(Kind::mapping); }
  static Type list(Type element) { return collection(Kind::list, std::move(element)); }
  static Type set(Type element) { return collection(Kind::set, std::move(element)); }
  static Type map(Type element) { return collection(Kind::map, std::move(element)); }
  static Type collection(Kind kind, Type element);
  static Type tuple(std::vector<Type> elements);
  static Type object(std::vector<Attribute> attributes);
  // From the form that a state has, such as `["list", "string"]`. Unsure where it is malformed.
  static Type of_json(Json json);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_primitive() const { return is(Kind::boolean) || is(Kind::number) || is(Kind::string); }
  bool is_collection() const { return is(Kind::list) || is(Kind::set) || is(Kind::map); }
  bool is_structure() const { return is(Kind::tuple) || is(Kind::object); }  // its length is part of the type
  bool is_sequence() const { return is(Kind::list) || is(Kind::set) || is(Kind::tuple) || is(Kind::sequence); }
  bool is_mapping() const { return is(Kind::map) || is(Kind::object) || is(Kind::mapping); }
  bool is_vague() const { return kind_ >= Kind::unsure; }  // one of our three kinds
  bool is_sure() const;                                    // no part is vague
  bool has_any() const;

  // A collection's one element type, a tuple's elements, or an object's attributes in the order of their names.
  std::span<const Type> parts() const;
  std::span<const Type> distinct_parts() const;  // just the first where all are alike
  std::span<const std::string> names() const;
  bool is_optional(std::size_t attribute) const;
  Type required() const;  // with no attribute optional, as the type of a value is

  // Each is unsure where the type does not tell.
  Type element() const;
  Type at(std::size_t index) const;
  Type attribute(std::string_view name) const;
  std::optional<std::size_t> position_of(std::string_view name) const;  // in an object

  std::size_t size() const;  // roughly the work of visiting its distinct parts

  // Whether they are written alike. Two vague types may still stand for different ones: see `same_type`.
  bool operator==(const Type& other) const { return digest() == other.digest(); }

  // As a constraint is written, such as `list(object({name=string}))`.
  friend std::string to_string(const Type& type);

 private:
  struct Node;
  explicit Type(Kind kind) : kind_(kind) {}
  static Type of_node(Kind kind, Node node);
  std::uint64_t digest() const;

  Kind kind_ = Kind::any;
  std::shared_ptr<const Node> node_;
};

struct Type::Attribute {
  std::string name;
  Type type;
  bool optional = false;  // only in a constraint
};

// Whether Terraform holds them to be one type. Nothing where that turns on a vague part.
std::optional<bool> same_type(const Type& a, const Type& b);

}  // namespace tfreach::ingest
