#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ingest/language/json.hpp"
#include "ingest/language/limits.hpp"
#include "ingest/language/number.hpp"
#include "ingest/language/object_values.hpp"
#include "ingest/language/refinement.hpp"
#include "ingest/language/trace.hpp"
#include "ingest/language/type.hpp"

namespace tfreach::ingest {

struct Symbol;

// Where the attributes of an instance get their types. The two types of Terraform's own provider have no schema for
// what they hold.
enum class Typing : std::uint8_t {
  schema,
  terraform_data,  // its values have the types that they were given, and its id is known not to be null
  remote_state,    // its unknown outputs have no type
};

// A value as Terraform last evaluated it, with its type, and each part with a trace of the attributes that it came
// from.
//
// A collection has two traces. `[a.id, b.id]` stays a tuple of two when `a` is replaced, so its shape() is empty and
// its deep() holds both ids. `split(",", a.names)` loses its length too, so both of its traces hold `a.names`.
//
// The shape is the union of the value's causes(), which are kept apart by what each leaves known. `"${a.name}-${b.id}"`
// has two: if `a.name` turns unknown it is some string, and if `b.id` does, one that starts with that name.
//
// Two kinds are not Terraform's. An *opaque* value is one that Terraform knew and we do not, such as a variable from
// the environment. An *error* is the result of an expression that fails, kept as a value so that `try` can pass over
// it. Both have types, which count where they are the other arm of a conditional.
class Value {
 public:
  enum class Kind : std::uint8_t {
    null,
    boolean,
    number,
    string,
    list,    // or tuple: type() tells
    set,     // in Terraform's order, each element once
    map,     // or object
    opaque,  // Terraform knew it, and we do not
    error,   // Terraform could not evaluate it either, which `try` and `can` observe
  };
  using Members = std::vector<std::pair<std::string, Value>>;  // of two with one key the last wins

  Value() = default;  // the literal `null`
  static Value null(Type type);
  static Value boolean(bool truth);
  static Value number(Number number);
  static Value string(std::string text);  // normalises it
  static Value tuple(std::vector<Value> items);
  static Value object(Members members);
  // The elements must be of the type already: `convert` makes them so.
  static Value list(const Type& element, std::vector<Value> items);
  static Value set(const Type& element, std::vector<Value> items);
  static Value map(const Type& element, Members members);
  // Whichever of those the type asks for, which may be vague.
  static Value sequence_of(const Type& type, std::vector<Value> items);
  static Value mapping_of(const Type& type, Members members);
  static Value opaque(Trace trace = {}, Type type = Type::unsure(), Refinement known = {});
  // An opaque value with a name: see symbol.hpp. `inside` is the trace of its parts.
  static Value symbolic(const Symbol& symbol, Type type, Refinement known, Trace inside);
  static Value error(Trace trace = {}, Type type = Type::any());
  static Value of_json(Json json);  // as a literal: arrays are tuples. It is read lazily, so the JSON must outlive it
  // For a `terraform_data`, `configured` is an object that gives attributes the evaluated arguments that they copy.
  static Value of_instance(TraceArena& traces, InstanceId instance, const ObjectValues& values, Typing typing,
                           const Value& configured);
  // One recorded value, which its producer has at `path`.
  static Value of_attribute(TraceArena& traces, FlowEnd producer, std::string path, Json json);

  Kind kind() const { return kind_; }
  Type type() const;
  std::vector<Type> part_types() const;  // of a collection's elements, perhaps without repeats
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_sequence() const { return is(Kind::list) || is(Kind::set); }
  bool is_collection() const { return is_sequence() || is(Kind::map); }
  bool is_tuple() const { return is(Kind::list) && type_.is(Type::Kind::any); }
  bool is_object() const { return is(Kind::map) && type_.is(Type::Kind::any); }
  bool is_concrete() const;   // no part is opaque or an error
  bool is_attribute() const;  // an instance, or a collection in one, read as it is
  bool may_be_null() const { return is(Kind::null) || (is(Kind::opaque) && !known().not_null); }

  bool truth() const { return truth_; }
  const Number& number() const;
  const std::string& text() const;
  const Refinement& known() const;  // of an opaque value as it is now
  const Symbol* symbol() const;     // of an opaque value that has one

  // A collection's elements, which depend on whatever the collection as a whole was made to depend on.
  std::size_t length() const;
  Value at(std::size_t index) const;
  std::string_view key(std::size_t index) const;
  std::optional<Value> find(std::string_view key) const;
  std::vector<Value> items() const;
  Members members() const;
  Value key_value(std::size_t index) const;  // what a `for` binds as the key

  std::size_t size() const;  // roughly the work of visiting all of it
  const void* identity() const { return data_.get(); }
  // Whether no other value shares its contents, which tells a result that a function made from one that it only picked.
  bool is_new() const { return data_.use_count() == 1; }

  // The same parts under another type that they already fit, as when a tuple of strings becomes a list.
  Value retyped(Type type) const;
  // The same, where Terraform may have converted it to a type that we do not know: its `1` may be `"1"`.
  Value with_unsure_type() const;

  std::vector<Cause> causes() const;  // the ways in which it turns wholly unknown
  // An unknown element of a set might equal another, so it leaves the length and the order unknown, though not the set.
  Cause length_cause() const;
  Trace shape() const;  // the traces of causes() and length_cause()
  Trace deep() const;   // what turns any part of it unknown
  // Whether its length and keys stay known when it turns unknown and `left` holds of it, as those of a tuple do.
  bool keeps_shape(const Refinement& left) const;

  // The same value, also wholly unknown when `trace` is. `left` is what holds of it then.
  Value with(Trace trace, Refinement left = {}) const;
  Value with(std::span<const Cause> causes) const;
  // The same value without the causes that `with` added. Its parts keep their traces, and a recorded collection keeps
  // the causes of its own shape.
  Value bare() const;
  // The causes that `bare` takes off, and the union of their traces.
  std::span<const Cause> added_causes() const;
  Trace added() const;

 private:
  struct Data;
  struct Elements;
  struct Backing;
  struct Added;
  static Value of_data(Kind kind, Type type, Data data);
  static Value of_elements(Kind kind, Type type, Elements elements);
  static Value of_backing(Backing backing, const Type& type);
  const Elements* elements() const;
  const Backing* backing() const;
  Value member(std::string_view key, Json json) const;
  Value item(std::size_t index) const;
  Value as_part(Value part) const;

  Kind kind_ = Kind::null;
  bool truth_ = false;
  bool maybe_converted_ = false;  // see with_unsure_type
  Type type_;                     // `any` in a tuple or an object, whose type is worked out when it is asked for
  std::shared_ptr<const Added> added_;
  std::shared_ptr<const Data> data_;
};

// Whether two concrete values hold the same, whatever their types; and an order that agrees with that.
bool equal(const Value& a, const Value& b);
int compare(const Value& a, const Value& b);

// Terraform's automatic conversions of a primitive; nothing where there is none, or the value is opaque.
std::optional<std::string> text_of(const Value& value);
std::optional<Number> number_of(const Value& value);
std::optional<std::int64_t> integer_of(const Value& value);
std::optional<bool> truth_of(const Value& value);

}  // namespace tfreach::ingest
