#include "ingest/read/estate/estate.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "ingest/read/estate/code_owners.hpp"
#include "ingest/read/estate/estate_file.hpp"
#include "schema/error.hpp"
#include "tests/support/temporary_folder.hpp"

namespace tfreach::ingest {
namespace {

using Files = std::map<std::string, std::string>;  // a text that starts with `->` makes a link
using Lines = std::vector<std::string>;

class TestCheckout {
 public:
  explicit TestCheckout(const Files& files) {
    for (const auto& [name, text] : files) write(name, text);
  }

  void write(const std::string& name, const std::string& text) const {
    const std::filesystem::path path = folder_.path() / "infra" / name;
    std::filesystem::create_directories(path.parent_path());
    if (text.starts_with("->")) return std::filesystem::create_symlink(text.substr(2), path);
    std::ofstream(path) << text;
  }

  Estate read() const { return read_estate(folder_.path() / "infra"); }

 private:
  test::TemporaryFolder folder_;
};

// `NAME: ROOT [BACKEND FILES] [VAR FILES] @CLI_WORKSPACE =STATE`, without what is empty.
Lines described(const Estate& estate) {
  Lines lines;
  for (const DefinedWorkspace& one : estate.workspaces) {
    std::string line = one.name + ": " + one.root;
    if (!one.backend_config.empty()) line += fmt::format(" [{}]", fmt::join(one.backend_config, " "));
    if (!one.var_files.empty()) line += fmt::format(" [{}]", fmt::join(one.var_files, " "));
    if (!one.cli_workspace.empty()) line += " @" + one.cli_workspace;
    lines.push_back(line + (one.state.empty() ? "" : " =" + one.state));
  }
  return lines;
}

std::string backend(const std::string& settings, const std::string& type = "s3") {
  return fmt::format("terraform {{\n backend \"{}\" {{\n{}\n}}\n}}\n", type, settings);
}

std::string at(const std::string& key, const std::string& bucket = "b") {
  return fmt::format("bucket = \"{}\"\nkey = \"{}\"\n", bucket, key);
}

std::string calls(const std::string& source) { return fmt::format("module \"m\" {{ source = \"{}\" }}\n", source); }

const std::string kVariables = "variable \"size\" {}\nvariable \"team\" {}\n";
const std::string kPartial = backend("") + kVariables;
const std::string kSize = "size = 1";
const std::string kTeam = "team = 1";
const std::string kByWorkspace = "output \"o\" { value = terraform.workspace }\n";
const std::string kProvider = "provider \"aws\" {}\n";

struct Layout {
  std::string name;
  Files files;
  Lines workspaces;
  Lines notices;  // a part of each
};

std::vector<Layout> layouts() {
  return {
      {"files that go together by name",
       {{"app/main.tf", kPartial},
        {"app/envs/prod.backend.hcl", at("prod/app/terraform.tfstate")},
        {"app/envs/pre-prod.backend.hcl", at("pre/app.tfstate")},
        {"app/envs/prod.tfvars", kSize},
        {"app/envs/pre-prod.tfvars", kSize},
        {"app/envs/qa.tfvars", kSize},
        {"app/common.tfvars", kTeam},
        {"app/terraform.tfvars", kTeam}},
       {"pre/app: app [envs/pre-prod.backend.hcl] [common.tfvars envs/pre-prod.tfvars] =pre/app.tfstate",
        "prod/app: app [envs/prod.backend.hcl] [common.tfvars envs/prod.tfvars] =prod/app/terraform.tfstate"},
       {"app/envs/qa.tfvars"}},
      {"by folder",
       {{"main.tf", kPartial},
        {"environments/a/backend.tfvars", at("a")},
        {"environments/a/terraform.tfvars", kSize},
        {"environments/b/backend.tfvars", at("b")},
        {"environments/b/terraform.tfvars", kSize}},
       {"a: . [environments/a/backend.tfvars] [environments/a/terraform.tfvars] =a",
        "b: . [environments/b/backend.tfvars] [environments/b/terraform.tfvars] =b"}},
      {"layers, and a name cut short",
       {{"main.tf", kPartial},
        {"backend.conf", "bucket = \"b\""},
        {"backend-prod-eu.conf", "key = \"eu\""},
        {"backend-prod-us.conf", "key = \"us\""},
        {"backend-dev.conf", "key = \"dev\""},
        {"development.tfvars", kSize},
        {"prod.tfvars", kTeam},
        {"eu/prod.tfvars", kSize}},
       {"dev: . [backend.conf backend-dev.conf] [development.tfvars] =dev",
        "eu: . [backend.conf backend-prod-eu.conf] [prod.tfvars eu/prod.tfvars] =eu",
        "us: . [backend.conf backend-prod-us.conf] [prod.tfvars] =us"}},
      {"a sibling folder that names the roots",
       {{"stacks/app/main.tf", kPartial},
        {"stacks/app-db/main.tf", kPartial},
        {"deploy/prod/app.hcl", at("one")},
        {"deploy/prod/app.tfvars", kSize},
        {"deploy/prod/app-db.hcl", at("two")},
        {"deploy/prod/common.tfvars", kTeam}},
       {"one: stacks/app [../../deploy/prod/app.hcl] [../../deploy/prod/common.tfvars ../../deploy/prod/app.tfvars] "
        "=one",
        "two: stacks/app-db [../../deploy/prod/app-db.hcl] [../../deploy/prod/common.tfvars] =two"}},
      {"one key in a bucket for each environment",
       {{"app/main.tf", backend("key = \"app.tfstate\"") + kVariables},
        {"fixed/main.tf", backend(at("fixed.tfstate")) + kVariables},
        {"dev.s3.tfbackend", "bucket = \"d\""},
        {"prod.s3.tfbackend", "bucket = \"p\""},
        {"dev.tfvars", kSize},
        {"prod.tfvars", kSize}},
       {"d/app: app [../dev.s3.tfbackend] [../dev.tfvars] =app.tfstate", "fixed: fixed =fixed.tfstate",
        "p/app: app [../prod.s3.tfbackend] [../prod.tfvars] =app.tfstate"}},
      {"variables that are named like a backend's settings",
       {{"main.tf", backend(at("a")) + "variable \"bucket\" {}"}, {"vars.tfvars", "bucket = \"logs\""}},
       {"a: . [vars.tfvars] =a"}},
      {"CLI workspaces from var files",
       {{"main.tf", backend(at("net.tfstate")) + kVariables + kByWorkspace},
        {"vars/dev.tfvars", kSize},
        {"vars/prod_eu.tfvars", kSize},
        {"vars/prod_eu.secrets.tfvars", kTeam}},
       {"env:/dev/net: . [vars/dev.tfvars] @dev =env:/dev/net.tfstate",
        "env:/prod_eu/net: . [vars/prod_eu.tfvars vars/prod_eu.secrets.tfvars] @prod_eu =env:/prod_eu/net.tfstate"}},
      {"var files that complement each other",
       {{"main.tf", backend(at("a")) + kVariables}, {"sizes.tfvars", kSize}, {"teams.tfvars", kTeam}},
       {"a: . [sizes.tfvars teams.tfvars] =a"}},
      {"a var file that is no CLI workspace",
       {{"main.tf", backend(at("a")) + kVariables + kByWorkspace}, {"secrets.tfvars", kTeam}},
       {"a: . [secrets.tfvars] =a"},
       {"CLI workspaces that no file names"}},
      {"a block that is one environment's",
       {{"main.tf", backend(at("dev/a")) + kVariables},
        {"prod.tfbackend", at("prod/a")},
        {"dev.tfvars", kSize},
        {"prod.tfvars", kSize}},
       {"dev/a: . [dev.tfvars] =dev/a", "prod/a: . [prod.tfbackend] [prod.tfvars] =prod/a"}},
      {"a key that only the pipeline knows",
       {{"app/main.tf", kPartial}, {"app/dev.tfvars", kSize}, {"app/prod.tfvars", kSize}},
       {"app@dev: app [dev.tfvars]", "app@prod: app [prod.tfvars]"}},
      {"local states",
       {{"a/main.tf", kVariables},
        {"a/terraform.tfstate", ""},
        {"a/terraform.tfstate.d/qa/terraform.tfstate", ""},
        {"a/qa.tfvars", kSize}},
       {"a: a =a/terraform.tfstate",
        "a/terraform.tfstate.d/qa: a [qa.tfvars] @qa =a/terraform.tfstate.d/qa/terraform.tfstate"}},
      {"one key under several prefixes",
       {{"a/main.tf", backend(at("k") + "workspace_key_prefix = \"a\"")},
        {"b/main.tf", backend(at("k") + "workspace_key_prefix = \"b\"")}},
       {"a: a", "b: b"},
       {"CLI workspaces that no file names: a, b"}},
      {"a copied key",
       {{"a/main.tf", backend(at("k"))}, {"b/main.tf", backend(at("k"))}},
       {"a: a =k", "b: b =k"},
       {"one and the same state: a, b"}},
      {"OpenTofu's variables in a backend",
       {{"main.tofu", backend("bucket = \"b\"\nkey = local.key") + kVariables + R"(locals { key = "s${var.size}" })"},
        {"main.tf", backend(at("shadowed"))},
        {"dev.tfvars", "size = 1"},
        {"prod.tfvars", "size = 2"}},
       {"s1: . [dev.tfvars] =s1", "s2: . [prod.tfvars] =s2"}},
      {"HCP Terraform",
       {{"vpc/main.tf",
         "terraform {\ncloud {\norganization = \"o\"\nworkspaces { tags = [\"t\"] }\n}\n}\n" + kVariables},
        {"vpc/prod.tfvars", kSize},
        {"admin/main.tf", "resource \"tfe_workspace\" \"w\" {\nname = \"vpc-prod\"\nworking_directory = \"/vpc/\"\n}"}},
       {"admin: admin", "vpc-prod: vpc [prod.tfvars] @vpc-prod =vpc-prod/terraform.tfstate"}},
      {"Atlantis",
       {{"a/main.tf", backend("bucket = \"b\"") + kVariables},
        {"a/x.tfvars", kSize},
        {"b/main.tf", backend(at("b")) + kVariables},
        {"b/env/qa.tfvars", kSize},
        {"atlantis.yaml", R"(
projects: [{name: one, dir: a, workflow: w}, {dir: ./b, workspace: qa}]
workflows:
  w:
    plan:
      steps:
        - init: {extra_args: ["-backend-config=key=$PROJECT_NAME", "-backend-config=secret_key=hidden"]}
        - plan: {extra_args: ["-var-file", "x.tfvars"]}
)"}},
       {"env:/qa/b: b [env/qa.tfvars] @qa =env:/qa/b", "one: a [key=one] [x.tfvars] =one"}},
      {"Terragrunt",
       {{"live/terragrunt.hcl", R"(remote_state {
           backend = "s3"
           config = { bucket = "b", key = "${path_relative_to_include()}/terraform.tfstate" }
         })"},
        {"live/a/terragrunt.hcl", R"(include { path = find_in_parent_folders() }
           terraform { source = "../..//one" })"},
        {"live/.terragrunt-stack/b/terragrunt.hcl",
         R"(terraform { source = get_env("X") == "" ? "../../../two" : "git::https://h/r//three?ref=1" })"},
        {"one/main.tf", kPartial},
        {"two/main.tf", kProvider},
        {"three/main.tf", kProvider}},
       {"a: live/a =a/terraform.tfstate", "live/.terragrunt-stack/b: live/.terragrunt-stack/b"}},
      {"what is no root",
       {{"app/main.tf", calls("../called") + "module \"n\" { source = \"../with-backend\" }"},
        {"app/backend.tf", "->../shared/backend.tf"},
        {"app/loop", "->.."},
        {"app/tests/a.tftest.hcl", "run \"r\" {\nmodule { source = \"../helper\" }\n}"},
        {"app/.terraform/modules/m/main.tf", kProvider},
        {"called/main.tf", kProvider},
        {"with-backend/main.tf", backend(at("w"))},
        {"shared/backend.tf", backend(at("app"))},
        {"helper/main.tf", kProvider},
        {"modules/unused/main.tf", ""},
        {"needs-input/main.tf", kVariables},
        {"examples/simple/main.tf", kProvider},
        {"envs/test/main.tf", kProvider},
        {"stack/a.tfcomponent.hcl", "component \"c\" { source = \"./c\" }"},
        {"stack/c/main.tf", ""}},
       {"app: app =app", "envs/test: envs/test", "w: with-backend =w"},
       {"modules/unused, needs-input", "examples/simple", "link to: shared", "Stacks: stack"}},
      {"the examples of a module",
       {{"main.tf", kVariables}, {"examples/simple/main.tf", calls("../..")}},
       {"examples/simple: examples/simple"}},
      {"files that do not parse",
       {{"main.tf", "resource {{"}, {"backend.tf", kPartial}, {"prod.tfbackend", "key = = 1"}},
       {"infra: ."},
       {"prod.tfbackend:1:7", "main.tf:1:"}},
      {"tfreach.hcl",
       {{"app/main.tf", kPartial},
        {"app/dev.tfbackend", at("dev")},
        {"app/dev.tfvars", kSize},
        {"app/prod.tfbackend", at("prod")},
        {"app/big.tfvars", kSize},
        {"net/main.tf", backend(at("net"))},
        {"modules/m/main.tf", ""},
        {"old/x/main.tf", kProvider},
        {"tfreach.hcl", R"(ignore = ["old"]
           workspace "dev" { var_files = [] }
           workspace "live" {
             root = "app"
             backend_config = ["prod.tfbackend"]
             var_files = ["big.tfvars"]
             input "size" {
               workspace = "dev"
               output = "size"
             }
           }
           workspace "m" {
             root = "modules/m"
             state = "m.tfstate"
           }
           workspace "blue" {
             root = "net"
             cli_workspace = "blue"
           }
           workspace "amber" {
             root = "net"
             cli_workspace = "amber"
           })"}},
       {"amber: net @amber =env:/amber/net", "blue: net @blue =env:/blue/net", "dev: app [dev.tfbackend] =dev",
        "live: app [prod.tfbackend] [big.tfvars] =prod", "m: modules/m =m.tfstate"}},
  };
}

TEST(Estate, FindsTheWorkspacesOfEachLayout) {
  for (const Layout& layout : layouts()) {
    SCOPED_TRACE(layout.name);
    const Estate estate = TestCheckout(layout.files).read();
    EXPECT_EQ(described(estate), layout.workspaces);
    std::vector<testing::Matcher<std::string>> notices;
    for (const std::string& part : layout.notices) notices.push_back(testing::HasSubstr(part));
    EXPECT_THAT(estate.notices, testing::ElementsAreArray(notices));
  }
}

TEST(Estate, IsTheSameWithItsOwnDescriptionAsTfreachHcl) {
  for (const Layout& layout : layouts()) {
    SCOPED_TRACE(layout.name);
    const TestCheckout checkout(layout.files);
    checkout.write("tfreach.hcl", write_estate_file(checkout.read()));
    EXPECT_EQ(described(checkout.read()), layout.workspaces);
  }
}

TEST(Estate, KeepsStatedInputsAndOwners) {
  const TestCheckout checkout({{"a/main.tf", kPartial},
                               {"b/main.tf", kPartial},
                               {".github/CODEOWNERS", "* @all"},
                               {"CODEOWNERS", "* @unused"},
                               {"tfreach.hcl",
                                "workspace \"b\" {\nowner = \"@b\"\ninput \"size\" {\nworkspace = \"a\"\n"
                                "output = \"o\"\n}\n}"}});
  checkout.write("tfreach.hcl", write_estate_file(checkout.read()));
  const Estate estate = checkout.read();
  EXPECT_EQ(estate.workspaces.at(0).owner, "@all");
  EXPECT_EQ(estate.workspaces.at(1).owner, "@b");
  EXPECT_THAT(estate.workspaces.at(1).inputs, testing::ElementsAre(testing::FieldsAre("size", "a", "o", testing::_)));
}

TEST(Estate, NamesABackendFileThatDoesNotParse) {
  const Estate estate = TestCheckout({{"app/main.tf", kPartial},
                                      {"app/backends/dev.hcl", at("dev/app")},
                                      {"app/backends/prod.hcl", "key = \"prod/app"},
                                      {"app/qa.tfbackend", "# qa\rkey = \"qa/app\"\r"}})
                            .read();
  EXPECT_THAT(estate.notices,
              testing::UnorderedElementsAre(
                  testing::StartsWith("passed over app/backends/prod.hcl:1:7: "),
                  testing::StartsWith("passed over app/qa.tfbackend: its lines end in a bare carriage return")));
}

TEST(Estate, TakesNoLinkedStackForAUnit) {
  const TestCheckout checkout({{"../out/terragrunt.stack.hcl", ""}, {"stack", "->../out"}, {"CODEOWNERS", "* @a"}});
  EXPECT_EQ(described(checkout.read()), Lines());
}

TEST(Estate, SaysWhatIsWrongInTfreachHcl) {
  const std::map<std::string, std::string> faults{
      {"\nroots = []", "2: `roots` is not known here. Write `ignore = [...]` or a `workspace` block"},
      {"# a\rignore = []\r",
       " its lines end in a bare carriage return, which is no line break in HCL; save it with LF or CRLF"},
      {"workspace {}", "1: the block needs one label: workspace \"NAME\" {"},
      {"workspace \"a\" { var_files = \"x\" }", "1: `var_files` must be a list of paths, as in var_files = [\"...\"]"},
      {"workspace \"a\" { owner = var.x }", "1: `owner` must be a string, as in owner = \"...\""},
      {"workspace \"a\" { root = \"..\" }", "1: `root` names no directory of the checkout. Give its path from the top"},
      {"workspace \"a\" { var_files = [\"x\"] }", "1: there is no file x in a. Give its path from `root`"},
      {"workspace \"a\" {}\nworkspace \"a\" {}", "2: the workspace \"a\" is also on line 1. Join the two blocks"},
      {"workspace \"a\" {\ninput \"v\" {}\n}", "2: an `input` needs both `workspace` and `output`"},
      {"workspace \"b\" {}",
       "1: no workspace \"b\" was found. Give its `root`, or use a name that `tfreach discover` prints without this "
       "block"},
  };
  for (const auto& [text, message] : faults) {
    const TestCheckout checkout({{"a/main.tf", kProvider}, {"tfreach.hcl", text}});
    EXPECT_THAT([&] { checkout.read(); }, testing::ThrowsMessage<Error>(testing::Eq("tfreach.hcl:" + message)));
  }
}

TEST(Estate, ReadsTheRepositoryOfALinkedWorkTree) {
  const std::string commit(40, 'a');
  const std::map<std::string, std::string> urls{{"https://user:p@ss@host/o/r.git?token=t", "https://host/o/r.git"},
                                                {"\"https://token@host/r\"", "https://host/r"},
                                                {"git@host:o/r.git", "git@host:o/r.git"}};
  for (const auto& [written, shown] : urls) {
    const Estate estate =
        TestCheckout({{".git", "gitdir: ../main/.git/worktrees/w\n"},
                      {"../main/.git/worktrees/w/commondir", "../..\n"},
                      {"../main/.git/worktrees/w/HEAD", "ref: refs/heads/x\n"},
                      {"../main/.git/packed-refs", commit + " refs/heads/x\n"},
                      {"../main/.git/config", "[remote \"fork\"]\n\turl = f\n[remote \"origin\"]\n\turl = " + written}})
            .read();
    EXPECT_EQ(estate.repository, shown);
    EXPECT_EQ(estate.revision, commit);
  }
}

TEST(CodeOwners, FollowsTheRulesOfGitHubAndGitLab) {
  const std::map<std::string, std::string> owners_of_file{
      {"* @a\n*.tf @b @c # why", "@b @c"},
      {"*.tf @b\r\n* @a\r\n", "@a"},
      {"# owners\r*.tf @b\r* @a\r", "@a"},
      {"* @a\n/live/", ""},
      {"prod/ @a", "@a"},
      {"/prod/ @a", ""},
      {"prod/my\\ app @a", ""},
      {"live/prod/my\\ app x@example.com", "x@example.com"},
      {"live/* @a", ""},
      {"live/*/ @a", "@a"},
      {"live/**/main.tf @a", "@a"},
      {"/live/** @a", "@a"},
      {"main.tf/ @a", ""},
      {"* @a\n[Ops][2] @ops\nlive/\n^[Docs]\n*.md @d", "@a @ops"},
      {"[Ops]\n* @a\n[ops]\n* @b", "@b"},
      {"* @a\n!live/\n*.tf @b", ""},
  };
  for (const auto& [text, owners] : owners_of_file) {
    EXPECT_EQ(CodeOwners(text).of_file("live/prod/my app/main.tf"), owners) << text;
  }
}

}  // namespace
}  // namespace tfreach::ingest
