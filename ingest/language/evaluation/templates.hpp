#pragma once

#include <string_view>

#include "ingest/language/functions/function.hpp"

namespace tfreach::ingest {

// As `find_function`, but also `templatefile` and `templatestring`, which need the evaluator.
const Function* find_any_function(std::string_view name);

}  // namespace tfreach::ingest
