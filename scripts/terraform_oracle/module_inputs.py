"""The variables and data files that every generated module has, and the ways in which they are given their values.

The values are the same in every module, so the forms of expressions.py can rely on them. Each is written as another
type than its variable's, so that it comes out right only after Terraform's conversion.
"""
from __future__ import annotations

import json
import random
from dataclasses import dataclass
from typing import Any

# In the order in which they override each other.
VAR_FILES = ("terraform.tfvars", "terraform.tfvars.json", "a.auto.tfvars.json", "b.auto.tfvars")

DATA_FILES = {
    "key.txt": "b\n",
    "data/settings.json": '{"key": "b", "slot": 1, "on": true, "nothing": null}\n',
    "data/settings.yaml": "base: &base\n  key: b\n  slot: 1\ncopy: *base\nenabled: yes\nquoted: 'no'\n"
                          "keys:\n  - b\n  - a\n",
    "templates/first.tftpl": "host=${first}\n",
    "templates/choice.tftpl": "%{ if on }${first}%{ else }${second}%{ endif }",
    "templates/lines.tftpl": "%{ for item in items ~}\npeer ${item}\n%{ endfor ~}\n",
}


@dataclass(frozen=True)
class Variable:
    name: str
    constraint: str
    value: Any
    overridden: Any  # what it has wherever something later takes precedence


def variables(rng: random.Random) -> list[Variable]:
    slot = rng.randrange(3)
    return [
        Variable("enabled", "bool", rng.choice([True, "true"]), False),
        Variable("legacy", "bool", rng.choice([False, "false"]), True),
        Variable("slot", "number", rng.choice([slot, str(slot)]), slot + 1),
        Variable("zones", "set(string)", ["b", 9, "a", "b", 10], ["z"]),
        Variable("mixed", "list(any)", [1, "a", True], [0]),
        Variable("tiers",
                 "map(object({ slot = optional(number, 1), key = optional(string), on = optional(bool, true) }))",
                 {"bare": {}, "full": {"slot": "0", "key": "b", "on": "false"}},
                 {"bare": {"slot": 0, "on": False}, "full": {}}),
    ]


def var_file(name: str, values: dict[str, Any]) -> str:
    if name.endswith(".json"):
        return json.dumps(values, indent=2) + "\n"
    return "".join(f"{variable} = {json.dumps(value)}\n" for variable, value in values.items())


def assign(rng: random.Random, is_root: bool) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The lines of each variable's block, and the module's files. Only a root module has var files."""
    blocks: dict[str, list[str]] = {}
    given: dict[str, dict[str, Any]] = {}
    for variable in variables(rng):
        names = sorted(rng.sample(VAR_FILES, rng.choice([0, 1, 1, 2]) if is_root else 0), key=VAR_FILES.index)
        for name in names:
            given.setdefault(name, {})[variable.name] = variable.value if name == names[-1] else variable.overridden
        blocks[variable.name] = [f"type = {variable.constraint}"]
        if not names or rng.random() < 0.7:
            blocks[variable.name].append(f"default = {json.dumps(variable.overridden if names else variable.value)}")
    return blocks, {**DATA_FILES, **{name: var_file(name, values) for name, values in given.items()}}
