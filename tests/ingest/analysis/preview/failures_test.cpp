#include <gmock/gmock.h>

#include "tests/support/edit.hpp"

// Terraform 1.15 was run on each source of the long tables. It fails on those with a failure that has no doubt, and
// plans those with none.
namespace tfreach::test {
namespace {

struct FailureCase {
  std::string source;
  std::vector<std::string> failures;
  std::map<std::string, std::string> files;
};

const std::map<std::string, std::string> kPassingModule{
    {"m/main.tf", "variable \"in\" { default = 0 }\noutput \"out\" { value = var.in }"}};

// Each source is the edit of a root module that has nothing.
void expect_failures(const std::vector<FailureCase>& cases, const std::string& ending = "") {
  for (const auto& [source, failures, files] : cases) {
    const TestEdit edit{{.hcl = "locals {}", .files = kPassingModule}, source + ending, files};
    EXPECT_EQ(failures_of(edit.predict()), failures) << source;
  }
}

TEST(Failures, References) {
  const std::vector<FailureCase> cases{
      {R"(output "o" { value = var.nope })", {"main.tf:1 undeclared_reference var.nope"}},
      {R"(output "o" { value = true ? 1 : local.nope })", {"main.tf:1 undeclared_reference local.nope"}},
      {R"(resource "terraform_data" "a" {
            count = 0
            input = terraform_data.nope.id
          })",
       {"main.tf:3 undeclared_reference terraform_data.nope"}},
      {R"(output "o" { value = try(data.terraform_remote_state.nope.outputs, 1) })",
       {"main.tf:1 undeclared_reference data.terraform_remote_state.nope"}},
      {R"(output "o" { value = module.nope.x })", {"main.tf:1 undeclared_reference module.nope"}},
      {R"(resource "terraform_data" "a" { depends_on = [terraform_data.nope] })",
       {"main.tf:1 undeclared_reference terraform_data.nope"}},
      {R"(resource "terraform_data" "a" {}
          resource "terraform_data" "b" { depends_on = [terraform_data.a.id] })",
       {"main.tf:2 invalid_source `depends_on` takes all of terraform_data.a, and no attribute"}},
      {R"(variable "v" { default = 1 }
          module "m" { source = "./m" }
          resource "terraform_data" "b" { depends_on = [var.v, module.m.out] })",
       {}},
      {R"(resource "terraform_data" "a" {
            lifecycle { replace_triggered_by = [terraform_data.nope] }
          })",
       {"main.tf:2 undeclared_reference terraform_data.nope"}},
      {R"(variable "v" { default = 1 }
          resource "terraform_data" "a" {
            lifecycle { replace_triggered_by = [var.v] }
          })",
       {"main.tf:3 invalid_source `replace_triggered_by` takes resources, and not var.v"}},
      {R"(resource "terraform_data" "b" { count = 1 }
          resource "terraform_data" "a" {
            lifecycle { replace_triggered_by = [terraform_data.b.id] }
          })",
       {"main.tf:3 invalid_source terraform_data.b has `count`, so it needs a key"}},
      {R"(output "o" { value = true ? 1 : nope })", {"main.tf:1 undeclared_reference nope"}},
      {R"(module "m" { source = "./m" }
          resource "terraform_data" "a" {
            count = 0
            input = module.m.nope
          })",
       {"main.tf:4 undeclared_reference module.m.nope"}},
      {R"(module "m" { source = "./m" }
          output "o" { value = try(module.m.nope, 1) })",
       {}},
      {R"(module "m" { source = "./m" }
          output "o" { value = true ? 1 : module.m.nope })",
       {}},
      {R"(module "m" { source = "./m" }
          output "o" { value = false ? 1 : module.m.nope })",
       {"main.tf:2 bad_index nope"}},
      {R"(module "m" {
            source = "./m"
            count  = 1
          }
          output "o" { value = module.m[0].nope })",
       {"main.tf:5 undeclared_reference module.m.nope"}},
      {R"(module "m" {
            source = "./m"
            count  = 0
          }
          resource "terraform_data" "a" {
            count = 0
            input = module.m[count.index].nope
          })",
       {"main.tf:7 undeclared_reference module.m.nope"}},
      {R"(module "m" {
            source = "./m"
            count  = 1
          }
          output "o" { value = module.m.out })",
       {"main.tf:5 invalid_source module.m has `count`, so it needs a key"}},
      {R"(module "m" {
            source   = "./m"
            for_each = { a = 1 }
          }
          output "o" { value = module.m.a.out })",
       {}},
      {R"(resource "terraform_data" "a" {
            for_each = {}
            input    = true ? 1 : count.index
          })",
       {"main.tf:3 undeclared_reference count.index"}},
      {R"(resource "terraform_data" "a" {
            count = 0
            input = try(each.key, 1)
          })",
       {"main.tf:3 undeclared_reference each.key"}},
      {R"(locals { a = each.value })", {"main.tf:1 undeclared_reference each.value"}},
      {R"(resource "terraform_data" "a" { count = count.index })", {"main.tf:1 undeclared_reference count.index"}},
      {R"(resource "terraform_data" "a" {
            for_each = {}
            input    = each.name
          })",
       {"main.tf:3 undeclared_reference each.name"}},
      {R"(output "o" { value = path.nope })", {"main.tf:1 undeclared_reference path.nope"}},
      {R"(resource "terraform_data" "a" { input = self.id })", {"main.tf:1 undeclared_reference self.id"}},
      {R"(resource "terraform_data" "a" {
            lifecycle {
              precondition {
                condition     = self.id != ""
                error_message = "No."
              }
            }
          })",
       {"main.tf:4 undeclared_reference self.id"}},
      {R"(resource "terraform_data" "a" {
            lifecycle {
              postcondition {
                condition     = self.input == null
                error_message = "No."
              }
            }
            provisioner "local-exec" {
              when    = destroy
              command = "echo ${self.id}"
            }
          })",
       {}},
      {R"(output "o" { value = [for each in [{ a = 1 }] : "%{for count, self in each}${count}${self}%{endfor}"] })",
       {}},
      {R"(resource "terraform_data" "a" {
            count = 0
            input = uper("a")
          })",
       {"main.tf:3 undeclared_reference uper()"}},
      {R"(output "o" { value = try(uper("a"), 1) })", {}},
      {R"(output "o" { value = true ? 1 : uper("a") })", {"main.tf:1 undeclared_reference uper() (fallback)"}},
      {R"(output "o" { value = false ? 1 : uper("a") })", {"main.tf:1 undeclared_reference uper() (fallback)"}},
      {R"(output "o" { value = [for x in ["a"] : uper(x)] })", {"main.tf:1 undeclared_reference uper() (fallback)"}},
      {R"(resource "terraform_data" "a" {
            count = 0
            input = upper("a", "b")
          })",
       {"main.tf:3 invalid_value upper"}},
      {R"(resource "terraform_data" "a" { count = 1 }
          output "o" { value = try(terraform_data.a.id, 1) })",
       {"main.tf:2 invalid_source terraform_data.a has `count`, so it needs a key"}},
      {R"(resource "terraform_data" "a" { for_each = { k = 1 } }
          output "o" { value = terraform_data.a.id })",
       {"main.tf:2 invalid_source terraform_data.a has `for_each`, so it needs a key"}},
      {R"(resource "terraform_data" "a" { for_each = { k = 1 } }
          output "o" { value = terraform_data.a.k.id })",
       {"main.tf:2 invalid_source terraform_data.a has `for_each`, so it needs a key"}},
      {R"(resource "terraform_data" "a" {}
          output "o" { value = try(terraform_data.a[0].id, 1) })",
       {"main.tf:2 invalid_source terraform_data.a has no `count` or `for_each`, so it takes no key"}},
      {R"(resource "terraform_data" "a" {}
          output "o" { value = terraform_data.a["id"] })",
       {"main.tf:2 invalid_source terraform_data.a has no `count` or `for_each`, so it takes no key"}},
      {R"(resource "terraform_data" "a" {}
          resource "terraform_data" "b" {
            count = 1
            input = terraform_data.a[count.index].id
          })",
       {"main.tf:4 invalid_source terraform_data.a has no `count` or `for_each`, so it takes no key"}},
      {R"(resource "terraform_data" "a" {}
          output "o" { value = [terraform_data.a[*].id, terraform_data.a.*.id] })",
       {}},
      {R"(resource "terraform_data" "a" {}
          output "o" { value = try(terraform_data.a.nope, 1) })",
       {"main.tf:2 bad_index nope"}},
      {R"(resource "terraform_data" "a" { count = 1 }
          resource "terraform_data" "b" {
            count = 1
            input = terraform_data.a[count.index].nope
          })",
       {"main.tf:4 bad_index nope"}},
      {R"(resource "terraform_data" "a" { count = 0 }
          resource "terraform_data" "b" {
            count = 0
            input = terraform_data.a[count.index].nope
          })",
       {}},
      {R"(resource "terraform_data" "a" { count = 1 }
          output "o" { value = terraform_data.a[*].nope })",
       {"main.tf:2 bad_index nope"}},
      {R"(resource "terraform_data" "a" { count = 0 }
          output "o" { value = terraform_data.a[*].nope })",
       {}},
      {R"(locals { m = { a = 1 } }
          resource "terraform_data" "a" {
            count = 0
            input = local.m.b
          })",
       {"main.tf:4 bad_index b"}},
      {R"(variable "v" {
            type    = object({ a = optional(number) })
            default = {}
          }
          resource "terraform_data" "a" {
            count = 0
            input = [var.v.a, var.v.b]
          })",
       {"main.tf:7 bad_index b"}},
      {R"(check "c" {
            assert {
              condition     = var.nope
              error_message = "No."
            }
          })",
       {"main.tf:3 undeclared_reference var.nope"}},
      {R"(variable "v" { default = "true" }
          resource "terraform_data" "a" {
            provisioner "local-exec" {
              when    = destroy
              command = var.v
            }
          })",
       {"main.tf:5 invalid_source a provisioner that runs on destroy cannot read var.v"}},
      {R"(module "m" {
            source = "./m"
            count  = 0
          })",
       {"m/more.tf:1 undeclared_reference var.nope"},
       {{"m/more.tf", R"(locals { a = var.nope })"}}},
      {R"(locals { a = 1 })",
       {"more.tf.json:1 undeclared_reference local.b"},
       {{"more.tf.json", R"({"output": {"o": {"value": "${local.b}"}}})"}}},
      {R"(locals { a = 1 })",
       {},
       {{"more.tf.json",
         R"x({"//": "x", "variable": {"v": {"type": "list(string)", "default": ["${a}"]}},
              "resource": {"terraform_data": {"a": {"//": "x", "count": 1, "input": {"a": "${count.index}"},
                                                    "depends_on": ["local.a"],
                                                    "lifecycle": {"ignore_changes": ["input"]}}}}})x"}}},
  };
  expect_failures(cases);
}

