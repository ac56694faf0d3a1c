#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "query/why/planned_changes.hpp"

namespace tfreach::query {

struct Resizing {
  std::int64_t instance = 0;  // that is created or destroyed
  std::string address;
  Action action;
  std::string argument;  // that reads its block
  TFREACH_COLUMNS(instance, address, action, argument)
};

// No value flows from an instance that is destroyed, nor into a length or a set of keys. So a change that follows from
// a block's growing or shrinking is found in the declared graph.
class Resizings {
 public:
  explicit Resizings(Session& session) : session_(session) {}

  std::optional<Resizing> behind(const PlannedInstance& change);

 private:
  // What a resizing must share with a change to explain it. That is the module instance, if both are in one module. It
  // is also the key and the action, if the change creates or destroys an instance.
  using Match = std::tuple<ModulePath, InstanceKey, Action::Kind>;

  Session& session_;
  // By node and arguments.
  std::map<std::pair<std::int64_t, std::vector<std::string>>, std::map<Match, Resizing>> known_;
};

}  // namespace tfreach::query
