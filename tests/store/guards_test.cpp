#include "store/guards.hpp"

#include <gmock/gmock.h>

#include "schema/error.hpp"
#include "tests/support/test_store.hpp"
#include "tests/support/vpcs.hpp"

namespace tfreach::test {
namespace {

Snapshot stored_state() {
  Snapshot snapshot = vpcs("w", {{"x", "a"}});
  snapshot.backend = "s3://bucket/one";
  snapshot.lineage = "one";
  snapshot.serial = 5;
  return snapshot;
}

// Empty if the snapshot is accepted.
std::string refusal(TestStore& store, const Snapshot& snapshot, Timestamp time, bool force) {
  try {
    store.ingest(snapshot, time, force);
    return {};
  } catch (const WorkspaceError& error) {
    return error.what();
  }
}

TEST(Guards, RefuseWhatLooksLikeAnotherWorkspaceOrALossUnlessForced) {
  const std::pair<void (*)(Snapshot&), std::string> cases[] = {
      {[](Snapshot& next) { next.backend = "s3://bucket/two"; }, "the store knows this name with another backend"},
      {[](Snapshot& next) { next.lineage = "two"; }, "the store knows this name with another state lineage"},
      {[](Snapshot& next) { next.serial = 4; },
       "this state, of serial 4, is older than the latest in the store, of serial 5"},
      {[](Snapshot& next) { next.inputs = {Origin::source}; }, "there is no plan or state"},
      {[](Snapshot& next) { next.empty_state = true; }, "the state is empty"},
  };
  for (const auto& [edit, message] : cases) {
    TestStore store;
    store.ingest(stored_state(), 10);
    Snapshot next = stored_state();
    edit(next);
    EXPECT_THAT(refusal(store, next, 20, false), testing::StartsWith(message));
    EXPECT_EQ(store.ask("SELECT captured_at FROM capture"), Lines{"10"});
    EXPECT_EQ(refusal(store, next, 20, true), "");
  }
}

TEST(Guards, RememberALineageThatALaterExportLacks) {
  TestStore store;
  Snapshot next = stored_state();
  store.ingest(next, 10);
  EXPECT_EQ(refusal(store, vpcs("w", {{"x", "a"}}), 20, false), "");
  next.lineage = "two";
  EXPECT_THAT(refusal(store, next, 30, false), testing::HasSubstr("another state lineage"));
}

TEST(Guards, RefuseABadTimeEvenIfForced) {
  constexpr Timestamp kTwoDays = Timestamp{2} * 24 * 60 * 60 * 1000;
  TestStore store;
  store.ingest(stored_state(), 10);
  EXPECT_THAT(refusal(store, stored_state(), 9, true), testing::HasSubstr("is older than the latest in the store"));
  EXPECT_THAT(refusal(store, stored_state(), 0, true), testing::HasSubstr("is not after 1970"));
  EXPECT_THAT(refusal(store, stored_state(), current_time() + kTwoDays, true), testing::HasSubstr("is in the future"));
}

}  // namespace
}  // namespace tfreach::test
