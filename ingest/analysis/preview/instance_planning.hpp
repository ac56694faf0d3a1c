#pragma once

#include <deque>
#include <map>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/preview/instance_keys.hpp"

namespace tfreach::ingest {

// The parts of one tree's evaluation that the planning of its instances works with.
struct TreeParts {
  const PlanInputs& inputs;
  const Workspace& workspace;
  const DeclaredGraph& graph;
  CheckedEvaluation& checked;
  PlacedObjects& existing;
  InstanceKeys& keys;
  bool spreads_pending;  // whether a replacement that is due without the edit reaches what reads the object
};

// Evaluates the instances of resources and data sources. In the edited tree it also decides what the plan does to each.
// instance_planning.cpp has what they share, managed_instances.cpp and data_instances.cpp the rules for each kind, and
// triggers.cpp those of `replace_triggered_by`.
class InstancePlanning {
 public:
  InstancePlanning(const TreeParts& tree, const InstancePlanning* base) : tree_(tree), base_(base) {}

  void configure_provider(NodeId node, const Site& site, Scope& scope);
  void plan_block(NodeId node, const Site& site, Scope& scope);
  // After a block has been planned in all the instances of its module.
  void note_lost_instances(NodeId node);

  // After all the blocks, for the objects that no instance has claimed. In the base tree they become undeclared
  // objects, and in the edited one they are destroyed or forgotten.
  void settle_left_over();

  const std::deque<PlannedObject>& objects() const { return objects_; }
  const PlannedObject* find(const Address& address) const;

 private:
  struct ProviderConfiguration {
    Value arguments;
    Fingerprint fingerprint = 0;  // without its default tags
    Certainty is_known = Certainty::certain;
  };
  // A change that puts off the read of a data source.
  struct AwaitedChange {
    Address address;
    bool is_sure = true;
    ChangeSource source;
  };
  // An element of `replace_triggered_by`.
  struct Trigger {
    Address named;
    bool is_keyed = false;
    AttributePath path;
    std::vector<bool> in_brackets;  // for each step of the path
  };
  // One instance on its way through planning.
  struct Planned {
    NodeId node;
    const Site& site;
    Evaluator& evaluator;
    Scope& scope;
    PlannedObject& object;
    const ChangeSource& of_keys;  // why its block has the keys that it has
  };

  PlannedObject& evaluate_instance(const Site& site, Evaluator& evaluator);
  std::span<const Fact> facts_of(const Address& address) const;
  void add_default_tags(PlannedObject& object, const Value& provider);
  void attach(PlannedObject& object, const ExistingObject& existing) const;
  void mark_changed(PlannedObject& object, const ChangeSource& source);
  Trace unknown_in_plan(Certainty certainty);
  void record(PredictedInstance instance);
  void record_change(NodeId node, PredictedInstance instance);

  void plan_managed(const Planned& planned);
  void plan_existing(const Planned& planned, const ExistingObject& existing);
  void renew_as_pending(PlannedObject& object);
  bool creates_first(NodeId node);
  void plan_new(const Planned& planned);
  std::optional<Value> import_id(const Planned& planned);
  void add_triggers(const Planned& planned);
  std::optional<Trigger> read_trigger(const hcl::Expr& expr, const Planned& planned);
  std::vector<const PlannedObject*> instances_of(const Trigger& trigger) const;
  void check_is_planned(const Trigger& trigger, const hcl::Expr& expr, const Planned& planned);
  Difference fires(const Trigger& trigger, const PlannedObject& other);
  void check_may_destroy(const Declaration& declaration, const PredictedInstance& instance, Evaluator* evaluator);
  void plan_removal(const Address& address, const ExistingObject& existing);
  std::optional<ChangeSource> source_of_removal(const Address& address) const;

  void plan_data(const Planned& planned);
  void read_other_state(PlannedObject& object);
  void add_read_files(PlannedObject& object);
  std::optional<ChangeSource> awaited_removal(NodeId data);
  std::optional<std::pair<Certainty, ChangeSource>> awaited_change(const Planned& planned);

  TreeParts tree_;
  const InstancePlanning* base_;
  std::deque<PlannedObject> objects_;
  std::map<Address, const PlannedObject*> by_address_;
  std::map<Fingerprint, const PlannedObject*> data_by_identity_;
  std::map<std::string, std::vector<const PlannedObject*>> by_type_;  // in the base tree, those that exist
  std::map<Address, ProviderConfiguration> providers_;
  std::map<NodeId, std::vector<AwaitedChange>> changes_;  // by block
  std::optional<std::set<NodeId>> creating_first_;
  std::map<NodeId, std::vector<NodeId>> awaited_;  // by data source, as is the next
  std::map<NodeId, std::optional<ChangeSource>> awaited_removals_;
  std::set<Address> with_unknown_keys_;
};

}  // namespace tfreach::ingest
