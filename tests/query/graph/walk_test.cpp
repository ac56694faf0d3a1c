#include "query/graph/walk.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "query/graph/path.hpp"
#include "query/graph/schedule.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

using test::Lines;
using Edges = std::vector<std::pair<std::string, std::string>>;  // a dependent and its dependency

const Edges kDiamond{{"t.top", "t.left"}, {"t.top", "local.right"}, {"t.left", "t.base"}, {"local.right", "t.base"}};
const Edges kLoop{{"t.a", "t.b"}, {"t.b", "t.c"}, {"t.c", "t.a"}};

struct GraphStore {
  explicit GraphStore(const Edges& edges) {
    const auto add = [&](const std::string& address) {
      return address.starts_with("local.") ? store.node("app", address) : store.instance("app", address);
    };
    for (const auto& [from, to] : edges) {
      store.insert("edge_history", {{"dependent", add(from)}, {"dependency", add(to)}});
    }
    session.emplace(store.path(), std::nullopt);
  }

  Subject subject(const std::string& address) { return resolve_subject(*session, address); }

  test::TestStore store;
  std::optional<Session> session;
};

TEST(Walk, ListsEachNodeOnceAtItsLeastDepth) {
  const struct {
    Edges edges;
    std::string subject;
    WalkOptions options;
    Lines reached;
  } cases[] = {
      {kDiamond, "t.base", {Direction::dependents}, {"1 t.left via t.base", "1 t.top via t.base"}},
      {kDiamond, "t.top", {Direction::dependencies}, {"1 t.base via t.top", "1 t.left via t.top"}},
      {kDiamond, "t.top", {Direction::dependencies, true, 1}, {"1 local.right via t.top", "1 t.left via t.top"}},
      {kDiamond, "t.top", {Direction::dependents}, {}},
      {kLoop, "t.a", {Direction::dependents}, {"1 t.c via t.a", "2 t.b via t.c"}},
      {kLoop, "t.a", {Direction::dependencies}, {"1 t.b via t.a", "2 t.c via t.b"}},
  };
  for (const auto& one : cases) {
    GraphStore graph(one.edges);
    Lines reached;
    for (const ReachedNode& node : walk(*graph.session, graph.subject(one.subject), one.options).nodes) {
      reached.push_back(fmt::format("{} {} via {}", node.depth, node.address, node.via));
    }
    EXPECT_EQ(reached, one.reached) << enum_name(one.options.direction) << " of " << one.subject;
  }
}

TEST(Path, TellsWhichSubjectDepends) {
  const struct {
    Edges edges;
    std::string first;
    std::string second;
    Relation relation;
    Lines stops;
  } cases[] = {
      {kDiamond, "t.top", "t.left", Relation::first_depends, {"t.top", "t.left"}},
      {kDiamond, "t.base", "t.left", Relation::second_depends, {"t.left", "t.base"}},
      {kDiamond, "t.left", "local.right", Relation::independent, {}},
      {kDiamond, "t.left", "t.left", Relation::same_block, {}},
      {kLoop, "t.a", "t.c", Relation::each_depends, {"t.a", "t.b", "t.c"}},
  };
  for (const auto& one : cases) {
    SCOPED_TRACE(one.first + " and " + one.second);
    GraphStore graph(one.edges);
    const Path path = find_path(*graph.session, graph.subject(one.first), graph.subject(one.second));
    Lines stops;
    for (const PathStop& stop : path.stops) stops.push_back(stop.address);
    EXPECT_EQ(path.relation, one.relation);
    EXPECT_EQ(stops, one.stops);
  }
}

TEST(Schedule, TakesASubjectWithWhatItNeeds) {
  GraphStore graph(kDiamond);
  EXPECT_EQ(schedule_waves(*graph.session, {.parallelism = 1}).steps, 3U);
  EXPECT_EQ(schedule_waves(*graph.session, {.subject = graph.subject("t.left")}).waves.size(), 2U);
  EXPECT_EQ(schedule_waves(*graph.session, {.level = Level::workspace}).waves.size(), 1U);
}

}  // namespace
}  // namespace tfreach::query
