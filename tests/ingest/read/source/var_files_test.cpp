#include "ingest/read/source/var_files.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "ingest/read/source/workspace_name.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::ingest {
namespace {

using test::TestWorkspace;
using testing::ElementsAre;
using testing::StartsWith;
using Files = std::map<std::string, std::string>;

// The variable `pick` chooses which of four objects the reader takes its input from.
TestWorkspace picking(Files files, const std::string& key = "var.pick") {
  return {fmt::format(R"(
    variable "pick" {{ default = "a" }}
    resource "terraform_data" "of" {{ for_each = toset(["a", "b", "c", "d"]) }}
    resource "terraform_data" "reader" {{ input = terraform_data.of[{}].id }})",
                      key),
          {{R"(terraform_data.of["a"])", R"({"id": "same"})"},
           {R"(terraform_data.of["b"])", R"({"id": "same"})"},
           {R"(terraform_data.of["c"])", R"({"id": "same"})"},
           {R"(terraform_data.of["d"])", R"({"id": "same"})"},
           {"terraform_data.reader", R"({"input": "same"})"}},
          std::move(files)};
}

std::string flow_from(const std::string& key) {
  return fmt::format(R"(terraform_data.reader input <- terraform_data.of["{}"] id)", key);
}

TEST(VarFiles, OverrideEachOtherInTerraformsOrder) {
  const struct {
    Files files;
    const char* key;
    const char* origin;
  } cases[] = {
      {{}, "a", "main.tf"},
      {{{"prod.tfvars", R"(pick = "b")"}}, "a", "main.tf"},
      {{{"terraform.tfvars", "# a\r# b\r\n/*\r\npick = 1\r\n*/\r\n"}}, "a", "main.tf"},
      {{{"terraform.tfvars", "other = 1\npick = \"b\""}}, "b", "terraform.tfvars"},
      {{{"terraform.tfvars", R"(pick = 1 > 2 ? "c" : "${"b"}")"}}, "b", "terraform.tfvars"},
      {{{"terraform.tfvars", R"(pick = "b")"}, {"terraform.tfvars.json", R"({"pick": "c"})"}},
       "c",
       "terraform.tfvars.json"},
      {{{"terraform.tfvars.json", R"({"pick": "c"})"}, {"a.auto.tfvars", R"(pick = "d")"}}, "d", "a.auto.tfvars"},
      {{{"a.auto.tfvars.json", R"({"pick": "c"})"}, {"b.auto.tfvars", R"(pick = "b")"}}, "b", "b.auto.tfvars"},
  };
  for (const auto& [files, key, origin] : cases) {
    SCOPED_TRACE(origin);
    EXPECT_THAT(test::flows_of(picking(files).snapshot()), ElementsAre(flow_from(key)));
    EXPECT_EQ(picking(files).read().variable_origins.at("pick").place.file, origin);
  }
}

TEST(VarFiles, NamedOnesComeLast) {
  const test::TemporaryFolder folder;
  for (const char* name : {"z.auto.tfvars", "terraform.tfvars", "a.tfvars"}) std::ofstream(folder.path() / name) << "";
  std::vector<std::string> loaded;
  for (const auto& [file, problem] : load_var_files(folder.path(), {"missing.tfvars", "a.tfvars"})) {
    loaded.push_back(problem.empty() ? file.name : problem);
  }
  EXPECT_THAT(loaded, ElementsAre("terraform.tfvars", "z.auto.tfvars",
                                  "missing.tfvars: cannot read the file: No such file or directory", "a.tfvars"));
}

