#pragma once

#include <string>
#include <string_view>

#include "schema/module_call.hpp"

namespace tfreach::ingest {

// The value of a parameter in a module's address, such as `ref` in `git::https://host/x.git?ref=v1`. Empty for none.
std::string source_parameter(std::string_view source, std::string_view name);

// The one version that a constraint allows: `5.1.2` for `= 5.1.2`. Empty if it allows several.
std::string_view pinned_version(std::string_view constraint);

// A call as it is written. It has a version if that alone decides it: a git ref, or a pinned release.
ModuleSource written_source(std::string_view source, std::string_view constraint);

}  // namespace tfreach::ingest
