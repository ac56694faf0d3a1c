"""The answers that one argument got, and the letters that they come to."""

from dataclasses import dataclass, field
from typing import Iterable

from .catalogue import MAY_UPDATE, NO_ANSWER, Fact
from .scenes import CONDITIONAL, NO_CHANGE, UPDATE, Outcome
from .schema import Node


@dataclass
class Trials:
    unknown: list[Outcome] = field(default_factory=list)
    element_unknown: list[Outcome] = field(default_factory=list)
    known: list[Outcome] = field(default_factory=list)

    def fact(self, node: Node, others: Iterable[Fact] = ()) -> Fact:
        """`others` are facts that this one must cover too, as a block's covers its arguments'."""
        whole = _letters(self.unknown)
        element = _letters(self.element_unknown)
        known = _letters(self.known)
        for other in others:
            element.append(other.on_unknown)
            known.append(other.on_change)
        # The legacy SDK takes a wholly unknown optional, computed collection for an unset one, which only puts the
        # update off to the next plan. Calling that conditional would suggest that it may force replacement.
        if _verdict(element) == UPDATE:
            whole = [letter for letter in whole if letter != NO_CHANGE]
        return Fact(_doubting_no_change(node, _verdict(whole + element)), _doubting_no_change(node, _verdict(known)),
                    side_effects=self._side_effects())

    def _side_effects(self) -> tuple[str, ...]:
        kinds = [[outcome.unknowns for outcome in _trusted(outcomes) if outcome.action == UPDATE]
                 for outcomes in (self.unknown, self.element_unknown)]
        updates = kinds[0] + kinds[1]
        repeated = any(len(kind) > 1 for kind in kinds)  # One scene cannot show that something always happens.
        return tuple(name if repeated and all(name in unknowns for unknowns in updates) else name + "?"
                     for name in sorted(set().union(*updates)))


def _trusted(outcomes: list[Outcome]) -> list[Outcome]:
    """A scene that plans something by itself counts only where no quiet one answered."""
    return [outcome for outcome in outcomes if outcome.quiet] or outcomes


def _letters(outcomes: list[Outcome]) -> list[str]:
    return [outcome.letter for outcome in _trusted(outcomes)]


def _doubting_no_change(node: Node, verdict: str) -> str:
    """A provider mostly ignores an argument because of another's value (`throughput` on a magnetic disk)."""
    return NO_ANSWER if verdict == NO_CHANGE and not node.write_only else verdict


def _verdict(letters: Iterable[str]) -> str:
    distinct = set(letters) - {NO_ANSWER}
    if len(distinct) > 1:
        return MAY_UPDATE if distinct <= {UPDATE, NO_CHANGE, MAY_UPDATE} else CONDITIONAL
    return distinct.pop() if distinct else NO_ANSWER
