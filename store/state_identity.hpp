#pragma once

#include <string>

namespace tfreach::store {

// What an export says of which state it is. Either may be unknown, and is then empty.
struct StateIdentity {
  std::string backend;  // the Terraform workspaces of one configuration share it
  std::string lineage;  // copies of one state share it

  bool has_backend_of(const StateIdentity& other) const { return !backend.empty() && backend == other.backend; }
  bool has_lineage_of(const StateIdentity& other) const { return !lineage.empty() && lineage == other.lineage; }

  bool backend_differs(const StateIdentity& other) const {
    return !backend.empty() && !other.backend.empty() && backend != other.backend;
  }
  bool lineage_differs(const StateIdentity& other) const {
    return !lineage.empty() && !other.lineage.empty() && lineage != other.lineage;
  }
  bool differs(const StateIdentity& other) const { return backend_differs(other) || lineage_differs(other); }

  // What is known after the next export. What that leaves out stays, unless it was forced over another state.
  StateIdentity followed_by(const StateIdentity& next) const {
    if (differs(next)) return next;
    return {next.backend.empty() ? backend : next.backend, next.lineage.empty() ? lineage : next.lineage};
  }
};

}  // namespace tfreach::store
