"""Reads literal settings from HCL and its JSON form: enough to find a root module's backend."""
from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

SOURCE_SUFFIXES = (".tf", ".tf.json", ".tofu", ".tofu.json")
# In JSON a label looks like one more nested block.
LABELLED_BLOCKS = {("terraform", "backend")}
HCL_TOKEN = re.compile(r"""
    (?:\#|//)[^\n]* | /\*.*?\*/ | <<-?(\w+)\r?\n.*?^\s*\1\s*?$
  | (?P<token> "(?:\\. | \$\{(?:[^{}"]|"[^"\n]*")*\} | [^"\\\n])*" | [\w-]+ | [{}=\n] )
""", re.VERBOSE | re.DOTALL | re.MULTILINE)


class Setting(NamedTuple):
    """A block with its first label, or an argument with its value if that is one string."""
    path: tuple[str, ...]  # such as ("terraform", "backend", "path")
    value: str


def files_ending(directory: Path, suffixes: tuple[str, ...]) -> list[Path]:
    return sorted(path for path in directory.iterdir()
                  if path.name.endswith(suffixes) and not path.name.startswith(".") and path.is_file())


def source_files(directory: Path) -> list[Path]:
    return files_ending(directory, SOURCE_SUFFIXES)


def hcl_settings(text: str) -> Iterator[Setting]:
    blocks: list[str] = []
    words: list[str] = []
    for token in filter(None, (match["token"] for match in HCL_TOKEN.finditer(text + "\n"))):
        if token not in "{}\n":
            words.append(token)
            continue
        name, *rest = words or [""]
        if rest[:1] == ["="]:
            rest = rest[1:] if len(rest) == 2 and rest[1].startswith('"') else []
        if name:
            yield Setting((*blocks, name), "".join(rest[:1]).strip('"'))
        if token == "{":
            blocks.append(name)
        elif token == "}":
            del blocks[-1:]
        words = []


def json_members(value: Any) -> list[tuple[str, Any]]:
    """The JSON syntax allows a list of objects wherever it allows one."""
    bodies = value if isinstance(value, list) else [value]
    return [member for body in bodies if isinstance(body, dict) for member in body.items()]


def json_settings(body: Any, blocks: tuple[str, ...] = ()) -> Iterator[Setting]:
    for name, content in json_members(body):
        path = (*blocks, name)
        labelled = json_members(content) if path in LABELLED_BLOCKS else [("", content)]
        for label, value in labelled:
            if value is not None:
                yield Setting(path, value if isinstance(value, str) else label)
                yield from json_settings(value, path)


def settings(path: Path) -> list[Setting]:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        return list(json_settings(json.loads(text)) if path.suffix == ".json" else hcl_settings(text))
    except (OSError, ValueError):  # Terraform reports a broken file later, and better.
        return []


def hcl_with_only(text: str, kept: Collection[tuple[str, ...]]) -> Iterator[str]:
    blocks: list[tuple[str, int]] = []  # those that are open, each with where it starts
    first: re.Match[str] | None = None  # the first word of the line
    for match in HCL_TOKEN.finditer(text):
        token = match["token"]
        if token == "{":
            blocks.append((first["token"], first.start()) if first else ("", 0))
        elif token == "}" and blocks:
            path, start = tuple(name for name, _ in blocks), blocks.pop()[1]
            if path in kept:
                around = path[:-1]
                yield "".join(f"{name} {{\n" for name in around) + text[start:match.end()] + "\n}" * len(around) + "\n"
        if token:
            first = None if token in "{}\n" else first or match


def json_with_only(body: Any, kept: Collection[tuple[str, ...]], blocks: tuple[str, ...] = ()) -> list[Any]:
    above = {path[:-1] for path in kept}
    return [{name: content if (*blocks, name) in kept else json_with_only(content, kept, (*blocks, name))}
            for name, content in json_members(body) if (*blocks, name) in {*kept, *above}]


def with_only(path: Path, kept: Collection[tuple[str, ...]]) -> str:
    """The text of a file, less all blocks but those at these paths."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if path.suffix != ".json":
        return "".join(hcl_with_only(text, kept))
    try:
        return json.dumps(json_with_only(json.loads(text), kept))
    except ValueError:  # Terraform reports a broken file better.
        return text