TEST(Failures, Arguments) {
  const std::vector<FailureCase> cases{
      {R"(resource "terraform_data" "a" { nope = 1 })", {"main.tf:1 unsupported_argument nope"}},
      {R"(resource "terraform_data" "a" {
            nope {}
          })",
       {"main.tf:2 unsupported_argument nope"}},
      {R"(resource "terraform_data" "a" { output = 1 })", {"main.tf:1 unsupported_argument output"}},
      {R"(resource "terraform_data" "a" {
            lifecycle { ignore_changes = [nope] }
          })",
       {"main.tf:2 bad_index nope"}},
      {R"(module "m" {
            source = "./m"
            count  = 0
            nope   = 1
          })",
       {"main.tf:4 unsupported_argument nope"}},
      {R"(module "m" {
            source = "./m"
            in {}
          })",
       {"main.tf:3 unsupported_argument in"}},
      {R"(module "m" { source = "./m" })",
       {"main.tf:1 missing_argument needed"},
       {{"m/more.tf", R"(variable "needed" {})"}}},
      {R"(module "m" {})", {"main.tf:1 missing_argument source"}},
      {R"(module "m" { source = "./nope" })", {"main.tf:1 missing_file nope"}},
      {R"(module "m" {
            source  = "./m"
            version = "1.0.0"
          })",
       {"main.tf:3 unsupported_argument version"}},
      {R"(variable "v" {})", {"main.tf:1 missing_argument v (fallback)"}},
      {R"(locals { a = 1 }
          variable "v" { default = local.a })",
       {"main.tf:2 invalid_source the default of var.v has a reference or a function call"}},
      {R"(variable "v" { default = upper("a") })",
       {"main.tf:1 invalid_source the default of var.v has a reference or a function call"}},
      {R"(variable "v" {
            type    = number
            default = "a"
          })",
       {"main.tf:1 invalid_value type"}},
      {R"(variable "v" {
            type    = strin
            default = "a"
          })",
       {"main.tf:2 invalid_source `strin` is no type"}},
      {R"(resource "terraform_data" "a" {
            count    = 0
            for_each = {}
          })",
       {"main.tf:3 invalid_source `count` and `for_each` are both set"}},
      {R"(output "o" {})", {"main.tf:1 missing_argument value"}},
      {R"(variable "v" { defualt = 1 })", {"main.tf:1 unsupported_argument defualt"}},
      {R"(output "o" {
            value    = 1
            sensitiv = true
          })",
       {"main.tf:3 unsupported_argument sensitiv"}},
      {R"(resource "terraform_data" "a" {
            lifecycle { prevent_destory = true }
          })",
       {"main.tf:2 unsupported_argument prevent_destory"}},
      {R"(resourc "terraform_data" "a" {})", {"main.tf:1 unsupported_argument resourc"}},
      {R"(a = 1)", {"main.tf:1 unsupported_argument a"}},
      {R"(variable "v" {
            default = 1
            validation { condition = var.v > 0 }
          })",
       {"main.tf:3 missing_argument error_message"}},
      {R"(output "o" { value = 1 })", {}, {{"override.tf", R"(output "o" { description = "a" })"}}},
  };
  expect_failures(cases);
}

