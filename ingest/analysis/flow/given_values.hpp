#pragma once

#include <map>
#include <optional>
#include <string>

#include "ingest/language/value.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// The scalars that a block is given, by path: `tags.Name`, `filter[0].values[1]`. The text is empty for a value, of any
// type, that is not known.
using GivenValues = std::map<std::string, std::string>;

struct EvaluatedBlock;
GivenValues given_values(const EvaluatedBlock& body);

// What a root variable is given: opaque where no input tells, and nothing where it is left to its default.
std::optional<Value> given_root_value(const Workspace& workspace, const std::string& name);

}  // namespace tfreach::ingest
