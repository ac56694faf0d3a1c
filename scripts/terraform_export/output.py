"""The folder of exports, which each run replaces whole."""
from __future__ import annotations

import fcntl
import json
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import ExportError


class Output:
    """The folder of exports. Work in progress is kept under `.terraform`, where ingest never looks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.private = path / ".terraform" / "tfreach-export"
        self.staged, self.logs, self.discarded = (self.private / name for name in ("staged", "logs", "discarded"))
        self.manifest = self.private / "written.json"
        self.staging_lock = threading.Lock()
        for folder in (path, self.private):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.lock = (self.private / "lock").open("w")
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ExportError(f"another export is writing to {path}") from None
        self.written: list[str] = json.loads(self.manifest.read_text()) if self.manifest.exists() else []
        for folder in (self.staged, self.logs, self.discarded):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()

    def require_free(self, names: list[str]) -> None:
        for name in names:
            if name not in self.written and os.path.lexists(self.path / name):
                raise ExportError(f"{self.path / name} is not an earlier export: move it, or choose another --out")

    @contextmanager
    def draft(self, name: str) -> Iterator[Path]:
        """A folder to write one export in, which is staged unless an exception ends the writing."""
        with tempfile.TemporaryDirectory(dir=self.discarded) as folder:
            yield Path(folder)
            with self.staging_lock:  # One export may lie inside another.
                (self.staged / name).mkdir(parents=True, exist_ok=True)
                entries = os.listdir(folder)
                if any(os.path.lexists(self.staged / name / entry) for entry in entries):
                    raise ExportError("another workspace has this name: give one another in tfreach.hcl")
                for entry in entries:
                    Path(folder, entry).rename(self.staged / name / entry)

    def remember(self, names: list[str]) -> None:
        draft = self.manifest.with_suffix(".new")
        draft.write_text(json.dumps(sorted(set(names))))
        draft.replace(self.manifest)

    def publish(self) -> None:
        """Swap whole directories, so that no reader sees part of an export or files of two runs together."""
        for path in self.staged.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        names = os.listdir(self.staged)
        self.require_free(names)
        self.remember(self.written + names)
        for name in {*self.written, *names}:
            with suppress(FileNotFoundError):
                (self.path / name).rename(self.discarded / name)
            if name in names:
                (self.staged / name).rename(self.path / name)
        self.remember(names)
        shutil.rmtree(self.discarded)
