#include "ingest/read/source/definitions.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/workspace.hpp"

namespace tfreach::ingest {
namespace {

TEST(Definitions, ABlockThatCannotBeReadCostsOnlyItself) {
  const struct {
    const char* file;
    const char* text;
    const char* fault;
  } cases[] = {
      {"b.tf", "moved {\nfrom = 3\nto = t.a\n}", "b.tf:1: this `moved` block needs an address in `from`"},
      {"b.tf", "import { id = \"x\" }", "b.tf:1: this `import` block needs an address in `to`"},
      {"b.tf", "removed {}", "b.tf:1: this `removed` block needs an address in `from`"},
      {"b.tf", "resource \"t\" {}", "b.tf:1: a `resource` block takes a type and a name"},
      {"b.tf", "check \"c\" {\nassert {}\n}", "b.tf:2: this `assert` block has no `condition`"},
      {"override.tf", "resource \"t\" \"b\" {}", "override.tf:1: there is no t.b to override"},
  };
  for (const auto& [file, text, fault] : cases) {
    const test::TestWorkspace input{"resource \"t\" \"a\" {}", {{"t.a"}}, {{file, text}}};
    const Workspace workspace = input.read();
    ASSERT_EQ(workspace.warnings.size(), 1U) << text;
    EXPECT_EQ(workspace.warnings[0].message, std::string("a block was not used: ") + fault);
    EXPECT_NE(workspace.declaration(workspace.find_node(parse_address("t.a").value()).value()), nullptr);
  }
}

TEST(Definitions, AnAddressMayHaveThePrefixResource) {
  const std::pair<std::string, std::string> cases[] = {
      {"resource.t.a", "t.a"},
      {"resource.t.a[\"k\"]", "t.a[\"k\"]"},
      {"module.m[0].resource.t.a", "module.m[0].t.a"},
      {"module.resource.t.a", "module.resource.t.a"},
      {"t.resource", "t.resource"},
  };
  for (const auto& [written, expected] : cases) {
    const ModuleDefinitions module(
        {SourceFile{.name = "main.tf", .text = "moved {\nfrom = " + written + "\nto = t.b\n}"}});
    ASSERT_EQ(module.refactorings.size(), 1U) << written;
    EXPECT_EQ(to_string(module.refactorings[0].refactoring.from.value()), expected);
  }
}

TEST(Definitions, ASettingMayBeAnyConstant) {
  const ModuleDefinitions module({SourceFile{.name = "main.tf", .text = R"(
    variable "v" { sensitive = !false }
    removed {
      from = t.a
      lifecycle { destroy = 1 > 2 }
    })"}});
  EXPECT_TRUE(module.definitions.at(0).is_sensitive());
  EXPECT_FALSE(module.refactorings.at(0).refactoring.destroy);
}

}  // namespace
}  // namespace tfreach::ingest
