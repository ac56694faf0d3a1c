#pragma once

#include <string>
#include <variant>

#include "schema/enum_names.hpp"
#include "schema/id.hpp"

// The value flow: which argument of which instance takes its value from which attribute.
namespace tfreach {

// One end of a flow. A *wide value* is a collection that many consumers read whole. It stands between them and its
// producers, so that 10,000 of each take 20,000 rows and not 10⁸.
class FlowEnd {
 public:
  FlowEnd(InstanceId instance = {}) : id_(instance) {}
  FlowEnd(NodeId node) : id_(node) {}
  FlowEnd(WideValueId value) : id_(value) {}

  bool is_instance() const { return std::holds_alternative<InstanceId>(id_); }
  bool is_node() const { return std::holds_alternative<NodeId>(id_); }
  bool is_wide_value() const { return std::holds_alternative<WideValueId>(id_); }

  // Each throws for an end of another kind.
  InstanceId instance() const { return std::get<InstanceId>(id_); }
  NodeId node() const { return std::get<NodeId>(id_); }
  WideValueId wide_value() const { return std::get<WideValueId>(id_); }

  bool operator==(const FlowEnd& other) const { return id_ == other.id_; }
  bool operator<(const FlowEnd& other) const { return id_ < other.id_; }

 private:
  std::variant<InstanceId, NodeId, WideValueId> id_;
};

// What a change does to the consumer.
enum class FlowKind {
  value,      // changes an argument
  ignored,    // would change an argument that `ignore_changes` covers
  trigger,    // replaces it, by `replace_triggered_by`
  defer,      // puts off a data source's read until apply
  count,      // leaves a node's `count` unknown
  for_each,   // leaves a node's `for_each` unknown
  key,        // gives it another `each.key`, so that it is destroyed and created
  condition,  // has a node's condition checked again
  provider,   // changes a provider's configuration
  output,     // changes a root output
  wide,       // changes a wide value
  import,     // leaves what an `import` block of this node needs unknown
  // For these two the argument is the trigger's event, and they count only if the instance's planned action fits it.
  action_condition,  // leaves the condition of an instance's `action_trigger` unknown
  invoke,            // invokes this action, which the producer triggers
  prevent_destroy,   // fails the plan if it destroys the producer, for an expression that protects only some instances
};
constexpr auto names_of(FlowKind) {
  return name_list("value", "ignored", "trigger", "defer", "count", "for_each", "key", "condition", "provider",
                   "output", "wide", "import", "action_condition", "invoke", "prevent_destroy");
}

// What a flow rests on, strongest first. Only the first gives a certain effect.
enum class Evidence {
  evaluated,     // the source was evaluated
  contradicted,  // the same, but the plan or the state records something else
  mentioned,     // an expression that could not be evaluated mentions it
  reference,     // the plan lists a reference to it
  value,         // the graph reaches it, and a value matches
  graph,         // the graph reaches it, and nothing says how
  order,         // a state lists the dependency, which may well be a mere `depends_on`; nothing spreads further
};
constexpr auto names_of(Evidence) {
  return name_list("evaluated", "contradicted", "mentioned", "reference", "value", "graph", "order");
}

// What the producer's own configuration says of the attribute, which decides whether a replacement keeps it.
enum class SetBy {
  configured,  // set to a value, so it changes only if that does
  unset,       // left to the provider, and the state has a value
  generated,   // the same, and the value is of a kind that never comes back: a random id
  empty,       // left to the provider, and the state has none
  unsure,
};
constexpr auto names_of(SetBy) { return name_list("configured", "unset", "generated", "empty", "unsure"); }

struct Flow {
  FlowEnd consumer;
  std::string argument;
  FlowEnd producer;
  std::string attribute;  // empty for the object as a whole, which any planned change changes
  FlowKind kind = FlowKind::value;
  Evidence evidence = Evidence::evaluated;
  SetBy set_by = SetBy::unset;
  bool unknown_only = false;  // an unknown value spreads this way, as through `try`, but a new known one does not
  bool lossy = false;         // a new known value may leave the argument the same, as through `length`
};

// A boolean argument on which a side effect depends, as one object has it: an update of a launch template leaves
// `default_version` unknown only while `update_default_version` is on.
struct Switch {
  InstanceId instance;
  std::string argument;
  bool is_on = false;
};

}  // namespace tfreach
