#pragma once

#include <string>

#include "ingest/read/terragrunt/unit_reading.hpp"

namespace tfreach::ingest {

// Where the module that a unit runs is. The paths are absolute.
struct UnitLocation {
  std::string module;   // the unit's own directory if it has no source; empty if it is not known or not installed
  std::string working;  // Terragrunt's copy of it, in which `init` has installed the modules that it calls; or empty
};

bool is_local_unit_source(const std::string& source);

// The absolute path that a local source names. For a remote one, where it would be if the checkout were its repository.
std::string path_of_source(const std::string& source, const UnitReading& reading);

// Reports why, where there is no module.
UnitLocation locate_module(const UnitConfig& config, UnitReading& reading);

}  // namespace tfreach::ingest