TEST(Failures, ProviderConfigurations) {
  const std::vector<FailureCase> cases{
      {R"(resource "terraform_data" "a" { provider = terraform.nope })",
       {"main.tf:1 undeclared_reference provider.terraform.nope"}},
      {R"(module "m" {
            source    = "./m"
            providers = { terraform = terraform.nope }
          })",
       {"main.tf:3 undeclared_reference provider.terraform.nope"},
       {{"m/more.tf", R"(resource "terraform_data" "a" {})"}}},
      {R"(provider "terraform" { alias = "west" }
          module "m" { source = "./m" })",
       {"m/more.tf:1 undeclared_reference provider.terraform.west"},
       {{"m/more.tf", R"(resource "terraform_data" "a" { provider = terraform.west })"}}},
      {R"(module "m" { source = "./m" })",
       {"main.tf:1 missing_argument providers.terraform.west"},
       {{"m/more.tf", R"(terraform {
               required_providers {
                 terraform = { source = "terraform.io/builtin/terraform", configuration_aliases = [terraform.west] }
               }
             })"}}},
      {R"(provider "terraform" {}
          provider "terraform" {})",
       {"main.tf:2 invalid_source provider terraform is configured twice"}},
  };
  expect_failures(cases);
}

TEST(Failures, Cycles) {
  const std::vector<FailureCase> cases{
      {R"(resource "terraform_data" "a" { input = terraform_data.b.id }
          resource "terraform_data" "b" { depends_on = [terraform_data.a] })",
       {"main.tf:1 cycle terraform_data.a -> terraform_data.b -> terraform_data.a"}},
      {R"(locals { a = local.a })", {"main.tf:1 cycle local.a -> local.a"}},
      {R"(resource "terraform_data" "a" { input = terraform_data.a.id })",
       {"main.tf:1 cycle terraform_data.a -> terraform_data.a"}},
      {R"(module "m" {
            source = "./m"
            in     = module.m.out
          })",
       {"main.tf:3 cycle module.m.var.in -> module.m.output.out -> module.m.var.in"}},
      {R"(module "m" {
            source = "./m"
            in     = module.m.fixed
          })",
       {},
       {{"m/more.tf", R"(output "fixed" { value = 1 })"}}},
      {R"(module "m" {
            source = "./m"
            in     = module.m[*].fixed
          })",
       {"m/main.tf:2 cycle module.m.output.out -> module.m.var.in -> module.m.output.out"},
       {{"m/more.tf", R"(output "fixed" { value = 1 })"}}},
      {R"(variable "a" {
            default = 1
            validation {
              condition     = var.a == var.b
              error_message = "No."
            }
          }
          variable "b" {
            default = 1
            validation {
              condition     = var.b == var.a
              error_message = "No."
            }
          })",
       {"main.tf:4 cycle var.a -> var.b -> var.a"}},
      {R"(locals { twice = var.a * 2 }
          variable "a" {
            default = 1
            validation {
              condition     = var.a < local.twice
              error_message = "No."
            }
          })",
       {"main.tf:1 cycle local.twice -> var.a -> local.twice"}},
  };
  expect_failures(cases);
}

