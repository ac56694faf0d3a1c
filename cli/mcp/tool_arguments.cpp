#include "cli/mcp/tool_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "query/json.hpp"
#include "schema/error.hpp"

namespace tfreach::cli::mcp {
namespace {

query::Cell schema_of(const Argument& argument) {
  std::vector<std::pair<std::string, query::Cell>> schema;
  switch (argument.type) {
    case Argument::Type::text: schema = {{"type", "string"}}; break;
    case Argument::Type::texts:
      schema = {{"type", "array"}, {"items", query::json_object({{"type", "string"}})}};
      break;
    case Argument::Type::number: schema = {{"type", "integer"}, {"minimum", argument.least}}; break;
    case Argument::Type::values: schema = {{"type", "object"}}; break;
  }
  if (!argument.choices.empty()) schema.emplace_back("enum", query::json_array(argument.choices));
  schema.emplace_back("description", argument.description);
  return query::json_object(schema);
}

Error wrong_type(const Argument& argument) {
  std::string wanted =
      argument.choices.empty() ? "a string" : fmt::format("one of {}", fmt::join(argument.choices, ", "));
  if (argument.type == Argument::Type::texts) wanted = "an array of strings";
  if (argument.type == Argument::Type::number) wanted = fmt::format("a whole number of {} or more", argument.least);
  if (argument.type == Argument::Type::values) wanted = "an object of strings, numbers, booleans and nulls";
  return {ErrorCode::usage, fmt::format("`{}` must be {}.", argument.name, wanted)};
}

Error unknown_argument(std::string_view name, const std::vector<Argument>& declared) {
  std::vector<std::string_view> names;
  names.reserve(declared.size());
  for (const Argument& argument : declared) names.emplace_back(argument.name);
  return {ErrorCode::usage, fmt::format("this tool takes {}, and not `{}`.", fmt::join(names, ", "), name)};
}

query::Cell text_for(const Argument& argument, simdjson::dom::element value) {
  std::string_view text;
  if (value.get(text) != simdjson::SUCCESS) throw wrong_type(argument);
  if (!argument.choices.empty() && std::ranges::count(argument.choices, text) == 0) throw wrong_type(argument);
  return text;
}

// JSON Schema counts 10.0 as an integer.
query::Cell number_for(const Argument& argument, simdjson::dom::element value) {
  constexpr double kLargest = 1e15;
  double number = 0;
  if (value.get(number) != simdjson::SUCCESS || number != std::floor(number) ||
      number < static_cast<double>(argument.least)) {
    throw wrong_type(argument);
  }
  return static_cast<std::int64_t>(std::min(number, kLargest));
}

query::Cell scalar_for(const Argument& argument, simdjson::dom::element value) {
  if (value.is_null()) return {};
  if (value.is_bool()) return value.get_bool().value_unsafe();
  if (value.is_int64()) return value.get_int64().value_unsafe();
  return value.is_number() ? query::Cell::real(value.get_double().value_unsafe()) : text_for(argument, value);
}

bool is_blank(simdjson::dom::element value) {
  return value.is_null() || (value.is_string() && value.get_string().value_unsafe().empty());
}

}  // namespace

query::Cell input_schema(const std::vector<Argument>& declared) {
  std::vector<std::pair<std::string, query::Cell>> properties;
  std::vector<std::string> required;
  for (const Argument& argument : declared) {
    properties.emplace_back(argument.name, schema_of(argument));
    if (argument.required) required.push_back(argument.name);
  }
  return query::json_object({{"type", "object"},
                             {"properties", query::json_object(properties)},
                             {"required", query::json_array(required)},
                             {"additionalProperties", false}});
}

Arguments::Arguments(const std::vector<Argument>& declared, std::optional<simdjson::dom::object> given) {
  if (given) {
    for (const auto [name, value] : *given) {
      const auto argument = std::ranges::find(declared, name, &Argument::name);
      if (argument == declared.end()) throw unknown_argument(name, declared);
      if (!is_blank(value)) read(*argument, value);
    }
  }
  for (const Argument& argument : declared) {
    if (argument.required && values(argument.name).empty())
      throw Error(ErrorCode::usage, fmt::format("`{}` is required: {}", argument.name, argument.description));
  }
}

void Arguments::read(const Argument& argument, simdjson::dom::element value) {
  query::Parameters& cells = given_[argument.name];
  simdjson::dom::array items;
  simdjson::dom::object members;
  if (argument.type == Argument::Type::values) {
    if (value.get(members) != simdjson::SUCCESS) throw wrong_type(argument);
    for (const auto [name, member] : members) {
      cells.emplace_back(name.substr(name.starts_with(':') ? 1 : 0), scalar_for(argument, member));
    }
  } else if (argument.type == Argument::Type::texts && value.get(items) == simdjson::SUCCESS) {
    for (const simdjson::dom::element item : items) cells.emplace_back("", text_for(argument, item));
  } else {
    const bool is_number = argument.type == Argument::Type::number;
    cells.emplace_back("", is_number ? number_for(argument, value) : text_for(argument, value));
  }
}

query::Parameters Arguments::values(const std::string& name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? query::Parameters() : found->second;
}

std::vector<std::string> Arguments::texts(const std::string& name) const {
  std::vector<std::string> found;
  for (const auto& value : values(name)) found.push_back(value.second.text());
  return found;
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  const query::Parameters found = values(name);
  return found.empty() ? std::nullopt : std::optional(found.back().second.text());
}

std::optional<std::size_t> Arguments::number(const std::string& name) const {
  const query::Parameters found = values(name);
  return found.empty() ? std::nullopt : std::optional<std::size_t>(found.back().second.integer());
}

}  // namespace tfreach::cli::mcp
