#pragma once

#include <SQLiteCpp/Database.h>

#include <map>
#include <string>
#include <vector>

#include "schema/masked_instance.hpp"

namespace tfreach::store {

// By workspace, the instances of its latest snapshot that have a masked key.
std::map<std::string, std::vector<MaskedInstance>> masked_instances(SQLite::Database& database);

}  // namespace tfreach::store
