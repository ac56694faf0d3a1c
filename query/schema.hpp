#pragma once

#include <string>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

struct DocumentedView {
  std::string name;
  std::string meaning;
  Table columns;  // name, meaning
};

// The public views, by name, with the comments in their definitions.
std::vector<DocumentedView> documented_views(Session& session);

}  // namespace tfreach::query
