"""An empty answer is proven, or says why not."""
import hashlib
import itertools
import random
import re

import pytest

from raw_states import cloud_id, reader, resource, state
from source_text import s3_backend

# Sentences that say that there is nothing.
CLAIMS = re.compile(r"nothing else changes|no other change|No cycles|Nothing in the store|Nothing else holds|No links"
                    r"|No findings|No conditions|In this store|are independent|show no|No ingested plan|has no change")


def gaps(tfreach, *question):
    return [(gap["code"], gap["workspace"]) for gap in tfreach.json(*question)["coverage"]["gaps"]]


def location(name):
    return {"bucket": "states", "key": f"{name}.tfstate"}


class Stack:
    """The workspace wN. Its `first` takes the id of `last` in the one that it reads, and `last` may take first's."""

    def __init__(self, number, reads=None, chained=True):
        self.name, self.reads, self.chained = f"w{number}", reads, chained
        self.ids = {part: cloud_id("vpc", 0xabcdef000 + 16 * number + at) for at, part in enumerate(["first", "last"])}

    def source(self, backend=True):
        text = s3_backend(f"{self.name}.tfstate", "states") if backend else ""
        taken = "null"
        if self.reads:
            text += ('data "terraform_remote_state" "up" {\n  backend = "s3"\n'
                     f'  config = {{ bucket = "states", key = "{self.reads.name}.tfstate" }}\n}}\n')
            taken = "md5(data.terraform_remote_state.up.outputs.last)"
        return text + (f'resource "terraform_data" "first" {{ triggers_replace = {taken} }}\n'
                       'resource "terraform_data" "last" {\n  lifecycle {\n'
                       f'    replace_triggered_by = [{"terraform_data.first" if self.chained else ""}]\n  }}\n}}\n'
                       'output "last" { value = terraform_data.last.id }\n')

    def state(self):
        taken = self.reads and hashlib.md5(self.reads.ids["last"].encode()).hexdigest()
        objects = [resource("terraform_data.first", id=self.ids["first"], triggers_replace=taken),
                   resource("terraform_data.last", id=self.ids["last"])]
        if self.reads:
            objects.append(reader("s3", location(self.reads.name), {"last": self.reads.ids["last"]}))
        return state(*objects, last=self.ids["last"]) | {"lineage": self.name}

    def files(self, fault=None):
        source = {"no source": None, "no backend": self.source(backend=False), "syntax": self.source() + "resource {",
                  "module": self.source() + 'module "m" { source = "acme/absent/aws" }\n'}.get(fault, self.source())
        files = {"main.tf": source, "terraform.tfstate": None if fault == "no state" else self.state()}
        return {f"{self.name}/{name}": content for name, content in files.items() if content is not None}


def ingest(tfreach, write, stacks, faults=(), root="estate"):
    files = {}
    for stack, fault in itertools.zip_longest(stacks, faults):
        files |= stack.files(fault)
    folder = write(files, root)
    tfreach.ingest("--root", folder, *(folder / stack.name for stack in stacks))


@pytest.mark.parametrize("question", [
    "blast network:aws_vpc.main --fail-on gap", "blast storage:aws_db_instance.orders --attribute tags --fail-on gap",
    "why", "find vpc-00000000000000000", "dependents network:aws_vpc.main", "dependencies app", "path app network",
    "waves", "cycles", "graph", "lint", "conditions", "moves", "link", "history network:aws_vpc.main", "show app",
    "status"])
def test_a_tidy_estate_has_no_gap(estate, question):
    assert gaps(estate, *question.split()) == []


@pytest.mark.parametrize("fault, question, expected", [
    ("no source", "blast w0:terraform_data.last", [("no-source", "w1")]),
    ("no source", "blast w0:terraform_data.first", []),  # No output follows from it.
    ("no source", "cycles", [("missing-edges", "w1")]),
    ("no source", "find vpc-00000000000000000", []),
    ("syntax", "blast w0:terraform_data.last", [("no-source", "w1"), ("source-error", "w1")]),
    ("syntax", "dependents w0:terraform_data.first", []),
    ("module", "cycles", [("missing-edges", "w1"), ("module-not-installed", "w1")]),
    ("module", "cycles w0", []),
    ("module", "history w1:terraform_data.first", []),
    ("no state", "blast w0:terraform_data.last", [("no-plan-or-state", "w1")]),
    ("no state", "blast w0:terraform_data.first", [("no-plan-or-state", "w1")]),  # It may hold a pasted id.
    ("no state", "dependents w0:terraform_data.last", []),  # The source alone links the reader.
    ("no state", "dependents w0:terraform_data.first", []),
    ("no state", "find vpc-00000000000000000", [("no-plan-or-state", "w1")]),
    (None, "why", [("no-plan", "w0"), ("no-plan", "w1")]),
    (None, "blast w0:terraform_data.last", [])])
def test_only_what_bears_on_the_answer_is_a_gap(tfreach, write, fault, question, expected):
    first = Stack(0, chained=False)
    ingest(tfreach, write, [first, Stack(1, first)], [None, fault])
    assert gaps(tfreach, *question.split()) == expected


@pytest.mark.parametrize("reading", [
    {"graph.dot": 'digraph G {\n  "data.terraform_remote_state.up" [label="data.terraform_remote_state.up"];\n}\n'},
    {"main.tf": 'variable "where" {}\ndata "terraform_remote_state" "up" {\n  backend = "s3"\n  config = var.where\n}\n'
                'output "all" { value = data.terraform_remote_state.up.outputs }\n'}], ids=["graph", "source"])
