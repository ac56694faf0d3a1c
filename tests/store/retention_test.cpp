#include "store/retention.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <iterator>

#include "tests/support/test_store.hpp"
#include "tests/support/vpcs.hpp"

namespace tfreach::test {
namespace {

// Three captures of `net`, and one of `app`, which shares the text of the first.
void add_captures(TestStore& store) {
  store.ingest(vpcs("net", {{"x", "value-one"}, {"short_lived", "value-brief"}}), 10);
  store.ingest(vpcs("net", {{"x", "value-two"}}), 20);
  store.ingest(vpcs("net", {{"x", "value-three"}}), 30);
  store.ingest(vpcs("app", {{"x", "value-one"}}), 10);
}

// Those of which a byte is in the store's file or beside it.
Lines texts_on_disk(const TestStore& store) {
  std::string bytes;
  for (const auto& file : std::filesystem::directory_iterator(std::filesystem::path(store.path()).parent_path())) {
    std::ifstream stream(file.path(), std::ios::binary);
    bytes.append(std::istreambuf_iterator<char>(stream), {});
  }
  Lines texts = {"value-one", "value-two", "value-three", "value-brief", "short_lived"};
  std::erase_if(texts, [&](const std::string& text) { return bytes.find(text) == std::string::npos; });
  return texts;
}

struct PruneCase {
  store::Keep keep;
  Lines captures;
  Lines texts;
};

TEST(Retention, PruneKeepsWhatIsAskedForAndNoByteOfTheRest) {
  const Lines all = {"value-one", "value-two", "value-three", "value-brief", "short_lived"};
  const PruneCase cases[] = {
      {{.captures = 1}, {"30"}, {"value-one", "value-three"}},
      {{.captures = 2}, {"20", "30"}, {"value-one", "value-two", "value-three"}},
      {{.captures = 4}, {"10", "20", "30"}, all},
      {{.since = 20}, {"20", "30"}, {"value-one", "value-two", "value-three"}},
      {{.since = 19}, {"10", "20", "30"}, all},
  };
  for (const auto& [keep, captures, texts] : cases) {
    TestStore store;
    add_captures(store);
    store::prune(store.path(), {}, keep, false);
    EXPECT_EQ(store.ask("SELECT captured_at FROM capture WHERE workspace = 1"), captures);
    EXPECT_EQ(store.ask("SELECT workspace, expression FROM arguments ORDER BY 1"),
              (Lines{"app|value-one", "net|value-three"}));
    EXPECT_EQ(texts_on_disk(store), texts);
  }
}

TEST(Retention, ADryRunOnlyCounts) {
  TestStore store;
  add_captures(store);
  const store::Removal removal = store::prune(store.path(), {}, {}, true);
  ASSERT_EQ(removal.workspaces.size(), 1U);
  EXPECT_EQ(removal.workspaces[0].captures, 2);
  EXPECT_EQ(removal.workspaces[0].rows, 7);  // a node, three arguments and three instances
  EXPECT_EQ(store.ask("SELECT expression FROM arguments WHERE workspace = 'net'", {}, 20), Lines{"value-two"});
}

TEST(Retention, ForgetKeepsOnlyTheTextsThatAnotherWorkspaceHas) {
  TestStore store;
  add_captures(store);
  store::forget(store.path(), {"net"});
  EXPECT_EQ(store.ask("SELECT workspace, expression FROM arguments"), Lines{"app|value-one"});
  EXPECT_EQ(texts_on_disk(store), Lines{"value-one"});
}

TEST(Retention, ForgettingACaptureStretchesTheOneBefore) {
  TestStore store;
  add_captures(store);
  store::forget_capture(store.path(), {"net"}, store::Period{20, 20});
  EXPECT_EQ(store.ask("SELECT expression FROM arguments WHERE workspace = 'net' ORDER BY 1", {}, 29),
            (Lines{"value-brief", "value-one"}));
  EXPECT_EQ(texts_on_disk(store), (Lines{"value-one", "value-three", "value-brief", "short_lived"}));
}

}  // namespace
}  // namespace tfreach::test
