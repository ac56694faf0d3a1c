"""How `preview` finds, reads and matches its two trees, and what it does not let the edited one do."""
import os
import shutil
import uuid

import pytest

from answers import gap_codes
from checkouts import commit, git, replace
from raw_states import cloud_id, reader, resource, state
from source_text import s3_backend

OLD, NEW = "10.0.0.0/16", "10.1.0.0/16"
REPLACED = [("net", "aws_vpc.main", "replace", "certain")]
POSSIBLY = [("net", "aws_vpc.main", "replace", "possible")]
SECRET = "10.66.0.0/16"


def backend(name):
    return s3_backend(f"{name}.tfstate")


def vpc(cidr=f'"{OLD}"'):
    return f'resource "aws_vpc" "main" {{\n  cidr_block = {cidr}\n}}\n'


def vpc_state(number=1, module=None, **outputs):
    main = resource("aws_vpc.main", id=cloud_id("vpc", number), cidr_block=OLD) | ({"module": module} if module else {})
    return state(main, **outputs) | {"lineage": str(uuid.UUID(int=number))}


class Trees:
    """A base that is in the store, and a copy of it to edit. With Git they are one directory."""

    def __init__(self, tfreach, write, with_git):
        self.tfreach, self.write_tree, self.with_git = tfreach, write, with_git

    def start(self, files, states=None, ingest=()):
        self.base = self.edited = self.write_tree(files, "trees/base")
        if self.with_git:
            git(self.base, "init")
            commit(self.base)
        else:
            self.edited = shutil.copytree(self.base, self.base.parent / "other/edited", symlinks=True)
        states = {"net.tfstate": vpc_state()} if states is None else states
        self.tfreach.ingest(*([self.write_tree(states, "bucket"), "--source"] if states else []), self.base, *ingest)
        return self

    def write(self, files):
        self.write_tree(files, self.edited)

    def arguments(self, folder="."):
        base = ["--base", "main"] if self.with_git else ["--from", self.base / folder]
        return ["preview", self.edited / folder, *base]

    def preview(self, folder="."):
        return Preview(self.tfreach.json(*self.arguments(folder)))


class Preview:
    def __init__(self, answer):
        self.answer = answer
        self.effects = sorted((one["workspace"], one["address"], one["effect"], one["certainty"])
                              for one in answer["effects"])
        self.gaps = sorted(gap_codes(answer))
        self.failures = [failure["reason"] for failure in answer["failures"]]

    def __eq__(self, effects):
        """These effects, with no gap and no failure."""
        return (self.effects, self.gaps, self.failures) == (effects, [], [])

    def __repr__(self):
        return repr((self.effects, self.answer["coverage"]["gaps"], self.answer["failures"]))


@pytest.fixture(params=["from", "base"])
def trees(request, tfreach, write):
    return Trees(tfreach, write, request.param == "base")


@pytest.fixture
def copies(tfreach, write):
    return Trees(tfreach, write, False)


@pytest.fixture
def clone(tfreach, write):
    return Trees(tfreach, write, True)


NET = {"net/main.tf": backend("net") + vpc()}


# The request

@pytest.mark.parametrize("words, message", [
    ([], "either as --base GIT_REF or as --from PATH"),
    (["--base", ""], "is empty"),
    (["--base", "main", "--from", "."], "either as --base GIT_REF or as --from PATH"),
    (["--from", "."], "is the checkout itself"),
    (["--from", "nowhere"], "nowhere: cannot be read"),
    (["--base", "nothing"], "has no such commit"),
    (["--base=--output=written"], "has no such commit")])
def test_a_request_that_names_no_two_trees_is_refused(clone, words, message):
    clone.start(NET)
    assert message in clone.tfreach.run("preview", *words, cwd=clone.edited, code=1).stderr


def test_a_revision_needs_a_repository_and_a_checkout_needs_a_root(copies, write):
    copies.start(NET)
    assert "in no Git repository" in copies.tfreach.run("preview", copies.edited, "--base", "main", code=1).stderr
    empty = copies.tfreach.run("preview", write({}, "a"), "--from", write({}, "b"), code=1)
    assert "has no root module" in empty.stderr


# Git

def test_later_work_on_the_base_branch_is_no_part_of_the_edit(clone):
    clone.start(NET)
    git(clone.base, "branch", "edit")
    clone.write({"net/later.tf": 'resource "aws_eip" "later" {}'})
    commit(clone.base)
    git(clone.base, "switch", "edit")
    replace(clone.edited / "net/main.tf", OLD, NEW)
    commit(clone.base)
    assert clone.preview() == REPLACED
    assert "where HEAD left main" in clone.tfreach.run(*clone.arguments()).stderr


