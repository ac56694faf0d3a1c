"""Reduces the answers of a survey to the entries of one catalogue line."""

from dataclasses import replace

from .catalogue import NO_ANSWER, NOT_APPLICABLE, Fact
from .schema import COMPUTED, Node
from .survey import Survey
from .values import Path


def entries(survey: Survey) -> list[str]:
    facts: dict[Path, Fact] = {}
    for block in reversed(survey.entered):  # Inner blocks first: a block's fact draws on its arguments'.
        for node in block.children.values():
            facts[node.path] = _fact(survey, node, facts)
    return sorted(facts[node.path].entry(node.path, node.role)
                  for block in survey.entered for node in block.children.values()
                  if facts[node.path] != facts.get(block.path) or _is_cut_off(node, facts))


def _is_cut_off(node: Node, facts: dict[Path, Fact]) -> bool:
    return bool(node.nesting and node.settable and node.children) and not _inner_facts(node, facts)


def _inner_facts(node: Node, facts: dict[Path, Fact]) -> list[Fact]:
    return [facts[child.path] for child in node.children.values() if child.path in facts]


def _fact(survey: Survey, node: Node, facts: dict[Path, Fact]) -> Fact:
    when_unset = _when_unset(survey, node)
    if node.role == COMPUTED:
        return Fact(NOT_APPLICABLE, NOT_APPLICABLE, when_unset)
    if _is_cut_off(node, facts):  # Whatever is said of this block would be inherited by all that is in it.
        return Fact()
    kept = survey.brief.kept[node.path]
    inner = [fact for fact in _inner_facts(node, facts) if fact.on_change != NOT_APPLICABLE]
    found = survey.trials[node.path].fact(node, [kept, *inner])
    effects = {effect.partition("?")[0]: effect for effect in kept.side_effects + found.side_effects}
    effects.update({name: f"{name}?{switch}" for name, switch in survey.switched.get(node.path, {}).items()})
    derived = [name for name in survey.derived.get(node.path, kept.derived) if name.rstrip("?") not in effects]
    return replace(found, when_unset=when_unset, side_effects=tuple(effects[name] for name in sorted(effects)),
                   derived=tuple(derived))


def _when_unset(survey: Survey, node: Node) -> str:
    if node.required:
        return NOT_APPLICABLE
    kept, expected = survey.brief.kept[node.path], survey.brief.expected[node.path]
    if kept != Fact():
        return kept.when_unset
    seen = survey.stage.when_unset.get(node.path, set())
    # Where another version had no single answer, the few scenes that bore out its other facts do not show one.
    varies = len(node.path) == 1 and expected != Fact() and expected.when_unset == NO_ANSWER
    return min(seen) if len(seen) == 1 and not varies else NO_ANSWER
