#include "ingest/driver/driver.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "tests/support/test_store.hpp"

namespace tfreach::ingest {
namespace {

using test::Lines;

class Driver : public testing::Test {
 protected:
  void write(const std::string& workspace, const std::string& text) const {
    std::filesystem::create_directories(exports / workspace);
    std::ofstream(exports / workspace / "terraform.tfstate") << text;
  }

  void write_state(const std::string& workspace, const std::string& resource) const {
    write(workspace, fmt::format(R"({{"version":4,"serial":1,"lineage":"{0}","resources":[{{"mode":"managed",
      "type":"t","name":"{1}","instances":[{{"attributes":{{"id":"id-{1}"}}}}]}}]}})",
                                 workspace, resource));
  }

  Lines ingest(Timestamp at, const IngestListener& listener = {}) const {
    const IngestResult result = run_ingest({.store = store.path(), .paths = {exports}, .at = at}, listener);
    Lines lines;
    for (const WorkspaceResult& one : result.workspaces) {
      lines.push_back(fmt::format("{} {} {}", one.name, enum_name(one.status), one.instances));
    }
    return lines;
  }

  test::TestStore store;
  std::filesystem::path exports = std::filesystem::path(store.path()).parent_path() / "exports";
};

TEST_F(Driver, GivesEachWorkspaceItsOwnStatus) {
  for (const char* name : {"a", "b", "c"}) write_state(name, "old");
  EXPECT_EQ(ingest(1000), (Lines{"a added 1", "b added 1", "c added 1"}));
  write("a", "{");
  write_state("b", "new");
  EXPECT_EQ(ingest(2000), (Lines{"a failed 0", "b changed 1", "c unchanged 1"}));
  EXPECT_EQ(store.ask("SELECT workspace, address FROM instances ORDER BY 1"), (Lines{"a|t.old", "b|t.new", "c|t.old"}));
}

TEST_F(Driver, KeepsWhatWasCommittedBeforeItIsStopped) {
  for (const char* name : {"a", "b"}) write_state(name, "one");
  EXPECT_EQ(ingest(1000, {.should_stop = [] { return true; }}), (Lines{"a added 1", "b skipped 0"}));
  EXPECT_EQ(store.ask("SELECT workspace FROM instances"), Lines{"a"});
}

}  // namespace
}  // namespace tfreach::ingest