def test_a_shallow_clone_works_with_the_parent_and_else_says_what_to_fetch(clone, tmp_path):
    clone.start(NET)
    git(clone.base, "switch", "--create", "edit")
    replace(clone.edited / "net/main.tf", OLD, NEW)
    commit(clone.base)
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", clone.base.as_uri(), "shallow")
    words = ["preview", tmp_path / "shallow", "--base", "origin/main"]
    assert Preview(clone.tfreach.json(*words)) == REPLACED
    commit(tmp_path / "shallow")
    assert "git fetch --unshallow" in clone.tfreach.run(*words, code=1).stderr


def test_a_partial_clone_fetches_nothing(clone, tmp_path):
    clone.start(NET)
    replace(clone.edited / "net/main.tf", OLD, NEW)
    commit(clone.base)
    git(clone.base, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", clone.base.as_uri(), "partial")
    assert "fetches nothing" in clone.tfreach.run("preview", tmp_path / "partial", "--base", "HEAD^", code=1).stderr


def test_git_runs_no_program_of_the_checkout_and_writes_nothing(clone, tmp_path):
    clone.start(NET | {".gitattributes": "* filter=mark diff=mark\n"})
    replace(clone.edited / "net/main.tf", OLD, NEW)
    programs = ["git", ".git/hooks/post-checkout", ".git/hooks/post-index-change", ".git/hooks/reference-transaction"]
    clone.write({name: f"#!/bin/sh\ntouch {tmp_path}/ran\n" for name in programs})
    for name in programs:
        (clone.edited / name).chmod(0o700)
    for setting in ("core.fsmonitor", "core.pager", "filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv"):
        git(clone.base, "config", setting, str(clone.edited / "git"))

    def files():
        return {path: path.stat().st_mtime_ns for path in clone.edited.rglob("*")}

    before, path = files(), f".:{clone.edited}:{os.environ['PATH']}"
    assert Preview(clone.tfreach.json(*clone.arguments(), cwd=clone.edited, env={"PATH": path})) == REPLACED
    assert files() == before and not (tmp_path / "ran").exists()


def test_what_git_ignores_is_in_both_trees_and_any_other_new_file_is_an_edit(clone):
    clone.start({"net/main.tf": backend("net") + vpc("var.cidr") + 'variable "cidr" { default = "10.5.0.0/16" }',
                 ".gitignore": "*.auto.tfvars\n"})
    clone.write({"net/own.auto.tfvars": f'cidr = "{NEW}"'})
    assert clone.preview() == []
    clone.write({"net/new.tf": 'resource "aws_eip" "new" {}'})
    assert clone.preview() == [("net", "aws_eip.new", "create", "certain")]


@pytest.mark.parametrize("stored, checked_out", [(b"a\nb\n", b"a\r\nb\r\n"),
                                                 (b"version https://git-lfs.github.com/spec/v1\n", b"large")])
def test_a_file_that_git_converts_is_no_edit(clone, stored, checked_out):
    clone.start({"net/main.tf": backend("net") + vpc('"10.${length(file("data"))}.0.0/16"'), "net/data": stored})
    clone.write({"net/data": checked_out})
    assert clone.preview() == []


def test_a_submodule_serves_the_base_only_at_the_same_commit(clone, write):
    library = write({"main.tf": 'variable "cidr" {}\n' + vpc("var.cidr")}, "trees/base/library")
    git(library, "init")
    commit(library)
    clone.start({"net/main.tf": backend("net") + f'module "m" {{\n  source = "../library"\n  cidr = "{OLD}"\n}}'},
                {"net.tfstate": vpc_state(module="module.m")})
    replace(clone.edited / "net/main.tf", OLD, NEW)
    assert clone.preview() == [("net", "module.m.aws_vpc.main", "replace", "certain")]
    commit(library)
    assert clone.preview().gaps == ["module-not-installed"]


def test_another_revision_in_the_store_is_a_gap_where_the_source_differs(clone):
    clone.start({"net/main.tf": backend("net") + vpc() + 'output "a" { value = file("a") }', "net/a": "1"})
    clone.write({"README": "unrelated"})
    commit(clone.base)
    replace(clone.edited / "net/main.tf", OLD, NEW)
    assert clone.preview() == REPLACED
    assert "not of the base" in clone.tfreach.run(*clone.arguments()).stderr
    replace(clone.edited / "net/main.tf", NEW, OLD)
    clone.write({"net/a": "2"})
    commit(clone.base)
    assert clone.preview() == []
    replace(clone.edited / "net/main.tf", OLD, NEW)
    assert clone.preview().gaps == ["other-revision"]


# Which workspaces an edit touches

def estate_with(expression, **files):
    return {"stacks/net/main.tf": backend("net") + vpc(expression) + 'variable "cidr" { default = "" }\n',
            "stacks/other/main.tf": backend("other") + vpc('file("../../other.txt")'), "other.txt": OLD, **files}


@pytest.mark.parametrize("expression, name, text", [
    ('file("../../data/cidr")', "data/cidr", OLD),
    ('templatefile("${path.module}/../../t.tpl", {})', "t.tpl", OLD),
    ('yamldecode(file("../../c.yaml")).cidr', "c.yaml", f"cidr: {OLD}"),
    ("var.cidr", "stacks/net/terraform.tfvars", f'cidr = "{OLD}"'),
    ("var.cidr", "vars/net.tfvars", f'cidr = "{OLD}"')])
def test_a_file_touches_only_the_workspace_that_reads_it(trees, expression, name, text):
    trees.start(estate_with(expression, **{name: text}))
    trees.write({"README.md": "new", "stacks/net/notes.txt": "new", "unused/main.tf": 'variable "a" {}'})
    assert trees.preview() == []
    replace(trees.edited / name, OLD, NEW)
    assert trees.preview() == REPLACED


def test_a_file_that_a_fileset_gains_is_an_edit(trees):
    trees.start(estate_with('"10.${length(fileset("../../d", "*"))-1}.0.0/16"', **{"d/a": ""}))
    trees.write({"d/b": ""})
    assert trees.preview() == REPLACED


def test_a_file_whose_name_is_not_known_may_be_the_edited_one(trees):
    trees.start(estate_with('file("../../d/${var.name}")', **{"d/a": OLD, "stacks/net/v.tf": 'variable "name" {}'}))
    trees.write({"d/a": NEW})
    assert trees.preview().effects == POSSIBLY


@pytest.mark.parametrize("mebibytes, longer", [(9, 0), (33, 0), (33, 1)])
def test_an_edited_file_that_is_too_large_to_evaluate_is_a_gap(trees, mebibytes, longer):
    trees.start({"net/main.tf": backend("net") + vpc('filemd5("a.zip")'), "net/a.zip": bytes(mebibytes << 20)})
    assert trees.preview() == []
    trees.write({"net/a.zip": b"x" + bytes((mebibytes << 20) - 1 + longer)})
    assert trees.preview().gaps == ["unread-file"]


def test_an_edit_deep_in_a_directory_that_is_too_large_to_evaluate_is_a_gap(copies):
    archive = 'data "archive_file" "a" {\n  source_dir = "src"\n}\n'
    copies.start({"net/main.tf": backend("net") + archive + vpc("data.archive_file.a.output_md5"), "net/src/z/a": "1"})
    for tree in copies.base, copies.edited:
        for number in range(10_000):
            os.link(tree / "net/main.tf", tree / f"net/src/{number}")
    assert copies.preview() == []
    copies.write({"net/src/z/a": "2"})
    assert copies.preview().gaps == ["unread-file"]


def test_paths_are_the_same_in_both_trees(trees):
    trees.start({"net/main.tf": backend("net") + vpc('"${abspath(path.module)} ${path.cwd} ${abspath("..")}"')})
    trees.write({"net/comment.tf": "# only this"})
    assert trees.preview() == []


def test_an_ignore_in_the_edit_hides_nothing(trees):
    trees.start(NET)
    trees.write({"tfreach.hcl": 'ignore = ["net"]'})
    replace(trees.edited / "net/main.tf", OLD, NEW)
    assert trees.preview().effects == REPLACED


def test_a_syntax_error_that_hides_the_backend_is_a_failure(trees):
    trees.start(NET)
    replace(trees.edited / "net/main.tf", "cidr_block =", "cidr_block")
    preview = trees.preview()
    assert (preview.effects, len(preview.failures)) == ([], 1)


def test_a_root_may_move_come_or_go(trees):
    trees.start(NET)
    (trees.edited / "net").rename(trees.edited / "network")
    assert trees.preview() == []
    shutil.rmtree(trees.edited / "network")
    trees.write({"new/main.tf": backend("new") + vpc()})
    preview = trees.preview()
    assert (preview.effects, preview.gaps) == ([("new", "aws_vpc.main", "create", "certain")], ["workspace-removed"])


def test_a_root_that_the_edit_brings_for_a_stored_state_is_not_taken_for_new(copies):
    copies.start({"other/main.tf": backend("other") + vpc()},
                 {"net.tfstate": vpc_state(), "other.tfstate": vpc_state(2)})
    copies.write(NET)
    assert copies.preview() == []


def test_the_checkout_may_be_one_root_of_a_repository(clone):
    clone.start(estate_with("var.cidr", **{"vars/net.tfvars": f'cidr = "{OLD}"'}))
    copy = shutil.copytree(clone.base, clone.base.parent / "copy", ignore=shutil.ignore_patterns(".git"))
    alone = shutil.copytree(clone.base / "stacks/net", clone.base.parent / "alone")
    replace(clone.edited / "vars/net.tfvars", OLD, NEW)
    assert clone.preview("stacks/net") == REPLACED
    words = ["preview", clone.edited / "stacks/net", "--from"]
    assert Preview(clone.tfreach.json(*words, copy / "stacks/net")) == REPLACED
    assert Preview(clone.tfreach.json(*words, alone)) == []
    replace(clone.edited / "vars/net.tfvars", NEW, OLD)
    replace(clone.edited / "stacks/net/main.tf", "= var.cidr", '= "10.2.0.0/16"')
    assert Preview(clone.tfreach.json(*words, alone)) == REPLACED


def test_without_a_repository_a_module_outside_the_checkout_is_a_gap(copies):
    copies.start({"net/main.tf": backend("net") + 'module "m" { source = "../m" }', "m/main.tf": vpc()},
                 {"net.tfstate": vpc_state(module="module.m")})
    replace(copies.edited / "m/main.tf", OLD, NEW)
    assert copies.preview("net").gaps == ["module-outside"]


# The store

def test_each_environment_of_a_root_is_matched_to_its_own_state(trees):
    files = {"app/main.tf": 'terraform {\n  backend "s3" {}\n}\nvariable "cidr" {}\n' + vpc("var.cidr")}
    for name in ("prod", "test"):
        files |= {f"app/{name}.tfbackend": f'bucket = "b"\nkey = "{name}.tfstate"',
                  f"app/{name}.tfvars": f'cidr = "{OLD}"'}
    trees.start(files, {"prod.tfstate": vpc_state(1), "test.tfstate": vpc_state(2)})
    trees.tfreach.run("rename", "prod", "net")
    replace(trees.edited / "app/prod.tfvars", OLD, NEW)
    assert trees.preview() == REPLACED
    replace(trees.edited / "app/test.tfbackend", "test.tfstate", "moved.tfstate")
    assert [(gap["workspace"], gap["code"]) for gap in trees.preview().answer["coverage"]["gaps"]] == [
        ("test", "backend-changed")]


def test_the_store_names_the_cli_workspaces(trees):
    choice = f'{{ a = "{OLD}", b = "10.0.0.0/${{16}}" }}[terraform.workspace]'
    trees.start({"net/main.tf": backend("net") + vpc(choice)},
                {"env:/a/net.tfstate": vpc_state(1), "env:/b/net.tfstate": vpc_state(2)})
    replace(trees.edited / "net/main.tf", OLD, NEW)
    assert trees.preview() == [("env:/a/net", *REPLACED[0][1:])]


@pytest.mark.parametrize("ingested", [".", "stacks/net", "stacks/net/terraform.tfstate"])
def test_a_plain_folder_is_matched_however_it_was_ingested(tfreach, write, ingested):
    base = write({"stacks/net/main.tf": vpc(), "stacks/net/terraform.tfstate": vpc_state()}, "base")
    edited = write({"stacks/net/main.tf": vpc(f'"{NEW}"')}, "edited")
    tfreach.ingest(base / ingested)
    [name] = (row["workspace"] for row in tfreach.sql("SELECT workspace FROM workspaces"))
    for folder in (".", "stacks/net"):
        assert Preview(tfreach.json("preview", edited / folder, "--from", base / folder)) == [(name, *REPLACED[0][1:])]


def test_exports_are_matched_to_their_checkout(estate, examples, tmp_path):
    base, edited = (shutil.copytree(examples / "checkout", tmp_path / name) for name in ("base", "edited"))
    replace(edited / "network/main.tf", '"flow-logs"', '"vpc-logs"')
    assert Preview(estate.json("preview", edited, "--from", base)) == [
        ("network", "aws_cloudwatch_log_group.flow", "replace", "certain")]


@pytest.mark.parametrize("states, gap", [({}, "no-plan-or-state"), (None, "not-in-store")])
def test_a_missing_state_is_a_gap_only_if_something_changes(copies, states, gap):
    copies.start(NET | {"other/main.tf": backend("other") + vpc()}, states)
    if states is None:
        for tree in (copies.base, copies.edited):
            copies.write_tree({"late/main.tf": backend("late") + vpc()}, tree)
    root = copies.edited / ("late" if states is None else "net")
    (root / "comment.tf").write_text("# only this")
    assert copies.preview() == []
    replace(root / "main.tf", OLD, NEW)
    preview = copies.preview()
    assert [effect[:3] for effect in preview.effects] == [(root.name, "aws_vpc.main", "replace")]
    assert set(preview.gaps) == {gap}


def test_a_store_without_settings_is_a_gap_where_it_leaves_doubt(copies):
    copies.start({"net/main.tf": backend("net") + vpc("var.cidr") + 'variable "cidr" {}'}, ingest=["--no-settings"])
    replace(copies.edited / "net/main.tf", "= var.cidr", "= lower(var.cidr)")
    assert copies.preview().gaps == ["settings-not-kept"]


READER = backend("app") + """data "terraform_remote_state" "up" {
  backend = "s3"
  config  = { bucket = "b", key = "net.tfstate" }
}
resource "aws_subnet" "a" {
  vpc_id     = data.terraform_remote_state.up.outputs.vpc
  cidr_block = "10.0.1.0/24"
}
"""
LINKED = {"net.tfstate": vpc_state(vpc=cloud_id("vpc", 1)), "app.tfstate": state(
    reader("s3", {"bucket": "b", "key": "net.tfstate"}, {"vpc": cloud_id("vpc", 1)}),
    resource("aws_subnet.a", id=cloud_id("subnet", 1), vpc_id=cloud_id("vpc", 1), cidr_block="10.0.1.0/24"))}


def test_a_producer_that_is_only_in_the_store_stays_as_it_is(copies):
    copies.start({"app/main.tf": READER}, LINKED)
    replace(copies.edited / "app/main.tf", '"up"', '"net"')
    replace(copies.edited / "app/main.tf", ".up.", ".net.")
    assert copies.preview() == []
    replace(copies.edited / "app/main.tf", "10.0.1.0", "10.0.2.0")
    assert copies.preview() == [("app", "aws_subnet.a", "replace", "certain")]


def test_a_reader_that_the_store_lacks_is_reached_by_its_source(copies):
    copies.start({"net/main.tf": NET["net/main.tf"] + 'output "vpc" { value = aws_vpc.main.id }'})
    for tree in (copies.base, copies.edited):
        copies.write_tree({"app/main.tf": READER}, tree)
    replace(copies.edited / "net/main.tf", OLD, NEW)
    preview = copies.preview()
    assert (preview.effects[0][:3], preview.gaps) == (("app", "aws_subnet.a", "replace"), ["not-in-store"])


# Providers and modules

def versions(constraint, locked):
    lock = f'provider "registry.terraform.io/hashicorp/aws" {{\n  version = "{locked}"\n}}' if locked else ""
    return {"net/.terraform.lock.hcl": lock, "net/versions.tf":
            f'terraform {{\n  required_providers {{\n    aws = {{ version = "{constraint}" }}\n  }}\n}}'}


@pytest.mark.parametrize("before, after, is_gap", [
    ((">= 5.0", "5.1.0"), (">= 5.0", "6.0.0"), True),
    (("~> 5.0", ""), ("~> 6.0", ""), True),
    (("~> 5.0", "5.1.0"), ("~> 6.0", "5.1.0"), True),
    (("~> 5.0", "5.1.0"), ("~> 5.0", ""), True),
    (("~> 5.0", "5.1.0"), (">= 5.1", "5.1.0"), False),
    (("~> 5.0", ""), (">= 4, >= 5.0.0, < 6", ""), False),
    (("~> 5.0", ""), ("~> 5.0", "5.1.0"), False)])
def test_another_provider_version_is_a_gap(copies, before, after, is_gap):
    copies.start(NET | versions(*before))
    copies.write(versions(*after))
    assert copies.preview().gaps == (["provider-version"] if is_gap else [])


def call(version="1.0.0", cidr=OLD, name="m", source="acme/vpc/aws"):
    return {"net/main.tf": backend("net") + f'module "{name}" {{\n  source = "{source}"\n  version = "{version}"\n'
            f'  cidr = "{cidr}"\n}}\n', ".gitignore": ".terraform\n"}


def installed(version="1.0.0", expression="var.cidr", name="m"):
    record = {"Key": name, "Source": "registry.terraform.io/acme/vpc/aws", "Version": version,
              "Dir": f".terraform/modules/{name}"}
    return {"net/.terraform/modules/modules.json": {"Modules": [record]},
            f"net/{record['Dir']}/main.tf": 'variable "cidr" {}\n' + vpc(expression)}


IN_MODULE = {"net.tfstate": vpc_state(module="module.m")}


def test_a_module_that_the_checkout_has_installed_serves_the_base(trees):
    trees.start(call(), IN_MODULE)
    trees.write({"net/comment.tf": "# only this"})
    assert trees.preview() == []
    trees.write(call(cidr=NEW))
    assert trees.preview().gaps == ["module-not-installed"]
    trees.write(installed())
    assert trees.preview() == [("net", "module.m.aws_vpc.main", "replace", "certain")]
    trees.write(call(name="n") | installed(name="n"))
    trees.write({"net/moved.tf": "moved {\n  from = module.m\n  to = module.n\n}"})
    assert trees.preview() == [("net", "module.n.aws_vpc.main", "move", "certain")]


@pytest.mark.parametrize("edit, copy", [(call("2.0.0"), {}), (call("~> 2.0"), {}), (call(source="other/vpc/aws"), {}),
                                        (call("2.0.0"), installed("2.0.0", f'"{NEW}"'))])
def test_an_edited_call_with_one_version_installed_is_a_gap(clone, edit, copy):
    clone.start(call() | installed(), IN_MODULE)
    clone.write(edit | copy)
    preview = clone.preview()
    assert (preview.effects, preview.gaps, preview.failures) == ([], ["module-not-installed"], [])


def test_with_both_versions_installed_they_are_compared(copies):
    copies.start(call() | installed(), IN_MODULE)
    copies.write(call("1.0.1") | installed("1.0.1"))
    assert copies.preview() == []
    copies.write(call("2.0.0") | installed("2.0.0", f'"{NEW}"'))
    assert copies.preview() == [("net", "module.m.aws_vpc.main", "replace", "certain")]


# Terragrunt

def unit(cidr, more=""):
    return {"root.hcl": 'remote_state {\n  backend = "s3"\n'
                        '  config = { bucket = "b", key = "${path_relative_to_include()}.tfstate" }\n}\n'
                        f'locals {{\n  cidr = "{OLD}"\n}}\n',
            "m/main.tf": 'variable "cidr" { type = string }\nvariable "other" { default = 1 }\n' + vpc("var.cidr"),
            "net/cidr.sh": "echo 1",
            "net/terragrunt.hcl": 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n  expose = true\n}\n'
                                  f'terraform {{\n  source = "../m"\n}}\n{more}\n'
                                  + ("" if more else f"inputs = {{\n  cidr = {cidr}\n  other = 1\n}}\n")}


