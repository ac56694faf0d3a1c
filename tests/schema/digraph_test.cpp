#include "schema/digraph.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "schema/reduction.hpp"
#include "schema/waves.hpp"

namespace tfreach {
namespace {

using Vertices = std::vector<Vertex>;
using Closure = std::vector<std::vector<bool>>;

Digraph chain(Vertex length) {
  Digraph graph(length);
  for (Vertex vertex = 1; vertex < length; ++vertex) graph[vertex] = {vertex - 1};
  return graph;
}

Digraph random_graph(std::mt19937& random, Vertex size, int edges, bool acyclic) {
  Digraph graph(size);
  while (edges-- > 0) {
    const Vertex from = random() % size;
    const Vertex to = random() % size;
    if ((!acyclic || to < from) && std::count(graph[from].begin(), graph[from].end(), to) == 0)
      graph[from].push_back(to);
  }
  return graph;
}

std::vector<Proposal> proposals_of(const Digraph& graph) {
  std::vector<Proposal> proposals;
  proposals.reserve(graph.size());
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) proposals.push_back({vertex, graph[vertex]});
  return proposals;
}

// Warshall's algorithm, which shares nothing with the code under test.
Closure closure(const Digraph& graph, const std::vector<Proposal>& more = {}) {
  Closure reaches(graph.size(), std::vector<bool>(graph.size()));
  for (const auto& proposals : {proposals_of(graph), more}) {
    for (const auto& [from, to] : proposals) {
      for (const Vertex next : to) reaches[from][next] = true;
    }
  }
  for (Vertex via = 0; via < graph.size(); ++via) {
    for (auto& row : reaches) {
      for (Vertex to = 0; row[via] && to < graph.size(); ++to) row[to] = row[to] || reaches[via][to];
    }
  }
  return reaches;
}

TEST(Digraph, OnlyCyclesAreNumbered) {
  EXPECT_EQ(number_cycles({{1, 2}, {3}, {3}, {}}), (std::vector{0, 0, 0, 0}));
  EXPECT_EQ(number_cycles({{1}, {2}, {1, 3}, {3}}), (std::vector{0, 1, 1, 2}));
}

TEST(Digraph, ALongRingIsOneCycle) {
  Digraph ring = chain(100'000);
  ring[0] = {99'999};
  EXPECT_EQ(strong_components(ring).count, 1);
  EXPECT_EQ(shortest_cycle(ring).size(), 100'000);
}

TEST(Digraph, ComponentsAndShortestCyclesMatchAPlainSearch) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const Digraph graph = random_graph(random, 12, 15, false);
    const Closure reaches = closure(graph);
    const Components components = strong_components(graph);
    std::size_t shortest = 0;
    for (Vertex a = 0; a < graph.size(); ++a) {
      for (Vertex b = 0; b < a; ++b) ASSERT_EQ(components.of[a] == components.of[b], reaches[a][b] && reaches[b][a]);
      const Vertices loop = shortest_path(graph, a, a);
      ASSERT_EQ(!loop.empty(), reaches[a][a]);
      if (!loop.empty() && (shortest == 0 || loop.size() - 1 < shortest)) shortest = loop.size() - 1;
    }
    const Vertices cycle = shortest_cycle(graph);
    ASSERT_EQ(cycle.size(), shortest);
    for (std::size_t at = 0; at < cycle.size(); ++at) {
      ASSERT_EQ(std::count(graph[cycle[at]].begin(), graph[cycle[at]].end(), cycle[(at + 1) % cycle.size()]), 1);
    }
  }
}

TEST(Reduction, ProposalsMakeNoCycleAndLoseOnlyEdgesThatWould) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    const Digraph graph = random_graph(random, 10, 8, false);
    const Digraph proposed = random_graph(random, 10, 20, false);
    std::vector<Proposal> kept = proposals_of(proposed);
    drop_cycle_makers(graph, kept);
    const Closure reaches = closure(graph, kept);
    for (const auto& [from, to] : kept) {
      for (const Vertex next : proposed[from]) {
        ASSERT_EQ(std::count(to.begin(), to.end(), next) == 0, next == from || reaches[next][from]);
      }
    }
  }
}

TEST(Reduction, WhatStaysGivesTheSameReachAndNoEdgeOfItIsSpare) {
  std::mt19937 random(3);
  for (int round = 0; round < 100; ++round) {
    const Digraph graph = random_graph(random, 10, 8, round % 2 == 0);
    std::vector<Proposal> kept = proposals_of(random_graph(random, 10, 40, true));
    drop_cycle_makers(graph, kept);
    const Closure whole = closure(graph, kept);
    drop_implied(graph, kept);
    ASSERT_EQ(closure(graph, kept), whole);
    for (const auto& [from, to] : kept) {
      for (const Vertex next : to) {
        std::vector<Proposal> fewer = kept;
        std::erase(fewer[from].to, next);
        ASSERT_NE(closure(graph, fewer), whole);
      }
    }
  }
}

TEST(Reduction, ShortcutsOverAChainLongerThanOnePassAllGo) {
  Digraph proposed = chain(10'000);
  for (Vertex vertex = 2; vertex < proposed.size(); ++vertex) proposed[vertex].push_back(vertex / 2 - 1);
  std::vector<Proposal> kept = proposals_of(proposed);
  drop_implied(Digraph(proposed.size()), kept);
  for (Vertex vertex = 1; vertex < proposed.size(); ++vertex) ASSERT_EQ(kept[vertex].to, Vertices{vertex - 1});
}

TEST(Waves, AnUncountedVertexTakesNoTime) {
  const Waves waves({{}, {0}, {1}, {0}, {2, 3}}, {true, false, true, true, true});
  EXPECT_EQ(waves.list(), (std::vector<Vertices>{{0}, {2, 3}, {4}}));
  EXPECT_EQ(waves.critical_path(), (Vertices{0, 2, 4}));
}

TEST(Waves, TheMembersOfACycleShareAWave) {
  EXPECT_EQ(Waves({{}, {0, 2}, {1}, {2}}, std::vector(4, true)).list(), (std::vector<Vertices>{{0}, {1, 2}, {3}}));
}

TEST(Waves, StepsCountJobsAndStartTheLongestChainFirst) {
  const Waves waves({{}, {0}, {1}, {}}, std::vector(4, true));
  EXPECT_EQ(waves.steps({1, 1, 1, 3}, 1), 6);
  EXPECT_EQ(waves.steps({1, 1, 1, 3}, 2), 3);
  EXPECT_EQ(waves.steps({1, 0, 1, 0}, 9), 2);
}

TEST(Waves, ASavingIsWhatStartingOverWouldFind) {
  std::mt19937 random(4);
  std::size_t saved = 0;
  for (int round = 0; round < 200; ++round) {
    const Digraph graph = random_graph(random, 10, 30, true);
    std::vector<bool> counted;
    while (counted.size() < graph.size()) counted.push_back(random() % 4 != 0);
    const Waves waves(graph, counted);
    for (Vertex from = 0; from < graph.size(); ++from) {
      for (const Vertex to : graph[from]) {
        Digraph fewer = graph;
        std::erase(fewer[from], to);
        const std::size_t saving = waves.saving_without({{from, to}}).overall;
        ASSERT_EQ(saving, waves.count() - Waves(fewer, counted).count());
        saved += saving;
      }
    }
  }
  EXPECT_GT(saved, 0);
}

}  // namespace
}  // namespace tfreach