TEST(Failures, MovedImportAndRemovedBlocks) {
  const std::vector<FailureCase> cases{
      {R"(resource "terraform_data" "a" {}
          moved {
            from = terraform_data.a
            to   = terraform_data.b
          })",
       {"main.tf:2 invalid_source the move of terraform_data.a is refused: what it moves is still declared"}},
      {R"(locals { n = 2 }
          resource "terraform_data" "a" { count = local.n }
          moved {
            from = terraform_data.a[1]
            to   = terraform_data.b
          })",
       {"main.tf:3 invalid_source the move of terraform_data.a[1] is refused: what it moves is still declared"}},
      {R"(locals { n = 1 }
          resource "terraform_data" "a" { count = local.n }
          moved {
            from = terraform_data.a[1]
            to   = terraform_data.b
          })",
       {}},
      {R"(moved {
            from = terraform_data.a
            to   = terraform_data.b
          }
          moved {
            from = terraform_data.b
            to   = terraform_data.a
          })",
       {"main.tf:1 invalid_source the move of terraform_data.a is refused: the blocks lead back to their start",
        "main.tf:5 invalid_source the move of terraform_data.b is refused: the blocks lead back to their start"}},
      {R"(moved {
            from = terraform_data.a
            to   = terraform_data.c
          }
          moved {
            from = terraform_data.b
            to   = terraform_data.c
          })",
       {"main.tf:1 invalid_source the move of terraform_data.a is refused: another block moves something else to the "
        "same address",
        "main.tf:5 invalid_source the move of terraform_data.b is refused: another block moves something else to the "
        "same address"}},
      {R"(moved {
            from = data.terraform_remote_state.a
            to   = data.terraform_remote_state.b
          })",
       {}},
      {R"(import {
            to = terraform_data.nope
            id = "x"
          })",
       {"main.tf:1 undeclared_reference terraform_data.nope"}},
      {R"(resource "terraform_data" "a" { count = 1 }
          import {
            to = terraform_data.a[1]
            id = "x"
          })",
       {"main.tf:2 undeclared_reference terraform_data.a[1]"}},
      {R"(resource "terraform_data" "a" {}
          import {
            to = terraform_data.a
            id = "x"
          }
          import {
            to = terraform_data.a
            id = "y"
          })",
       {"main.tf:6 invalid_source terraform_data.a is imported twice"}},
      {R"(resource "terraform_data" "a" {}
          import { to = terraform_data.a })",
       {"main.tf:2 missing_argument id"}},
      {R"(resource "terraform_data" "a" { for_each = { k = "x" } }
          import {
            for_each = { k = "x" }
            to       = terraform_data.a[each.key]
            id       = each.value
          })",
       {}},
      {R"(module "m" { source = "./m" })", {}, {{"m/more.tf", R"(resource "terraform_data" "a" {}
             import {
               to = terraform_data.a
               id = "x"
             })"}}},
      {R"(resource "terraform_data" "a" {}
          removed { from = terraform_data.a })",
       {"main.tf:2 invalid_source terraform_data.a is removed, but still declared"}},
      {R"(module "m" { source = "./m" }
          removed { from = module.m })",
       {"main.tf:2 invalid_source module.m is removed, but still declared"}},
      {R"(removed { from = terraform_data.a[0] })",
       {"main.tf:1 invalid_source `removed` takes no key, as terraform_data.a[0] has"}},
  };
  expect_failures(cases);
}

