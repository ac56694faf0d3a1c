#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "query/history/event.hpp"
#include "query/session.hpp"

namespace tfreach::query {

// An interval for which the state had one object at one address, with the same plan for it.
struct ObjectInterval {
  std::int64_t id = 0;  // of the address
  std::string address;
  std::string cloud_id;
  Action action;
  std::string previous_address;
  Timestamp from = 0;
  std::optional<Timestamp> until;
  TFREACH_COLUMNS(id, address, cloud_id, action, previous_address, from, until)
};

// What one workspace's state went through after some time, and all that it ever had at the given addresses.
struct Timeline {
  Timeline(Session& session, std::int64_t workspace, Timestamp since, const std::vector<std::int64_t>& addresses = {});

  std::vector<ObjectInterval> intervals;
  std::map<Timestamp, std::map<std::string, std::string>>
      moves;  // by when they were recorded; each maps `to` to `from`
};

// One object at two times. Either is null where it did not exist.
struct MatchedObject {
  const ObjectInterval* before = nullptr;
  const ObjectInterval* after = nullptr;

  bool is_moved() const { return before != nullptr && after != nullptr && before->address != after->address; }
  bool is_replaced() const;
};

// The store keeps what was at each address, so which object is which has to be worked out. This pairs them by their
// ids, then by the recorded `moves` (to, from), then by their addresses. From {a: vpc-1, b: vpc-2} to
// {c: vpc-1, b: vpc-3}, the id shows that `a` was moved to `c`, and then the address that `b` was replaced.
std::vector<MatchedObject> match_objects(const std::vector<const ObjectInterval*>& before,
                                         const std::vector<const ObjectInterval*>& after,
                                         const std::map<std::string, std::string>& moves);

// None if nothing happened; two for an object that was both moved and replaced.
std::vector<Event> events_of(const MatchedObject& object, const std::string& workspace);

}  // namespace tfreach::query