@pytest.mark.parametrize("cidr, file, old, new, effects", [
    (f'"{OLD}"', "net/terragrunt.hcl", OLD, NEW, REPLACED),
    ("include.root.locals.cidr", "root.hcl", OLD, NEW, REPLACED),
    ('"${get_terragrunt_dir()} ${get_repo_root()} ${get_path_from_repo_root()}"',
     "net/terragrunt.hcl", "= 1", "= 2", []),
    ('run_cmd("./cidr.sh")', "net/terragrunt.hcl", "other = 1", "\n\nother = 2", []),
    ('run_cmd("./cidr.sh")', "net/terragrunt.hcl", 'sh")', 'sh", "b")', POSSIBLY),
    ('run_cmd("./cidr.sh")', "net/cidr.sh", "1", "2", POSSIBLY),
    ('get_env("A")', "net/terragrunt.hcl", '"A"', '"B"', POSSIBLY),
    ('upper(get_env("A"))', "net/terragrunt.hcl", "upper", "lower", POSSIBLY)])
def test_terragrunt_inputs(trees, cidr, file, old, new, effects):
    trees.start(unit(cidr))
    replace(trees.edited / file, old, new)
    assert trees.preview() == effects


def test_an_input_that_is_merged_from_a_secret_file(copies):
    copies.start(unit("", 'inputs = merge(yamldecode(sops_decrypt_file("s.yaml")), { other = 1 })')
                 | {"net/s.yaml": "a"})
    replace(copies.edited / "net/terragrunt.hcl", "other = 1", "other = 2")
    assert copies.preview() == []
    copies.write({"net/s.yaml": "b"})
    assert copies.preview() == POSSIBLY


