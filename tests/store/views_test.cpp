#include <gtest/gtest.h>

#include "store/connection.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::test {
namespace {

// By the store's format.
class Views : public testing::TestWithParam<int> {
 protected:
  Views() {
    store_.instance("app", "aws_eip.a[0]", {{"cloud_id", "first"}, {"valid_to", 2000}});
    store_.instance("app", "aws_eip.a[0]", {{"cloud_id", "second"}, {"valid_from", 2000}});
  }

  TestStore store_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(FirstAndLatestFormat, Views, testing::Values(1, 0));

TEST_P(Views, ShowWhatWasTrueAtTheTime) {
  const auto* sql = "SELECT address, node, cloud_id FROM instances";
  EXPECT_EQ(store_.ask(sql, {}, 1000), Lines{"aws_eip.a[0]|aws_eip.a|first"});
  EXPECT_EQ(store_.ask(sql, {}, 1999), Lines{"aws_eip.a[0]|aws_eip.a|first"});
  EXPECT_EQ(store_.ask(sql, {}, 2000), Lines{"aws_eip.a[0]|aws_eip.a|second"});
  EXPECT_EQ(store_.ask(sql), Lines{"aws_eip.a[0]|aws_eip.a|second"});
}

TEST_P(Views, OfAUserFollowTheTimeAndOutliveAnUpgrade) {
  store_.execute(R"(create view "my ids" AS SELECT cloud_id FROM instances -- a last comment)");
  store_.execute("CREATE VIEW broken AS SELECT * FROM nowhere");
  EXPECT_EQ(store_.ask("SELECT * FROM [my ids]", {}, 1000), Lines{"first"});
  const store::Connection upgrade(store_.path(), store::Access::change);
  EXPECT_EQ(store_.ask("SELECT * FROM [my ids]", {}, 1000), Lines{"first"});
  EXPECT_EQ(store_.ask("SELECT * FROM [my ids]"), Lines{"second"});
}

}  // namespace
}  // namespace tfreach::test
