"""A scene is a made-up configuration with a state that agrees with it. Changes are tried against scenes."""

import collections
from dataclasses import dataclass
from typing import Any, Iterator, TypeVar

from .catalogue import LEFT_DEFAULT, LEFT_EMPTY, LEFT_UNKNOWN, NO_ANSWER
from .drafts import Draft, alternatives, mend, render
from .planner import Complaint, Plan, Planner
from .samples import Samples, flat_path, subject_of
from .schema import Node
from .states import applied, propose
from .values import UNKNOWN, Path, differs_at, has_unknown

REPLACE, UPDATE, NO_CHANGE, CONDITIONAL = "R", "U", "N", "C"

_Member = TypeVar("_Member")

_MAX_CRASHES = 8  # Each costs a restart of the provider.
_MAX_REFUSED_SCENES = 40
_MAX_SCENE_ARGUMENTS = 150
_MAX_MENDS = 4
_MAX_ATTEMPTS = 8
_MAX_LESSONS = 6
_MAX_SETTLING_PLANS = 4


@dataclass
class Scene:
    draft: Draft
    samples: Samples
    prior: Any
    baseline: Any  # What is planned with nothing changed; the prior state, if the scene is quiet.
    forced: set[Path]  # The paths that force replacement even with nothing changed.
    api_calls: int

    @property
    def quiet(self) -> bool:
        """Whether the provider plans no change until the probe makes one."""
        return bool(self.baseline == self.prior)


@dataclass
class Outcome:
    action: str
    quiet: bool
    unknowns: frozenset[str]  # Top-level attributes that turned unknown, besides the one changed.
    changed: frozenset[Path]  # Those of the changed arguments whose planned value changed too.
    forced: frozenset[Path]  # The paths that force replacement, without their indexes.
    asked_api: bool

    @property
    def letter(self) -> str:
        """A provider that was refused a look-up may decide otherwise once it gets an answer."""
        return CONDITIONAL if self.asked_api else self.action


