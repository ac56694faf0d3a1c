#include "schema/waves.hpp"

#include <algorithm>
#include <queue>

namespace tfreach {
namespace {

// Hands out the jobs of an acyclic graph, step by step.
class Scheduler {
 public:
  Scheduler(const Digraph& dependencies, const Digraph& dependents, std::vector<std::uint64_t> jobs)
      : dependents_(dependents), jobs_(std::move(jobs)), waiting_(jobs_.size()), tail_(jobs_.size()) {
    for (auto vertex = static_cast<Vertex>(jobs_.size()); vertex-- > 0;) {
      for (const Vertex next : dependents[vertex]) tail_[vertex] = std::max(tail_[vertex], tail_[next]);
      if (jobs_[vertex] > 0) ++tail_[vertex];
      waiting_[vertex] = dependencies[vertex].size();
    }
    for (Vertex vertex = 0; vertex < jobs_.size(); ++vertex) {
      if (waiting_[vertex] == 0) start(vertex);
    }
  }

  // False when nothing was left to do.
  bool step(std::uint64_t slots) {
    release();
    if (ready_.empty()) return false;
    while (slots > 0 && !ready_.empty()) {
      const Vertex vertex = ready_.top().second;
      const std::uint64_t taken = std::min(slots, jobs_[vertex]);
      slots -= taken;
      if ((jobs_[vertex] -= taken) > 0) break;
      ready_.pop();
      done_.push_back(vertex);
    }
    return true;
  }

 private:
  void start(Vertex vertex) {
    if (jobs_[vertex] == 0) return done_.push_back(vertex);
    ready_.emplace(tail_[vertex], vertex);
  }

  void release() {
    while (!done_.empty()) {
      const Vertex vertex = done_.back();
      done_.pop_back();
      for (const Vertex next : dependents_[vertex]) {
        if (--waiting_[next] == 0) start(next);
      }
    }
  }

  const Digraph& dependents_;
  std::vector<std::uint64_t> jobs_;
  std::vector<std::size_t> waiting_;
  std::vector<std::size_t> tail_;  // the longest chain of work from here on
  std::priority_queue<std::pair<std::size_t, Vertex>> ready_;
  std::vector<Vertex> done_;
};

}  // namespace

Waves::Waves(const Digraph& graph, std::vector<bool> counted)
    : graph_(graph),
      counted_(std::move(counted)),
      components_(strong_components(graph)),
      members_(components_.count),
      dependencies_(condense(graph, components_)),
      dependents_(reversed(dependencies_)),
      cost_(components_.count),
      wave_(components_.count),
      population_(1) {
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    members_[components_.of[vertex]].push_back(vertex);
    if (counted_[vertex]) cost_[components_.of[vertex]] = 1;
  }
  for (Vertex component = 0; component < components_.count; ++component) {
    std::size_t& wave = wave_[component];
    for (const Vertex next : dependencies_[component]) wave = std::max(wave, wave_[next]);
    wave += cost_[component];
    if (wave == population_.size()) population_.push_back(0);
    ++population_[wave];
  }
}

std::vector<std::vector<Vertex>> Waves::list() const {
  std::vector<std::vector<Vertex>> waves(count());
  for (Vertex vertex = 0; vertex < graph_.size(); ++vertex) {
    if (counted_[vertex]) waves[wave_[components_.of[vertex]] - 1].push_back(vertex);
  }
  return waves;
}

std::vector<Vertex> Waves::critical_path() const {
  std::vector<Vertex> path;
  if (count() == 0) return path;
  const auto earlier = [&](Vertex a, Vertex b) { return wave_[a] < wave_[b]; };
  Vertex component = *std::max_element(components_.of.begin(), components_.of.end(), earlier);
  while (true) {
    const std::vector<Vertex>& members = members_[component];
    const auto member = std::find_if(members.begin(), members.end(), [&](Vertex vertex) { return counted_[vertex]; });
    if (member != members.end()) path.push_back(*member);
    if (path.size() == count()) return {path.rbegin(), path.rend()};
    component = *std::max_element(dependencies_[component].begin(), dependencies_[component].end(), earlier);
  }
}

std::uint64_t Waves::steps(const std::vector<std::uint64_t>& jobs, std::uint64_t parallelism) const {
  std::vector<std::uint64_t> by_component(components_.count);
  for (Vertex vertex = 0; vertex < graph_.size(); ++vertex) by_component[components_.of[vertex]] += jobs[vertex];
  Scheduler scheduler(dependencies_, dependents_, std::move(by_component));
  std::uint64_t steps = 0;
  while (scheduler.step(std::max<std::uint64_t>(parallelism, 1))) ++steps;
  return steps;
}

std::size_t Waves::wave_without(Vertex component, const std::set<std::pair<Vertex, Vertex>>& edges,
                                const Moved& moved) const {
  std::size_t wave = cost_[component];
  for (const Vertex member : members_[component]) {
    for (const Vertex vertex : graph_[member]) {
      const Vertex next = components_.of[vertex];
      if (next == component || edges.contains({member, vertex})) continue;
      const auto entry = moved.find(next);
      wave = std::max(wave, cost_[component] + (entry == moved.end() ? wave_[next] : entry->second));
      if (wave == wave_[component]) return wave;
    }
  }
  return wave;
}

Saving Waves::saving_without(const std::set<std::pair<Vertex, Vertex>>& edges) const {
  Saving saving;
  Moved moved;
  std::unordered_map<std::size_t, std::ptrdiff_t> net_leavers;  // by wave
  std::set<Vertex> pending;                                     // ascending, so dependencies first
  for (const auto& edge : edges) pending.insert(components_.of[edge.first]);
  while (!pending.empty()) {
    const Vertex component = pending.extract(pending.begin()).value();
    const std::size_t wave = wave_without(component, edges, moved);
    if (wave == wave_[component]) continue;
    moved[component] = wave;
    ++net_leavers[wave_[component]];
    --net_leavers[wave];
    if (cost_[component] > 0) saving.dependent = std::max(saving.dependent, wave_[component] - wave);
    pending.insert(dependents_[component].begin(), dependents_[component].end());
  }
  for (std::size_t wave = count(); wave > 0 && std::cmp_equal(net_leavers[wave], population_[wave]); --wave) {
    ++saving.overall;
  }
  return saving;
}

}  // namespace tfreach