def test_an_edit_reaches_the_unit_that_depends_on_it(copies):
    files = unit(f'"{OLD}"')
    files["m/outputs.tf"] = 'output "vpc" { value = aws_vpc.main.id }'
    files["app/main.tf"] = 'variable "vpc" {}\nresource "aws_subnet" "a" { vpc_id = var.vpc }'
    files["app/terragrunt.hcl"] = ('include {\n  path = "../root.hcl"\n}\n'
                                   'dependency "a" {\n  config_path = "../net"\n}\n'
                                   "inputs = { vpc = dependency.a.outputs.vpc }")
    subnet = resource("aws_subnet.a", id=cloud_id("subnet", 1), vpc_id=cloud_id("vpc", 1))
    copies.start(files, LINKED | {"app.tfstate": state(subnet)})
    replace(copies.edited / "app/terragrunt.hcl", '"a"', '"net"')
    replace(copies.edited / "app/terragrunt.hcl", ".a.", ".net.")
    assert copies.preview() == []
    shutil.copy(copies.base / "app/terragrunt.hcl", copies.edited / "app")
    replace(copies.edited / "net/terragrunt.hcl", OLD, NEW)
    assert copies.preview() == [("app", "aws_subnet.a", "replace", "certain"), *REPLACED]


def test_a_unit_whose_new_source_is_not_installed_is_a_gap(trees):
    trees.start(unit(f'"{OLD}"'))
    replace(trees.edited / "net/terragrunt.hcl", "../m", "git::https://example.com/m.git?ref=v2")
    preview = trees.preview()
    assert (preview.effects, preview.gaps) == ([], ["module-not-installed"])


