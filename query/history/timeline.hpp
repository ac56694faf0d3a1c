#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

// A spell for which the state had one object at one address, with the same plan for it.
struct Sighting {
  std::int64_t id = 0;  // of the address
  std::string address;
  std::string cloud_id;
  std::string action;
  std::string previous_address;
  Timestamp from = 0;
  std::optional<Timestamp> until;
};

// What one workspace's state went through after some time, and all that it ever had at the given addresses.
struct Timeline {
  Timeline(Session& session, std::int64_t workspace, Timestamp since, const std::vector<std::int64_t>& addresses = {});

  std::vector<Sighting> sightings;
  std::map<Timestamp, std::map<std::string, std::string>> moves;  // by when they were recorded: to, from
};

// One object at two times. Either is null where it did not exist.
struct Succession {
  const Sighting* before = nullptr;
  const Sighting* after = nullptr;

  bool is_moved() const { return before != nullptr && after != nullptr && before->address != after->address; }
  bool is_replaced() const;
};

// Pairs objects by their ids, then by the recorded `moves` (to, from), then by their addresses.
std::vector<Succession> match_objects(const std::vector<const Sighting*>& before,
                                      const std::vector<const Sighting*>& after,
                                      const std::map<std::string, std::string>& moves);

// Something that happened to an object, or to the graph.
struct Event {
  std::string workspace;
  std::string address;
  std::string change;
  Timestamp time = 0;  // of the first export that shows it
  std::string cloud_id;
  std::string previous_address;
  std::string previous_id;
  std::string detail;
};

// None if nothing happened; two for an object that was both moved and replaced.
std::vector<Event> events_of(const Succession& succession, const std::string& workspace);

// workspace, address, change, time, cloud_id, previous_address, previous_id, detail
Table to_table(const std::vector<Event>& events);

}  // namespace tfreach::query
