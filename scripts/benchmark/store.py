"""The binary under test, bound to one store."""
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .measure import BenchError, Cost, Word, run, run_with_peak


@dataclass(frozen=True)
class Store:
    binary: Path
    file: Path

    def command(self, *arguments: Word) -> list[Word]:
        return [self.binary, "--db", self.file, *arguments]

    def ingest(self, *arguments: Word, **expected: int) -> Cost:
        """The keywords say how many workspaces must be `added`, `changed` or `unchanged`."""
        cost, output = run_with_peak(self.command("ingest", "--json", *arguments))
        found = Counter(workspace["status"] for workspace in json.loads(output)["workspaces"])
        if any(found[status] != count for status, count in expected.items()):
            raise BenchError(f"ingesting {arguments[-1]} gave {dict(found)} in place of {expected}")
        return cost

    def ingest_anew(self, *arguments: Word) -> Cost:
        for file in self.file.parent.glob(f"{self.file.name}*"):
            file.unlink()
        return self.ingest(*arguments)

    def ask(self, *arguments: Word) -> Cost:
        return run(self.command(*arguments))[0]

    def ask_with_peak(self, *arguments: Word) -> Cost:
        return run_with_peak(self.command(*arguments))[0]

    def answer(self, *arguments: Word) -> Any:
        return json.loads(run(self.command(*arguments, "--json"))[1])

    def count(self, view: str) -> int:
        return int(self.answer("sql", f"SELECT count(*) AS n FROM {view}")["rows"][0]["n"])

    def size(self) -> int:
        return sum(file.stat().st_size for file in (self.file, Path(f"{self.file}-wal")) if file.exists())
