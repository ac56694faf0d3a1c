#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ingest/language/json.hpp"
#include "ingest/language/object_values.hpp"
#include "ingest/language/trace.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {

// Thrown when an expression needs more work, or builds a larger value, than the limits allow.
struct TooMuchWork {};

inline constexpr std::size_t kMaxValueSize = 1'000'000;

// What Terraform still knows about a value that has turned unknown. It matters because some expressions then stay
// known:
// `"arn:${x.id}"` is unknown once `x` is replaced, but is known not to be null or empty. So `count = that != "" ? 1 :
// 0` still plans, and its trace must not hold `x`. Terraform calls these facts refinements.
enum class Refinement : std::uint8_t {
  untyped,  // not even its type, so it might be a list
  none,
  not_null,
  not_empty,  // a string with a known start
};

// Terraform's own provider has no schema for what it holds.
enum class Typing : std::uint8_t {
  schema,
  terraform_data,  // its values keep their types when unknown, and its id is known not to be null
  remote_state,    // its unknown outputs have no type
};

// A value as Terraform last evaluated it, each part with a trace of the attributes that it came from.
//
// A collection has two traces. `[a.id, b.id]` stays a list of two when `a` is replaced, so its shape() is empty and its
// deep() holds both ids. `split(",", a.names)` loses its length too, so both of its traces hold `a.names`.
//
// Two kinds are not Terraform's. An *opaque* value is one that Terraform knew and we do not, such as a variable from
// the environment. An *error* is the result of an expression that fails, kept as a value so that `try` can pass over
// it.
class Value {
 public:
  enum class Kind : std::uint8_t {
    null,
    boolean,
    number,
    string,
    list,    // or tuple
    set,     // in Terraform's order, each element once
    map,     // or object
    opaque,  // Terraform knew it, and we do not
    error,   // Terraform could not evaluate it either, which `try` and `can` observe
  };
  using Members = std::vector<std::pair<std::string, Value>>;

  Value() = default;
  static Value boolean(bool truth);
  static Value number(double number);
  static Value string(std::string text);
  static Value list(std::vector<Value> items);
  static Value set(std::vector<Value> items);
  static Value map(Members members);  // of two with one key the last wins
  static Value opaque(Trace trace = {});
  static Value error(Trace trace = {});
  static Value of_json(Json json);
  static Value of_instance(TraceArena& traces, InstanceId instance, const ObjectValues& values, Typing typing);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_sequence() const { return is(Kind::list) || is(Kind::set); }
  bool is_collection() const { return is_sequence() || is(Kind::map); }
  bool is_concrete() const;   // no part is opaque or an error
  bool is_attribute() const;  // an instance, or a collection in one, read as it is
  bool may_be_null() const { return is(Kind::null) || (is(Kind::opaque) && known_ <= Refinement::none); }
  bool is_opaque_text() const { return is(Kind::opaque) && known_ == Refinement::not_empty; }  // and not empty

  bool truth() const { return number_ != 0; }
  double number() const { return number_; }
  const std::string& text() const;

  // A collection's elements, which depend on whatever the collection as a whole was made to depend on.
  std::size_t length() const;
  Value at(std::size_t index) const;
  std::string_view key(std::size_t index) const;
  std::optional<Value> find(std::string_view key) const;
  std::vector<Value> items() const;
  Value key_value(std::size_t index) const;  // what a `for` binds as the key

  std::size_t size() const;  // roughly the work of visiting all of it
  const void* identity() const { return data_.get(); }
  bool is_new() const {
    return data_.use_count() == 1;
  }  // made by the last operation, and not picked from its operands

  Trace shape() const;  // what turns it wholly unknown
  Trace deep() const;   // what turns any part of it unknown

  // The same value, also wholly unknown when `trace` is. `refinement` is what holds of it then.
  Value with(Trace trace, Refinement refinement = Refinement::none) const;
  Value known_to_be(Refinement known) const;  // for an opaque value, without saying so of it when unknown
  Refinement refinement() const { return refinement_; }
  // The same value without what `with` added, and that trace.
  Value bare() const;
  Trace added() const { return trace_; }

 private:
  struct Data;
  struct Backing;
  static Value of_data(Kind kind, Data data);
  static Value of_backing(Backing backing);
  Value member(std::string_view key, Json json) const;

  Kind kind_ = Kind::null;
  Refinement refinement_ = Refinement::none;
  Refinement known_ = Refinement::none;  // of an opaque value as it is now; nothing that turns it unknown changes that
  double number_ = 0;
  Trace trace_;
  std::shared_ptr<const Data> data_;
};

// Terraform's `==`, and the order of a set. Both need concrete values.
bool equal(const Value& a, const Value& b);
int compare(const Value& a, const Value& b);

// Terraform's automatic conversions of a primitive; nothing where there is none, or the value is opaque.
std::optional<std::string> text_of(const Value& value);
std::optional<double> number_of(const Value& value);
std::optional<bool> truth_of(const Value& value);

}  // namespace tfreach::ingest
