#include "ingest/read/terragrunt/unit.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "ingest/read/inputs.hpp"
#include "tests/support/temporary_folder.hpp"

namespace tfreach::ingest {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using Files = std::map<std::string, std::string>;
using Texts = std::vector<std::string>;

// With `?` for each part that is not known.
std::string spelled(Json json, Json unknown = {}) {
  if (unknown.is_true()) return "?";
  Texts parts;
  for (const Json& item : json.items())
    parts.push_back(spelled(item, unknown.is_array() ? unknown.items()[parts.size()] : Json()));
  for (const auto& [key, member] : json.members())
    parts.push_back(fmt::format("{}={}", key, spelled(member, unknown[key])));
  if (json.is_array()) return fmt::format("[{}]", fmt::join(parts, ","));
  if (json.is_object()) return fmt::format("{{{}}}", fmt::join(parts, ","));
  return json.is_null() ? "null" : json.is_string() ? fmt::format("'{}'", json.text()) : std::string(json.text());
}

// A checkout whose unit `live/app` is read. `net.tfstate`, if there is one, is the state of `live/net`.
class TestCheckout {
 public:
  explicit TestCheckout(Files files) {
    files.try_emplace("app.tfstate", R"({"version": 4, "lineage": "l", "serial": 1, "resources": []})");
    for (const auto& [name, text] : files) write(name, text);
  }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder_.path() / name).parent_path());
    std::ofstream(folder_.path() / name) << text;
  }

  std::vector<Unit> units(const Texts& directories = {"live/app"}) const {
    return read_units(folder_.path(), directories);
  }

  Inputs read() const {
    const auto state = [&](const char* name) { return InputFile{folder_.path() / name, DocumentKind::raw_state}; };
    WorkspaceFiles files{.name = "app", .exports = {state("app.tfstate")}};
    files.source_directory = folder_.path() / "live/app";
    files.searched_directory = folder_.path();
    files.estate = std::make_shared<Estate>(Estate{.directory = folder_.path()});
    files.defined = DefinedWorkspace{.root = "live/app", .is_unit = true};
    files.exports_by_root = std::make_shared<std::map<std::string, InputFile>>(
        std::map<std::string, InputFile>{{"live/net", state("net.tfstate")}});
    Texts notices;
    return read_inputs(files, {}, notices);
  }

 private:
  test::TemporaryFolder folder_;
};

std::string value_of_v(const Workspace& workspace) {
  if (!workspace.variable_origins.contains("v")) return "?";
  if (!workspace.variables.contains("v")) return "default";
  return spelled(workspace.variables.at("v"), workspace.variable_origins.at("v").unknown);
}

Texts warnings_of(const Workspace& workspace) {
  Texts all;
  for (const Warning& warning : workspace.warnings) all.push_back(warning.code + ": " + warning.message);
  return all;
}

Files with_variable(Files files, const std::string& type = "type = any") {
  files.try_emplace("live/app/main.tf",
                    "variable \"v\" {\n" + type + "\ndefault = null\n}\noutput \"v\" { value = var.v }");
  return files;
}

constexpr const char* kUnit = "live/app/terragrunt.hcl";

TEST(Units, HaveTheirModuleBackendAndDependencies) {
  const TestCheckout checkout({{"live/terragrunt.hcl", R"(
      remote_state {
        backend = "s3"
        config = { bucket = get_env("B", "b"), key = "${path_relative_to_include()}/s", profile = get_env("P") }
      })"},
                               {kUnit, R"(
      include { path = find_in_parent_folders() }
      terraform { source = "../..//modules/app" }
      dependency "net" { config_path = "../net" }
      dependency "off" {
        config_path = "../off"
        enabled = false
      }
      dependencies { paths = ["../dns"] })"},
                               {"live/variables.tf", ""},
                               {"modules/app/main.tf", ""}});
  const std::vector<Unit> units = checkout.units({"live", "live/app"});
  ASSERT_EQ(units.size(), 1);
  EXPECT_EQ(units[0].module_directory, "modules/app");
  EXPECT_THAT(units[0].backend.value_or(Backend()).settings, ElementsAre(Pair("key", "app/s")));
  EXPECT_THAT(units[0].dependencies, ElementsAre("live/dns", "live/net"));
  EXPECT_THAT(units[0].included, ElementsAre("live/terragrunt.hcl"));
  EXPECT_THAT(units[0].problems, ElementsAre("live/terragrunt.hcl:4: the backend's `bucket` is not known, since "
                                             "../terragrunt.hcl:4 calls get_env"));
}

