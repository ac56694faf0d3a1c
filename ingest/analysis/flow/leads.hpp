#pragma once

#include <string>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"

namespace tfreach::ingest {

// How a reference reaches an argument, surest first.
enum class Route {
  direct,    // it is written in the argument
  sole,      // it is all that each variable and output on the way refers to
  selected,  // something on the way may pick another part, or is not known
};

// A resource or data source that an argument may take its value from.
struct Lead {
  NodeId node;
  ModulePath module;  // a module instance on the way to it; a step without a key stands for any
  InstanceKey key;    // none for any
  std::string attribute;
  Route route = Route::selected;

  bool admits(const Address& instance) const;
};

struct Leads {
  std::vector<Lead> all;  // by node
  // Where it passes through something that only a reduced graph describes: all that these depend on may be read too.
  std::vector<NodeId> openings;
};

// Follows references through variables and outputs, and through the graph where the configuration ends.
class LeadFinder {
 public:
  LeadFinder(const Workspace& workspace, const DeclaredGraph& graph);

  Leads of_argument(NodeId block, const ModulePath& module_instance, const BlockArgument& argument);

  // What the graph shows a block to depend on, and the configuration does not.
  Leads of_order_edges(NodeId block, const ModulePath& module_instance);

 private:
  struct Step {
    const Reference* reference = nullptr;
    ModulePath module;
    Route route = Route::direct;
  };

  void push_argument(NodeId block, const ModulePath& module, const BlockArgument& argument, Route route);
  void follow(const Step& step, Leads& leads);
  void follow_output(const Step& step, NodeId call, Leads& leads);
  void follow_value(NodeId node, const ModulePath& module, Route route, Leads& leads);
  void follow_graph(NodeId node, const ModulePath& module, Leads& leads);

  const Workspace& workspace_;
  const DeclaredGraph& graph_;
  Digraph values_;  // the edges that a value can take: none into a module call or a provider
  LookThrough through_;
  bool graphs_locals_ = false;  // only Terraform's operation graph says what a local depends on
  NodeId block_;                // whose argument is being followed
  std::vector<Step> pending_;
};

}  // namespace tfreach::ingest
