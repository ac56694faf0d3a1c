#include "ingest/analysis/moves/journeys.hpp"

#include <algorithm>
#include <utility>

namespace tfreach::ingest::moves {
namespace {

std::vector<InstanceKey> keys_of(const Steps& steps) {
  std::vector<InstanceKey> keys;
  for (const ModuleStep& step : steps) {
    if (has_key(step.key)) keys.push_back(step.key);
  }
  return keys;
}

bool is_implied(Steps from, const Steps& to) {
  const InstanceKey first = std::int64_t{0};
  const InstanceKey old_key = std::exchange(from.back().key, to.back().key);
  return from == to && (has_key(old_key) ? old_key == first && !has_key(to.back().key) : to.back().key == first);
}

// The plan knows both ends and the source the hops. What the source does not explain is one hop without a statement.
void join_with_plan(Journey& journey, const Steps& previous, const Statements& statements) {
  std::vector<Hop>& hops = journey.pending = statements.onward(previous);
  const auto last = std::find_if(hops.begin(), hops.end(), [&](const Hop& hop) { return hop.to == journey.address; });
  if (last != hops.end()) {
    hops.erase(last + 1, hops.end());
    return;
  }
  if (!hops.empty() && !is_implied(hops.back().to, journey.address)) hops.clear();
  const Steps from = hops.empty() ? previous : hops.back().to;
  journey.implied = is_implied(from, journey.address);
  hops.push_back({from, journey.address});
}

}  // namespace

bool Journey::is_rekeyed() const {
  return !latest().empty() && keys_of(latest().front().from) != keys_of(latest().back().to);
}

std::vector<Journey> trace_journeys(const Workspace& workspace, const Statements& statements) {
  std::vector<Journey> journeys;
  for (const RecordedInstance& instance : workspace.instances) {
    Journey& journey = journeys.emplace_back();
    if (instance.address.kind != NodeKind::resource || !instance.deposed.empty()) continue;
    journey.address = steps_of(instance.address);
    if (!instance.in_state || instance.importing) continue;
    if (instance.previous_address && *instance.previous_address != instance.address) {
      join_with_plan(journey, steps_of(*instance.previous_address), statements);
    }
    journey.spent = statements.backward(journey.origin());
    journey.untaken = statements.onward(journey.address);
  }
  return journeys;
}

}  // namespace tfreach::ingest::moves
