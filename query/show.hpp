#pragma once

#include <string>
#include <utility>
#include <vector>

#include "query/subject.hpp"

namespace tfreach::query {

// All that the store knows of the subject, in named sections. Each is there even when it is empty.
std::vector<std::pair<std::string, Table>> show(Session& session, const Subject& subject);

}  // namespace tfreach::query
