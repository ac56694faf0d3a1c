"""A stand-in for a root module, in which Terraform can read the state with no provider.

`init` installs the providers of the configuration before it opens the backend, and every other command wants those of
the lock file. So the stand-in has no lock file, and of the source only the backend and what its settings may refer to.
All else is a symbolic link, so that `path = "../states/app.tfstate"` or `-var-file=envs/prod.tfvars` means the same.
"""
from __future__ import annotations

import hashlib
import os
import re
import shutil
from pathlib import Path

from .backend import BACKEND_BLOCKS, LOCAL_STATE, data_directory
from .flags import partition
from .source import SOURCE_SUFFIXES, source_files, with_only

KEPT_BLOCKS = {*BACKEND_BLOCKS, ("terraform", "encryption"), ("variable",), ("locals",)}


def stand_in_for(root: Path, scratch: Path) -> Path:
    """It repeats the root's whole path, which leaves room for links to what lies above."""
    root = root.resolve()
    return scratch / hashlib.sha256(os.fsencode(root)).hexdigest()[:16] / root.relative_to(root.anchor)


def link_entries(directory: Path, copy: Path, names: list[str]) -> None:
    for name in names:
        if not os.path.lexists(copy / name):
            (copy / name).symlink_to(directory / name)


def levels_above(root: Path, stand_in: Path, words: list[str]) -> int:
    """How far above the root a relative path in the settings can lead."""
    given = [root / flag.partition("=")[2] for flag in partition(words, ["backend-config"]).flags]
    texts = [path.read_text(errors="replace") for path in source_files(stand_in) + given if os.path.isfile(path)]
    return max((run.count("..") for text in texts + words for run in re.findall(r"(?:\.\./)+", text)), default=0)


def prepare_stand_in(root: Path, scratch: Path, words: list[str]) -> Path:
    """`words` are the arguments of the command that will run there."""
    stand_in = stand_in_for(root, scratch)
    if not stand_in.exists():
        (stand_in / ".terraform").mkdir(parents=True)
        for file in source_files(root):
            (stand_in / file.name).write_text(with_only(file, KEPT_BLOCKS), encoding="utf-8")
        link_entries(root, stand_in, [name for name in os.listdir(root)
                                      if not name.startswith(".terraform") and not name.endswith(SOURCE_SUFFIXES)])
        # The root may have been initialised with settings that no file holds.
        saved = data_directory(root) / LOCAL_STATE
        if saved.is_file() and not partition(words, ["backend-config"]).flags:
            shutil.copy(saved, stand_in / ".terraform")
    for above, copy in list(zip(root.parents, stand_in.parents))[:levels_above(root, stand_in, words)]:
        link_entries(above, copy, os.listdir(above))
    return stand_in