TEST(Failures, ValuesAndConditions) {
  const std::vector<FailureCase> cases{
      {R"(locals { l = ["a"] }
          output "o" {
            value = [
              local.l[0],
              local.l[1],
            ]
          })",
       {"main.tf:5 bad_index"}},
      {R"(module "m" {
            source = "./m"
            n      = 0
          })",
       {"m/more.tf:2 failed_condition validation"},
       {{"m/more.tf", R"(variable "n" {
               validation {
                 condition     = var.n > 0
                 error_message = "No."
               }
             })"}}},
      {R"(locals { n = 0 }
          resource "terraform_data" "a" {
            lifecycle {
              precondition {
                condition     = local.n > 0
                error_message = "No."
              }
            }
          })",
       {"main.tf:4 failed_condition precondition"}},
      {R"(module "m" {
            source = "./m"
            n      = "a"
          })",
       {"m/more.tf:1 invalid_value type"},
       {{"m/more.tf", R"(variable "n" { type = number })"}}},
      {R"(resource "terraform_data" "a" {}
          resource "terraform_data" "b" { count = length(terraform_data.a.id) })",
       {"main.tf:2 unknown_count count"}},
      {R"(resource "terraform_data" "a" {}
          resource "terraform_data" "b" { for_each = toset([terraform_data.a.id]) })",
       {"main.tf:2 unknown_for_each for_each"}},
      {R"(resource "terraform_data" "b" { for_each = ["a"] })", {"main.tf:1 invalid_value for_each"}},
      {R"(locals { a = [1][1] })", {"main.tf:1 bad_index"}},
      {R"(check "c" {
            assert {
              condition     = path.module == "nope"
              error_message = "No."
            }
          })",
       {}},
      {R"(variable "v" { default = null }
          output "o" { value = "a${var.v}" })",
       {"main.tf:2 invalid_value"}},
      {R"(output "o" { value = true ? [1] : "a" })", {"main.tf:1 invalid_value"}},
      {R"(output "o" { value = { for x in ["a", "a"] : x => 1 } })", {"main.tf:1 invalid_value"}},
      {R"(resource "terraform_data" "a" {
            input = 1
            lifecycle {
              postcondition {
                condition     = self.input == 2
                error_message = "No."
              }
            }
          })",
       {"main.tf:4 failed_condition postcondition"}},
      {R"(locals { n = 0 }
          output "o" {
            value = 1
            precondition {
              condition     = local.n > 0
              error_message = "No."
            }
          })",
       {"main.tf:4 failed_condition precondition"}},
      {R"(resource "terraform_data" "a" {}
          module "m" {
            source = "./m"
            count  = terraform_data.a.id == "" ? 0 : 1
          })",
       {"main.tf:4 unknown_count count"}},
      {R"(resource "terraform_data" "a" {}
          resource "terraform_data" "b" { for_each = { k = terraform_data.a.id } })",
       {}},
      {R"(output "o" { value = file("nope.txt") })", {"main.tf:1 missing_file nope.txt (fallback)"}},
      {R"(output "o" { value = templatefile("t.tpl", { a = 1 }) })",
       {"main.tf:1 invalid_value templatefile"},
       {{"t.tpl", R"(${b})"}}},
  };
  expect_failures(cases);
}

