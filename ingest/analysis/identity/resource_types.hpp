#pragma once

#include <string_view>

#include "ingest/workspace/workspace.hpp"
#include "schema/conventions.hpp"

// The few kinds of resource that the rules by name and shape would misread.
namespace tfreach::ingest {

// A data source that computes or describes the caller, and finds no object that a workspace could manage.
inline bool finds_no_object(const Address& address) {
  return address.kind == NodeKind::data && follows(Convention::finds_no_object, address.type);
}

// The attribute under which a state reader holds the other workspace's outputs.
inline std::string_view outputs_attribute(const Address& reader) {
  return reader.type == "tfe_outputs" ? "values" : "outputs";
}

// A reader's copy of the outputs.
inline Json read_outputs(const Address& reader, const Json& values) {
  const Json outputs = values[outputs_attribute(reader)];
  if (outputs.is_object()) return outputs;
  return reader.type == "tfe_outputs" ? values["nonsensitive_values"] : Json();
}

// Calls `visit` with every string in a value.
template <typename Visit>
void for_each_string(const Json& value, const Visit& visit) {
  if (value.is_string()) visit(value.text());
  for (const Json& item : value.items()) for_each_string(item, visit);
  for (const JsonMember& member : value.members()) for_each_string(member.value, visit);
}

}  // namespace tfreach::ingest
