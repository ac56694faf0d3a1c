#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

struct ChangedPath {
  std::string path;
  bool unknown = false;
  bool forces = false;
};

struct Inflow {
  std::int64_t producer = 0;
  std::string argument;
  std::string attribute;
  std::string kind;
  std::string evidence;
};

// An instance with what its plan says of it, or a wide value, which has only inflows.
struct Planned {
  std::int64_t node = 0;
  std::string workspace;
  std::string address;
  std::string action;  // empty for none
  std::string reason;
  std::string drift;
  std::string previous_address;
  bool is_data = false;
  bool creates_first = false;
  std::vector<ChangedPath> changes;  // sorted
  std::vector<Inflow> inflows;       // from what can have changed
};

// The part of the stored plans that lies behind some instances.
class PendingChanges {
 public:
  explicit PendingChanges(Session& session) : session_(session) {}

  void load(const std::vector<std::int64_t>& instances);
  const Planned& at(std::int64_t id);  // loads it if need be

 private:
  Session& session_;
  std::unordered_map<std::int64_t, Planned> known_;
};

}  // namespace tfreach::query
