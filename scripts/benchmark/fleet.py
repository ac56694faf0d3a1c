"""Copies examples/estate once for each team, with ids, an account, a bucket and state keys of the team's own."""
import functools
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FIRST_NIGHT = EXAMPLES / "estate"
NEXT_NIGHT = EXAMPLES / "estate-next-night"
WORKSPACES = ("app", "network", "storage")

# An EC2 id's digits and the start of a UUID, then the other things that two teams cannot share.
OWN = re.compile(r'((?<=-)[0-9a-f]{17}\b|\b[0-9a-f]{8}(?=-[0-9a-f]{4}-)|123456789012|"prod/|acme-order-exports)')
TIMESTAMP = re.compile(r'"timestamp":"[^"]*"')


def own(word: str, team: int) -> str:
    names = {"123456789012": str(10 ** 11 + team), '"prod/': f'"team-{team}/', "acme-order-exports": f"{word}-{team}"}
    return names.get(word) or hashlib.sha1(f"{team}{word}".encode()).hexdigest()[:len(word)]


@functools.cache
def pieces(file: Path) -> list[str]:
    """Text to keep and words to replace, by turns."""
    return OWN.split(file.read_text())


def copy_of(file: Path, team: int) -> str:
    parts = list(pieces(file))
    words = {word: own(word, team) for word in set(parts[1::2])}
    parts[1::2] = [words[word] for word in parts[1::2]]
    return "".join(parts)


@functools.cache
def files_of(workspace: str, night: Path, with_source: bool) -> dict[Path, Path]:
    files = {Path(name): night / workspace / name for name in ("plan.json", "graph.dot")}
    source = (FIRST_NIGHT / workspace).rglob("*.tf") if with_source else ()
    return files | {file.relative_to(FIRST_NIGHT / workspace): file for file in source}


def write_workspace(root: Path, team: int, workspace: str, night: Path = FIRST_NIGHT, with_source: bool = True) -> None:
    for name, file in files_of(workspace, night, with_source).items():
        copy = root / f"team-{team}" / workspace / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(copy_of(file, team))


def write_fleet(root: Path, teams: Iterable[int], night: Path = FIRST_NIGHT, with_source: bool = True) -> Path:
    for team in teams:
        for workspace in WORKSPACES:
            write_workspace(root, team, workspace, night, with_source)
    return root


def write_bucket_and_checkout(root: Path, teams: Iterable[int]) -> tuple[Path, Path]:
    """The fleet as raw states, and as one checkout."""
    states, source = EXAMPLES / "bucket/prod", EXAMPLES / "checkout"
    for team in teams:
        for example, folder, pattern in ((states, "bucket", "*.tfstate"), (source, "checkout", "*.tf*")):
            for file in example.rglob(pattern):
                copy = root / folder / f"team-{team}" / file.relative_to(example)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(copy_of(file, team))
    return root / "bucket", root / "checkout"


def plans_in(root: Path) -> list[Path]:
    return sorted(root.glob("*/*/plan.json"))


def set_timestamps(root: Path, time: str) -> None:
    for plan in plans_in(root):
        plan.write_text(TIMESTAMP.sub(f'"timestamp":"{time}"', plan.read_text()))
