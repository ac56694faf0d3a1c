#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/session.hpp"
#include "schema/snapshot.hpp"
#include "store/writer.hpp"
#include "tests/support/temporary_folder.hpp"

namespace tfreach::test {

// A result, with a line for each row: its cells joined by `|`, and nothing for a null.
using Lines = std::vector<std::string>;
Lines lines_of(const query::Table& table);

// A store in a folder of its own, which goes when this does. Fill it with snapshots, or with rows:
//
//   TestStore store;
//   store.insert("edge_history", {{"dependent", store.instance("app", "aws_eip.a")},
//                                 {"dependency", store.instance("app", "aws_vpc.b")}});
//   EXPECT_EQ(store.ask("SELECT dependent, dependency FROM edges"), Lines{"aws_eip.a|aws_vpc.b"});
class TestStore {
 public:
  static constexpr Timestamp kFirstCapture = 1000;

  explicit TestStore(int format = 0);  // 0 for the latest
  ~TestStore();
  TestStore(const TestStore&) = delete;
  TestStore& operator=(const TestStore&) = delete;

  std::string path() const { return folder_.path() / "test.db"; }

  store::Outcome ingest(const Snapshot& snapshot, Timestamp at = kFirstCapture, bool force = false);

  // Any statements. Unlike `ingest`, this leaves the store's format as it is.
  void execute(const std::string& sql);

  // One row. A history row is true from kFirstCapture on, and a NOT NULL number or text is 0 or empty, unless given.
  void insert(const std::string& table, query::Parameters columns);

  // Each returns an id, and adds what is missing: the workspace with its capture and export, the address, and a row of
  // node_history or instance_history with these further columns. An instance also gets its node.
  std::int64_t id(const std::string& workspace, const std::string& address = "");
  std::int64_t node(const std::string& workspace, const std::string& address, query::Parameters columns = {});
  std::int64_t instance(const std::string& workspace, const std::string& address, query::Parameters columns = {});

  // The result of one statement, such as the embedded text of a .sql file.
  query::Table table(std::string_view sql, const query::Parameters& parameters = {},
                     std::optional<Timestamp> at = std::nullopt) const;
  Lines ask(std::string_view sql, const query::Parameters& parameters = {},
            std::optional<Timestamp> at = std::nullopt) const;

 private:
  bool has_row(const std::string& table, std::int64_t id);

  TemporaryFolder folder_;
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace tfreach::test
