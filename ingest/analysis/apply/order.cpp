#include "ingest/analysis/apply/order.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace tfreach::ingest {
namespace {

using WaitKind = OrderWait::Kind;

// Steps that others wait for, or that wait for others, all together.
struct StepGroup {
  std::vector<Vertex> steps;
  std::optional<Vertex> after;   // a junction that waits for them all
  std::optional<Vertex> before;  // a junction that they all wait for
};

struct BlockSteps {
  StepGroup makes;
  StepGroup removes;
  StepGroup removes_last;  // with create_before_destroy

  bool removes_any() const { return !removes.steps.empty() || !removes_last.steps.empty(); }
};

// A wait between a step and a group, as it is before create_before_destroy turns it round.
struct GroupWait {
  Vertex step = 0;  // of the dependent
  StepGroup* group = nullptr;
  bool step_waits = false;  // else the group waits for the step
  bool turns = false;       // create_before_destroy reverses it
  bool crosses_providers = false;
};

// Whether create_before_destroy has reversed the waits that it reverses.
enum class Turning { not_yet, applied };

class OrderBuilder {
 public:
  OrderBuilder(const PlannedApply& plan, const ObjectChanges& changes)
      : plan_(plan), changes_(changes), steps_(plan.blocks.size()) {}

  ApplyOrder run() && {
    for (NodeId node{}; node < plan_.blocks.size(); ++node) add_vertex({node});
    for (const ObjectChange& change : changes_) add_steps(change);
    for (NodeId node{}; node < plan_.blocks.size(); ++node) add_uses(node);
    find_current_dependencies();
    list_dependency_waits();
    drop_loops_between_providers();
    add_waits(order_, Turning::applied);
    return std::move(order_);
  }

 private:
  Vertex add_vertex(const OrderVertex& vertex) {
    order_.vertices.push_back(vertex);
    order_.graph.emplace_back();
    order_.waits.emplace_back();
    return static_cast<Vertex>(order_.vertices.size() - 1);
  }

  static void add_wait(ApplyOrder& order, Vertex from, Vertex to, OrderWait wait = {}) {
    order.graph[from].push_back(to);
    order.waits[from].push_back(wait);
  }

  Vertex after(StepGroup& group) {
    if (group.steps.size() == 1) return group.steps.front();
    if (!group.after) {
      group.after = add_vertex({});
      for (const Vertex step : group.steps) add_wait(order_, *group.after, step);
    }
    return *group.after;
  }

  Vertex before(StepGroup& group) {
    if (group.steps.size() == 1) return group.steps.front();
    if (!group.before) {
      group.before = add_vertex({});
      for (const Vertex step : group.steps) add_wait(order_, step, *group.before);
    }
    return *group.before;
  }

  void add_steps(const ObjectChange& change) {
    const ApplyObject& object = plan_.objects[change.object];
    const auto join = [&](StepGroup BlockSteps::*group, Vertex step) {
      (steps_[object.block].*group).steps.push_back(step);
      (in_module_[{object.block, object.address.module}].*group).steps.push_back(step);
    };
    if (change.makes) {
      const Vertex step = add_vertex({object.block, &change, *change.makes});
      add_wait(order_, step, object.block);
      made_[{object.block, InstanceKey()}].steps.push_back(step);
      if (has_key(object.address.key)) made_[{object.block, object.address.key}].steps.push_back(step);
      makes_at_[object.address] = step;
      if (change.makes != ApplyAction::evaluate) join(&BlockSteps::makes, step);
    }
    if (change.removes) {
      const Vertex step = add_vertex({object.block, &change, *change.removes});
      if (const auto provider = plan_.blocks[object.block].provider) {
        add_wait(order_, step, *provider, {WaitKind::provider});
      }
      removals_.push_back(step);
      join(change.create_before_destroy ? &BlockSteps::removes_last : &BlockSteps::removes, step);
    }
  }

  // A reference to one instance waits for that alone if it changes, and otherwise for all that do.
  void add_uses(NodeId node) {
    for (const BlockUse& use : plan_.blocks[node].uses) {
      auto made = made_.find({use.block, use.key});
      if (made == made_.end()) made = made_.find({use.block, InstanceKey()});
      const Vertex target = made == made_.end() ? Vertex(use.block) : after(made->second);
      add_wait(order_, node, target, {WaitKind::use, &use});
    }
  }

  // Lists for each block all that it now depends on, directly or not. To keep the lists short, they have only the
  // blocks with a step that such a dependency would order.
  void find_current_dependencies() {
    bool is_needed = false;
    bool orders_makes = false;
    for (const ObjectChange& change : changes_) {
      is_needed = is_needed || plan_.objects[change.object].adds_current;
      orders_makes = orders_makes || (plan_.objects[change.object].adds_current && change.removes);
    }
    current_.resize(plan_.blocks.size());
    if (!is_needed) return;
    const Digraph uses = plan_.uses();
    const Components components = strong_components(uses);
    std::vector<NodeId> nodes(uses.size());
    std::iota(nodes.begin(), nodes.end(), NodeId());
    std::ranges::sort(nodes, {}, [&](NodeId node) { return components.of[node]; });
    ById<NodeId, std::optional<NodeId>> listed_by(uses.size());
    for (const NodeId node : nodes) {
      listed_by[node] = node;
      const auto add = [&](NodeId found) {
        if (std::exchange(listed_by[found], node) != node) current_[node].push_back(found);
      };
      for (const Vertex vertex : uses[node]) {
        const NodeId used(vertex);
        if (used == node) continue;
        if (steps_[used].removes_any() || (orders_makes && !steps_[used].makes.steps.empty())) add(used);
        std::ranges::for_each(current_[used], add);
      }
    }
  }

