#include "ingest/language/trace.hpp"

#include <algorithm>

namespace tfreach::ingest {

Trace Trace::loosened(Looseness looseness) const {
  if (node_ == nullptr || (node_->looseness & looseness) == looseness) return *this;
  return node_->arena->add({node_}, looseness);
}

Trace Trace::operator|(Trace other) const {
  if (node_ == nullptr) return other;
  if (other.node_ == nullptr || other.node_ == node_) return *this;
  return node_->arena->add({node_, other.node_}, kExact);
}

Trace Trace::join(std::span<const Trace> traces) {
  std::vector<const TraceNode*> parts;
  for (const Trace trace : traces) {
    if (trace && (parts.empty() || parts.back() != trace.node_)) parts.push_back(trace.node_);
  }
  if (parts.size() < 2) return Trace(parts.empty() ? nullptr : parts.front());
  TraceArena* arena = parts.front()->arena;
  return arena->add(std::move(parts), kExact);
}

Trace TraceArena::attribute(FlowEnd producer, std::string path) {
  return keep({.producer = producer, .path = std::move(path), .weight = 1});
}

Trace TraceArena::unresolved() { return keep({.unresolved = true}); }

Trace TraceArena::impure() { return keep({.impurity = Impurity::certain}); }

bool TraceArena::take_back(Trace trace, std::size_t mark, std::vector<TraceStrand>& strands) {
  constexpr unsigned kLoosenesses = 8;
  const std::size_t earlier = strands.size();
  // For each new node, a bit for each looseness with which it is reached. A node comes after its parts.
  std::string reached(nodes_.size() - mark, 0);
  const auto reach = [&](const TraceNode* node, unsigned looseness) {
    if (node->position < mark) return strands.push_back({Trace(node), static_cast<Looseness>(looseness)});
    reached[node->position - mark] = static_cast<char>(reached[node->position - mark] | 1U << looseness);
  };
  if (trace) reach(trace.node(), kExact);
  for (std::size_t at = reached.size(); at-- > 0;) {
    const TraceNode& node = nodes_[mark + at];
    if (reached[at] != 0 && node.parts.empty()) {
      strands.resize(earlier);
      return false;
    }
    for (unsigned looseness = 0; looseness < kLoosenesses; ++looseness) {
      if ((reached[at] & 1U << looseness) == 0) continue;
      for (const TraceNode* part : node.parts) reach(part, looseness | node.looseness);
    }
  }
  nodes_.resize(mark);
  return true;
}

Trace TraceArena::keep(TraceNode node) {
  node.arena = this;
  node.position = static_cast<std::uint32_t>(nodes_.size());
  return Trace(&nodes_.emplace_back(std::move(node)));
}

Trace TraceArena::add(std::vector<const TraceNode*> parts, std::uint8_t looseness) {
  constexpr std::uint32_t kMaxWeight = 1U << 30U;
  TraceNode node{.parts = std::move(parts), .looseness = looseness};
  for (const TraceNode* part : node.parts) {
    node.weight = std::min(node.weight + part->weight, kMaxWeight);
    node.unresolved |= part->unresolved;
    node.impurity = std::max(node.impurity, part->impurity);
  }
  if ((looseness & kMentioned) != 0) node.impurity = std::min(node.impurity, Impurity::possible);
  return keep(std::move(node));
}

}  // namespace tfreach::ingest
