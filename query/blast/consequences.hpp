#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "query/blast/searches.hpp"
#include "query/blast/start.hpp"

namespace tfreach::query {

// Collects what a change means besides its effects: the plans that fail, the conditions that are checked again, and the
// gaps that name instances or types. Each is kept once, however many arrivals lead to it.
class Consequences {
 public:
  // `searches` decides for the look-ups that it has judged, and the links for all others.
  Consequences(const Start& start, const BrokenSearches& searches);

  void add_effect(const Effect& effect, const StoredObject& object);
  void add_arrival(const Arrival& arrival);
  void add_failures(const std::vector<Failure>& failures);
  void add_to_gap(Gap::Code code, const std::string& workspace, const std::string& name);

  std::vector<Failure> failures() const;  // by workspace and address
  std::vector<RecheckedCondition> conditions(Session& session) const;
  Gaps gaps() const;

 private:
  // The workspace, the address and the reason. An edit may break one block in several ways, so the line and the file
  // with the detail follow.
  using FailureKey = std::tuple<std::string, std::string, FailureReason, int, std::string>;

  void fail(const Failure& failure);
  void add_missing_facts(const Effect& effect, const StoredObject& object);

  const Start& start_;
  std::set<std::int64_t> judged_readers_;
  std::map<FailureKey, Failure> failures_;
  std::vector<std::int64_t> changed_nodes_;
  std::vector<Cell> reading_conditions_;  // [node, position] of each that reads what changes
  std::map<std::pair<Gap::Code, std::string>, std::set<std::string>> gap_names_;  // by code and workspace
};

}  // namespace tfreach::query