class Stage:
    """Builds the scenes of one resource type, and notes what each create leaves in unset attributes."""

    def __init__(self, planner: Planner, resource_type: str) -> None:
        self._planner, self._type = planner, resource_type
        self.root = planner.schema(resource_type)
        self.samples = Samples(self.root)
        self.when_unset: dict[Path, set[str]] = collections.defaultdict(set)
        self.plans = self.crashes = 0
        self.complaints: list[Complaint] = []
        self.spreading: set[str] = set()  # Top-level arguments whose updates have had side effects.
        self._refused_scenes = 0
        self._invented_state_crashes = False
        self._fatal: set[tuple[tuple[Path, ...], str]] = set()

    def learn_values(self, draft: Draft) -> None:
        for _ in range(_MAX_LESSONS):
            if not self.samples.learn(self._validate(draft)):
                break

    def valid(self, draft: Draft, keep: Path) -> Draft:
        for _ in range(_MAX_MENDS):
            complaints = self._validate(draft)
            # While two arguments conflict, a provider does not say which values they take.
            self.samples.learn([item for item in complaints if "to be one of" in item.text])
            mended = mend(self.root, draft, complaints, keep)
            if mended == draft:
                break
            draft = mended
        return draft

    def scene(self, draft: Draft, keep: Path) -> Scene | None:
        """The scene for this draft or, if the provider will not plan it, for one near it that still sets `keep`."""
        pending = [draft]
        tried: list[Draft] = []
        while pending and len(tried) < _MAX_ATTEMPTS:
            current = pending.pop(0)
            tried.append(current)
            config = render(self.root, current, self.samples)
            create = self._plan(None, config)
            if create.planned is not None:
                self._note_unset(config, create.planned)
                return self._settle(current, config, create.planned)
            if self.samples.learn(create.complaints):
                pending.insert(0, current)
                continue
            nearby = alternatives(self.root, current, create.complaints, keep, self.samples)
            pending += [item for item in nearby if item not in tried and item not in pending]
            if len(current.chosen) > _MAX_ATTEMPTS:  # A large draft has many faults: follow one way out.
                pending = [item for item in nearby if item not in tried] or pending
        # Some providers call their API only for a create, and still plan an update.
        config = render(self.root, draft, self.samples)
        guess = {name: UNKNOWN if value is None and self.root.children[name].computed else value
                 for name, value in config.items()}
        return None if create.crashed else self._settle(draft, config, guess)

    def scenes_for(self, base: Draft, nodes: list[Node]) -> Iterator[tuple[Scene, list[Node]]]:
        """Few scenes that between them set the nodes, each with its share. A group that is refused is halved."""
        size = _MAX_SCENE_ARGUMENTS
        pending = [nodes[start:start + size] for start in range(0, len(nodes), size)]
        while pending and self._refused_scenes < _MAX_REFUSED_SCENES:
            group = pending.pop(0)
            keep = next((node.path for node in group if not node.nesting), group[0].path)
            scene = self.scene(self.valid(base.adding(node.path for node in group), keep), keep)
            members = [node for node in group if scene and self.holds(scene.draft, node.path)]
            if scene and members and (not scene.forced or len(group) == 1):
                yield scene, members
                pending += filter(None, [[node for node in group if node not in members]])
            else:
                self._refused_scenes += 1
                pending += halves(group) if len(group) > 1 else []

    def create(self, draft: Draft) -> Any:
        """The object that a create would plan, or None."""
        return self._plan(None, render(self.root, draft, self.samples)).planned

    def note_create(self, draft: Draft) -> None:
        config = render(self.root, draft, self.samples)
        create = self._plan(None, config)
        if create.planned is not None:
            self._note_unset(config, create.planned)

    def attempt(self, scene: Scene, changes: dict[Path, Any]) -> Outcome | None:
        question = (tuple(changes), repr([has_unknown(value) and value for value in changes.values()]))
        if question in self._fatal:
            return None
        plan = self._plan(scene.prior, render(self.root, scene.draft.setting(changes), scene.samples))
        if plan.crashed:
            self._fatal.add(question)
        if plan.planned is None:
            return None
        tops = {path[0] for path in changes}
        forced = _forced(scene.prior, plan) - scene.forced
        if not forced and any(path[0] in tops for path in scene.forced):
            return None
        changed = frozenset(path for path in changes
                            if self.root.values_at(plan.planned, path) != self.root.values_at(scene.baseline, path))
        unknowns = frozenset(name for name, value in plan.planned.items()
                             if name not in tops and has_unknown(value) and not has_unknown(scene.baseline[name]))
        action = REPLACE if forced else UPDATE if plan.planned != scene.baseline else NO_CHANGE
        return Outcome(action, scene.quiet, unknowns, changed, frozenset(flat_path(".".join(path)) for path in forced),
                       plan.api_calls > scene.api_calls)

    def holds(self, draft: Draft, path: Path) -> bool:
        """Whether the draft sets the path, and all the blocks around it."""
        nodes = (self.root.find(path[:end + 1]) for end in range(len(path)))
        return all(node and draft.sets(node) for node in nodes)

    def _settle(self, draft: Draft, config: Any, created: Any) -> Scene | None:
        """Makes up the state that each plan would leave, and plans again, until a plan has nothing to do."""
        best = None
        for blank in (True,) if self._invented_state_crashes else (False, True):
            prior = applied(self.root, created, self.samples, blank)
            for _ in range(_MAX_SETTLING_PLANS):
                plan = self._plan(prior, config)
                if plan.planned is None:
                    if not self.samples.learn([item for item in plan.complaints if self._is_invented(item, config)]):
                        break
                    prior = applied(self.root, created, self.samples, blank)
                    continue
                scene = Scene(draft, self.samples.frozen(), prior, plan.planned, _forced(prior, plan), plan.api_calls)
                if scene.quiet:
                    return scene
                if best is None or len(scene.forced) < len(best.forced):
                    best = scene
                prior = applied(self.root, plan.planned, self.samples, blank)
                if prior == scene.prior:
                    break
            self._invented_state_crashes |= plan.crashed and not blank
        return best

    def _is_invented(self, complaint: Complaint, config: Any) -> bool:
        node = subject_of(self.root, complaint)
        return node is not None and all(value is None for value in self.root.values_at(config, node.path))

    def _note_unset(self, config: Any, planned: Any) -> None:
        pending = [(self.root, config, planned)]
        while pending:
            node, given, result = pending.pop()
            for name, child in node.children.items():
                value = result.get(name)
                if given[name] == child.unset():
                    self.when_unset[child.path].add(_left_when_unset(value))
                elif child.nesting and len(child.objects(given[name])) == len(child.objects(value)) == 1:
                    pending.append((child, child.objects(given[name])[0], child.objects(value)[0]))

    def _validate(self, draft: Draft) -> list[Complaint]:
        return self._planner.validate(self._type, render(self.root, draft, self.samples))

    def _plan(self, prior: Any, config: Any) -> Plan:
        if self.crashes >= _MAX_CRASHES:
            return Plan(crashed=True)
        plan = self._planner.plan(self._type, prior, propose(self.root, prior, config), config)
        self.plans += 1
        self.crashes += plan.crashed
        self.complaints += [item for item in plan.complaints if item not in self.complaints]
        return plan


def halves(group: list[_Member]) -> list[list[_Member]]:
    return [group[:len(group) // 2], group[len(group) // 2:]]


def _left_when_unset(planned: Any) -> str:
    if has_unknown(planned):
        return LEFT_UNKNOWN if planned is UNKNOWN else NO_ANSWER
    return LEFT_EMPTY if planned in (None, "", [], {}) else LEFT_DEFAULT


def _forced(prior: Any, plan: Plan) -> set[Path]:
    return {tuple(str(step) for step in steps) for steps in plan.requires_replace
            if steps and differs_at(prior, plan.planned, steps)}
