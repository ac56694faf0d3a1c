#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ingest/workspace/draft.hpp"
#include "schema/digraph.hpp"

namespace tfreach::ingest {

// A workspace's nodes, each with its declaration, its instances and its edges.
class Blocks {
 public:
  explicit Blocks(const Draft& draft);

  const Address& address(NodeId node) const { return draft_.snapshot.nodes[node].address; }
  const Declaration* declaration(NodeId node) const { return blocks_[node].declaration; }
  std::size_t module_index(NodeId node) const { return blocks_[node].module; }  // of a declared node
  const BlockArgument* argument(NodeId node, std::string_view name) const;

  // Current objects that the configuration still wants, in the order of their addresses.
  std::span<const InstanceId> instances(NodeId node) const { return blocks_[node].instances; }
  std::span<const InstanceId> instances(NodeId node, const ModulePath& module_instance) const;

  std::span<const Edge* const> edges(NodeId node) const { return blocks_[node].edges; }
  bool has_dependents(NodeId node) const { return blocks_[node].has_dependents; }
  const Digraph& graph() const { return graph_; }

  // Dependencies first.
  const std::vector<NodeId>& in_order() const { return order_; }
  std::size_t rank(NodeId node) const { return blocks_[node].rank; }

  // These nodes and all that they depend on, in no order.
  std::vector<NodeId> with_dependencies(std::vector<NodeId> nodes) const;

 private:
  struct Block {
    const Declaration* declaration = nullptr;
    std::size_t module = 0;
    std::vector<InstanceId> instances;
    std::vector<const Edge*> edges;
    std::size_t rank = 0;
    bool has_dependents = false;
  };

  const Draft& draft_;
  std::vector<Block> blocks_;
  Digraph graph_;
  std::vector<NodeId> order_;
};

}  // namespace tfreach::ingest
