#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/language/trace.hpp"

// Inference without source goes in two steps. A plan lists only the references of each argument, and a state only the
// dependencies of each block, so those give the *candidates*: the blocks that an argument may take its value from. The
// recorded values then tell which instance and which attribute it did take (matching.hpp).
namespace tfreach::ingest {

// How a reference reaches an argument, surest first.
enum class Route {
  direct,    // it is written in the argument
  sole,      // it is all that each variable and output on the way refers to
  selected,  // something on the way may pick another part, or is not known
};

// A resource or data source that an argument may take its value from.
struct Candidate {
  NodeId node;
  ModulePath module;  // a module instance on the way to it; a step without a key stands for any
  InstanceKey key;    // none for any
  std::string attribute;
  Route route = Route::selected;

  bool admits(const Address& instance) const;
};

struct Candidates {
  std::vector<Candidate> all;  // by node
  // The blocks on the way that only a reduced graph describes. Such a graph hides direct dependencies, so the argument
  // may read anything that these depend on.
  std::vector<NodeId> search_from;
  // The locals on the way of which no input says what they read: a plan's JSON leaves locals out.
  std::vector<NodeId> unseen_locals;
};

// The traces of candidates whose values tell nothing. Each is made once, so that its readers share one wide value.
class CandidateTraces {
 public:
  CandidateTraces(const Workspace& workspace, TraceArena& arena) : workspace_(workspace), arena_(arena) {}

  // That of the candidate's instance with the consumer's own key if there is one, and else of all that it admits.
  Trace of(const Candidate& candidate, const InstanceKey& own_key);

 private:
  struct Traces {
    std::map<InstanceKey, Trace> by_key;
    Trace all;
  };

  const Workspace& workspace_;
  TraceArena& arena_;
  std::map<std::tuple<NodeId, ModulePath, InstanceKey, std::string>, Traces> known_;  // by candidate
};

// Follows references through variables and outputs, and through the graph where the configuration ends.
class CandidateFinder {
 public:
  CandidateFinder(const Workspace& workspace, const DeclaredGraph& graph);

  Candidates of_argument(NodeId block, const ModulePath& module_instance, const BlockArgument& argument);

  // What the graph shows a block to depend on, and its arguments do not. That is where dynamic blocks take their values
  // from, unless it is the block's `each.value`.
  Candidates of_order_edges(NodeId block, const ModulePath& module_instance);

 private:
  // A reference to follow, or else a node that the graph has led to.
  struct Step {
    const Reference* reference = nullptr;
    ModulePath module;
    Route route = Route::direct;
    NodeId node;
  };

  Candidates follow_pending(NodeId block);
  void push_argument(NodeId block, const ModulePath& module, const BlockArgument& argument, Route route);
  void push_for_each(NodeId block, const ModulePath& module);
  void push_node(NodeId node, const ModulePath& module);
  void follow(const Step& step, Candidates& candidates);
  void follow_node(NodeId node, const ModulePath& module, Candidates& candidates);
  bool follow_variable(const std::string& name, const ModulePath& module, Route route);
  void follow_output(const Step& step, NodeId call, Candidates& candidates);
  void follow_value(NodeId node, const ModulePath& module, Route route, Candidates& candidates);
  void follow_graph(NodeId node, const ModulePath& module, Candidates& candidates);

  const Workspace& workspace_;
  const DeclaredGraph& graph_;
  Digraph values_;  // the edges that a value can take: none into a module call or a provider
  LookThrough through_;
  bool graphs_locals_ = false;  // only Terraform's operation graph says what a local depends on
  NodeId block_;                // whose argument is being followed
  std::vector<Step> pending_;
};

}  // namespace tfreach::ingest
