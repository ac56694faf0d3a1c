#include "ingest/analysis/preview/influences.hpp"

#include <algorithm>
#include <vector>

namespace tfreach::ingest {

// A leaf names its influence by position, in the place where an ingest's leaf names an instance.
Trace Influences::add(Influence influence) {
  all_.push_back(std::move(influence));
  return traces_.attribute(InstanceId(all_.size() - 1), "");
}

Influenced InfluenceReader::of_leaf(const TraceNode& leaf) const {
  const std::size_t position = leaf.producer.instance();
  const Influence& influence = influences_.at(position);
  const bool is_own = influence.workspace == workspace_;
  switch (influence.kind) {
    case Influence::Kind::change: return {.nearest = position};
    case Influence::Kind::guessed_link: return {.by_guessed_link = true};
    case Influence::Kind::mark: return is_own ? Influenced{.mark = Certainty::certain} : Influenced();
    case Influence::Kind::unmarking: return {.is_unmarked = is_own};
    case Influence::Kind::unknown: break;
  }
  return is_own ? Influenced{.unknown = Certainty::certain} : Influenced();
}

Influenced InfluenceReader::of(Trace trace) {
  if (!trace) return {};
  std::vector<const TraceNode*> pending{trace.node()};
  while (!pending.empty()) {
    const TraceNode* node = pending.back();
    const std::size_t before = pending.size();
    const bool is_known = known_.contains(node);
    for (const TraceNode* part : node->parts) {
      if (!is_known && !known_.contains(part)) pending.push_back(part);
    }
    if (pending.size() > before) continue;
    pending.pop_back();
    if (is_known) continue;
    Influenced all = node->parts.empty() ? of_leaf(*node) : Influenced();
    for (const TraceNode* part : node->parts) {
      const Influenced& one = known_.at(part);
      all = {std::max(all.unknown, one.unknown), all.by_guessed_link || one.by_guessed_link,
             std::max(all.mark, one.mark), all.is_unmarked || one.is_unmarked, std::max(all.nearest, one.nearest)};
    }
    if (all.unknown && (node->looseness & kMentioned) != 0) all.unknown = Certainty::possible;
    if (all.mark && (node->looseness & kMentioned) != 0) all.mark = Certainty::possible;
    // `try` turns wholly unknown with a part, but leaves the mark on that part.
    if ((node->looseness & kUnknownOnly) != 0) all.mark.reset();
    known_.emplace(node, all);
  }
  return known_.at(trace.node());
}

ChangeSource InfluenceReader::source_of(Trace trace) {
  const std::optional<std::size_t> nearest = of(trace).nearest;
  return nearest ? influences_.at(*nearest).source : ChangeSource();
}

}  // namespace tfreach::ingest
