#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "query/blast/start.hpp"

namespace tfreach::query {

struct BrokenSearches {
  std::vector<Failure> failures;
  std::set<std::int64_t> judged;  // the readers whose object changes, whether or not they still find one
  std::vector<Arrival> rereads;   // at readers that will find another object instead
  Gaps gaps;
};

// The look-ups that find nothing once the start's changes, and those that the arrivals predict, are applied.
BrokenSearches broken_searches(Session& session, const Start& start, const std::vector<Arrival>& arrivals);

// The look-ups that find nothing while an object is lost. One that the repairing plan puts off until apply does not
// fail.
std::vector<Failure> failures_until_repair(Session& session, const Start& start, const std::vector<Arrival>& arrivals);

}  // namespace tfreach::query