TEST(Units, AreWhatAStackGeneratesAndNotWhatItCopies) {
  const TestCheckout checkout({{"live/terragrunt.stack.hcl", R"(unit "a" { source = "../units//a" })"},
                               {"live/.terragrunt-stack/a/terragrunt.hcl", ""},
                               {"units/a/terragrunt.hcl", ""}});
  EXPECT_THAT(checkout.units({"live", "live/.terragrunt-stack/a", "units/a"}),
              ElementsAre(testing::Field(&Unit::directory, "live/.terragrunt-stack/a")));
}

TEST(Units, TakeARemoteSourceOnlyAtTheInstalledVersion) {
  // The hashes are those of "git::https://example.com/m.git" and of "ref=v1".
  const std::string copy = "live/app/.terragrunt-cache/elsewhere/hcPL3Bzl3xeaxYi8oBGriYb9gNI";
  for (const auto& [source, module] : Files{{"git::https://example.com/m.git//vpc?ref=v1", copy + "/vpc"},
                                            {"git::https://example.com/m.git//vpc?ref=v2", ""},
                                            {"git::https://example.com/other.git//vpc?ref=v1", ""},
                                            {"git::../..//vpc?ref=v2", ""},
                                            {"../../..//vpc", ""}}) {
    const TestCheckout checkout({{kUnit, "terraform { source = \"" + source + "\" }"},
                                 {"vpc/main.tf", ""},
                                 {copy + "/vpc/main.tf", ""},
                                 {copy + "/.terragrunt-source-version", "vN4PpUkEyKNU3wFbbsRUcBD8YLI"}});
    const Unit unit = checkout.units().at(0);
    EXPECT_EQ(unit.module_directory, module) << source;
    EXPECT_EQ(unit.problems.size(), module.empty() ? 1 : 0) << source;
  }
}

TEST(Units, KeepAnEmptyPrefixOfTheirBackend) {
  const TestCheckout checkout(Files{{kUnit, R"(
      remote_state {
        backend = "oss"
        config = { bucket = "", prefix = "" }
      })"}});
  EXPECT_THAT(checkout.units().at(0).backend.value_or(Backend()).settings, ElementsAre(Pair("prefix", "")));
}

TEST(UnitInputs, AreKnownAsFarAsTheFilesTell) {
  const std::string var_file = "terraform {\nextra_arguments \"x\" {\ncommands = [\"plan\"]\n";
  const struct {
    Files files;
    const char* value;
  } cases[] = {
      {{{kUnit, ""}}, "default"},
      {{{kUnit, "inputs = { v = null }"}}, "null"},
      {{{kUnit, R"(inputs = { v = { a = 1, b = [get_env("X", "x"), 2] } })"}}, "{a=1,b=[?,2]}"},
      {{{kUnit, R"(inputs = merge(yamldecode(sops_decrypt_file("s")), { v = [1] }))"}}, "[1]"},
      {{{kUnit, R"(inputs = merge({ v = [1] }, yamldecode(sops_decrypt_file("s"))))"}}, "?"},
      {{{kUnit, R"(inputs = jsondecode(run_cmd("false")))"}}, "?"},
      {{{kUnit, "inputs = { w = local.missing, v = 1 }"}}, "1"},
      {{{kUnit, "locals {\na = local.b\nb = local.a\n}\ninputs = { v = local.a }"}}, "?"},
      {{{kUnit, R"(inputs = { v = [file("../../../outside")] })"}}, "[?]"},
      {{{kUnit, R"(inputs = { v = read_terragrunt_config("terragrunt.hcl").inputs.v })"}}, "?"},
      {{{kUnit, R"(include { path = "../missing.hcl" })"}}, "?"},
      {{{kUnit, "inputs = { v = values.n }"}, {"live/app/terragrunt.values.hcl", "n = 3"}}, "3"},
      {{{"live/app/terragrunt.hcl.json", R"({"locals": {"n": 3}, "inputs": {"v": "${local.n}"}})"}}, "3"},
      {{{kUnit, "inputs = { v = 1 }"}, {"live/app/a.auto.tfvars", "v = 2"}}, "2"},
      {{{kUnit, "inputs = { v = 1 }"}, {"live/app/a.auto.tfvars", "v = = 2"}}, "?"},
      {{{kUnit, var_file + "optional_var_files = [\"no.tfvars\"]\n}\n}\ninputs = { v = 1 }"}}, "1"},
      {{{kUnit, var_file + "optional_var_files = [get_env(\"F\")]\n}\n}\ninputs = { v = 1 }"}}, "?"},
      {{{kUnit, var_file + "arguments = [\"-var\", \"v=3\"]\n}\n}"}, {"live/app/a.auto.tfvars", "v = 2"}}, "3"},
  };
  for (const auto& [files, value] : cases)
    EXPECT_EQ(value_of_v(TestCheckout(with_variable(files)).read().workspace), value) << files.rbegin()->second;
}

TEST(UnitInputs, AreTextUnlessTheTypeSaysOtherwise) {
  const struct {
    const char* type;
    const char* input;
    const char* value;
  } cases[] = {{"", "[1]", "'[1]'"},
               {"", "1", "'1'"},
               {"type = list(number)", R"("[1]")", "[1]"},
               {"type = any", "true", "true"}};
  for (const auto& [type, input, value] : cases) {
    const TestCheckout checkout(with_variable({{kUnit, fmt::format("inputs = {{ v = {} }}", input)}}, type));
    EXPECT_EQ(value_of_v(checkout.read().workspace), value) << type << ' ' << input;
  }
}

TEST(UnitInputs, WarnOnlyOfWhatTheModuleUses) {
  const TestCheckout checkout(with_variable({{kUnit, "inputs = {\nw = get_env(\"W\")\nv = run_cmd(\"false\")\n}"},
                                             {"live/app/unused.tf", R"(variable "w" {})"}}));
  EXPECT_THAT(warnings_of(checkout.read().workspace),
              ElementsAre("unknown-input: terragrunt.hcl:3 calls run_cmd, so the value of var.v is not known, nor "
                          "whether it comes from another workspace"));
}

constexpr const char* kNetState = R"({"version": 4, "lineage": "l", "serial": 1, "resources": [], "outputs": {
    "id": {"value": 7}, "vpc": {"value": {"ids": ["a", "b"]}}, "key": {"value": "hunter2", "sensitive": true}}})";

