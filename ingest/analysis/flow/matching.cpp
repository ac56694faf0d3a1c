#include "ingest/analysis/flow/matching.hpp"

#include <algorithm>
#include <utility>

namespace tfreach::ingest {
namespace {

using Holder = ValueIndex::Holder;

constexpr std::size_t kDistinctiveLength = 8;

// Where an id lies inside an ARN, the ARN was read. Where an instance holds its own id twice, the id was.
void drop_shadowed(std::vector<ValueMatch>& found) {
  const auto shadows = [](const ValueMatch& outer, const ValueMatch& inner) {
    if (inner.candidate != nullptr && !inner.candidate->attribute.empty()) return false;
    if (outer.begin > inner.begin || outer.end < inner.end) return false;
    if (outer.end - outer.begin > inner.end - inner.begin) return true;
    return outer.holder->instance == inner.holder->instance && outer.holder->owns && !inner.holder->owns;
  };
  std::stable_sort(found.begin(), found.end(), [](const ValueMatch& a, const ValueMatch& b) {
    return std::tuple(a.begin, b.end, b.holder->owns) < std::tuple(b.begin, a.end, a.holder->owns);
  });
  std::vector<ValueMatch> kept;
  std::size_t enclosing = 0;  // the first kept match that may still enclose one to come
  for (const ValueMatch& match : found) {
    while (enclosing < kept.size() && kept[enclosing].end <= match.begin) ++enclosing;
    const auto first = kept.begin() + static_cast<std::ptrdiff_t>(enclosing);
    if (std::none_of(first, kept.end(), [&](const ValueMatch& outer) { return shadows(outer, match); }))
      kept.push_back(match);
  }
  found = std::move(kept);
}

}  // namespace

void Matcher::match_candidates(const ValueMatch& place, std::span<const Holder> holders, const Candidates& candidates,
                               std::vector<ValueMatch>& found) const {
  while (!holders.empty()) {
    const NodeId node = holders.front().node;
    const auto group = holders.first(
        std::partition_point(holders.begin(), holders.end(), [&](const Holder& h) { return h.node == node; }) -
        holders.begin());
    holders = holders.subspan(group.size());
    if (group.size() > ValueIndex::kCommon) continue;
    auto candidate = std::partition_point(candidates.all.begin(), candidates.all.end(),
                                          [&](const Candidate& other) { return other.node < node; });
    for (; candidate != candidates.all.end() && candidate->node == node; ++candidate) {
      for (const Holder& holder : group) {
        if (!is_within(holder.path, candidate->attribute) ||
            !candidate->admits(workspace_.instances[holder.instance].address))
          continue;
        found.push_back({place.leaf, &holder, &*candidate, place.begin, place.end});
      }
    }
  }
}

bool Matcher::reaches(NodeId consumer, const Candidates& candidates, NodeId producer) {
  // Only a DOT graph gives the dependencies of a data source or an output that pass through a local, and the default
  // one has no outputs.
  const NodeKind kind = workspace_.address(consumer).kind;
  const bool blind = (kind != NodeKind::resource && !has_input(workspace_, Origin::dot)) ||
                     (kind == NodeKind::output && graph_.edges(consumer).empty());
  if (consumer == producer || (!blind && graph_.rank(producer) > graph_.rank(consumer))) return false;
  if (const NodeId node = blind ? producer : consumer; std::exchange(searched_for_, node) != node) reached_.clear();
  const auto [search, added] = reached_.try_emplace(blind ? std::vector{producer} : candidates.search_from);
  std::unordered_set<NodeId>& reached = search->second;
  if (added) {
    const auto nodes = graph_.with_dependencies(search->first);
    reached = {nodes.begin(), nodes.end()};
  }
  return blind ? !reached.contains(consumer) : reached.contains(producer);
}

std::vector<ValueMatch> Matcher::match(NodeId consumer, const ModulePath& module_instance,
                                       const std::vector<Leaf>& leaves, const Candidates& candidates,
                                       bool owners_only) {
  if (leaves.empty()) return {};
  const Candidate anywhere{.module = module_instance};
  std::vector<ValueMatch> all;
  for (const Leaf& leaf : leaves) {
    std::vector<ValueMatch> found;
    for (const auto& [begin, end, holders] : index_.find_in(leaf.text)) {
      const std::size_t before = found.size();
      const ValueMatch place{&leaf, nullptr, nullptr, begin, end};
      const bool distinctive = end - begin >= kDistinctiveLength;
      match_candidates(place, holders->all, candidates, found);
      const auto among_candidates = [&] { return std::span(found).subspan(before); };
      if (owners_only && !distinctive) found.resize(before);
      if (candidates.search_from.empty() || std::any_of(among_candidates().begin(), among_candidates().end(),
                                                        [](const ValueMatch& m) { return m.holder->owns; }))
        continue;
      // Behind the candidates: the value's owner, or failing that anything that holds a rare value.
      for (const bool owners : {true, false}) {
        const std::vector<Holder>& behind = owners ? holders->owners : holders->all;
        if (behind.size() > ValueIndex::kCommon ||
            (!owners && (owners_only || !distinctive || !among_candidates().empty())))
          break;
        for (const Holder& holder : behind) {
          if (!anywhere.admits(workspace_.instances[holder.instance].address) ||
              !reaches(consumer, candidates, holder.node))
            continue;
          found.push_back({&leaf, &holder, nullptr, begin, end});
        }
      }
    }
    drop_shadowed(found);
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

}  // namespace tfreach::ingest
