#pragma once

#include <string_view>

namespace tfreach::ingest {

// Whether `version` is a release before major.minor.patch. False for one that cannot be read.
bool is_before(std::string_view version, int major, int minor, int patch);

}  // namespace tfreach::ingest