def test_an_unlinked_reader_of_every_output_is_a_gap(tfreach, write, reading):
    ingest(tfreach, write, [Stack(0)])
    tfreach.ingest(write(reading, "w1"))
    for question in "blast w0:output.last", "dependents w0:terraform_data.last":
        assert gaps(tfreach, *question.split()) == [("unlinked-reader", "w1")]
    assert "?://?" not in tfreach.run("status").stdout


def test_a_reader_without_a_state_is_still_a_dependent(tfreach, write):
    first = Stack(0, chained=False)
    ingest(tfreach, write, [first, Stack(1, first)], [None, "no state"])
    rows = tfreach.json("dependents", "w0:terraform_data.last")["nodes"]
    assert ("w1", "terraform_data.first") in [(row["workspace"], row["address"]) for row in rows]


@pytest.mark.parametrize("backend, key, output, bears", [
    (False, "other", "last", True), (False, "other", "size", False), (True, "other", "last", False),
    (True, "old/w0", "last", True)])
def test_an_unlinked_reader_is_a_gap_if_it_could_read_what_changes(tfreach, write, backend, key, output, bears):
    files = Stack(0).files(None if backend else "no backend")
    files["app/terraform.tfstate"] = state(reader("s3", location(key), {output: "small"}))
    tfreach.ingest(write(files))
    assert gaps(tfreach, "blast", "w0:terraform_data.last") == ([("unlinked-reader", "app")] if bears else [])


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_gap_changes_the_headline_and_fails_the_gate(tfreach, write, form):
    ingest(tfreach, write, [Stack(0)], ["no source"])
    done = tfreach.run("blast", "terraform_data.last", "--format", form, "--fail-on", "gap", code=1)
    assert "cannot tell what else changes, as 1 gap could hide it" in done.stdout
    assert "Gap: Without the source of w0" in done.stderr and "--fail-on: found gap." in done.stderr
    tfreach.run("blast", "terraform_data.last", "--fail-on", "gap", "--detailed-exitcode", code=2)
    tfreach.run("blast", "terraform_data.last", "--fail-on", "replace")


@pytest.mark.parametrize("seed", range(6))
def test_an_answer_that_lost_something_has_a_gap_and_claims_nothing(tfreach, write, seed):
    """In random estates, what whole inputs find is either found from damaged ones, or said to be in doubt."""
    chance = random.Random(seed)
    stacks = []
    for number in range(4):
        stacks.append(Stack(number, chance.choice([None, *stacks, *stacks]), chance.random() < 0.7))
    faults = [chance.choice([None, None, "no source", "no backend", "syntax", "module", "no state"]) for _ in stacks]
    questions = {}
    for stack, fault in zip(stacks, faults):
        questions["find", stack.ids["last"]] = "owners"
        questions["dependents", f"{stack.name}:terraform_data.first"] = "nodes"
        if fault != "no state":
            questions["blast", f"{stack.name}:terraform_data.{chance.choice(['first', 'last'])}"] = "effects"

    def found(question):
        answer = tfreach.json(*question)
        return {(row["workspace"], row["address"]) for row in answer[questions[question]]}, answer["coverage"]["gaps"]

    ingest(tfreach, write, stacks, root="whole")
    whole = {question: found(question) for question in questions}
    assert not any(listed for _, listed in whole.values())
    tfreach.run("forget", *(stack.name for stack in stacks))
    ingest(tfreach, write, stacks, faults, "damaged")
    for question in questions:
        rows, listed = found(question)
        assert listed or rows >= whole[question][0], (question, faults)
        assert not (listed and CLAIMS.search(tfreach.run(*question).stdout)), (question, faults)


def test_what_only_the_source_says_is_null_without_it(tfreach, write):
    ingest(tfreach, write, [Stack(0), Stack(1)], [None, "no source"])
    assert tfreach.sql("SELECT workspace, prevent_destroy, create_before_destroy FROM nodes "
                       "WHERE address = 'terraform_data.last' ORDER BY 1") == [
        {"workspace": "w0", "prevent_destroy": 0, "create_before_destroy": 0},
        {"workspace": "w1", "prevent_destroy": None, "create_before_destroy": None}]


def test_a_guessed_link_gives_a_possible_effect_and_is_named(tfreach, write):
    server = resource("terraform_data.server", id="1", triggers_replace="prod")
    tfreach.ingest(write({
        "net/main.tf": 'terraform {\n  backend "s3" { key = "net.tfstate" }\n}\noutput "name" { value = "staging" }',
        "net/terraform.tfstate": state(name="staging") | {"lineage": "net"},
        "app/main.tf": 'data "terraform_remote_state" "up" { backend = "s3" }\n'
                       'resource "terraform_data" "server" {\n'
                       "  triggers_replace = data.terraform_remote_state.up.outputs.name\n}",
        "app/terraform.tfstate": state(reader("s3", location("net"), {"name": "prod"}), server)}))
    [effect] = tfreach.json("blast", "net:output.name")["effects"]
    assert (effect["effect"], effect["certainty"]) == ("replace", "possible")
    assert effect["reason"].endswith("by a guessed link (partial backend)")