TEST(Failures, SensitiveValues) {
  const std::vector<FailureCase> cases{
      {R"(locals { l = { k = var.s, j = 1 } }
          output "o" { value = local.l.k })",
       {"main.tf:2 invalid_value sensitive value"}},
      {R"(locals { l = { k = var.s, j = 1 } }
          output "o" { value = [local.l.j, length(local.l), keys(local.l)] })",
       {}},
      {R"(output "o" { value = nonsensitive(var.s) })", {}},
      {R"(output "o" { value = try(var.s, "a") })", {"main.tf:1 invalid_value sensitive value"}},
      {R"(output "o" { value = try("a", var.s) })", {}},
      {R"(locals { l = { k = var.s, j = 1 } }
          output "o" { value = try(local.l.j, null) })",
       {}},
      {R"(output "o" { value = can(var.s) })", {}},
      {R"(output "o" { value = issensitive(var.s) })", {}},
      {R"(output "o" { value = var.s == null })", {"main.tf:1 invalid_value sensitive value"}},
      {R"(output "o" { value = merge({ a = var.s }, { a = 1 }) })", {}},
      {R"(output "o" { value = lookup({ a = "1" }, "a", var.s) })", {}},
      {R"(output "o" { value = lookup({ a = "1", b = var.s }, "a", "") })", {}},
      {R"(output "o" { value = lookup({ a = var.s }, "a", "") })", {"main.tf:1 invalid_value sensitive value"}},
      {R"(output "o" { value = [for x in ["a"] : "${x}${var.s}"] })", {"main.tf:1 invalid_value sensitive value"}},
      {R"(output "o" { value = jsonencode({ a = var.s }) })", {"main.tf:1 invalid_value sensitive value"}},
      {R"(resource "terraform_data" "a" { input = var.s }
          output "o" { value = terraform_data.a.id })",
       {}},
      {R"(resource "terraform_data" "a" { count = var.s != "" ? 1 : 0 }
          output "o" { value = terraform_data.a[*].id })",
       {}},
      {R"(module "m" {
           source = "./m"
           count = var.s != "" ? 1 : 0
          }
          output "o" { value = module.m[*].out })",
       {}},
      {R"(resource "terraform_data" "a" { for_each = toset([var.s]) })",
       {"main.tf:1 invalid_value sensitive for_each"}},
      {R"(resource "terraform_data" "a" { for_each = { k = var.s } }
          output "o" { value = keys(terraform_data.a) })",
       {}},
      {R"(locals { m = { k = var.s } }
          resource "terraform_data" "a" { for_each = { for k, v in local.m : k => v } })",
       {}},
      {R"(resource "terraform_data" "a" { for_each = merge({ k = var.s }, { j = 1 }) })", {}},
      {R"(locals { m = { k = { p = var.s } } }
          resource "terraform_data" "a" { for_each = lookup(local.m, "k", {}) })",
       {}},
      {R"(locals { m = { k = { p = var.s } } }
          resource "terraform_data" "a" { for_each = try(local.m.k, {}) })",
       {}},
      {R"(resource "terraform_data" "a" { for_each = true ? { k = var.s } : {} })", {}},
  };
  expect_failures(cases, "\nvariable \"s\" {\n default = \"b\"\n sensitive = true\n}");
}