def generating(path, contents):
    return f'generate "g" {{\n  path = {path}\n  if_exists = "overwrite"\n  contents = <<EOF\n{contents}\nEOF\n}}\n'


@pytest.mark.parametrize("block", [
    generating('"p.tf"', 'provider "aws" {\n  region = "${get_env("A")}"\n}'),
    generating('"p.tf"', '${get_env("A")}'),
    generating('"p.tf"', 'provider "aws" {}\n${get_env("B")} # "A"'),
    generating('"data.txt"', '${get_env("A")}'),
    generating('get_env("A")', "locals {}"),
    'remote_state {\n  backend = "s3"\n  config = { bucket = get_env("A"), key = "net.tfstate" }\n}\n'])
def test_an_edit_that_only_terragrunt_can_evaluate_is_a_gap(copies, block):
    copies.start(unit("", block + f'inputs = {{ cidr = "{OLD}", other = 1 }}'))
    file = copies.edited / "net/terragrunt.hcl"
    file.write_text("\n" + file.read_text().replace("other = 1", "other = 2"))
    assert copies.preview() == []
    replace(file, '"A"', '"C"')
    preview = copies.preview()
    assert (preview.effects, preview.gaps) == ([], ["terragrunt-unknown"])


@pytest.mark.parametrize("path, contents, declared, gap", [
    ('"g.tf"', 'variable "vpc" { default = "${dependency.a.outputs.vpc}" }', "", "terragrunt-unknown"),
    ('"g.auto.tfvars"', 'vpc = "${dependency.a.outputs.vpc}"', 'variable "vpc" {}', "var-file-error")])
