#include "query/lint/lint.hpp"

#include <gtest/gtest.h>

#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

struct WrittenEdge {
  std::string dependent, argument, dependency;  // the argument `depends_on` is that list
};

struct LintCase {
  const char* name;
  std::vector<WrittenEdge> edges;
  std::vector<Problem> expected;
};

void declare(test::TestStore& store, const std::string& address) {
  if (address.starts_with("local.")) {
    store.node("app", address);
  } else {
    store.instance("app", address);
  }
}

TEST(Lint, FindsEachProblemInAGraph) {
  using ImpliedBy = RedundantDependsOn::ImpliedBy;
  const LintCase cases[] = {
      {"a plain reference", {{"t.a", "vpc_id", "t.b"}}, {}},
      {"a needed depends_on", {{"t.a", "depends_on", "t.b"}}, {}},
      {"a depends_on beside a reference",
       {{"t.a", "vpc_id", "t.b"}, {"t.a", "depends_on", "t.b"}},
       {RedundantDependsOn{"t.b", ImpliedBy::argument, "vpc_id"}}},
      {"a depends_on beside a chain",
       {{"t.a", "x", "t.b"}, {"t.b", "x", "t.c"}, {"t.a", "depends_on", "t.c"}},
       {RedundantDependsOn{"t.c", ImpliedBy::references}}},
      {"only a tag",
       {{"t.a", "tags.Vpc", "t.b"}},
       {IncidentalEdge{{"t.b"}, LabelKind::reference, "tags.Vpc", Annotation::tag}}},
      {"a tag and a value", {{"t.a", "tags.Vpc", "t.b"}, {"t.a", "vpc_id", "t.b"}}, {}},
      {"one local", {{"t.a", "x", "local.p"}, {"local.p", "value", "t.b"}}, {}},
      {"two locals",
       {{"t.a", "x", "local.p"}, {"local.p", "value", "local.q"}, {"local.q", "value", "t.b"}},
       {HiddenDependency{"x", {"t.b"}, {"local.p", "local.q", "t.b"}}}},
  };
  for (const auto& [name, edges, expected] : cases) {
    test::TestStore store;
    int ordinal = 0;
    for (const auto& [dependent, argument, dependency] : edges) {
      declare(store, dependent);
      declare(store, dependency);
      store.insert("label_history",
                   {{"dependent", store.id("app", dependent)},
                    {"dependency", store.id("app", dependency)},
                    {"ordinal", ++ordinal},
                    {"argument", argument},
                    {"reference", dependency},
                    {"origin", Origin::source},
                    {"kind", argument == "depends_on" ? LabelKind::depends_on : LabelKind::reference}});
    }
    store.execute(
        "INSERT INTO edge_history (dependent, dependency, explicit, implicit, valid_to, valid_from) "
        "SELECT dependent, dependency, max(kind = 'depends_on'), max(kind = 'reference'), 0, 1000 FROM _label GROUP BY "
        "1, 2");
    Session session(store.path(), std::nullopt);
    std::vector<Problem> found;
    for (const Finding& finding : lint(session, {}).findings) found.push_back(finding.problem);
    EXPECT_TRUE(found == expected) << name;
  }
}

TEST(Lint, FindsAWorkspaceThatLagsBehind) {
  constexpr Timestamp kDay = 86'400'000;
  test::TestStore store;
  store.id("old");
  store.insert("capture",
               {{"workspace", store.id("new") >> 32}, {"captured_at", test::TestStore::kFirstCapture + 3 * kDay}});
  Session session(store.path(), std::nullopt);

  const Findings findings = lint(session, {}).findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].workspace, "old");
  EXPECT_EQ(findings[0].rule(), LintRule::stale_workspace);
  EXPECT_EQ(std::get<StaleWorkspace>(findings[0].problem).days_behind, 3);
  EXPECT_TRUE(lint(session, {.subject = "new"}).findings.empty());
  EXPECT_TRUE(lint(session, {.rules = {LintRule::slow_output}}).findings.empty());
}

}  // namespace
}  // namespace tfreach::query
