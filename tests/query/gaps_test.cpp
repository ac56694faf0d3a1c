#include "query/gaps.hpp"

#include <gtest/gtest.h>

#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

test::Lines warnings_among(const Gaps& gaps) {
  test::Lines lines;
  for (const Gap& gap : gaps) lines.push_back(gap.workspace + ' ' + gap.warning);
  return lines;
}

TEST(Gaps, AreTheWarningsThatSpoilATopic) {
  test::TestStore store;
  for (const char* code : {"sensitive-id", "stale-graph", "no-prior-state", "from-a-later-release"}) {
    store.insert("warning_history", {{"id", store.id("app")}, {"code", code}});
  }
  store.insert("warning_history", {{"id", store.id("net")}, {"code", "empty-state"}});
  Session session(store.path(), std::nullopt);
  EXPECT_EQ(warnings_among(warning_gaps(session, topic::kFlows, {"app"})),
            (test::Lines{"app from-a-later-release", "app no-prior-state"}));
  EXPECT_EQ(warnings_among(gaps_of_search(session, topic::kObjects | topic::kIdentifiers)),
            (test::Lines{"app no-prior-state", "app sensitive-id", "net empty-state"}));
}

TEST(Gaps, OfSomeBlocksBearOnlyOnWhatReachesThem) {
  test::TestStore store;
  const auto warn = [&](const char* code, std::int64_t node) {
    store.insert("warning_history", {{"id", store.id("app")}, {"code", code}, {"message", "It failed"}});
    store.insert("warned_node_history", {{"node", node}, {"code", code}, {"message", "It failed"}});
  };
  const std::int64_t call = store.node("app", "module.m", {{"kind", "module"}});
  const std::int64_t inner = store.node("app", "module.m.t.c", {{"module", call}});
  store.insert("edge_history", {{"dependent", store.node("app", "t.b")}, {"dependency", store.node("app", "t.a")}});
  store.insert("edge_history", {{"dependent", inner}, {"dependency", store.node("app", "t.b")}});
  warn("evaluation-limit", store.node("app", "t.b"));
  warn("source-error", call);
  const std::int64_t local = store.node("app", "local.text", {{"kind", "local"}});
  store.insert("edge_history", {{"dependent", store.node("app", "t.b")}, {"dependency", local}});
  warn("unread-file", local);
  const std::pair<std::int64_t, test::Lines> cases[] = {
      {store.instance("app", "t.a[0]"), {"app evaluation-limit", "app source-error", "app unread-file"}},
      {inner, {"app source-error"}},
      {store.node("app", "t.apart"), {}},
  };
  Session session(store.path(), std::nullopt);
  for (const auto& [start, expected] : cases) {
    EXPECT_EQ(warnings_among(warning_gaps(session, topic::kFlows, {"app"}, downstream_of(session, {start}))), expected);
  }
  EXPECT_EQ(warning_gaps(session, topic::kFlows, {"app"})[1].message,
            "It failed. Mend the source, and ingest it again.");
}

}  // namespace
}  // namespace tfreach::query
