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
  nodes_.push_back({.arena = this, .producer = producer, .path = std::move(path), .weight = 1});
  return Trace(&nodes_.back());
}

Trace TraceArena::unresolved() {
  nodes_.push_back({.arena = this, .unresolved = true});
  return Trace(&nodes_.back());
}

Trace TraceArena::impure() {
  nodes_.push_back({.arena = this, .impurity = Impurity::certain});
  return Trace(&nodes_.back());
}

Trace TraceArena::add(std::vector<const TraceNode*> parts, std::uint8_t looseness) {
  constexpr std::uint32_t kMaxWeight = 1U << 30U;
  TraceNode node{.arena = this, .parts = std::move(parts), .looseness = looseness};
  for (const TraceNode* part : node.parts) {
    node.weight = std::min(node.weight + part->weight, kMaxWeight);
    node.unresolved |= part->unresolved;
    node.impurity = std::max(node.impurity, part->impurity);
  }
  if ((looseness & kMentioned) != 0) node.impurity = std::min(node.impurity, Impurity::possible);
  nodes_.push_back(std::move(node));
  return Trace(&nodes_.back());
}

}  // namespace tfreach::ingest
