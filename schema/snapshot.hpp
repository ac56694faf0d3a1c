#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/address.hpp"
#include "schema/time.hpp"

namespace tfreach {

// Positions in Snapshot::nodes and Snapshot::instances.
using NodeId = std::uint32_t;
using InstanceId = std::uint32_t;

// The kinds of input. The copy of the configuration inside a saved plan is `source` too.
enum class Origin { plan, state, dot, source };

struct Place {
  std::string file;  // relative to the root module; empty when no source vouches for it
  int line = 0;
};

struct Node {
  Address address;  // without keys
  Origin origin = Origin::plan;
  Place place;
  int cycle = 0;                       // the number of its strongly connected component, from 1; 0 outside any cycle
  bool create_before_destroy = false;  // as declared, before it spreads to dependencies
  bool prevent_destroy = false;
};

struct Argument {
  NodeId node = 0;
  std::string name;        // `ami`, `ingress.cidr_blocks`, `lifecycle.ignore_changes`
  std::string expression;  // as written, with literals masked
  Place place;
};

enum class LabelKind {
  reference,
  depends_on,
  count,
  for_each,
  condition,
  trigger,
  provider,
  provisioner,
  remote_state,
  module,  // from what a module declares to its call
  order,   // only a DOT graph or a state vouches for it
};

struct Label {
  LabelKind kind = LabelKind::reference;
  std::string argument;   // `tags.VpcId`
  std::string reference;  // `module.networking.vpc_id`
  Place place;
  Origin origin = Origin::plan;
  bool approximate = false;  // the input does not say which part of a module is meant
};

struct Edge {
  NodeId dependent = 0;
  NodeId dependency = 0;
  std::vector<Label> labels;
};

// A path that the plan changes.
struct Change {
  std::string path;
  bool unknown = false;             // known only after apply
  bool forces_replacement = false;  // listed in `replace_paths`
};

enum class AttributeRole {
  own,    // identifies this object: its id, ARN, name or address
  held,   // identifies some other object
  tag,    // a tag or label
  value,  // any other value, kept only by `ingest --values`
};

struct Attribute {
  std::string path;
  std::string value;
  AttributeRole role = AttributeRole::own;
};

struct Instance {
  Address address;
  std::string deposed;  // empty for the current object
  NodeId node = 0;
  std::string provider;  // its source address
  std::string cloud_id;
  std::vector<std::string> actions;  // as the plan lists them; none without a plan, or where the plan omits it
  std::string action_reason;
  std::optional<Address> previous_address;
  std::string drift;  // the action that a refresh found had happened outside Terraform
  bool in_state = false;
  bool tainted = false;
  bool importing = false;
  bool create_before_destroy = false;  // as the state or the plan records it
  std::vector<Change> changes;
  std::vector<Attribute> attributes;
};

// A path that the plan changes in a root output, spelled as remote state shows it: `outputs.ids[0]`.
struct OutputChange {
  NodeId output = 0;
  std::string path;
  std::string action;
  bool unknown = false;
};

// One end of a flow. A wide value stands between many producers and many consumers, so that rows add and do not
// multiply.
struct FlowEnd {
  enum class Kind : std::uint8_t { instance, node, wide_value };
  Kind kind = Kind::instance;
  std::uint32_t index = 0;

