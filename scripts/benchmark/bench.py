"""What the rows share: the settings of a run, and inputs that are written once, when first needed."""
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .fleet import write_fleet
from .monolith import write_monolith
from .report import Report
from .store import Store

TEAMS = 300
ALL_TEAMS = 1_000
MONOLITH_TEAMS = 200


@dataclass
class Bench:
    binary: Path
    directory: Path
    scale: float
    rounds: int
    release: Path | None = None  # the binary of release 1.0.0
    report: Report = field(default_factory=Report)

    def scaled(self, size: int, least: int = 1) -> int:
        return max(least, round(size * self.scale))

    def store(self, name: str) -> Store:
        return Store(self.binary, self.directory / f"{name}.db")

    @property
    def teams(self) -> int:
        return self.scaled(TEAMS)

    @cached_property
    def fleet(self) -> Path:
        return write_fleet(self.directory / "fleet", range(self.teams))

    @cached_property
    def further_teams(self) -> Path:
        """With the fleet, they make 3,000 workspaces."""
        return write_fleet(self.directory / "further-teams", range(self.teams, self.scaled(ALL_TEAMS, least=2)))

    @cached_property
    def tenfold_fleet(self) -> Path:
        return write_fleet(self.directory / "tenfold-fleet", range(10 * self.teams))

    @cached_property
    def monolith(self) -> Path:
        return write_monolith(self.directory / "monolith", self.scaled(MONOLITH_TEAMS))

    @cached_property
    def tenfold_monolith(self) -> Path:
        return write_monolith(self.directory / "tenfold-monolith", 10 * self.scaled(MONOLITH_TEAMS))
