#include "ingest/analysis/flow/passed_values.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "ingest/analysis/analyse.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

// `var.in` is given `variable`, and the resource has `recorded` for its input. Either may be empty.
std::vector<std::string> passed_flows(const std::string& variable, const ingest::PassedOutput& passed,
                                      const std::string& expression, const std::string& recorded) {
  TestWorkspace input{"variable \"in\" {}\nresource \"terraform_data\" \"a\" { input = " + expression + " }",
                      {{"terraform_data.a", R"({"id": "a", "input": )" + recorded + "}"}}};
  if (!variable.empty()) input.files["terraform.tfvars"] = "in = " + variable;
  ingest::Workspace workspace = input.read();
  workspace.dependencies.push_back({.name = "../net", .root = "net", .passed = {passed}});
  ingest::index_dependencies(workspace);
  return flows_of(ingest::analyse(workspace, ProviderFacts(), Kept::settings));
}

TEST(PassedValues, FlowFromThePartOfTheOutputThatIsRead) {
  const ingest::PassedOutput ids{"in", {}, {"ids"}};
  const ingest::PassedOutput made_of_id{"in", {}, {"id"}, false};
  const struct {
    std::string variable;
    ingest::PassedOutput passed;
    std::string expression, recorded, attribute;
  } cases[] = {
      {R"(["s-0", "s-1"])", ids, "var.in[1]", R"("s-1")", "outputs.ids[1]"},
      {R"(["s-0", "s-1"])", ids, "length(var.in)", "2", "outputs.ids.# lossy"},
      {R"({a = "x", b = {c = "y"}})", {"in", {"b"}, {"vpc", "tags"}}, "var.in.b.c", R"("y")", "outputs.vpc.tags.c"},
      {R"({a = "x", b = "y"})", {"in", {"b"}, {"id"}}, "var.in.a", R"("x")", ""},
      {R"("ABC")", made_of_id, "var.in", R"("ABC")", "outputs.id lossy"},
      // With no value for the variable, only the whole output is known to be read, and another element may change.
      {"", ids, "var.in[1]", R"("s-1")", "outputs.ids mentioned lossy"},
  };
  for (const auto& one : cases) {
    std::vector<std::string> expected;
    if (!one.attribute.empty()) expected.push_back("terraform_data.a input <- dependency.net " + one.attribute);
    EXPECT_EQ(passed_flows(one.variable, one.passed, one.expression, one.recorded), expected) << one.expression;
  }
}

TEST(PassedValues, HoldIdentifiersWholeOrWithin) {
  using Texts = std::vector<std::string_view>;
  const std::string uuid = "eee90ab7-1dbd-4e71-acfd-0c9a0fc0cdf6";
  EXPECT_EQ(ingest::identifiers_in("vpc-0a1b2c3d4e5f60718"), Texts{"vpc-0a1b2c3d4e5f60718"});
  EXPECT_EQ(ingest::identifiers_in("db-in-" + uuid + "-old"), Texts{uuid});
  EXPECT_EQ(ingest::identifiers_in("eu-west-2"), Texts{});
  EXPECT_EQ(ingest::identifiers_in("10.0.0.4"), Texts{});
}

}  // namespace
}  // namespace tfreach::test
