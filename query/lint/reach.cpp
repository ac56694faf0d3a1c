#include "query/lint/reach.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <queue>
#include <span>
#include <unordered_map>

namespace tfreach::query {
namespace {

using Askers = std::uint64_t;  // a bit for each question of a search
constexpr std::size_t kQuestionsPerSearch = 64;

// The questions that miss a target. Higher ranks go first, so outside a cycle a vertex is left once, with all its bits.
Askers search(const LabeledGraph& graph, const std::vector<ReachQuestion>& questions,
              std::span<const std::size_t> batch, const EdgeTest& follow) {
  std::unordered_map<Vertex, Askers> awaited;
  std::unordered_map<Vertex, Askers> reached;
  std::priority_queue<std::pair<Vertex, Vertex>> queue;  // rank and vertex
  Vertex lowest = graph.size();
  for (std::size_t bit = 0; bit < batch.size(); ++bit) {
    const ReachQuestion& question = questions[batch[bit]];
    for (const Vertex target : *question.targets) {
      awaited[target] |= Askers{1} << bit;
      lowest = std::min(lowest, graph.rank(target));
    }
    reached[question.from] |= Askers{1} << bit;
    queue.emplace(graph.rank(question.from), question.from);
  }
  while (!queue.empty() && !awaited.empty()) {
    const auto top = queue.top();
    while (!queue.empty() && queue.top() == top) queue.pop();
    const Askers askers = reached[top.second];
    for (const LabeledEdge& edge : graph.edges(top.second)) {
      if (graph.rank(edge.to) < lowest || !follow(edge)) continue;
      const Askers fresh = askers & ~reached[edge.to];
      if (fresh == 0) continue;
      reached[edge.to] |= fresh;
      queue.emplace(graph.rank(edge.to), edge.to);
      const auto target = awaited.find(edge.to);
      if (target != awaited.end() && (target->second &= ~fresh) == 0) awaited.erase(target);
    }
  }
  Askers missing = 0;
  for (const auto& [target, askers] : awaited) missing |= askers;
  return missing;
}

}  // namespace

std::vector<bool> reach_all(const LabeledGraph& graph, const std::vector<ReachQuestion>& questions,
                            const EdgeTest& follow) {
  std::vector<std::size_t> order(questions.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return graph.rank(questions[a].from) < graph.rank(questions[b].from);
  });
  std::vector<bool> answers(questions.size());
  for (std::size_t first = 0; first < order.size(); first += kQuestionsPerSearch) {
    const auto batch = std::span(order).subspan(first, std::min(kQuestionsPerSearch, order.size() - first));
    const Askers missing = search(graph, questions, batch, follow);
    for (std::size_t bit = 0; bit < batch.size(); ++bit) answers[batch[bit]] = (missing >> bit & 1U) == 0;
  }
  return answers;
}

}  // namespace tfreach::query
