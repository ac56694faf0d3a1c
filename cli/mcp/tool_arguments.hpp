#pragma once

#include <simdjson.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "query/session.hpp"

namespace tfreach::cli::mcp {

// What a tool takes. Both its input schema and the check of a call come from this.
struct Argument {
  enum class Type {
    text,
    texts,   // a list; one text will do as well
    number,  // whole, and `least` or more
    values,  // an object of texts, numbers, booleans and nulls
  };
  std::string name;
  std::string description;
  Type type = Type::text;
  bool required = false;
  std::vector<std::string> choices;  // none for any text
  std::int64_t least = 0;
};

query::Cell input_schema(const std::vector<Argument>& declared);

// The arguments of one call. One that is null or an empty text is not given, since models fill in every field.
class Arguments {
 public:
  // Throws an Error for one that is unknown, missing or of the wrong type.
  Arguments(const std::vector<Argument>& declared, std::optional<simdjson::dom::object> given);

  std::vector<std::string> texts(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  std::optional<std::size_t> number(const std::string& name) const;
  query::Parameters values(const std::string& name) const;

 private:
  void read(const Argument& argument, simdjson::dom::element value);

  std::map<std::string, query::Parameters> given_;  // only the members of an object have names
};

}  // namespace tfreach::cli::mcp
