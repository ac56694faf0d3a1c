#pragma once

#include "ingest/analysis/flow/settings.hpp"
#include "ingest/analysis/values/attributes.hpp"

namespace tfreach::ingest {

// Notes the settings of the attributes that flows read from instances without source.
void guess_settings(const Workspace& workspace, const StoredValues& stored, const std::vector<Flow>& flows,
                    Settings& settings);

}  // namespace tfreach::ingest
