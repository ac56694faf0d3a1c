#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/subject.hpp"

namespace tfreach::query {

// A change, and what it is caused by.
struct Explained {
  std::string workspace;
  std::string address;
  std::string action;
  bool creates_first = false;
  bool applied = false;  // it has happened already, in another workspace
  std::string cause;     // in words
  std::string argument;
  bool certain = true;
  std::optional<std::size_t> via;  // none for a root cause
  std::string deposed;             // the key, for a deposed object
};

struct Explanation {
  std::vector<Explained> changes;  // those asked about, and all that leads to them
  std::size_t asked = 0;           // they come first
  bool has_plan = false;           // one of the workspaces asked about has
  bool is_partial = false;         // one of their plans is
  std::size_t readdressed = 0;     // where no object changes, how many are moved or imported
};

// The planned changes of a subject, or of every workspace.
Explanation explain_changes(Session& session, const std::optional<Subject>& subject);

}  // namespace tfreach::query
