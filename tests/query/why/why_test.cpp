#include "query/why/why.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

using test::Lines;

class Why : public testing::Test {
 protected:
  // An instance of `app` that its plan replaces because of this path.
  std::int64_t replaced(const std::string& address, const std::string& path) {
    const std::int64_t id =
        store_.instance("app", address, {{"action", "replace"}, {"action_reason", "replace_because_cannot_update"}});
    store_.insert("change_history", {{"id", id}, {"path", path}, {"forces_replacement", true}});
    store_.insert("change_history", {{"id", id}, {"path", "id"}, {"unknown", true}});
    return id;
  }

  void flow(std::int64_t consumer, const char* argument, std::int64_t producer, const char* attribute,
            FlowKind kind = FlowKind::value, Evidence evidence = Evidence::evaluated) {
    store_.insert("flow_history", {{"consumer", consumer},
                                   {"argument", argument},
                                   {"producer", producer},
                                   {"attribute", attribute},
                                   {"kind", kind},
                                   {"evidence", evidence},
                                   {"set_by", SetBy::unset}});
  }

  Explanation explain(std::optional<std::string> subject) {
    Session session(store_.path(), std::nullopt);
    return explain_changes(session, {std::move(subject)});
  }

  // `ADDRESS <- VIA <- ROOT`
  Lines chains(std::optional<std::string> subject) {
    const std::vector<ExplainedChange> changes = explain(std::move(subject)).changes;
    Lines lines;
    for (const ExplainedChange& change : changes) {
      lines.push_back(change.via ? fmt::format("{} <- {} <- {}{}", change.address, changes[*change.via].address,
                                               changes[change.root].address,
                                               change.certainty == Certainty::certain ? "" : " ?")
                                 : change.address);
    }
    return lines;
  }

  test::TestStore store_;
};

TEST_F(Why, FollowsFlowsBackToTheRootCause) {
  const std::int64_t subnet = replaced("aws_subnet.a", "vpc_id");
  flow(subnet, "vpc_id", replaced("aws_vpc.a", "cidr_block"), "id");
  flow(replaced("aws_instance.a", "subnet_id"), "subnet_id", subnet, "id", FlowKind::value, Evidence::graph);

  EXPECT_EQ(chains("aws_instance.a"), (Lines{"aws_instance.a <- aws_subnet.a <- aws_vpc.a ?",
                                             "aws_subnet.a <- aws_vpc.a <- aws_vpc.a", "aws_vpc.a"}));
  const Explanation explanation = explain("aws_subnet.a");
  EXPECT_EQ(explanation.asked, 1);
  EXPECT_EQ(std::get<ThroughFlow>(explanation.changes.at(0).cause).attribute, "id");
  EXPECT_EQ(std::get<RootCause>(explanation.changes.at(1).cause).paths, Lines{"cidr_block"});
}

TEST_F(Why, PassesOverAFlowThatCannotHaveCausedIt) {
  const std::int64_t vpc = replaced("aws_vpc.a", "cidr_block");
  flow(replaced("aws_subnet.other_argument", "zone"), "vpc_id", vpc, "id");
  flow(replaced("aws_subnet.other_attribute", "vpc_id"), "vpc_id", vpc, "id_prefix");
  EXPECT_EQ(chains({}), (Lines{"aws_subnet.other_argument", "aws_subnet.other_attribute", "aws_vpc.a"}));
}

TEST_F(Why, CutsALoopWhereItCloses) {
  const std::int64_t a = replaced("t.a", "x");
  const std::int64_t b = replaced("t.b", "x");
  flow(a, "x", b, "id");
  flow(b, "x", a, "id");
  flow(replaced("t.c", "x"), "x", a, "id");
  EXPECT_EQ(chains({}), (Lines{"t.a <- t.b <- t.b", "t.b", "t.c <- t.a <- t.b"}));
}

TEST_F(Why, BlamesABlockThatGainsTheSameKey) {
  for (const char* address : {"t.a[0]", "t.a[1]", "t.b[1]"}) store_.instance("app", address, {{"action", "create"}});
  store_.insert("label_history", {{"dependent", store_.id("app", "t.b")},
                                  {"dependency", store_.id("app", "t.a")},
                                  {"kind", LabelKind::count},
                                  {"origin", Origin::source}});
  EXPECT_EQ(chains("t.b"), (Lines{"t.b[1] <- t.a[1] <- t.a[1] ?", "t.a[1]"}));
}

TEST_F(Why, TellsAnEmptyPlanFromNone) {
  store_.instance("app", "t.a", {{"action", "no-op"}, {"previous_address", "t.old"}});
  EXPECT_TRUE(explain("app").has_plan);
  EXPECT_EQ(explain("app").only_moved, 1);
  store_.execute(R"(UPDATE export_history SET inputs = '["state"]')");
  EXPECT_FALSE(explain("app").has_plan);
}

}  // namespace
}  // namespace tfreach::query
