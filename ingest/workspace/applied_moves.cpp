#include "ingest/workspace/applied_moves.hpp"

#include <algorithm>
#include <set>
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
void add_planned_hops(Chain& chain, const Steps& previous, const Steps& address, const Statements& statements) {
  std::vector<Hop>& hops = chain.planned = statements.onward(previous);
  const auto last = std::find_if(hops.begin(), hops.end(), [&](const Hop& hop) { return hop.to == address; });
  if (last != hops.end()) {
    hops.erase(last + 1, hops.end());
    return;
  }
  if (!hops.empty() && !is_implied(hops.back().to, address)) hops.clear();
  const Steps from = hops.empty() ? previous : hops.back().to;
  chain.implied = is_implied(from, address);
  hops.push_back({from, address});
}

}  // namespace

bool Chain::is_rekeyed() const {
  return !latest().empty() && keys_of(latest().front().from) != keys_of(latest().back().to);
}

AppliedMoves::AppliedMoves(const Configuration& configuration, const ById<InstanceId, RecordedInstance>& instances)
    : statements_(configuration) {
  std::set<Steps> occupied;
  for (InstanceId id{}; id < instances.size(); ++id) {
    const RecordedInstance& instance = instances[id];
    const bool is_current = instance.address.kind == NodeKind::resource && instance.deposed.empty();
    const bool is_moved = instance.previous_address && *instance.previous_address != instance.address;
    if (!is_current || !instance.in_state || instance.importing || (!is_moved && statements_.all().empty())) continue;
    const Steps& address = *occupied.insert(steps_of(instance.address)).first;
    Chain chain{.unplanned = statements_.onward(address)};
    if (is_moved) add_planned_hops(chain, steps_of(*instance.previous_address), address, statements_);
    chain.spent = statements_.backward(is_moved ? chain.planned.front().from : address);
    if (!chain.latest().empty()) chains_.emplace(id, std::move(chain));
  }
  for (auto& [id, chain] : chains_) {
    for (const Hop& hop : chain.unplanned) {
      if (instances[id].action() != Action::none || occupied.contains(hop.to)) break;
      chain.destination = parse_address(spell(hop.to));
    }
  }
}

const Chain& AppliedMoves::chain(InstanceId instance) const {
  static const Chain no_hops;
  const auto found = chains_.find(instance);
  return found == chains_.end() ? no_hops : found->second;
}

std::map<Address, Address> planned_moves(const std::vector<RecordedInstance>& instances) {
  std::map<Address, Address> moves;
  for (const RecordedInstance& instance : instances) {
    if (instance.previous_address) moves.emplace(*instance.previous_address, instance.address);
  }
  return moves;
}

}  // namespace tfreach::ingest::moves
