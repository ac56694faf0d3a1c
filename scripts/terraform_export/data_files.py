"""Copies the files that a configuration reads with `file`, `fileset`, `templatefile` and their kin.

Only evaluation tells which those are, so this takes each file that a string in the source could name:
"${path.module}/envs/${var.env}.yaml" takes `envs/*.yaml`, and a string that names a directory of data takes all of it.

The copy, `.terraform/checkout`, is laid out as the checkout is. Beside it `checkout.json` has the absolute paths of the
checkout (`top`) and the root module (`root`), and each module's directory by its key (`modules`). It also lists all
else that the copied directories held (`omitted`), so that ingest can tell a file that is missing from one left behind.
"""
from __future__ import annotations

import glob
import itertools
import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from .source import SOURCE_SUFFIXES, source_files

COPY = Path(".terraform/checkout")
MAX_FILE_BYTES = 8 << 20
MAX_BYTES = 64 << 20
MAX_FILES = 5000

FILE_CALL = re.compile(r"\b(templatefile|file|fileset|fileexists|filebase64\w*|filemd5|filesha\d+)\s*\(")
# It looks ahead, since one string may stand in the interpolation of another.
PATH_STRING = re.compile(r"""(?=\\?"((?:\$\{[^{}"\n]*\}|[\w./*?{},@+\ -]){1,300})\\?")""")
MODULE_PATH = re.compile(r"^\$\{path\.(module|root|cwd)\}/")
ANY_TEXT = re.compile(r"(\$?\{[^{}]*\})+")
NOT_DATA = re.compile(r"^\.terra|^\.git$|\.tfstate|\.tfplan$|^tfplan$")


def top_of_checkout(root: Path, directories: list[Path]) -> Path:
    repositories = [above for above in (root, *root.parents) if (above / ".git").exists()]
    return repositories[0] if repositories else Path(os.path.commonpath([root, *directories]))


def patterns(text: str, root: Path, module: Path) -> Iterator[str]:
    for string in sorted(set(PATH_STRING.findall(text))):
        start = MODULE_PATH.match(string)
        pattern = ANY_TEXT.sub("*", MODULE_PATH.sub("", string))
        if re.search(r"\w", pattern) and not pattern.startswith("/"):  # A bare "*" is mostly a policy's wildcard.
            for base in {root, module} if not start else {module if start[1] == "module" else root}:
                yield os.path.normpath(os.path.join(glob.escape(str(base)), pattern))


class Copy:
    def __init__(self, top: Path, target: Path) -> None:
        self.top, self.target = top, target
        self.directories: set[Path] = set()
        self.files: set[Path] = set()
        self.bytes = 0

    def is_inside(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return path.is_relative_to(self.top) and real.is_relative_to(self.top) and ".git" not in real.parts

    def add_directory(self, path: Path) -> None:
        if self.is_inside(path) and path.is_dir():
            self.directories.update(above for above in (path, *path.parents) if above.is_relative_to(self.top))
            (self.target / path.relative_to(self.top)).mkdir(parents=True, exist_ok=True)

    def add_file(self, path: Path) -> None:
        if path in self.files or NOT_DATA.search(path.name) or path.name.endswith(SOURCE_SUFFIXES):
            return
        if not (self.is_inside(path) and self.is_inside(path.parent) and path.is_file() and os.access(path, os.R_OK)):
            return
        size = path.stat().st_size
        if size <= min(MAX_FILE_BYTES, MAX_BYTES - self.bytes) and len(self.files) < MAX_FILES:
            self.add_directory(path.parent)
            shutil.copyfile(path, self.target / path.relative_to(self.top))
            self.files.add(path)
            self.bytes += size

    def add_tree(self, path: Path) -> None:
        """A directory with source in it is a module, and no directory of data."""
        for directory, inner, names in itertools.islice(os.walk(path), MAX_FILES):
            if NOT_DATA.search(Path(directory).name) or any(name.endswith(SOURCE_SUFFIXES) for name in names):
                inner.clear()
                continue
            self.add_directory(Path(directory))
            for name in sorted(names):
                self.add_file(Path(directory, name))

    def add_matches(self, pattern: str) -> None:
        for path in map(Path, sorted(itertools.islice(glob.iglob(pattern, recursive=True), MAX_FILES))):
            if self.is_inside(path):
                self.add_tree(path)
                self.add_file(path)

    def omitted(self) -> dict[str, str]:
        def kind(path: Path) -> str:
            if not self.is_inside(path):
                return "unknown"
            return "file" if path.is_file() else "directory" if path.is_dir() else "unknown"

        paths = {path for directory in self.directories for path in directory.iterdir()}
        return {str(path.relative_to(self.top)): kind(path) for path in sorted(paths - self.files - self.directories)}


def copy_data_files(root: Path, modules: dict[str, str], var_files: list[Path], target: Path) -> None:
    """`modules` has each one's directory, relative to the root module, by its key."""
    root = root.resolve()
    directories = sorted({Path(os.path.normpath(root / name)) for name in modules.values() if (root / name).is_dir()})
    texts = [(directory, path.read_text(errors="replace")) for directory in directories
             for path in source_files(directory)]
    if not any(FILE_CALL.search(text) for _, text in texts):
        return
    texts += [(root, path.read_text(errors="replace")) for path in var_files]
    copy = Copy(top_of_checkout(root, directories), target / COPY)
    for directory in directories:
        copy.add_directory(directory)
    for pattern in sorted({each for directory, text in texts for each in patterns(text, root, directory)}):
        copy.add_matches(pattern)
    manifest = {"top": str(copy.top), "root": str(root), "modules": modules, "omitted": copy.omitted()}
    (target / COPY).with_suffix(".json").write_text(json.dumps(manifest))
