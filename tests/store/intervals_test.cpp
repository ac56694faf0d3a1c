#include <gtest/gtest.h>

#include "tests/support/test_store.hpp"
#include "tests/support/vpcs.hpp"

namespace tfreach::test {
namespace {

struct IntervalCase {
  std::string name;
  std::vector<std::pair<Timestamp, std::string>> captures;  // of one VPC's id; empty while there is none
  Lines spells;                                             // id, from, to
};

const IntervalCase kIntervalCases[] = {
    {"unchanged", {{10, "a"}, {20, "a"}}, {"a|10|0"}},
    {"changed", {{10, "a"}, {20, "b"}}, {"a|10|20", "b|20|0"}},
    {"gone", {{10, "a"}, {20, ""}}, {"a|10|20"}},
    {"back again", {{10, "a"}, {20, ""}, {30, "a"}}, {"a|10|20", "a|30|0"}},
    {"only capture replaced", {{10, "a"}, {10, "b"}}, {"b|10|0"}},
    {"change replaced", {{10, "a"}, {20, "b"}, {20, "c"}}, {"a|10|20", "c|20|0"}},
    {"change taken back", {{10, "a"}, {20, "b"}, {20, "a"}}, {"a|10|0"}},
};

TEST(Intervals, HoldEachRowOnceForAsLongAsItIsTrue) {
  for (const auto& [name, captures, spells] : kIntervalCases) {
    SCOPED_TRACE(name);
    TestStore store;
    for (const auto& [time, id] : captures) store.ingest(id.empty() ? vpcs("w", {}) : vpcs("w", {{"x", id}}), time);
    EXPECT_EQ(store.ask("SELECT cloud_id, valid_from, valid_to FROM instance_history ORDER BY 2"), spells);
    EXPECT_EQ(store.ask("SELECT text, valid_from, valid_to FROM argument_history "
                        "JOIN shared_text ON id = expression ORDER BY 2"),
              spells);
  }
}

TEST(Intervals, LeaveTheOtherRowsAndWorkspacesOpen) {
  TestStore store;
  EXPECT_EQ(store.ingest(vpcs("v", {{"x", "a"}}), 10), store::Outcome::added);
  store.ingest(vpcs("w", {{"x", "a"}, {"y", "b"}}), 10);
  EXPECT_EQ(store.ingest(vpcs("w", {{"x", "c"}, {"y", "b"}}), 20), store::Outcome::changed);
  EXPECT_EQ(store.ask("SELECT workspace, expression, valid_from FROM _argument JOIN _named ON id = node ORDER BY id"),
            (Lines{"v|a|10", "w|c|20", "w|b|10"}));
  EXPECT_EQ(store.ask("SELECT text FROM shared_text ORDER BY 1"), (Lines{"a", "b", "c", "main.tf"}));
}

TEST(Intervals, CompareTheRowsWhereNoDigestVouchesForThem) {
  TestStore store;
  const Snapshot snapshot = vpcs("w", {{"x", std::string("a\0b", 3)}, {"y", "a"}, {"z", "12"}});
  store.ingest(snapshot, 10);
  store.execute("UPDATE workspace SET digest = NULL");
  EXPECT_EQ(store.ingest(snapshot, 20), store::Outcome::unchanged);
}

}  // namespace
}  // namespace tfreach::test