  bool operator==(const FlowEnd&) const = default;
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
};

// What a flow rests on, strongest first. Only the first gives a certain effect.
enum class Evidence {
  evaluated,  // the source was evaluated
  mentioned,  // an expression that could not be evaluated mentions it
  reference,  // the plan lists a reference to it
  value,      // the graph reaches it, and a value matches
  graph,      // the graph reaches it, and nothing says how
};

// What the producer's own configuration says of the attribute, which decides whether a replacement keeps it.
enum class Setting {
  configured,  // set to a value, so it changes only if that does
  unset,       // left to the provider, and the state has a value
  generated,   // the same, and the value is of a kind that never comes back: a random id
  empty,       // left to the provider, and the state has none
  unsure,
};

struct Flow {
  FlowEnd consumer;
  std::string argument;
  FlowEnd producer;
  std::string attribute;  // empty for the object as a whole, which any planned change changes
  FlowKind kind = FlowKind::value;
  Evidence evidence = Evidence::evaluated;
  Setting setting = Setting::unset;
  bool unknown_only = false;  // an unknown value spreads this way, as through `try`, but a new known one does not
  bool lossy = false;         // a new known value may leave the argument the same, as through `length`
};

// One hop of a chain of moves. What is said of the whole chain stands on each of its hops.
struct Move {
  std::string from;
  std::string to;
  int chain = 0;       // from 1
  int hop = 0;         // from 1
  std::string status;  // the verdict
  Place place;
  std::string cloud_id;
  std::string belongs_at;  // where the configuration wants the object, if the chain does not take it there
  std::string note;
  bool pending = false;  // the state does not have this hop yet
};

// An argument that tells a misplaced object from its neighbours. A value that may not be stored is empty.
struct MoveArgument {
  int chain = 0;
  std::string name;
  std::string has;
  std::string wanted;  // at the address where the chain leaves it
};

// A change that the plan makes only because of a chain's fault.
struct MoveCollateral {
  int chain = 0;
  std::string address;
  std::string action;
};

// One step of the cure. A block's addresses are relative to `module`.
struct MoveFix {
  int chain = 0;
  int group = 0;       // steps that only work together; from 1
  std::string action;  // add, correct, delete, amend (correct a block that is spent) or state_mv
  std::string module;
  std::string from;
  std::string to;
  std::string old_to;  // what the block says now
  Place place;
};

// An `import` or `removed` block, or an import or a forgetting that only the plan shows.
struct Handover {
  std::string kind;  // import or removed
  std::string address;
  bool destroy = false;
  std::string status;  // pending, spent or unknown
  Place place;
};

struct Condition {
  NodeId node = 0;
  std::string kind;  // precondition, postcondition, validation or assert; unknown where only a result is known
  std::string expression;
  std::string error_message;
  std::string status;  // pass, fail, error, unknown, or ambiguous if it or another failed; empty without a result
  Place place;
  std::string decided;  // plan or apply; empty where the inputs do not tell
  std::string note;     // which instances fail, or why the result cannot be told
};

// What other workspaces can refer to, under a key that a Want of theirs matches.
struct Offer {
  std::string key;
  FlowEnd producer;  // an instance, or a root output's node
  std::string attribute;
  Setting setting = Setting::unsure;
};

// What this workspace takes from elsewhere.
struct Want {
  std::string key;
  InstanceId consumer = 0;
  std::string argument;
  std::string kind;  // remote_state, lookup or pasted
  std::string evidence;
  int rank = 0;  // of several wants for one argument, the lowest that finds an offer is the link
};

// Something that answers about this workspace cannot know.
struct Warning {
  std::string code;  // stable, for programs: `partial-plan`, `source-error`
  std::string message;
};

// All that one ingest learned about one workspace. It holds no secret.
struct Snapshot {
  std::string workspace;
  std::optional<Timestamp> captured_at;  // the plan's own timestamp
  std::string terraform_version;
  std::vector<Origin> inputs;  // sorted
  std::string backend;         // where its state lives, without credentials; empty when unknown
  std::string lineage;
  std::optional<std::int64_t> serial;
  bool errored = false;
  bool complete = true;
  bool empty_state = false;  // its only plan or state is the document that Terraform prints when it finds no state

  std::vector<Node> nodes;
  std::vector<Argument> arguments;
  std::vector<Edge> edges;  // one for each pair
  std::vector<Instance> instances;
  std::vector<OutputChange> output_changes;
  std::vector<std::string> wide_values;  // their names, which no address can have
  std::vector<Flow> flows;
  std::vector<Move> moves;
  std::vector<MoveArgument> move_arguments;
  std::vector<MoveCollateral> move_collateral;
  std::vector<MoveFix> move_fixes;  // in the order in which to take them
  std::vector<Handover> handovers;
  std::vector<Condition> conditions;
  std::vector<Offer> offers;
  std::vector<Want> wants;
  std::vector<Warning> warnings;
};

bool has_input(const Snapshot& snapshot, Origin origin);

// The plan's actions in one word: `replace` for either order of a replacement, and empty for none.
std::string action_of(const Instance& instance);

std::string_view to_string(Origin origin);
std::string_view to_string(LabelKind kind);
std::string_view to_string(AttributeRole role);
std::string_view to_string(FlowKind kind);
std::string_view to_string(Evidence evidence);
std::string_view to_string(Setting setting);

}  // namespace tfreach