// As `within <- output` for a copy, and else `within ~ output`.
Texts passed_to_v(const std::string& inputs, bool with_state) {
  Files files{{kUnit, "dependency \"net\" { config_path = \"../net\" }\ninputs = " + inputs}};
  if (with_state) files["net.tfstate"] = kNetState;
  const Inputs read = TestCheckout(with_variable(files)).read();
  Texts all;
  for (const PassedOutput& passed : read.workspace.dependencies.at(0).passed)
    all.push_back(
        fmt::format("{} {} {}", to_string(passed.within), passed.is_copy ? "<-" : "~", to_string(passed.output)));
  return all;
}

TEST(PassedOutputs, AreTheSameWithAndWithoutTheState) {
  const std::pair<const char*, Texts> cases[] = {
      {"{ v = dependency.net.outputs.id }", {" <- id"}},
      {"{ v = dependency.net.outputs.vpc }", {" <- vpc"}},
      {"{ v = dependency.net.outputs.missing }", {" <- missing"}},
      {"{ other = dependency.net.outputs.id }", {}},
      {"{ v = { n = [1, dependency.net.outputs.vpc.ids[1]] } }", {"n[1] <- vpc.ids[1]"}},
      {R"({ v = { n = "x-${dependency.net.outputs.id}" } })", {"n ~ id"}},
      {R"({ v = merge({ a = 1 }, { b = dependency.net.outputs["vpc"] }) })", {"b <- vpc"}},
      {R"({ v = [try(dependency.net.outputs.id, null)] })", {"[0] <- id"}},
      {R"(merge(jsondecode(run_cmd("false")), { v = dependency.net.outputs.id }))", {" <- id"}},
      {"merge({ v = dependency.net.outputs.id }, { v = 1 })", {}},
  };
  for (const auto& [inputs, passed] : cases) {
    for (const bool with_state : {true, false})
      EXPECT_EQ(passed_to_v(inputs, with_state), passed) << inputs << with_state;
  }
}

