#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "schema/certainty.hpp"
#include "schema/instance.hpp"

namespace tfreach::query {

// What is planned or predicted for one managed object.
struct ObjectChange {
  std::int64_t id = 0;  // of the stored instance; 0 for an object that is new
  std::string workspace;
  std::string address;
  std::string type;
  Action action;               // create, update, replace or destroy
  std::optional<Doubt> doubt;  // why that action may not happen
  std::vector<Change> paths;   // those that get another value, or an unknown one
  // The object's values, as far as they are known and not secret. Without them, the old ones are those in the store,
  // and all that is known of the new ones is `paths`.
  std::optional<std::vector<Attribute>> before;
  std::optional<std::vector<Attribute>> after;
};

}  // namespace tfreach::query
