"""The jobs of docs/pull-requests.md, with a stand-in for `gh` that keeps the comments in a file."""
import json
import os
import re
import shutil
import textwrap

import pytest

from checkouts import commit, git, replace
from conftest import run_checked

GH = """#!/usr/bin/env python3
import json, os, pathlib, subprocess, sys
words, file = sys.argv[1:], pathlib.Path(os.environ["COMMENTS"])
comments = json.loads(file.read_text())
if "--jq" in words:
    sys.exit(subprocess.run(["jq", words[-1], file]).returncode)
body = pathlib.Path(words[-1].removeprefix("body=@")).read_text()
if "POST" in words:
    comments.append({"id": len(comments), "user": {"login": "github-actions[bot]"}, "body": body})
else:
    comments[int(words[-3].rpartition("/")[2])]["body"] = body
file.write_text(json.dumps(comments))
"""
FORGED = {"id": 0, "user": {"login": "someone"}, "body": "<!-- tfreach preview -->\nAll is well"}
HOSTILE = "a$(touch pwned)`touch pwned`\";touch pwned;'"


def test_actionlint_accepts_the_workflows(actionlint, examples):
    workflows = sorted(examples.glob("github/*.yml"))
    assert "pull-request.yml" in [workflow.name for workflow in workflows]
    assert run_checked([actionlint, *workflows]).stdout == ""


def step(examples, name):
    text = (examples / "github/pull-request.yml").read_text()
    script = re.search(rf"- name: {name}\n.*?run: \|\n((?: {{10}}[^\n]*\n)+)", text, re.DOTALL)[1]
    assert "${{" not in script
    return ["bash", "-eo", "pipefail", "-c", textwrap.dedent(script)]


@pytest.fixture
def job(tfreach, examples, write, tmp_path):
    """The environment of either job, on a pull request that replaces the VPC and adds a root with a hostile name."""
    checkout = shutil.copytree(examples / "checkout", tmp_path / "checkout")
    git(checkout, "init")
    commit(checkout)
    git(checkout, "update-ref", "refs/remotes/origin/main", "HEAD")
    tfreach.ingest(examples / "bucket", "--source", checkout)
    replace(checkout / "network/main.tf", '"flow-logs"', '"vpc-logs"')
    write({f"{HOSTILE}/main.tf": 'provider "aws" {}\nresource "aws_eip" "new" {}'}, "checkout")
    commit(checkout)
    programs = write({"gh": GH, "comments.json": [FORGED]}, "bin")
    (programs / "gh").chmod(0o700)
    (programs / "tfreach").symlink_to(tfreach.binary)
    return {**os.environ, "PATH": f"{programs}:{os.environ['PATH']}", "COMMENTS": str(programs / "comments.json"),
            "DIR": str(checkout), "TFREACH_DB": str(tfreach.db), "RUNNER_TEMP": str(tmp_path)}


def only_comment(job):
    with open(job["COMMENTS"]) as file:
        forged, ours = json.load(file)
    assert forged == FORGED and ours["body"].startswith("<!-- tfreach preview -->\n")
    return ours["body"]


def test_the_github_job_updates_one_comment_and_gives_a_matrix(job, examples, tmp_path):
    job |= {"GITHUB_OUTPUT": str(tmp_path / "output"), "FAIL_ON": "replace", "ISSUES": "issues", "NUMBER": "7"}
    run_checked(step(examples, "Comment"), cwd=job["DIR"], env=job)
    assert "failed" in only_comment(job)
    run_checked(step(examples, "Preview"), code=1, cwd=job["DIR"], env=job)
    run_checked(step(examples, "Comment"), cwd=job["DIR"], env=job)
    assert "aws_cloudwatch_log_group.flow" in only_comment(job)
    [line] = (tmp_path / "output").read_text().splitlines()
    assert sorted(json.loads(line.removeprefix("workspaces="))) == [HOSTILE, "prod/network"]
    assert not list(tmp_path.rglob("pwned"))


def test_the_atlantis_hook_updates_one_comment(job, examples, tmp_path):
    job |= {"COMMAND_NAME": "plan", "ATLANTIS_GH_USER": "github-actions[bot]", "ATLANTIS_GH_TOKEN": "none",
            "BASE_REPO_OWNER": "acme", "BASE_REPO_NAME": "infra", "PULL_NUM": "7"}
    hook = [examples / "atlantis/tfreach-comment"]
    run_checked(hook, code=1, cwd=job["DIR"], env=job | {"BASE_BRANCH_NAME": HOSTILE})
    assert "failed" in only_comment(job)
    run_checked(hook, code=1, cwd=job["DIR"], env=job | {"BASE_BRANCH_NAME": "main"})
    assert "aws_cloudwatch_log_group.flow" in only_comment(job)
    assert not list(tmp_path.rglob("pwned"))
