"""Reduces the answers of a survey to the entries of one catalogue line."""

from dataclasses import dataclass
from typing import Iterable

from .scenes import CONDITIONAL, NO_CHANGE, UPDATE, Outcome
from .schema import COMPUTED, Node
from .survey import Survey, Trials
from .values import Path

MAY_UPDATE, NO_ANSWER, NOT_APPLICABLE = "M", "?", "-"


@dataclass(frozen=True)
class Fact:
    on_unknown: str
    on_change: str
    when_unset: str
    unknowns: tuple[str, ...] = ()

    def entry(self, node: Node) -> str:
        spread = ">" + ",".join(self.unknowns) if self.unknowns else ""
        return f"{'.'.join(node.path)}:{node.role}{self.on_unknown}{self.on_change}{self.when_unset}{spread}"


def entries(survey: Survey) -> list[str]:
    facts: dict[Path, Fact] = {}
    for block in reversed(survey.entered):  # Inner blocks first: a block's fact draws on its arguments'.
        for node in block.children.values():
            facts[node.path] = _fact(survey, node, facts)
    return sorted(facts[node.path].entry(node) for block in survey.entered for node in block.children.values()
                  if facts[node.path] != facts.get(block.path) or _is_cut_off(node, facts))


def _is_cut_off(node: Node, facts: dict[Path, Fact]) -> bool:
    return bool(node.nesting and node.settable and node.children) and not _inner_facts(node, facts)


def _inner_facts(node: Node, facts: dict[Path, Fact]) -> list[Fact]:
    return [facts[child.path] for child in node.children.values() if child.path in facts]


def _fact(survey: Survey, node: Node, facts: dict[Path, Fact]) -> Fact:
    seen = survey.stage.when_unset.get(node.path, set())
    when_unset = NOT_APPLICABLE if node.required else min(seen) if len(seen) == 1 else NO_ANSWER
    if node.role == COMPUTED:
        return Fact(NOT_APPLICABLE, NOT_APPLICABLE, when_unset)
    if _is_cut_off(node, facts):  # Whatever is said of this block would be inherited by all that is in it.
        return Fact(NO_ANSWER, NO_ANSWER, NO_ANSWER)
    trials = survey.trials[node.path]
    inner = [fact for fact in _inner_facts(node, facts) if fact.on_change != NOT_APPLICABLE]
    changes = [outcome.letter for outcome in _trusted(trials.known)] + [fact.on_change for fact in inner]
    return Fact(_on_unknown(node, trials, inner), _doubting_no_change(node, _verdict(changes)), when_unset,
                _spread(trials))


def _trusted(outcomes: list[Outcome]) -> list[Outcome]:
    """A scene that plans something by itself counts only where no quiet one answered."""
    return [outcome for outcome in outcomes if outcome.quiet] or outcomes


def _on_unknown(node: Node, trials: Trials, inner: list[Fact]) -> str:
    whole = [outcome.letter for outcome in _trusted(trials.unknown)]
    element = [outcome.letter for outcome in _trusted(trials.element_unknown)] + [fact.on_unknown for fact in inner]
    # The legacy SDK takes a wholly unknown optional, computed collection for an unset one, which only puts the
    # update off to the next plan. Calling that conditional would suggest that it may force replacement.
    if _verdict(element) == UPDATE:
        whole = [action for action in whole if action != NO_CHANGE]
    return _doubting_no_change(node, _verdict(whole + element))


def _doubting_no_change(node: Node, verdict: str) -> str:
    """A provider mostly ignores an argument because of another's value (`throughput` on a magnetic disk)."""
    return NO_ANSWER if verdict == NO_CHANGE and not node.write_only else verdict


def _verdict(actions: Iterable[str]) -> str:
    distinct = set(actions) - {NO_ANSWER}
    if len(distinct) > 1:
        return MAY_UPDATE if distinct <= {UPDATE, NO_CHANGE, MAY_UPDATE} else CONDITIONAL
    return distinct.pop() if distinct else NO_ANSWER


def _spread(trials: Trials) -> tuple[str, ...]:
    kinds = [[outcome.unknowns for outcome in _trusted(outcomes) if outcome.action == UPDATE]
             for outcomes in (trials.unknown, trials.element_unknown)]
    updates = kinds[0] + kinds[1]
    repeated = any(len(kind) > 1 for kind in kinds)  # One scene cannot show that something always happens.
    return tuple(name if repeated and all(name in unknowns for unknowns in updates) else name + "?"
                 for name in sorted(set().union(*updates)))
