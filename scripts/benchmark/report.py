"""Prints each ratio beside its target, as soon as it is known."""
from collections.abc import Callable

from .measure import Cost


def seconds(value: float) -> str:
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.1f} ms"


def megabytes(value: float) -> str:
    return f"{value / 1e6:.1f} MB"


class Report:
    def __init__(self) -> None:
        self.missed = 0

    def heading(self, text: str) -> None:
        print(f"\n{text}", flush=True)

    def ratio(self, work: str, value: float, base: float, target: float, unit: Callable[[float], str],
              note: str = "") -> None:
        """The target is the highest ratio that passes."""
        met = value <= target * base
        self.missed += not met
        print(f"  {work:<34} {unit(value):>9} / {unit(base):>9} = {value / base:>7.4g}   target {target:<4g} "
              f"{'met' if met else 'MISSED':<6}   {note}".rstrip(), flush=True)

    def time(self, work: str, cost: Cost, base: Cost, target: float) -> None:
        self.ratio(work, cost.wall, base.wall, target, seconds,
                   f"CPU {seconds(cost.cpu):>9} / {seconds(base.cpu):>9} = {cost.cpu / base.cpu:.3g}")

    def memory(self, work: str, peak: float, base: float, target: float) -> None:
        self.ratio(work, peak, base, target, megabytes)
