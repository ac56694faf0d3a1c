#include <gtest/gtest.h>

#include "ingest/read/dot/parser.hpp"
#include "ingest/read/dot/steps.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

using Names = std::vector<std::string>;
using Dialect = DotGraph::Dialect;

constexpr std::string_view kResources = R"(digraph G {
  rankdir = "RL";
  node [shape = rect, fontname = "sans-serif"];
  /* a comment */
  "t.a" [label="t.a"];
  subgraph "cluster_module.m" {
    label = "module.m"
    fontname = "sans-serif"
    "module.m.t.b" [label="t.b"];
  }
  "module.m.t.b" -> "t.a";
})";

Names edges_of(const DotGraph& graph) {
  Names edges;
  for (const DotEdge& edge : graph.edges) edges.push_back(graph.names[edge.from] + " > " + graph.names[edge.to]);
  return edges;
}

std::string error_of(std::string_view text) {
  try {
    parse_dot(text, "g.dot");
  } catch (const WorkspaceError& error) {
    const std::string message = error.what();
    return message.substr(0, message.find(". Export"));
  }
  return "no error";
}

// The address of an object, or else the role.
std::string meaning(std::string_view name) {
  const Step step = read_step(name);
  if (step.role == Step::Role::object) return to_string(step.address);
  return step.role == Step::Role::junction ? "junction" : "ignored";
}

TEST(Dot, ReadsTheResourceGraph) {
  const DotGraph graph = parse_dot(kResources, "g.dot");
  EXPECT_EQ(graph.dialect, Dialect::resources);
  EXPECT_EQ(edges_of(graph), Names{"module.m.t.b > t.a"});
}

TEST(Dot, UndoesOneLayerOfQuoting) {
  const DotGraph graph =
      parse_dot(R"dot(digraph { "[root] t.a[\"q\\\" -> $${x}\"]" -> "[root] t.b[\"[\"]" })dot", "g.dot");
  EXPECT_EQ(graph.dialect, Dialect::operations);
  EXPECT_EQ(edges_of(graph), Names{R"(t.a["q\" -> $${x}"] > t.b["["])"});
}

TEST(Dot, ReadsIdsWithBareQuotes) {
  const DotGraph graph = parse_dot(R"dot(digraph {
    "[root] t.a["x -> y"]" [label = "t.a["x -> y"]", shape = "box"]
    "[root] module.m["k"].t.b["["]" -> "[root] t.a["x -> y"]"
    "[root] t.a["x -> y"]" -> "[root] provider["registry.terraform.io/hashicorp/aws"] (close)"
  })dot",
                                   "g.dot");
  EXPECT_EQ(edges_of(graph), (Names{R"(module.m["k"].t.b["["] > t.a["x -> y"])",
                                    R"(t.a["x -> y"] > provider["registry.terraform.io/hashicorp/aws"] (close))"}));
}

TEST(Dot, TellsOtherGraphsApart) {
  EXPECT_EQ(parse_dot("digraph calls { main -> parse -> lex }", "g").dialect, Dialect::foreign);
}

TEST(Dot, EveryCutOffGraphIsAnError) {
  for (std::size_t size = 0; size < kResources.size(); ++size)
    EXPECT_NE(error_of(kResources.substr(0, size)), "no error");
  EXPECT_EQ(error_of("digraph {\n  \"t.a\" -> \"t."),
            "g.dot: line 2, column 15: the graph is cut off before its closing brace");
}

TEST(Dot, ErrorsGiveThePosition) {
  EXPECT_EQ(error_of("digraph {\n  a -> ;\n}"),
            "g.dot: line 2, column 8: this is not a graph that Terraform prints: expected a name");
  EXPECT_EQ(error_of("digraph " + std::string(1'000'000, '{')),
            "g.dot: line 1, column 109: subgraphs nest deeper than the limit of 100");
}

TEST(DotSteps, EachNameHasItsMeaning) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"module.m.t.a (expand)", "module.m.t.a"},
      {R"dot(module.m["a b"].t.a["x (destroy)"])dot", "module.m.t.a"},
      {"aws_instance.web.0", "aws_instance.web"},
      {"t.a (prepare state)", "t.a"},
      {"var.x (validation)", "var.x"},
      {"var.x (expand, reference)", "var.x"},
      {R"(provider["registry.terraform.io/hashicorp/aws"].west)", "provider.aws.west"},
      {"module.m (expand)", "module.m"},
      {"module.m (close)", "junction"},
      {"t.a (never seen)", "junction"},
      {"provider.aws (close)", "ignored"},
      {"ephemeral.t.a (close)", "ignored"},
      {"check.c (report)", "ignored"},
      {"(execute checks)", "ignored"},
      {"t.a[0] (orphan)", "ignored"},
      {"t.a (destroy deposed 1234abcd)", "ignored"},
      {"provisioner.local-exec", "ignored"},
      {"meta.count-boundary (EachMode fixup)", "ignored"},
      {"root", "ignored"}};
  for (const auto& [name, expected] : cases) EXPECT_EQ(meaning(name), expected) << name;
}

TEST(DotSteps, RedEdgesStayOnlyWhereTheCycleNeedsThem) {
  const auto edges = [](const std::string& body) {
    return read_steps(parse_dot("digraph G {" + body + "}", "g")).edges;
  };
  EXPECT_EQ(edges("t.a -> t.b -> t.c -> t.a; t.a -> t.c -> t.b -> t.a [color=red]"), (Digraph{{1}, {2}, {0}}));
  EXPECT_EQ(edges("t.a -> t.b -> t.a [color=red]"), (Digraph{{1}, {0}}));
  EXPECT_EQ(edges("t.a -> t.b -> t.c; t.a -> t.c -> t.b -> t.a [color=red]"), (Digraph{{1}, {2, 0}, {1}}));
}

}  // namespace
}  // namespace tfreach::ingest