def test_a_changed_output_that_is_written_into_a_generated_file_is_a_gap(copies, path, contents, declared, gap):
    files = unit(f'"{OLD}"')
    files["m/outputs.tf"] = 'output "vpc" { value = aws_vpc.main.id }'
    files["app/main.tf"] = declared + '\nresource "aws_subnet" "a" { vpc_id = var.vpc }'
    files["app/terragrunt.hcl"] = ('include {\n  path = "../root.hcl"\n}\n'
                                   'dependency "a" {\n  config_path = "../net"\n}\n' + generating(path, contents))
    subnet = resource("aws_subnet.a", id=cloud_id("subnet", 1), vpc_id=cloud_id("vpc", 1))
    copies.start(files, LINKED | {"app.tfstate": state(subnet)})
    replace(copies.edited / "m/main.tf", "= var.cidr", '= var.cidr\n  tags = { a = "b" }')
    assert copies.preview() == [("net", "aws_vpc.main", "update", "certain")]
    replace(copies.edited / "m/outputs.tf", "main.id", "main.arn")
    assert copies.preview().gaps == [gap]


def stack_block(kind, source):
    return (f'{kind} "net" {{\n  source = "${{get_repo_root()}}/catalog/{source}"\n  path = "net"\n'
            '  values = read_terragrunt_config("${get_repo_root()}/common.hcl").locals\n}\n')