TEST(Failures, AnAttributeThatTheProviderMarksIsSensitive) {
  expect_failures({{R"(resource "random_password" "p" { length = 8 }
                       output "length" { value = random_password.p.length }
                       output "result" { value = random_password.p.result })",
                    {"main.tf:3 invalid_value sensitive value"}}});
}

TEST(Failures, TheDomainsOfANewCertificateMayBeKnown) {
  expect_failures({{R"(resource "aws_acm_certificate" "c" { domain_name = "example.com" }
                       resource "terraform_data" "record" {
                         for_each = { for o in aws_acm_certificate.c.domain_validation_options : o.domain_name => o }
                       })",
                    {}}});
}

TEST(Failures, ASchemaIsSureOnlyUnderALockThatIsNoNewer) {
  const std::string source = R"(resource "aws_subnet" "s" { cidr = "10.0.0.0/24" })";
  const auto locked = [](const std::string& version) {
    return std::map<std::string, std::string>{
        {".terraform.lock.hcl", "provider \"registry.terraform.io/hashicorp/aws\" { version = \"" + version + "\" }"}};
  };
  const std::vector<std::string> doubted{"main.tf:1 missing_argument vpc_id (provider_fact)",
                                         "main.tf:1 unsupported_argument cidr (provider_fact)"};
  expect_failures(
      {{source, {"main.tf:1 missing_argument vpc_id", "main.tf:1 unsupported_argument cidr"}, locked("6.2.0")},
       {source, doubted, locked("6.999.0")},
       {source, doubted},
       {source, {}, locked("4.0.0")}});
}

