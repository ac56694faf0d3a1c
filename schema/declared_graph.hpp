#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/address.hpp"
#include "schema/enum_names.hpp"
#include "schema/id.hpp"

// The declared graph: a node for each block, and one labeled edge for each pair that depends on each other.
namespace tfreach {

// The kinds of input. The copy of the configuration inside a saved plan is `source` too.
enum class Origin { plan, state, dot, source };
constexpr auto names_of(Origin) { return name_list("plan", "state", "dot", "source"); }

struct Place {
  std::string file;  // relative to the root module; empty when no source vouches for it
  int line = 0;
};

struct Node {
  Address address;  // without keys
  Origin origin = Origin::plan;
  Place place;
  int cycle = 0;  // the number of its strongly connected component, from 1; 0 outside any cycle
  // These two are known only from the source.
  std::optional<bool> create_before_destroy;  // as declared, before it spreads to dependencies
  std::optional<bool> prevent_destroy;
  std::string requirement;        // of a resource that has instances: whose its type is, as schema/requirement.hpp says
  std::optional<bool> sensitive;  // of an output, where an input says
};

struct Argument {
  NodeId node;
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
  lookup,      // from a data source to what it finds in another workspace
  dependency,  // from a reader of passed outputs to each of them
  module,      // from what a module declares to its call
  order,       // only a DOT graph or a state vouches for it
};
constexpr auto names_of(LabelKind) {
  return name_list("reference", "depends_on", "count", "for_each", "condition", "trigger", "provider", "provisioner",
                   "remote_state", "lookup", "dependency", "module", "order");
}

struct Label {
  LabelKind kind = LabelKind::reference;
  std::string argument;   // `tags.VpcId`
  std::string reference;  // `module.networking.vpc_id`
  Place place;
  Origin origin = Origin::plan;
  bool approximate = false;  // the input does not say which part of a module is meant
};

struct Edge {
  NodeId dependent;
  NodeId dependency;
  std::vector<Label> labels;
};

}  // namespace tfreach
