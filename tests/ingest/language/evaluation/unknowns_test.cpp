#include <gmock/gmock.h>

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "tests/support/expressions.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

using testing::ElementsAre;

void expect_unknowns(const std::vector<std::pair<const char*, const char*>>& cases) {
  for (const auto& [expression, attributes] : cases) EXPECT_EQ(unknown_with(expression), attributes) << expression;
}

TEST(Unknowns, KeepTheirTypes) {
  expect_unknowns({
      {R"(@a.id == false)", ""},
      {R"(try(@a.id, null) == false)", "a.id"},
      {R"(length(@a.output.tuple))", ""},
      {R"(length(@a.output.list))", "a.output.list.#"},
      {R"(length(concat(@a.output.tuple, ["q"])))", ""},
      {R"(length(concat(@a.output.list, ["q"])))", "a.output.list.#"},
      {R"(length([for x in @a.output.tuple : x]))", "a.output.tuple.#"},
      {R"(@a.output.list == [])", ""},
      {R"(keys(@a.output.on ? {k = 1} : {k = 2}))", ""},
      {R"(flatten(["p", @a.id])[0])", ""},
      {R"(flatten(["p", try(@a.id, null)])[0])", "a.id"},
      {R"([for k, v in @a.input.set : k == "p" ? @b.id : 0][0])", "a.input.set.# a.input.set[0] b.id"},
  });
}

TEST(Unknowns, KeepTheirRefinements) {
  expect_unknowns({
      {R"(@a.id != null)", ""},
      {R"(@a.output.text != null)", "a.output.text"},
      {R"(tostring(@a.id) != null)", "a.id"},
      {R"("${@a.id}-${@b.id}" != "")", "a.id"},
      {R"("x${@a.id}" != "")", "a.id"},
      {R"(startswith("arn:${@a.id}", "arn"))", ""},
      {R"(length(toset([@a.id, @b.id])) > 0)", ""},
      {R"(length(toset([@a.id, @b.id])) != 0)", ""},
      {R"(length(toset([@a.id, @b.id])) >= 1)", "a.id b.id"},
      {R"(length(tolist(toset([@a.id, @b.id]))) > 0)", "a.id b.id"},
      {R"([for id in sort([@a.id, @b.id]) : 1])", ""},
      {R"((@a.output.on ? 1 : 2) > 0)", ""},
      {R"((@a.output.on ? 1 : 2) > 1)", "a.output.on"},
      {R"((@a.output.on ? "p" : @b.output.text) != null)", "a.output.on?"},
      {R"(length(@a.id[*]))", ""},
      {R"(length(@a.output.text[*]))", "a.output.text"},
  });
}

TEST(Unknowns, MayPartTheEqualElementsOfASet) {
  expect_unknowns({
      {R"(toset([@a.output.text, @b.output.text]))", "a.output.text b.output.text"},
      {R"(length(toset([@a.output.text, "p"])))", "a.output.text"},
      {R"([for x in toset([@a.output.text, @b.output.text]) : x][0])", "a.output.text? b.output.text?"},
      {R"({for x in toset([{k = "p", v = @a.id}, {k = "q", v = @b.id}]) : x.k => x.v}.q)", "b.id"},
  });
}

TEST(Unknowns, FollowTheVersion) {
  const std::vector<std::tuple<const char*, const char*, const char*>> cases{
      {"@a.id != null", "1.5.7", "a.id"},
      {"@a.id != null", "1.6.0", ""},
      {"@a.id != null", "", "a.id?"},
      {"@a.id == false", "1.5.7", ""},
      {R"(try([@a.id, "p"][1], ""))", "1.5.7", "a.id"},
      {R"(try([@a.id, "p"][1], ""))", "1.6.0", ""},
      {"false && @a.output.on", "1.9.0", "a.output.on"},
      {"false && @a.output.on", "1.11.5", "a.output.on?"},
      {"false && @a.output.on", "1.12.0", ""},
  };
  for (const auto& [expression, version, attributes] : cases)
    EXPECT_EQ(unknown_with(expression, version), attributes) << expression << " in " << version;
}

TEST(Unknowns, AnOldTryTakesNoLoopVariableForAResource) {
  const hcl::Expr expr = hcl::parse_expression(R"(try([for s in [{ id = "p" }] : s.id], []))");
  ingest::TraceArena traces;
  ingest::EvaluationContext context{
      .unresolved = traces.unresolved(), .dialect = ingest::Dialect::of_version("1.5.7"), .steps_left = 100};
  ingest::Scope scope;
  const ingest::Value value = ingest::Evaluator(context, scope).evaluate(expr);
  EXPECT_EQ(value.length(), 1U);
  EXPECT_FALSE(value.deep().unresolved());
}

TEST(Unknowns, AnOutputHasItsDeclaredType) {
  const TestWorkspace input{
      R"(resource "terraform_data" "a" {}
         module "m" {
           source = "./m"
           given  = { id = terraform_data.a.id }
         }
         resource "terraform_data" "b" { input = module.m.port == "80" ? module.m.id : null })",
      {{"terraform_data.a", R"({"id": "id-a"})"}, {"terraform_data.b", R"({"input": "id-a"})"}},
      {{"m/main.tf", R"(variable "given" { type = object({ id = string, port = optional(number, "80") }) }
                        output "id" { value = var.given.id }
                        output "port" {
                          type  = string
                          value = var.given.port
                        })"}}};
  EXPECT_THAT(flows_of(input.snapshot()), ElementsAre("terraform_data.b input <- terraform_data.a id"));
}

TEST(Unknowns, AWhollyUnknownMapIsNotIgnored) {
  const auto flows_with = [](const std::string& other_arm) {
    const TestWorkspace input{
        R"(resource "terraform_data" "a" {}
           resource "terraform_data" "b" {
             lifecycle { ignore_changes = [input] }
             input = terraform_data.a.id != "" ? { k = "p" } : )" +
            other_arm + "\n}",
        {{"terraform_data.a", R"({"id": "id-a"})"}, {"terraform_data.b", R"({"input": {"k": "p"}})"}}};
    return flows_of(input.snapshot());
  };
  EXPECT_THAT(flows_with("{}"), ElementsAre("terraform_data.b input <- terraform_data.a id lossy unknown_only"));
  EXPECT_THAT(flows_with(R"({ k = "q" })"), ElementsAre("terraform_data.b input <- terraform_data.a id ignored lossy"));
}

}  // namespace
}  // namespace tfreach::test