TEST(VarFiles, AJsonStringIsNoTemplate) {
  EXPECT_EQ(picking({{"terraform.tfvars.json", R"({"pick": "${a"})"}}).read().variables.at("pick").text(), "${a");
}

TEST(VarFiles, ABrokenOneLeavesTheVariableUnknownAndShowsNoValue) {
  const struct {
    const char* name;
    const char* text;
    const char* warning;
  } cases[] = {
      {"terraform.tfvars", "\npick = \"hunter2", "terraform.tfvars:2:8: "},
      {"terraform.tfvars", "pick = \"hunter2\"\npick = \"b\"", "terraform.tfvars:2:1: this argument is already set"},
      {"terraform.tfvars", "pick { a = \"hunter2\" }", "terraform.tfvars:1: a var file holds only lines"},
      {"terraform.tfvars", "pick = hunter2", "terraform.tfvars:1: the value of var.pick is not known"},
      {"terraform.tfvars", "pick = upper(\"hunter2\")", "terraform.tfvars:1: the value of var.pick is not known"},
      {"terraform.tfvars", "# a\rpick = \"hunter2\"\r", "terraform.tfvars: its lines end in a bare carriage return"},
      {"terraform.tfvars", "pick = \"hunter2\"\r", "terraform.tfvars: its lines end in a bare carriage return"},
      {"a.auto.tfvars.json", "[\"hunter2\"]", "a.auto.tfvars.json:1:1: expected an object"},
  };
  for (const auto& [name, text, warning] : cases) {
    SCOPED_TRACE(text);
    const Workspace workspace = picking({{name, text}}).read();
    EXPECT_TRUE(workspace.variable_origins.empty());
    ASSERT_EQ(workspace.warnings.size(), 1U);
    EXPECT_EQ(workspace.warnings[0].code, "var-file-error");
    EXPECT_THAT(workspace.warnings[0].message, StartsWith(warning));
    EXPECT_EQ(workspace.warnings[0].message.find("hunter2"), std::string::npos);
    EXPECT_EQ(workspace.warnings[0].line, nullptr);
  }
}

TEST(VarFiles, PlayNoPartBesideAPlan) {
  TestWorkspace input = picking({{"terraform.tfvars", "broken"}});
  input.objects[0].actions = R"(["no-op"])";
  const Workspace workspace = input.read();
  EXPECT_TRUE(workspace.warnings.empty());
  EXPECT_TRUE(workspace.variable_origins.empty());
}

TEST(VarFiles, ASecretValueIsNotStored) {
  for (const auto& [name, body] : {std::pair{"motto", "sensitive = true"}, std::pair{"db_password", ""}}) {
    const TestWorkspace input{
        .hcl = fmt::format("variable \"{0}\" {{ {1} }}\nresource \"aws_vpc\" \"a\" {{}}", name, body),
        .objects = {{"aws_vpc.a", R"({"id": "vpc-0a1b2c3d", "description": "with lemon-tree-house"})"}},
        .files = {{"terraform.tfvars", fmt::format(R"({} = "lemon-tree-house")", name)}},
        .kept = Kept::values};
    const Snapshot snapshot = input.snapshot();
    for (const Attribute& attribute : snapshot.instances[InstanceId{}].attributes) {
      EXPECT_EQ(attribute.value.find("lemon"), std::string::npos) << name;
    }
  }
}

TEST(TerraformWorkspace, ComesFromACloudBlock) {
  const Files cloud{{"cloud.tf", "terraform {\n cloud {\n workspaces { name = \"c\" }\n }\n}"}};
  EXPECT_THAT(test::flows_of(picking(cloud, "terraform.workspace").snapshot()), ElementsAre(flow_from("c")));
}

TEST(TerraformWorkspace, ComesFromThePathOfAState) {
  EXPECT_EQ(workspace_in_path("/app/terraform.tfstate.d/blue/terraform.tfstate"), "blue");
  EXPECT_EQ(workspace_in_path("/states/env:/prod/net/terraform.tfstate"), "prod");
  EXPECT_EQ(workspace_in_path("/app/terraform.tfstate.d/terraform.tfstate"), "");
  EXPECT_EQ(workspace_in_path("/app/terraform.tfstate"), "");
}

}  // namespace
}  // namespace tfreach::ingest
