"""Runs commands so that a signal or a timeout ends them."""
from __future__ import annotations

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from .errors import ExportError


class Processes:
    """The running Terraform commands, each in its own process group so that its providers end with it."""

    def __init__(self, timeout: float | None) -> None:
        self.timeout = timeout
        self.stopped = False
        self.running: set[int] = set()

    def stop(self, *_: object) -> None:
        self.stopped = True
        for group in list(self.running):
            self.kill(group)

    @staticmethod
    def kill(group: int) -> None:
        with suppress(ProcessLookupError):  # Nothing is lost: no command here holds a lock or writes a state.
            os.killpg(group, signal.SIGKILL)

    def run(self, step: str, command: list[str], directory: Path,
            environment: dict[str, str]) -> tuple[int, bytes, bytes]:
        if self.stopped:
            raise ExportError("interrupted")
        with subprocess.Popen(command, cwd=directory, env=environment, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
            self.running.add(process.pid)
            try:
                stdout, stderr = process.communicate(timeout=0 if self.stopped else self.timeout)
            except subprocess.TimeoutExpired:
                self.kill(process.pid)
                raise ExportError(f"{step} did not end within --timeout") from None
            finally:
                self.running.discard(process.pid)
        if process.returncode < 0:
            raise ExportError("interrupted" if self.stopped else f"{step} ended on signal {-process.returncode}")
        return process.returncode, stdout, stderr
