#pragma once

#include <map>
#include <optional>
#include <unordered_set>
#include <vector>

#include "ingest/analysis/flow/candidates.hpp"
#include "ingest/analysis/flow/value_index.hpp"

namespace tfreach::ingest {

// A string of an argument that an attribute of a dependency accounts for.
struct ValueMatch {
  const Leaf* leaf = nullptr;
  const ValueIndex::Holder* holder = nullptr;
  const Candidate* candidate = nullptr;  // null for what lies behind the candidates
  std::size_t begin = 0;
  std::size_t end = 0;
};

// Tells by their values which instances, of those that an argument may depend on, it does.
class Matcher {
 public:
  Matcher(const Workspace& workspace, const DeclaredGraph& graph, ValueIndex& index)
      : workspace_(workspace), graph_(graph), index_(index) {}

  // `owners_only` takes only ids and ARNs from behind the candidates, for strings that may not be configured at all.
  std::vector<ValueMatch> match(NodeId consumer, const ModulePath& module_instance, const std::vector<Leaf>& leaves,
                                const Candidates& candidates, bool owners_only);

 private:
  void match_candidates(const ValueMatch& place, std::span<const ValueIndex::Holder> holders,
                        const Candidates& candidates, std::vector<ValueMatch>& found) const;
  bool reaches(NodeId consumer, const Candidates& candidates, NodeId producer);

  const Workspace& workspace_;
  const DeclaredGraph& graph_;
  ValueIndex& index_;
  std::optional<NodeId> searched_for_;
  std::map<std::vector<NodeId>, std::unordered_set<NodeId>> reached_;  // by where the search began
};

}  // namespace tfreach::ingest
