"""Runs the examples of README.md and docs/, and follows their links.

A page's examples run in order, from a stand-in for the repository's root, on a store of examples/estate. A page whose
first command ingests one of the examples starts with no store.
- In a ```console block, each `$ ` line is a shell command. What follows it must be its stdout, or its stdout and then
  its stderr. A line `...` stands for any lines, and `...` within a line for any text. Where nothing follows, any output
  will do. The command may fail only where the page shows an `error:`.
- A ```sql block goes to `tfreach sql`, a statement at a time, with a word for each parameter.
- A ```sh block is not run.
"""
import os
import re
import shutil
import sqlite3
import subprocess
import textwrap
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(str(path.relative_to(ROOT)) for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


def statements(script):
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    if statement.strip():
        yield statement


def examples_of(text):
    """(command, its input, the output that the page shows)"""
    for language, block in FENCE.findall(text):
        block = textwrap.dedent(block)
        if language == "sql":
            for statement in statements(block):
                names = sorted(set(re.findall(r"[ (]:(\w+)", statement)))
                yield "tfreach sql" + "".join(f" -p {name}=network" for name in names), statement, ""
        elif language == "console":
            before, *parts = COMMAND.split(block)
            assert not before.strip(), f"a console block starts with `$ `:\n{block}"
            yield from ((command, "", shown) for command, shown in zip(parts[::2], parts[1::2]))


def matches(shown, printed):
    def lines(text):
        return [line.rstrip() for line in text.strip("\n").splitlines()]

    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
                      for line in lines(shown))
    return re.fullmatch(pattern, "".join(line + "\n" for line in lines(printed))) is not None


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if re.search("```(console|sql)", (ROOT / page).read_text())])
def test_examples_print_what_the_page_shows(page, tfreach, estate_store, tmp_path):
    for folder in ("examples", "tests", "scripts", "schema"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    (tmp_path / "build").mkdir()
    (tmp_path / "build/tfreach").symlink_to(tfreach.binary)
    environment = {**os.environ, "PATH": f"{tmp_path / 'build'}:{os.environ['PATH']}", "TFREACH_DB": ""}
    examples = list(examples_of((ROOT / page).read_text()))
    if not re.search(r"tfreach ingest examples/(estate/?|checkout|bucket .*)$", examples[0][0]):
        shutil.copy(estate_store, tmp_path / "tfreach.db")

    for command, stdin, shown in examples:
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], input=stdin, cwd=tmp_path, env=environment,
                              capture_output=True, text=True, timeout=120)
        account = f"{page}: $ {command}\n{stdin}--- shown\n{shown}--- stdout\n{done.stdout}--- stderr\n{done.stderr}"
        assert done.returncode in ((1,) if "error:" in shown and "error:" in done.stderr else (0, 2)), account
        if shown.strip():
            assert any(matches(shown, done.stdout + rest) for rest in ("", done.stderr, "\n" + done.stderr)), account


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", (ROOT / page).read_text()))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), f"{page}: there is no {path}"
        assert not anchor or anchor in anchors_of(target), f"{page}: {path or page} has no heading #{anchor}"


@pytest.mark.parametrize("page, command", [("docs/commands.md", "manual"), ("docs/columns.md", "schema")])
def test_generated_pages_are_fresh(page, command, tfreach, estate_store):
    fresh = tfreach.run(command, "--format", "markdown", "--db", estate_store).stdout
    assert (ROOT / page).read_text() == fresh, f"{page} is stale: run scripts/docs"


@pytest.mark.parametrize("shown, printed, expected", [
    ("a\nb\n", "a\nb  \n", True),
    ("a\n", "a\nb\n", False),
    ("a\n...\nd\n", "a\nb\nc\nd\n", True),
    ("a\n...\nd\n", "a\nd\ne\n", False),
    ("is ... old.\n", "is 7 h old.\n", True),
    ("is ... old.\n", "is 7\nh old.\n", False),
    ("a.c\n", "abc\n", False),
])
def test_shown_output_must_match(shown, printed, expected):
    assert matches(shown, printed) == expected


def test_the_picture_shows_what_preview_prints(tfreach):
    tfreach.ingest(ROOT / "examples/bucket", "--source", ROOT / "examples/checkout")
    printed = tfreach.run("preview", ROOT / "examples/pull-request", "--from", ROOT / "examples/checkout").stdout
    picture = ElementTree.parse(ROOT / "docs/images/preview.svg")
    _, *shown = ("".join(line.itertext()) for line in picture.findall("{*}text"))
    assert shown == [line for line in printed.splitlines() if line], "the picture is stale: run scripts/docs"
