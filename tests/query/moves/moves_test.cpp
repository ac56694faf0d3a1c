#include "query/moves/moves.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

using test::Lines;

TEST(Moves, ASubjectKeepsItsChainsAndThoseFixedWithThem) {
  test::TestStore store;
  const auto hop = [&](int chain, int number, const char* from, const char* to, MoveStatus status) {
    store.insert("move_history", {{"id", store.id("app")},
                                  {"chain", chain},
                                  {"hop", number},
                                  {"from_address", from},
                                  {"to_address", to},
                                  {"status", status}});
  };
  hop(1, 1, "t.a", "t.b", MoveStatus::ok);
  hop(1, 2, "t.b", "module.m[0].t.c", MoveStatus::ok);
  hop(2, 1, "t.x[0]", "t.y[1]", MoveStatus::crossed);
  hop(3, 1, "t.x[1]", "t.y[0]", MoveStatus::crossed);
  hop(4, 1, "t.old", "module.n[0].t.new[1]", MoveStatus::ok);
  for (const int chain : {2, 3}) {
    store.insert(
        "move_fix_history",
        {{"id", store.id("app")}, {"step", chain}, {"chain", chain}, {"fix_group", 1}, {"action", FixAction::correct}});
  }
  Session session(store.path(), std::nullopt);

  const std::string sound = "ok t.a module.m[0].t.c";
  const std::string keyed = "ok t.old module.n[0].t.new[1]";
  const Lines crossed{"crossed t.x[0] t.y[1]", "crossed t.x[1] t.y[0]"};
  const std::pair<const char*, Lines> cases[] = {{"app", {sound, crossed[0], crossed[1], keyed}},
                                                 {"module.n.t.new[1]", {keyed}},
                                                 {"module.n", {keyed}},
                                                 {"t.b", {sound}},
                                                 {"module.m.t.c", {sound}},
                                                 {"app:t.x[0]", crossed}};
  for (const auto& [subject, expected] : cases) {
    Lines found;
    for (const MoveChain& chain : find_moves(session, {subject}).chains)
      found.push_back(fmt::format("{} {} {}", enum_name(chain.verdict), chain.from(), chain.to()));
    EXPECT_EQ(found, expected) << subject;
  }
  EXPECT_EQ(find_moves(session, {"t.x[0]"}).fix.size(), 2);
  EXPECT_TRUE(find_moves(session, {"t.b"}).fix.empty());
}

}  // namespace
}  // namespace tfreach::query
