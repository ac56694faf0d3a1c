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

}  // namespace

GivenValues given_values(const EvaluatedBlock& body) {
  GivenValues given;
  for (const EvaluatedArgument& argument : body.arguments) add_given(argument.value, argument.path, false, given);
  for (const EvaluatedBlock& block : body.blocks) given.merge(given_values(block));
  return given;
}

}  // namespace tfreach::ingest
