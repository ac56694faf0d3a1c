#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ingest/language/value.hpp"

// The inside of a Value, for value.cpp and recorded_value.cpp alone.
namespace tfreach::ingest {

struct Value::Elements {
  std::vector<Value> items;
  std::vector<std::string> keys;  // sorted; none in a sequence
  Cause length_cause;
};

// A collection that is read from JSON only as far as an expression reaches into it.
struct Value::Backing {
  Json json;
  TraceArena* traces = nullptr;  // null for a literal
  FlowEnd producer;
  std::string path;
  const ObjectValues* values = nullptr;  // for the instance itself
  Typing typing = Typing::schema;
  std::optional<Value> configured;  // what the configuration gives for this part
  std::vector<Cause> causes;        // of its shape
  Trace shape;

  Backing part(Json value, std::string its_path) const;
  std::vector<Cause> causes_of(Trace trace, const Type& type) const;
};

struct Value::Data {
  // A Refinement is what is known of an opaque value.
  std::variant<std::string, Number, Refinement, Elements, std::unique_ptr<const Backing>> content;
  Trace deep;
  std::size_t size = 1;
  int depth = 0;
  bool concrete = true;
  mutable Type structure;  // of a tuple or an object, once it has been asked for
  const Symbol* symbol = nullptr;
};

struct Value::Added {
  std::vector<Cause> causes;
  Trace all;
};

}  // namespace tfreach::ingest
