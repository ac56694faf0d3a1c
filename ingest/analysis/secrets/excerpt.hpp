#pragma once

#include <string>

#include "ingest/analysis/secrets/secret_values.hpp"
#include "ingest/workspace/source_file.hpp"

namespace tfreach::ingest {

// The message, and under it the line, if there is one: masked, and with a caret at the fault.
std::string with_excerpt(const std::string& message, const FaultyLine* line, const SecretValues& secrets);

}  // namespace tfreach::ingest
