#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/columns.hpp"
#include "query/session.hpp"

namespace tfreach::query {

struct DocumentedColumn {
  std::string name;
  std::optional<std::string> meaning;
  TFREACH_COLUMNS(name, meaning)
};

struct DocumentedView {
  std::string name;
  std::string meaning;
  std::vector<DocumentedColumn> columns;
};

struct SchemaRequest {
  std::optional<std::string> view;  // none for all
};

// The public views, by name, with the comments in their definitions. Throws an Error if none has the name asked for.
std::vector<DocumentedView> documented_views(Session& session, const SchemaRequest& request = {});

}  // namespace tfreach::query
