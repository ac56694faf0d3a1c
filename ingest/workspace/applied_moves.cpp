#include "ingest/workspace/applied_moves.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <tuple>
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

// Whether Terraform makes this move without a block: from `a` to `a[0]`, or back.
bool is_implied(Steps from, const Steps& to) {
  const InstanceKey first = std::int64_t{0};
  const InstanceKey old_key = std::exchange(from.back().key, to.back().key);
  return from == to && (has_key(old_key) ? old_key == first && !has_key(to.back().key) : to.back().key == first);
}

// A plan gives only the first and the last address of a move, and the `moved` blocks give the hops between them. What
// those do not explain becomes one hop without a statement.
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

// When a resource gains `count`, Terraform moves its object to `[0]`, and back when it loses it.
class ImpliedMoves {
 public:
  explicit ImpliedMoves(const Configuration& configuration) : modules_(configuration.modules) {
    for (std::size_t module = 0; module < modules_.size(); ++module) {
      for (const Declaration& block : modules_[module].declarations) {
        if (block.address.kind == NodeKind::resource && block.source && !block.source->for_each)
          has_count_[{module, block.address.type, block.address.name}] = block.source->count != nullptr;
      }
    }
  }

  std::optional<InstanceKey> new_key(const Address& address) const {
    const InstanceKey first = std::int64_t{0};
    if (has_count_.empty() || (has_key(address.key) && address.key != first)) return std::nullopt;
    std::size_t module = 0;
    for (const ModuleStep& step : address.module) {
      const auto child = modules_[module].children.find(step.name);
      if (child == modules_[module].children.end()) return std::nullopt;
      module = child->second;
    }
    const auto block = has_count_.find({module, address.type, address.name});
    if (block == has_count_.end() || block->second == has_key(address.key)) return std::nullopt;
    return block->second ? first : InstanceKey();
  }

 private:
  const std::vector<Module>& modules_;
  std::map<std::tuple<std::size_t, std::string_view, std::string_view>, bool> has_count_;
};

bool can_move(const RecordedInstance& instance) {
  return instance.address.kind == NodeKind::resource && instance.deposed.empty() && instance.in_state &&
         !instance.importing;
}

}  // namespace

bool Chain::is_rekeyed() const {
  return !latest().empty() && keys_of(latest().front().from) != keys_of(latest().back().to);
}

AppliedMoves::AppliedMoves(const Configuration& configuration, const ById<InstanceId, RecordedInstance>& instances)
    : statements_(configuration) {
  const ImpliedMoves implied(configuration);
  for (InstanceId id{}; id < instances.size(); ++id) {
    const RecordedInstance& instance = instances[id];
    if (!can_move(instance)) continue;
    const bool is_moved = instance.previous_address && *instance.previous_address != instance.address;
    const auto new_key = instance.actions.empty() ? implied.new_key(instance.address) : std::nullopt;
    if (!is_moved && !new_key && statements_.all().empty()) continue;
    const Steps address = steps_of(instance.address);
    Chain chain{.unplanned = statements_.onward(address)};
    // A block that names the resource overrules what is implied.
    if (new_key && chain.unplanned.empty() && statements_.targeting(address).empty()) {
      chain.unplanned = {{address, address}};
      chain.unplanned.back().to.back().key = *new_key;
      chain.implied = true;
    }
    if (is_moved) add_planned_hops(chain, steps_of(*instance.previous_address), address, statements_);
    chain.spent = statements_.backward(is_moved ? chain.planned.front().from : address);
    if (!chain.latest().empty()) chains_.emplace(id, std::move(chain));
  }
  if (chains_.empty()) return;
  std::set<Steps> occupied;
  for (const RecordedInstance& instance : instances) {
    if (can_move(instance)) occupied.insert(steps_of(instance.address));
  }
  for (auto& [id, chain] : chains_) {
    for (const Hop& hop : chain.unplanned) {
      if (instances[id].action() != Action::none || occupied.contains(hop.to)) break;
      chain.destination = parse_address(spell(hop.to));
    }
    if (chain.destination) occupied.insert(steps_of(*chain.destination));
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