TEST(PassedOutputs, GiveTheirValuesAndMarkTheSensitive) {
  const Inputs read = TestCheckout(with_variable({{"net.tfstate", kNetState}, {kUnit, R"(
      dependency "net" {
        config_path = "../net"
        mock_outputs = { id = "mock" }
      }
      inputs = { v = [dependency.net.outputs.id, upper(dependency.net.outputs.key)] })"}}))
                          .read();
  EXPECT_EQ(value_of_v(read.workspace), "[7,'HUNTER2']");
  EXPECT_EQ(spelled(read.workspace.dependencies.at(0).outputs), "{id=7,key=null,vpc={ids=['a','b']}}");
  Texts marked;
  for (const MarkedValue& each : read.workspace.marked_values) marked.push_back(spelled(each.value));
  EXPECT_THAT(marked, ElementsAre("'hunter2'", "'HUNTER2'"));
}

TEST(UnitModules, NameEachBlockWhereItIsWritten) {
  const Inputs read = TestCheckout({{"live/root.hcl", R"(generate "g" {
  path = "generated.tf"
  contents = <<-EOT
    locals {
      generated = "a-${get_aws_account_id()}"
    }
  EOT
})"},
                                    {kUnit, "include { path = \"../root.hcl\" }\nterraform { source = \"../../m\" }"},
                                    {"live/app/own.tf", "locals { own = 1 }"},
                                    {"m/own.tf", "locals { copied_over = 1 }"},
                                    {"m/main.tf", "locals { shared = 1 }"}})
                          .read();
  Texts places;
  for (const Declaration& each : read.workspace.configuration.modules.at(0).declarations)
    places.push_back(fmt::format("{} {}:{}", each.address.name, each.place.file, each.place.line));
  EXPECT_THAT(places, ElementsAre("generated ../root.hcl:5", "shared ../../m/main.tf:1", "own own.tf:1"));
  EXPECT_THAT(warnings_of(read.workspace), IsEmpty());
}

TEST(UnitDigests, ChangeWithAllThatIsRead) {
  const TestCheckout checkout(with_variable({{"root.hcl", R"(inputs = { v = file("v.txt") })"},
                                             {"v.txt", "1"},
                                             {kUnit,
                                              "include { path = find_in_parent_folders(\"root.hcl\") }\n"
                                              "dependency \"net\" { config_path = \"../net\" }"}}));
  std::string before = checkout.read().digest().text();
  EXPECT_EQ(checkout.read().digest().text(), before);
  for (const auto& [name, text] : {std::pair{"v.txt", "2"},
                                   {"root.hcl", ""},
                                   {"live/root.hcl", ""},
                                   {"live/app/terraform.tfvars", "v = 1"},
                                   {"net.tfstate", kNetState}}) {
    checkout.write(name, text);
    const std::string after = checkout.read().digest().text();
    EXPECT_NE(std::exchange(before, after), after) << name;
  }
}

TEST(UnitLimits, HoldForLongChainsAndGrowingValues) {
  std::string chain = "locals {\nl0 = 1\n";
  std::string growing = "locals {\nl0 = [1]\n";
  for (int i = 1; i <= 5000; ++i) chain += fmt::format("l{} = local.l{}\n", i, i - 1);
  for (int i = 1; i <= 40; ++i) growing += fmt::format("l{0} = [local.l{1}, local.l{1}]\n", i, i - 1);
  EXPECT_EQ(
      value_of_v(TestCheckout(with_variable({{kUnit, chain + "}\ninputs = { v = local.l5000 }"}})).read().workspace),
      "1");
  EXPECT_THAT(warnings_of(TestCheckout(with_variable({{kUnit, growing + "}"}})).read().workspace),
              Contains(HasSubstr("terragrunt.hcl: evaluating it is past the limit")));
}

}  // namespace
}  // namespace tfreach::ingest