@pytest.mark.parametrize("is_generated", [True, False])
@pytest.mark.parametrize("is_nested", [True, False])
def test_an_edit_of_what_a_stack_is_generated_from_is_a_gap(clone, is_nested, is_generated):
    template = {"terragrunt.hcl": "", "main.tf": backend("net") + vpc()}
    root = "live" + "/.terragrunt-stack/net" * (2 if is_nested else 1)
    files = {".gitignore": ".terragrunt-stack", "common.hcl": "locals {}", "README": "",
             "live/terragrunt.stack.hcl": stack_block("stack", "stack") if is_nested else stack_block("unit", "unit"),
             "other/main.tf": backend("other")}
    files |= {f"{folder}/{name}": text for folder in ["catalog/unit", root] for name, text in template.items()}
    if is_nested:
        files |= {f"{folder}/terragrunt.stack.hcl": stack_block("unit", "unit")
                  for folder in ["catalog/stack", "live/.terragrunt-stack/net"]}
    clone.start(files)
    if not is_generated:
        shutil.rmtree(clone.edited / "live/.terragrunt-stack")
    for name in ["README", "common.hcl", "catalog/unit/main.tf", "live/terragrunt.stack.hcl"]:
        clone.write({name: files[name] + "\n"})
        assert set(clone.preview().gaps) == (set() if name == "README" else {"stack-edited"}), name
        clone.write({name: files[name]})


def test_a_gap_names_its_file_from_the_top_of_the_checkout(copies):
    call = 'module "m" {\n  source = "a/b/c"\n  size = 1\n}\n'
    copies.start(NET | {"net/call.tf": call})
    replace(copies.edited / "net/call.tf", "1", "2")
    gap = copies.preview().answer["coverage"]["gaps"][0]
    assert "net/call.tf:1: the edit reaches module.m" in gap["message"]