  // A dependency within one module holds only within each instance of that module.
  BlockSteps* steps_of(NodeId dependency, const ApplyObject& dependent) {
    BlockSteps& all = steps_[dependency];
    if (all.makes.steps.empty() && !all.removes_any()) return nullptr;
    const ModulePath& module = plan_.blocks[dependency].address.module;
    if (module.empty() || module != plan_.blocks[dependent.block].address.module) return &all;
    const auto found = in_module_.find({dependency, dependent.address.module});
    return found == in_module_.end() ? nullptr : &found->second;
  }

  void list_waits(Vertex step, NodeId dependency) {
    const OrderVertex& vertex = order_.vertices[step];
    const ApplyObject& object = plan_.objects[vertex.change->object];
    BlockSteps* steps = steps_of(dependency, object);
    if (steps == nullptr) return;
    const auto add = [&](const GroupWait& wait) {
      if (!wait.group->steps.empty()) group_waits_.push_back(wait);
    };
    if (vertex.action == vertex.change->makes) {
      add({.step = step, .group = &steps->removes, .step_waits = true});
      add({.step = step, .group = &steps->removes_last, .step_waits = true, .turns = true});
    } else {
      const bool crosses = plan_.blocks[dependency].provider != plan_.blocks[object.block].provider;
      add({.step = step, .group = &steps->removes, .crosses_providers = crosses});
      add({.step = step, .group = &steps->removes_last, .crosses_providers = crosses});
      add({.step = step,
           .group = &steps->makes,
           .turns = vertex.change->create_before_destroy,
           .crosses_providers = crosses});
    }
  }

  void list_dependency_waits() {
    for (Vertex step = 0; step < order_.vertices.size(); ++step) {
      const OrderVertex& vertex = order_.vertices[step];
      if (vertex.action == ApplyAction::evaluate) continue;
      const ApplyObject& object = plan_.objects[vertex.change->object];
      for (const NodeId dependency : object.recorded) list_waits(step, dependency);
      if (!object.adds_current) continue;
      for (const NodeId dependency : current_[object.block]) list_waits(step, dependency);
    }
    // All junctions are made now, so that a copy of the order has them.
    for (const GroupWait& wait : group_waits_) {
      after(*wait.group);
      before(*wait.group);
    }
  }

  void add_waits(ApplyOrder& order, Turning stage) {
    const bool turning = stage == Turning::applied;
    for (const Vertex removal : removals_) {
      const ObjectChange& change = *order.vertices[removal].change;
      const auto make = makes_at_.find(plan_.objects[change.object].address);
      if (make == makes_at_.end()) continue;
      const bool turns = turning && change.create_before_destroy;
      add_wait(order, turns ? removal : make->second, turns ? make->second : removal, {WaitKind::same_address});
    }
    for (const GroupWait& wait : group_waits_) {
      if (wait.step_waits != (turning && wait.turns)) {
        add_wait(order, wait.step, after(*wait.group), {WaitKind::as_dependent});
      } else {
        add_wait(order, before(*wait.group), wait.step, {WaitKind::as_dependency});
      }
    }
  }

  // A provider may be configured from another's resource, and then even a sound plan has loops. So Terraform leaves out
  // a wait for another provider's removal if it would close one. It decides before it turns any wait round.
  void drop_loops_between_providers() {
    if (std::ranges::none_of(group_waits_, &GroupWait::crosses_providers)) return;
    ApplyOrder unturned = order_;
    add_waits(unturned, Turning::not_yet);
    const Components components = strong_components(unturned.graph);
    std::erase_if(group_waits_, [&](const GroupWait& wait) {
      return wait.crosses_providers && components.of[wait.step] == components.of[before(*wait.group)];
    });
  }

  const PlannedApply& plan_;
  const ObjectChanges& changes_;
  ApplyOrder order_;  // a block's vertex has the number of its node
  ById<NodeId, BlockSteps> steps_;
  std::map<std::pair<NodeId, ModulePath>, BlockSteps> in_module_;
  std::map<std::pair<NodeId, InstanceKey>, StepGroup> made_;  // without a key, all that a reference waits for
  std::map<Address, Vertex> makes_at_;
  std::vector<Vertex> removals_;
  ById<NodeId, std::vector<NodeId>> current_;
  std::vector<GroupWait> group_waits_;
};

}  // namespace

ApplyOrder order_apply(const PlannedApply& plan, const ObjectChanges& changes) {
  return OrderBuilder(plan, changes).run();
}

std::size_t count_steps_in_loops(const ApplyOrder& order) {
  const std::vector<int> cycles = number_cycles(order.graph);
  std::size_t count = 0;
  for (Vertex vertex = 0; vertex < cycles.size(); ++vertex) {
    if (cycles[vertex] != 0 && order.vertices[vertex].change != nullptr) ++count;
  }
  return count;
}

}  // namespace tfreach::ingest
