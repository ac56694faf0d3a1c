#include "query/session.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/test_store.hpp"
#include "tests/support/vpcs.hpp"

namespace tfreach::test {
namespace {

constexpr std::size_t kItems = 200;

// What each item of the parallel work sees: its own number, and the workspaces.
Lines seen_in_parallel(query::Session& session) {
  Lines seen(kItems);
  session.for_each_in_parallel(kItems, [&](query::Session& own, std::size_t item) {
    seen[item] = lines_of(own.ask("SELECT :item, group_concat(workspace) FROM workspaces", {{"item", item}})).front();
  });
  return seen;
}

TEST(Session, KeepsWhatParallelWorkAsksInOrder) {
  TestStore store;
  store.ingest(vpcs("net", {{"x", "one"}}));
  query::Session session(store.path(), std::nullopt);
  const Lines seen = seen_in_parallel(session);
  std::string script;
  for (std::size_t item = 0; item < kItems; ++item) {
    EXPECT_EQ(seen[item], std::to_string(item) + "|net");
    script += (item == 0 ? "SELECT " : "\nSELECT ") + std::to_string(item);
    script += ", group_concat(workspace) FROM workspaces;\n";
  }
  EXPECT_EQ(session.script(), script);
}

TEST(Session, ShowsParallelWorkNoLaterCommit) {
  TestStore store;
  store.ingest(vpcs("net", {{"x", "one"}}));
  query::Session session(store.path(), std::nullopt);
  session.look_up("SELECT * FROM workspaces");
  store.ingest(vpcs("app", {{"x", "two"}}));
  const Lines seen = seen_in_parallel(session);
  for (std::size_t item = 0; item < kItems; ++item) EXPECT_EQ(seen[item], std::to_string(item) + "|net");
}

}  // namespace
}  // namespace tfreach::test