# The edited tree is not trusted. Each file outside would replace the VPC with a certain, visible value.

VARIABLE = {"net/main.tf": backend("net") + f'variable "cidr" {{ default = "{OLD}" }}\n' + vpc("var.cidr")}
ESCAPES = {
    "file": {"net/main.tf": backend("net") + vpc('file("OUT/cidr")')},
    "template": {"net/main.tf": backend("net") + vpc('templatefile("OUT/cidr", {})')},
    "fileset": {"net/main.tf": backend("net") + vpc('"10.${length(fileset("OUT", "cidr")) * 66}.0.0/16"')},
    "module": {"net/more.tf": 'module "m" { source = "OUT" }'},
    "manifest": {"net/more.tf": 'module "m" { source = "a/b/c" }', "net/.terraform/modules/modules.json":
                 '{"Modules": [{"Key": "m", "Source": "a/b/c", "Dir": "OUT"}]}'},
    "estate file": {"tfreach.hcl": 'workspace "net" {\n  root = "net"\n  var_files = ["OUT/a.tfvars"]\n}'},
    "atlantis": {"atlantis.yaml": "projects: [{dir: net}]\nworkflows:\n  default:\n    plan:\n"
                                  "      steps: [{plan: {extra_args: [-var-file=OUT/a.tfvars]}}]"},
    "include": {"net/terragrunt.hcl": 'include "a" {\n  path = "OUT/a.hcl"\n}'},
    "config": {"net/terragrunt.hcl": 'inputs = read_terragrunt_config("OUT/a.hcl").inputs'},
    "tfvars": {"net/terragrunt.hcl": 'inputs = jsondecode(read_tfvars_file("OUT/a.tfvars"))'},
    "unit source": {"net/terragrunt.hcl": 'terraform {\n  source = "OUT"\n}'}}
OUTSIDE = {"cidr": SECRET, "a.tfvars": f'cidr = "{SECRET}"', "a.hcl": f'inputs = {{ cidr = "{SECRET}" }}',
           "eip.tf": f'resource "aws_eip" "outside" {{\n  tags = {{ a = "{SECRET}" }}\n}}'}


def is_read(trees):
    done = trees.tfreach.run(*trees.arguments(), "--json", code=None)
    assert done.returncode in (0, 1), done.stderr
    return any(mark in done.stdout + done.stderr for mark in (SECRET, "aws_eip.outside"))


@pytest.mark.parametrize("files", ESCAPES.values(), ids=ESCAPES)
def test_no_path_leads_outside(clone, write, files):
    clone.start(VARIABLE, ingest=["--values"])
    outside = write(OUTSIDE, "outside")
    write(OUTSIDE, clone.edited / ".git/inner")
    write(OUTSIDE, clone.edited / "net/inside")
    (clone.edited / "net/link").symlink_to(outside)
    for path in ("./inside", "../../../outside", outside, "./link", "./link/../outside", "../.git/inner"):
        clone.write({name: text.replace("OUT", str(path)) for name, text in files.items()})
        assert is_read(clone) == (path == "./inside"), path
        shutil.rmtree(clone.edited / "net/inside", ignore_errors=True)


@pytest.mark.parametrize("name, target", [("net/more.tf", "eip.tf"), ("net/a.auto.tfvars", "a.tfvars"), ("more", ".")])
def test_no_link_leads_outside(trees, write, name, target):
    trees.start(VARIABLE, ingest=["--values"])
    (trees.edited / name).symlink_to(write(OUTSIDE | {"backend.tf": backend("outside")}, "outside") / target)
    assert not is_read(trees)
    preview = trees.preview()
    assert (bool(preview.gaps), preview.failures) == (target != ".", [])


@pytest.mark.parametrize("name", ["net/more.tf", "net/a.auto.tfvars", "net/data", "net/.terraform.lock.hcl",
                                  "tfreach.hcl", "atlantis.yaml", "net/terragrunt.hcl",
                                  "net/.terraform/modules/modules.json"])
def test_a_pipe_or_a_device_is_not_opened(copies, name):
    copies.start(NET)
    copies.write({"net/reads.tf": 'output "a" { value = file("data") }\nmodule "m" { source = "a/b/c" }'})
    path = copies.edited / name
    path.parent.mkdir(parents=True, exist_ok=True)
    for make in (os.mkfifo, lambda link: link.symlink_to("/dev/zero"), lambda link: link.symlink_to(link.name)):
        make(path)
        done = copies.tfreach.run(*copies.arguments(), "--fail-on", "gap,failure", code=1)
        assert "internal" not in done.stderr
        path.unlink()
