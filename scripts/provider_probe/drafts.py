"""Made-up configurations: which arguments are set, and how to mend one that the provider refuses."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, Iterable

from .planner import Complaint
from .samples import Samples, flat_path, shaped, subject_of, without_indexes
from .schema import Node
from .values import Path, is_within

# As a block's override: one more element than the block would have.
ONE_MORE = object()

_CONFLICT = re.compile(r"conflict|only one of|cannot be specified when|[2-9] attributes specified|"
                       r"cannot be configured together", re.IGNORECASE)
_MISSING = re.compile(r"must be specified|must be configured|no attribute specified|must have a configuration value|"
                      r"must contain at least|is required", re.IGNORECASE)
_NAME = re.compile(r"[a-z][a-z0-9_]*(?:\.[a-z0-9_]+)*")


@dataclass(frozen=True)
class Draft:
    """Required arguments are always set. `chosen` has the others, with the blocks around them.

    Each argument has at least two sample values. `side` is 0 for the first of each, such as `false`, and 1 for the
    second. A question is asked from both sides, since the answer may depend on the other arguments' values.
    """

    side: int
    chosen: frozenset[Path] = frozenset()
    overrides: dict[Path, Any] = field(default_factory=dict)

    def adding(self, paths: Iterable[Path]) -> "Draft":
        return replace(self, chosen=self.chosen | {path[:end + 1] for path in paths for end in range(len(path))})

    def dropping(self, path: Path) -> "Draft":
        return replace(self, chosen=frozenset(item for item in self.chosen if not is_within(item, path)))

    def setting(self, overrides: dict[Path, Any]) -> "Draft":
        return replace(self, overrides={**self.overrides, **overrides})

    def sets(self, node: Node) -> bool:
        return node.required or node.path in self.chosen


def render(node: Node, draft: Draft, samples: Samples, shift: int = 0) -> dict[str, Any]:
    """One object of a block, as Terraform would send it. `shift` makes a block's elements differ."""
    config = {}
    for name, child in node.children.items():
        override = draft.overrides.get(child.path)
        if not draft.sets(child):
            config[name] = child.unset()
        elif override is not None and override is not ONE_MORE:
            config[name] = override
        elif child.nesting:
            count = max(child.min_items, 1) + (override is ONE_MORE)
            config[name] = child.wrap([render(child, draft, samples, shift + index) for index in range(count)])
        else:
            config[name] = samples.value(child, draft.side + shift)
    return config


def mend(root: Node, draft: Draft, complaints: list[Complaint], keep: Path) -> Draft:
    """Drops arguments that conflict and adds those that are missing. `keep` and its blocks stay."""
    for complaint in complaints:
        subject = subject_of(root, Complaint(complaint.path, ""))
        named = _mentioned(root, complaint)
        exclusive = "exactly one of" in complaint.text.lower() and any(draft.sets(node) for node in named)
        if exclusive or _CONFLICT.search(complaint.text):
            rivals = {node.path: node for node in named + ([subject] if subject else []) if draft.sets(node)}
            ranked = sorted(rivals, key=lambda path: (not _kept(rivals[path], keep), path))
            for path in ranked[1:]:
                if not _kept(rivals[path], keep) and not is_within(path, ranked[0]):
                    draft = draft.dropping(path)
        elif _MISSING.search(complaint.text):
            wanted = named or ([subject] if subject else [])
            if "all of" in complaint.text or "specified when" in complaint.text:
                draft = draft.adding(node.path for node in wanted)
            elif not any(draft.sets(node) for node in wanted):
                draft = draft.adding(node.path for node in sorted(wanted, key=lambda node: bool(node.nesting))[:1])
    return draft


def alternatives(root: Node, draft: Draft, complaints: list[Complaint], keep: Path, samples: Samples) -> list[Draft]:
    """Drafts that may get past an error in planning. Such errors are prose, so this goes by the names in them."""
    text = " ".join(complaint.text for complaint in complaints)
    words = set(re.findall(r"[\w.-]+", text)) | set(re.findall(r"\w+", text))
    named = [node for complaint in complaints for node in _mentioned(root, complaint, keep)]
    # Prose names an argument without its block: "must specify a `capacity`" is of `sku.capacity`.
    quoted = set(re.findall(r"`(\w+)`", text)) - root.children.keys()
    named += [node for block in root.children.values() if draft.sets(block) for node in block.children.values()
              if node.name in quoted and node.settable]
    named += [node for node in (subject_of(root, complaint) for complaint in complaints) if node]
    named = [node for node in dict.fromkeys(named) if not is_within(keep, node.path)]
    found = [draft.dropping(node.path) for node in named if draft.sets(node) and not node.required]
    for node in named:
        if not node.nesting and node.path not in draft.overrides:
            choices = samples.choices(node)
            asked = [item for item in choices if str(item) in words or str(item).lower() in words]
            others = [item for item in choices if not draft.sets(node) or item != choices[draft.side % len(choices)]]
            found += [draft.adding([node.path]).setting({node.path: shaped(node.type, item)})
                      for item in ([item for item in asked if item in others] or others[-1:])[:2]]
        elif not draft.sets(node):
            found.append(draft.adding([node.path]))
    return found


def _kept(node: Node, keep: Path) -> bool:
    return node.required or is_within(keep, node.path)


def _mentioned(root: Node, complaint: Complaint, near: Path = ()) -> list[Node]:
    text = without_indexes(complaint.text).replace(".<.", ".")
    quoted = " ".join(re.findall(r'`[^`]*`|\[[^\]]*\]|with \S+', text)) if _is_relation(complaint) else ""
    scopes = [(), complaint.path[:-1], near[:-1], near]
    found = [root.find(scope + flat_path(name)) for name in _NAME.findall(quoted or text) for scope in scopes]
    return [node for node in dict.fromkeys(found) if node and node.path and node.settable]


def _is_relation(complaint: Complaint) -> bool:
    return bool((complaint.path or "[" in complaint.text)
                and (_CONFLICT.search(complaint.text) or _MISSING.search(complaint.text)))
