#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/columns.hpp"
#include "query/gaps.hpp"
#include "query/session.hpp"

namespace tfreach::query {

// A place where an object has, or had, what was searched for.
struct Occurrence {
  std::string workspace;
  std::string address;
  std::string attribute;
  std::string value;
};

struct Owner : Occurrence {
  std::optional<std::string> deposed;
  Action action;
  bool in_state = false;  // false for an object that is only planned
  TFREACH_COLUMNS(workspace, address, attribute, value, deposed, action, in_state)
};

struct Holder : Occurrence {
  std::optional<std::string> deposed;
  Action action;
  bool pasted = false;  // no reference keeps it up to date
  TFREACH_COLUMNS(workspace, address, attribute, value, deposed, action, pasted)
};

struct FormerOwner : Occurrence {
  std::optional<std::string> last_seen_at;
  std::string gone_at;                     // the first capture without it
  std::optional<std::string> replaced_by;  // the next value at that address
  TFREACH_COLUMNS(workspace, address, attribute, value, last_seen_at, gone_at, replaced_by)
};

struct FindRequest {
  std::vector<std::string> terms;  // each an id, an ARN, a name, an IP address, a host name or `TAG=VALUE`
  std::string text;                // an alert or log lines, as text or JSON, whose identifiers are further terms
};

// Where an identifier, a name or a tag stands in the estate.
struct Found {
  std::vector<Owner> owners;
  std::vector<Holder> holders;
  std::vector<FormerOwner> former_owners;
  Gaps gaps;
};

// `term` is an id, an ARN, a name, an IP address, a host name or `TAG=VALUE`.
Found find(Session& session, std::string_view term);

// An owner, as another question needs it.
struct OwnerId {
  std::int64_t id = 0;
  std::int64_t node = 0;
  std::string workspace;
  std::string address;
  std::string deposed;
  TFREACH_COLUMNS(id, node, workspace, address, deposed)
};

// Just the owners that `find` lists.
std::vector<OwnerId> owners_of(Session& session, std::string_view term);

}  // namespace tfreach::query