TEST(Failures, AFunctionWithANamespaceIsNotChecked) {
  expect_failures({{R"(output "o" { value = provider::aws::arn_parse("a") })", {}}});
}

TEST(Failures, AnIteratorIsNoReference) {
  expect_failures({{R"(resource "aws_security_group" "g" {
                         dynamic "ingress" {
                           for_each = []
                           iterator = each
                           content { from_port = each["value"] }
                         }
                         dynamic "egress" {
                           for_each = []
                           content { from_port = ingress.value + egress.value }
                         }
                       })",
                    {"main.tf:9 undeclared_reference ingress.value"}}});
}

TEST(Failures, WhatTheBaseTreeSeemsToLackTooIsNone) {
  TestEdit edit{{R"(output "a" { value = local.generated })"}, R"(output "b" { value = local.generated })"};
  EXPECT_THAT(failures_of(edit.predict()), testing::IsEmpty());
  edit.hcl = R"(output "b" { value = local.another })";
  EXPECT_THAT(failures_of(edit.predict()),
              testing::ElementsAre("main.tf:1 undeclared_reference local.another (fallback)"));
}

TEST(Failures, ARejectedSourceChangesNothingAndNamesTheDeletedBlock) {
  const std::string reader = R"(output "o" { value = terraform_data.a.id })";
  const TestEdit edit{{reader + "\nresource \"terraform_data\" \"a\" {}", {{"terraform_data.a", R"({"id": "a-1"})"}}},
                      reader};
  const PredictedPlan plan = edit.predict();
  ASSERT_THAT(failures_of(plan), testing::ElementsAre("main.tf:1 undeclared_reference terraform_data.a"));
  EXPECT_EQ(plan.failures[0].source.edit.line, 2);
  EXPECT_THAT(actions_of(plan), testing::IsEmpty());
  EXPECT_THAT(plan.outputs, testing::IsEmpty());
}

TEST(Failures, PreventDestroyHoldsWhileTheBlockIsThere) {
  const auto guarded = [](const std::string& argument) {
    return "resource \"terraform_data\" \"a\" {\n" + argument + "\nlifecycle { prevent_destroy = true }\n}";
  };
  const TestWorkspace base{guarded(""), {{"terraform_data.a", R"({"id": "a-1"})"}}};
  const auto failures = [&](const std::string& source) { return failures_of(TestEdit{base, source}.predict()); };
  EXPECT_THAT(failures(guarded("triggers_replace = 1")), testing::ElementsAre("main.tf:1 prevent_destroy"));
  EXPECT_THAT(failures(guarded("count = 0")), testing::ElementsAre("main.tf:1 prevent_destroy"));
  EXPECT_THAT(failures(guarded("input = 1")), testing::IsEmpty());
  EXPECT_THAT(failures("locals {}"), testing::IsEmpty());
}

TEST(Failures, AMoveToAnotherTypeMayBeRefused) {
  const TestEdit edit{{R"(resource "random_id" "a" { byte_length = 1 })", {{"random_id.a", R"({"id": "a-1"})"}}},
                      R"(resource "random_pet" "a" {}
                         moved {
                           from = random_id.a
                           to   = random_pet.a
                         })"};
  EXPECT_THAT(failures_of(edit.predict()),
              testing::ElementsAre("main.tf:2 invalid_source the provider may not move an object from random_id to "
                                   "random_pet (provider_fact)"));
}

}  // namespace
}  // namespace tfreach::test
