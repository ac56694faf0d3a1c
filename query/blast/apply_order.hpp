#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "query/blast/start.hpp"

namespace tfreach::query {

// The order in which to apply the workspaces that a change reaches: each after those from which the change comes to it.
class ApplyOrder {
 public:
  ApplyOrder(const Start& start, const std::vector<Arrival>& arrivals);

  const std::vector<std::string>& workspaces() const { return workspaces_; }  // by name
  const std::vector<std::string>& on_cycles() const { return on_cycles_; }    // those that the change comes back to

  // By workspace in this order, then by depth and address. Each `via` still points to the same effect.
  std::vector<Effect> sorted(std::vector<Effect> effects) const;

 private:
  std::size_t rank_of(const std::string& workspace) const;

  bool is_edit_;
  std::vector<std::string> workspaces_;
  std::vector<std::string> on_cycles_;
  std::map<std::string, std::size_t> ranks_;  // the lower is applied first
};

}  // namespace tfreach::query
