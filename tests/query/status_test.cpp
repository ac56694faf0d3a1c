#include "query/status.hpp"

#include <gtest/gtest.h>

#include "query/show.hpp"
#include "tests/support/test_store.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::query {
namespace {

using test::Lines;

constexpr const char* kCountsSql = "SELECT arguments_reproduced, arguments_checked FROM workspaces";

TEST(Status, CountsTheArgumentsThatAreReproducedAndShowNamesTheRest) {
  test::TestStore store;
  store.ingest(test::TestWorkspace{"resource \"t\" \"a\" {\nsize = 1\nzone = \"north\"\n}",
                                   {{"t.a", R"({"size": 1, "zone": "south"})"}}}
                   .snapshot());
  EXPECT_EQ(store.ask(kCountsSql), Lines{"1|2"});
  Session session(store.path(), std::nullopt);
  EXPECT_EQ(status(session, {}).at(0).arguments_checked, 2);
  EXPECT_EQ(status(session, {}).at(0).arguments_reproduced, 1);
  EXPECT_EQ(test::lines_of(table_of(show(session, {"t.a"}).differing_arguments)), Lines{"t.a|zone"});
}

TEST(Status, HasNoCountsWithoutSource) {
  test::TestStore store;
  store.ingest(test::TestWorkspace{.objects = {{"t.a"}}}.snapshot());
  EXPECT_EQ(store.ask(kCountsSql), Lines{"|"});
}

}  // namespace
}  // namespace tfreach::query
