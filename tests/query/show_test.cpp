#include "query/show.hpp"

#include <gtest/gtest.h>

#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

TEST(Show, GivesAnInstanceWithItsBlocksNeighbours) {
  test::TestStore store;
  store.instance("app", "t.a[0]", {{"action", "no-op"}});
  store.instance("app", "t.a[1]", {{"action", "delete"}});
  const std::int64_t block = store.id("app", "t.a");
  store.insert("label_history", {{"dependent", block},
                                 {"dependency", store.node("app", "t.b")},
                                 {"kind", LabelKind::count},
                                 {"origin", Origin::source}});
  Session session(store.path(), std::nullopt);

  const Description found = show(session, {"t.a[1]"});
  ASSERT_EQ(found.instances.size(), 1);
  EXPECT_EQ(found.instances[0].action, Action::destroy);
  EXPECT_EQ(test::lines_of(table_of(found.nodes)), test::Lines{"t.a|resource|t|||||"});
  EXPECT_EQ(test::lines_of(table_of(found.dependencies)), test::Lines{"app|t.b|count||||"});
  EXPECT_TRUE(found.dependents.empty());
}

}  // namespace
}  // namespace tfreach::query
