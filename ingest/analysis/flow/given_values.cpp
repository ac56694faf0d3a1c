#include "ingest/analysis/flow/given_values.hpp"

#include "ingest/analysis/flow/arguments.hpp"

namespace tfreach::ingest {
namespace {

// A search takes a scalar, or a map or a list of them.
void add_given(const Value& value, const std::string& path, bool is_element, GivenValues& given) {
  if (value.is(Value::Kind::string)) {
    if (!value.text().empty()) given[path] = value.text();
  } else if (value.is(Value::Kind::boolean)) {
    given[path] = value.truth() ? "true" : "false";
  } else if (value.is_collection() && !is_element) {
    for (std::size_t at = 0; at < value.length(); ++at) {
      add_given(value.at(at),
                value.is_sequence() ? with_index(path, static_cast<std::int64_t>(at)) : with_name(path, value.key(at)),
                true, given);
    }
  } else if (!value.is(Value::Kind::null)) {
    given[path];
  }
}

Value partly_known(Json json, Json unknown) {
  if (unknown.is_true()) return Value::opaque();
  if (!holds_true(unknown)) return Value::of_json(json);
  std::vector<Value> items;
  Value::Members members;
  for (const Json& item : json.items()) items.push_back(partly_known(item, unknown.items()[items.size()]));
  for (const auto& [key, member] : json.members()) members.emplace_back(key, partly_known(member, unknown[key]));
  return json.is_array() ? Value::tuple(std::move(items)) : Value::object(std::move(members));
}

}  // namespace

std::optional<Value> given_root_value(const Workspace& workspace, const std::string& name) {
  const auto origin = workspace.variable_origins.find(name);
  const bool has_origin = origin != workspace.variable_origins.end();
  const auto given = workspace.variables.find(name);
  if (given != workspace.variables.end())
    return partly_known(given->second, has_origin ? origin->second.unknown : Json());
  return has_origin ? std::nullopt : std::optional(Value::opaque());
}

GivenValues given_values(const EvaluatedBlock& body) {
  GivenValues given;
  for (const EvaluatedArgument& argument : body.arguments) add_given(argument.value, argument.path, false, given);
  for (const EvaluatedBlock& block : body.blocks) given.merge(given_values(block));
  return given;
}

}  // namespace tfreach::ingest
