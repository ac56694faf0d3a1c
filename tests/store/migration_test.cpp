#include "store/migration.hpp"

#include <SQLiteCpp/Exception.h>
#include <gmock/gmock.h>
#include <re2/re2.h>

#include <map>
#include <set>

#include "schema/catalogue.hpp"
#include "store/connection.hpp"
#include "store/tables.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::test {
namespace {

using Codes = std::set<std::string>;

template <NamedEnum Enum>
Codes codes_of() {
  constexpr auto kNames = names_of(Enum{});
  return {kNames.begin(), kNames.end()};
}

// By `table.column`, the texts that its CHECK names.
std::map<std::string, Codes> checked_codes(const TestStore& store) {
  std::map<std::string, Codes> checked;
  for (const query::Row table : store.table("SELECT name, sql FROM sqlite_master WHERE type = 'table'")) {
    std::string sql = table["sql"].text();
    RE2::GlobalReplace(&sql, "--.*", "");
    re2::StringPiece rest = sql;
    for (std::string column, code; RE2::FindAndConsume(&rest, R"((\w+) = '([^']*)')", &column, &code);) {
      checked[table["name"].text() + '.' + column].insert(code);
    }
  }
  return checked;
}

void upgrade(const TestStore& store) { const store::Connection writer(store.path(), store::Access::change); }

void add_two_spells(TestStore& store) {
  const std::int64_t node = store.node("app", "aws_eip.a", {{"file", "main.tf"}});
  store.insert("argument_history", {{"node", node}, {"name", "x"}, {"expression", "var.old"}, {"valid_to", 2000}});
  store.insert("argument_history",
               {{"node", node}, {"name", "x"}, {"expression", "var.new"}, {"file", "main.tf"}, {"valid_from", 2000}});
}

TEST(Migration, EachCheckAllowsTheNamesOfItsEnum) {
  const std::map<std::string, Codes> expected = {
      {"apply_doubt_history.doubt", codes_of<ApplyDoubt>()},
      {"apply_step_history.action", codes_of<ApplyAction>()},
      {"apply_step_history.reason", codes_of<WaitReason>()},
      {"attribute_history.role", codes_of<AttributeRole>()},
      {"condition_history.decided", codes_of<Phase>()},
      {"condition_history.kind", codes_of<ConditionKind>()},
      {"condition_history.status", codes_of<ConditionStatus>()},
      {"consumer_key_history.evidence", codes_of<LinkEvidence>()},
      {"consumer_key_history.kind", codes_of<LinkKind>()},
      {"export_history.kept", codes_of<Kept>()},
      {"fact.observed", codes_of<Observed>()},
      {"fact.on_change", codes_of<Response>()},
      {"fact.on_unknown", codes_of<Response>()},
      {"fact.role", codes_of<SchemaRole>()},
      {"fact.when_unset", codes_of<WhenUnset>()},
      {"flow_history.evidence", codes_of<Evidence>()},
      {"flow_history.kind", codes_of<FlowKind>()},
      {"flow_history.set_by", codes_of<SetBy>()},
      {"handover_history.kind", codes_of<ImportOrRemoval::Kind>()},
      {"handover_history.status", codes_of<ImportOrRemoval::Status>()},
      {"label_history.kind", codes_of<LabelKind>()},
      {"label_history.origin", codes_of<Origin>()},
      {"move_fix_history.action", codes_of<FixAction>()},
      {"move_history.status", codes_of<MoveStatus>()},
      {"node_history.kind", codes_of<NodeKind>()},
      {"node_history.origin", codes_of<Origin>()},
      {"search_term_history.basis", codes_of<SearchBasis>()},
      {"producer_key_history.setting", codes_of<SetBy>()},
      {"stated_link.evidence", codes_of<StatedBy>()},
  };
  EXPECT_THAT(checked_codes(TestStore()), testing::ContainerEq(expected));
}

TEST(Migration, RefusesAnUnknownCodeButNotAnUnknownAction) {
  TestStore store;
  EXPECT_THROW(store.node("app", "t.a", {{"kind", "resources"}}), SQLite::Exception);
  store.instance("app", "t.b", {{"action", "teleport"}, {"drift", "teleport"}});
  EXPECT_EQ(store.ask("SELECT action, drift FROM instances"), Lines{"teleport|teleport"});
}

// This fails where a table or a column is missing from one of the three places that the migration's head names.
TEST(Migration, BothFormatsShowTheColumnsThatTheWriterFills) {
  for (const int format : {1, store::latest_format()}) {
    const TestStore store(format == 1 ? 1 : 0);
    for (const store::HistoryTable& table : store::history_tables()) {
      std::vector<std::string_view> filled = table.columns();
      filled.insert(filled.end(), {"valid_to", "valid_from"});
      const std::vector<std::string> shown = store.table("SELECT * FROM " + table.view()).columns;
      EXPECT_THAT(shown, testing::UnorderedElementsAreArray(filled)) << table.name << " in format " << format;
    }
  }
}

TEST(Migration, KeepsThePastAndStoresEachTextOnce) {
  TestStore store(1);
  add_two_spells(store);
  upgrade(store);
  EXPECT_EQ(store.ask("SELECT expression, file FROM arguments", {}, 1000), Lines{"var.old|"});
  EXPECT_EQ(store.ask("SELECT expression, file FROM arguments"), Lines{"var.new|main.tf"});
  EXPECT_EQ(store.ask("SELECT text FROM shared_text ORDER BY 1"), (Lines{"main.tf", "var.new", "var.old"}));
}

TEST(Migration, ThatFailsChangesNothing) {
  TestStore store(1);
  add_two_spells(store);
  store.insert("handover_history", {{"id", store.id("app")}, {"kind", "no such kind"}});
  const auto* schema = "SELECT sql, user_version FROM main.sqlite_master, pragma_user_version ORDER BY name";
  const Lines before = store.ask(schema);
  EXPECT_THROW(upgrade(store), Error);
  EXPECT_EQ(store.ask(schema), before);
  EXPECT_EQ(store.ask("SELECT expression FROM arguments"), Lines{"var.new"});
}

TEST(Migration, DoesNotDisturbAQuestionUnderWay) {
  TestStore store(1);
  store.execute("PRAGMA journal_mode = WAL");
  add_two_spells(store);
  std::optional<store::Connection> writer;  // closes last, since it would wait for the reader
  query::Session session(store.path(), std::nullopt);
  writer.emplace(store.path(), store::Access::change);
  EXPECT_EQ(lines_of(session.ask("SELECT expression FROM arguments")), Lines{"var.new"});
}

}  // namespace
}  // namespace tfreach::test
