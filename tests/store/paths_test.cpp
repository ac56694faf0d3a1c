#include <gtest/gtest.h>

#include "store/connection.hpp"
#include "store/retention.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::test {
namespace {

void add_format_1_flow(TestStore& store, const std::string& workspace, const std::string& attribute) {
  const std::int64_t id = store.instance(workspace, "t.a");
  store.insert("flow_history", {{"producer", id},
                                {"attribute", attribute},
                                {"consumer", id},
                                {"kind", "value"},
                                {"evidence", "graph"},
                                {"setting", "unset"}});
}

TEST(Paths, AreTakenApartAlikeBeforeAndAfterAnUpgrade) {
  TestStore store(1);
  for (const char* path : {"rule[0].id", "ids.#", "big[*]", R"(tags["a.b\"]"].c)"}) add_format_1_flow(store, "w", path);
  const Lines expected{"||[]|[]|0",
                       R"(big|big|[""]|["big"]|0)",
                       R"(big[*]|big|["","[*]"]|["big","big"]|0)",
                       R"(ids|ids|[""]|["ids"]|0)",
                       R"(ids.#|ids|["",".#"]|["ids","ids.#"]|1)",
                       R"(rule|rule|[""]|["rule"]|0)",
                       R"(rule[0]|rule|["","[0]"]|["rule","rule"]|0)",
                       R"(rule[0].id|rule|["","[0]","[0].id"]|["rule","rule","rule.id"]|0)",
                       R"(tags|tags|[""]|["tags"]|0)",
                       R"(tags["a.b\"]"]|tags|["","[\"a.b\\\"]\"]"]|["tags","tags"]|0)",
                       R"(tags["a.b\"]"].c|tags|["","[\"a.b\\\"]\"]","[\"a.b\\\"]\"].c"]|["tags","tags","tags"]|0)"};
  EXPECT_EQ(store.ask("SELECT * FROM path ORDER BY text"), expected);
  const store::Connection upgrade(store.path(), store::Access::change);
  EXPECT_EQ(store.ask("SELECT * FROM main.path ORDER BY text"), expected);
}

TEST(Paths, GoWithTheLastWorkspaceThatUsesThem) {
  TestStore store(1);
  add_format_1_flow(store, "kept", "tags.shared");
  add_format_1_flow(store, "gone", "tags.shared");
  add_format_1_flow(store, "gone", "tags.private");
  store::forget(store.path(), {"gone"});
  EXPECT_EQ(store.ask("SELECT text FROM path ORDER BY text"), (Lines{"", "tags", "tags.shared"}));
}

}  // namespace
}  // namespace tfreach::test
