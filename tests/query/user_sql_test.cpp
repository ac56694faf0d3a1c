#include "query/user_sql.hpp"

#include <SQLiteCpp/Database.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "schema/error.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

constexpr const char* kCountToTenThousand =
    "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 10000) SELECT max(i) FROM n";

TEST(UserStatement, StopsWithoutStoppingAnother) {
  const test::TestStore store;
  Session one(store.path(), std::nullopt);
  Session other(store.path(), std::nullopt);
  UserStatement stopped(one, kCountToTenThousand, {}, [] { return true; });
  UserStatement running(other, kCountToTenThousand, {}, [] { return false; });
  std::vector<Cell> row;
  EXPECT_THAT([&] { stopped.next(row); }, testing::ThrowsMessage<Error>(testing::StrEq("interrupted")));
  ASSERT_TRUE(running.next(row));
  EXPECT_EQ(row.at(0).integer(), 10000);
}

TEST(UserStatement, LeavesItsSessionAsItWas) {
  const test::TestStore store;
  Session session(store.path(), std::nullopt);
  {
    const UserStatement stopped(session, "SELECT 1", {}, [] { return true; });
  }
  EXPECT_EQ(session.database().execAndGet(kCountToTenThousand).getInt(), 10000);
  EXPECT_THROW(UserStatement(session, "PRAGMA cache_size = 7", {}, [] { return false; }), Error);
  session.database().exec("PRAGMA cache_size = 7");
  EXPECT_EQ(session.database().execAndGet("PRAGMA cache_size").getInt(), 7);
}

}  // namespace
}  // namespace tfreach::query
