#include "ingest/analysis/graph/declared_graph.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

std::vector<std::string> labels_of(const TestWorkspace& input) {
  const ingest::Workspace workspace = input.read();
  const ingest::DeclaredGraph graph(workspace);
  std::vector<std::string> lines;
  for (const Edge& edge : graph.edges()) {
    for (const Label& label : edge.labels) {
      lines.push_back(fmt::format("{} -> {} {}", to_string(workspace.address(edge.dependent)),
                                  to_string(workspace.address(edge.dependency)), enum_name(label.kind)));
    }
  }
  return lines;
}

TEST(DeclaredGraph, LeadsThroughAModulesVariablesAndOutputs) {
  const TestWorkspace input{
      .hcl =
          "locals { a = 1 }\nmodule \"m\" {\nsource = \"./m\"\nin = local.a\n}\noutput \"o\" { value = module.m.out }",
      .files = {{"m/main.tf", "variable \"in\" {}\noutput \"out\" { value = var.in }"}}};
  EXPECT_THAT(labels_of(input),
              UnorderedElementsAre("module.m.var.in -> local.a reference", "output.o -> module.m.output.out reference",
                                   "module.m.output.out -> module.m.var.in reference",
                                   "module.m.var.in -> module.m module", "module.m.output.out -> module.m module"));
}

TEST(DeclaredGraph, TakesAnAttributeOfACallWithForEachForItsKey) {
  const TestWorkspace input{
      .hcl = "module \"m\" {\nsource = \"./m\"\nfor_each = { a = 1 }\n}\noutput \"o\" { value = module.m.a.out }",
      .files = {{"m/main.tf", "output \"out\" { value = 1 }"}}};
  EXPECT_THAT(labels_of(input), IsSupersetOf({"output.o -> module.m.output.out reference"}));
}

TEST(DeclaredGraph, BelievesAnOutputOfAModuleThatIsNotInstalled) {
  EXPECT_THAT(labels_of({"module \"m\" { source = \"acme/m/aws\" }\noutput \"o\" { value = module.m.out }"}),
              IsSupersetOf({"output.o -> module.m.output.out reference"}));
}

TEST(DeclaredGraph, ReducesTheClosuresThatAStateLists) {
  const TestWorkspace input{.objects = {{"x_t.a"},
                                        {.address = "x_t.b", .depends_on = R"(["x_t.a"])"},
                                        {.address = "x_t.c", .depends_on = R"(["x_t.a", "x_t.b"])"}}};
  EXPECT_THAT(labels_of(input), ElementsAre("x_t.b -> x_t.a order", "x_t.c -> x_t.b order"));
}

TEST(DeclaredGraph, WarnsOfAReferenceToNothing) {
  const ingest::Workspace workspace = TestWorkspace{"locals { a = var.gone }"}.read();
  EXPECT_THAT(ingest::DeclaredGraph(workspace).warnings,
              ElementsAre(Field(&Warning::message,
                                "main.tf:1: var.gone names nothing declared in the root module, so "
                                "that dependency is missing")));
}

}  // namespace
}  // namespace tfreach::test
