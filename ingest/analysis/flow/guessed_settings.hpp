#pragma once

#include "ingest/analysis/flow/evaluation.hpp"

namespace tfreach::ingest {

// Notes the settings of the attributes that flows read from instances without source.
void guess_settings(const Draft& draft, const Blocks& blocks, const Evaluated& evaluated, Settings& settings);

}  // namespace tfreach::ingest
