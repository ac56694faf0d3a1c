#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/read/document/json_cursor.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// The change object of a resource or an output.
struct PlannedChange {
  std::vector<std::string> actions;
  Json before;
  Json after;
  Json after_unknown;
  std::vector<AttributePath> before_sensitive;
  std::vector<AttributePath> after_sensitive;
  Json replace_paths;
  bool importing = false;
};

// An entry of `resource_changes` or `resource_drift`.
struct ResourceChange {
  Address address;
  std::string_view address_text;  // as written; once the document has been read, ask only whether it is empty
  std::string deposed;
  std::string provider;
  std::string reason;
  std::optional<Address> previous_address;
  PlannedChange change;
};

PlannedChange read_change(JsonCursor& change, JsonArena& arena);
ResourceChange read_resource_change(JsonCursor& entry, JsonArena& arena);

void add_resource_change(ResourceChange entry, Workspace& workspace);
void add_drift(std::vector<ResourceChange> entries, Workspace& workspace);
void add_output_change(const std::string& name, const PlannedChange& change, Workspace& workspace);

}  // namespace tfreach::ingest
