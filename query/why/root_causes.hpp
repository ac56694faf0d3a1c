#pragma once

#include <string>

#include "query/why/pending.hpp"

namespace tfreach::query {

// In words, why a plan has a change that no other change leads to.
std::string root_cause_of(const Planned& change);

}  // namespace tfreach::query
