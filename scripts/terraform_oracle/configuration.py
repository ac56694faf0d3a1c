"""A random root module of `terraform_data` resources, with its child modules.

A block refers only to blocks written before it, so there is never a cycle.
"""
from __future__ import annotations

import json
import random
from dataclasses import dataclass, replace

from .expressions import Expressions
from .module_inputs import assign
from .shapes import Record, Series, Shape, Table, Text, Value, element_of, holds, keys_of, size_of, text_paths

MAX_MODULE_DEPTH = 2
UPSTREAM_PATH = "upstream/terraform.tfstate"
UPSTREAM_STATE = {"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "oracle-upstream",
                  "outputs": {"region": {"value": "north", "type": "string"}}, "resources": []}
SETTINGS_TYPE = ('object({ name = string, peer = optional(string, "unset"), note = optional(string), '
                 'limits = optional(object({ zone = optional(string, "any") }), {}) })')
LOOSE_SETTINGS_TYPE = 'object({ name = any, peer = optional(any, "unset") })'
SETTINGS_SHAPE = Record((("name", Text()), ("peer", Text()), ("limits", Record((("zone", Text()),)))))


@dataclass(frozen=True)
class Configuration:
    """`stages` are earlier versions of main.tf, to apply first: a computed `count` must be known at plan time."""
    files: dict[str, str]
    stages: list[str]


@dataclass(frozen=True)
class Repetition:
    """A block's `count` or `for_each`, and the generator for the expressions inside that block."""
    lines: list[str]
    shape: Series | Table | None
    inside: Expressions

    @property
    def size(self) -> int:
        return size_of(self.shape) if self.shape else 1

    def of(self, instance: Shape) -> Shape:
        return replace(self.shape, element=instance) if self.shape else instance


def block(header: str, lines: list[str]) -> str:
    body = "".join(f"  {line}\n" for line in lines)
    return f"{header} {{\n{body}}}\n"


def nested(header: str, lines: list[str]) -> list[str]:
    return [f"{header} {{", *(f"  {line}" for line in lines), "}"] if lines else []


def condition(kind: str, expression: str) -> list[str]:
    return nested(kind, [f"condition = {expression}", 'error_message = "The condition does not hold."'])


class Module:
    """Writes the blocks of one module."""

    def __init__(self, rng: random.Random, files: dict[str, str], path: tuple[str, ...] = ()) -> None:
        self.rng, self.files, self.path = rng, files, path
        variables, own_files = assign(rng, is_root=not path)
        files.update({"/".join((*path, name)): text for name, text in own_files.items()})
        self.blocks = [block(f'variable "{name}"', lines) for name, lines in variables.items()]
        self.scope: list[Value] = []
        self.resources: list[Value] = []
        self.calls: list[Value] = []
        self.stages: list[str] = []
        self.instances = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def expressions(self) -> Expressions:
        return Expressions(self.rng, tuple(self.scope), depth=self.rng.choice([0, 1, 1, 2, 2, 3]))

    def source(self) -> str:
        return "\n".join(self.blocks)

    def add(self, header: str, lines: list[str], value: Value) -> Value:
        self.blocks.append(block(header, lines))
        self.scope.append(value)
        return value

    def populate(self, budget: int) -> None:
        """Add blocks until there are `budget` managed instances."""
        while (room := budget - self.instances) > 0:
            roll = self.rng.random() if self.scope else 1
            if roll < 0.2:
                self.add_local()
            elif roll < 0.29:
                self.add_data_source()
            elif roll < 0.47 and room > 1 and len(self.path) < MAX_MODULE_DEPTH:
                self.add_call(min(room, 6))
            else:
                self.add_resource(room)

    def repetition(self, room: int) -> Repetition:
        outside, roll = self.expressions(), self.rng.random()
        size = self.rng.randint(1, min(room, 3))
        if roll < 0.45:
            return Repetition([], None, outside)
        if roll < 0.5:
            return Repetition(["count = var.legacy ? 1 : 0"], Series(0), replace(outside, counted=True))
        if roll < 0.65:
            count = self.rng.choice([f"{size}", f"var.enabled ? {size} : 0"])
            return Repetition([f"count = {count}"], Series(size), replace(outside, counted=True))
        if roll < 0.75:
            keys = outside.some_keys(size)
            return self.repeat_over(Value(f"toset({json.dumps(keys)})", Table(keys)), outside)
        source = self.computed_collection(outside)
        if size_of(source.shape) > min(room, 3):
            return Repetition([], None, outside)
        return self.repeat_over(source, outside)

    def computed_collection(self, outside: Expressions) -> Value:
        """Something to repeat over. In a child module it uses only what is known before the module is applied."""
        self.stages.append(self.source())
        repeated = [value for value in self.resources + self.calls
                    if isinstance(value.shape, (Series, Table)) and size_of(value.shape)]
        if repeated and self.chance(0.55):
            return self.rng.choice(repeated)
        scope = [value for value in self.scope if not self.path or value.code.startswith("var.")]
        known = replace(outside, scope=tuple(scope), depth=self.rng.choice([0, 1]))
        return known.table() if self.chance(0.6) else known.series()

    @staticmethod
    def repeat_over(source: Value, outside: Expressions) -> Repetition:
        if isinstance(source.shape, Table):
            inside = replace(outside, focus=Value("each.value", source.shape.element), each_keys=source.shape.keys)
            return Repetition([f"for_each = {source.code}"], source.shape, inside)
        focus = Value(f"({source.code})[count.index]", element_of(source.shape))
        return Repetition([f"count = length({source.code})"], Series(size_of(source.shape)),
                          replace(outside, focus=focus, counted=True))

    def depends_on(self, probability: float) -> list[str]:
        targets = self.resources + self.calls
        if not targets or not self.chance(probability):
            return []
        chosen = self.rng.sample(targets, min(len(targets), self.rng.choice([1, 1, 2])))
        return [f"depends_on = [{', '.join(target.code for target in chosen)}]"]

    def add_local(self) -> None:
        name, value = f"l{len(self.blocks)}", self.expressions().argument()
        self.add("locals", [f"{name} = {value.code}"], Value(f"local.{name}", value.shape))

    def add_resource(self, room: int) -> None:
        name, repetition = f"r{len(self.blocks)}", self.repetition(room)
        arguments = {argument: repetition.inside.argument()
                     for argument, probability in (("input", 0.85), ("triggers_replace", 0.4))
                     if self.chance(probability)}
        fields: list[tuple[str, Shape]] = [("id", Text()), *((key, value.shape) for key, value in arguments.items())]
        if "input" in arguments:
            fields.append(("output", arguments["input"].shape))
        lines = repetition.lines + [f"{key} = {value.code}" for key, value in arguments.items()]
        lines += self.depends_on(0.12) + nested("lifecycle", self.lifecycle(repetition, arguments))
        resource = Value(f"terraform_data.{name}", repetition.of(Record(tuple(fields))))
        self.resources.append(self.add(f'resource "terraform_data" "{name}"', lines, resource))
        self.instances += repetition.size

    def lifecycle(self, repetition: Repetition, arguments: dict[str, Value]) -> list[str]:
        lines = []
        targets = [resource for resource in self.resources if size_of(resource.shape)]
        if targets and self.chance(0.25):
            triggers = [self.trigger(self.rng.choice(targets), repetition) for _ in range(self.rng.choice([1, 1, 2]))]
            lines.append(f"replace_triggered_by = [{', '.join(triggers)}]")
        if arguments and self.chance(0.18):
            name = self.rng.choice(list(arguments))
            part = self.rng.choice(text_paths(arguments[name].shape))
            lines.append("ignore_changes = " + self.rng.choice(["all", f"[{name}]", *[f"[{name}{part}]"] * 3]))
        if self.chance(0.1):
            lines.append("create_before_destroy = true")
        if self.chance(0.02):
            lines.append("prevent_destroy = true")
        if self.chance(0.1):
            lines += condition("precondition", f"var.enabled && {repetition.inside.true()}")
        if self.chance(0.05):
            lines += condition("postcondition", 'self.id != ""')
        return lines

    def trigger(self, target: Value, repetition: Repetition) -> str:
        """A whole resource, one instance, an attribute, or a part of one."""
        code, keys = target.code, keys_of(target.shape)
        if not isinstance(target.shape, Record) and self.chance(0.25):
            return code
        if keys:
            paired = repetition.inside.each_keys and set(repetition.inside.each_keys) <= set(keys)
            code += "[each.key]" if paired else f'["{self.rng.choice(keys)}"]'
        elif isinstance(target.shape, Series):
            aligned = repetition.inside.counted and repetition.size <= target.shape.size
            code += "[count.index]" if aligned else f"[{self.rng.randrange(target.shape.size)}]"
        instance = element_of(target.shape)
        assert isinstance(instance, Record)
        name, shape = self.rng.choice(instance.fields)
        return code + self.rng.choice(["", f".{name}", f".{name}{self.rng.choice(text_paths(shape))}"])

    def add_data_source(self) -> None:
        name, repetition = f"d{len(self.blocks)}", self.repetition(2)
        lines = repetition.lines + ['backend = "local"', f'config = {{ path = "{UPSTREAM_PATH}" }}']
        outputs: tuple[tuple[str, Shape], ...] = (("region", Text()),)
        fields: list[tuple[str, Shape]] = []
        if self.chance(0.6):
            lines.append(f"defaults = {{ extra = {repetition.inside.text()} }}")
            outputs += (("extra", Text()),)
            fields.append(("defaults", Record((("extra", Text()),))))
        lines += self.depends_on(0.4)
        if self.chance(0.15):
            lines += nested("lifecycle", condition("postcondition", 'self.outputs.region != ""'))
        shape = repetition.of(Record((("outputs", Record(outputs)), *fields)))
        self.add(f'data "terraform_remote_state" "{name}"', lines, Value(f"data.terraform_remote_state.{name}", shape))

    def add_call(self, room: int) -> None:
        name, repetition = f"m{len(self.blocks)}", self.repetition(room)
        child = Module(self.rng, self.files, (*self.path, name))
        lines = [f'source = "./{name}"', *repetition.lines]
        lines += [child.add_variable(f"in{index}", repetition.inside) for index in range(self.rng.randint(1, 3))]
        self.stages.append(self.source())
        child.populate(self.rng.randint(1, min(3, room // max(repetition.size, 1))))
        outputs = tuple(child.add_output(f"out{index}") for index in range(self.rng.randint(1, 3)))
        self.files["/".join((*child.path, "main.tf"))] = child.source()
        call = Value(f"module.{name}", repetition.of(Record(outputs)))
        self.calls.append(self.add(f'module "{name}"', lines + self.depends_on(0.25), call))
        self.instances += repetition.size * child.instances

    def add_variable(self, name: str, caller: Expressions) -> str:
        """Declare a variable, and return the caller's argument for it."""
        optional = self.rng.choice(["", ", peer = <text>", ", peer = null", ", limits = { zone = <text> }",
                                    ", note = <text>", ", undeclared = <text>"])
        settings = f"{{ name = <text>{optional} }}"
        constraint, value = self.rng.choice([
            ("string", Value(caller.text())), ("list(string)", caller.series()), ("map(string)", caller.table()),
            (SETTINGS_TYPE, Value(caller.fill(settings), SETTINGS_SHAPE)),
            (f"map({SETTINGS_TYPE})", Value(caller.fill(f"{{ a = {{ name = <text> }}, b = {settings} }}"),
                                            Table(("a", "b"), SETTINGS_SHAPE))),
            ("list(any)", Value(caller.fill("[<text>, 7]"), Series(2))),
            ("map(any)", Value(caller.fill("{ a = <text>, b = true }"), Table(("a", "b")))),
            ("tuple([string, any])", Value(caller.fill("[<text>, <text>]"), Series(2))),
            (LOOSE_SETTINGS_TYPE, Value(caller.fill(settings), Record(SETTINGS_SHAPE.fields[:2]))),
            ("set(string)", Value(caller.series().code)), ("any", caller.anything())])
        lines = [f"type = {constraint}"]
        if self.chance(0.1):
            lines += condition("validation", f"var.{name} != null")
        # The size and the order of a set depend on its values, so it is read only as a whole.
        code = f'join(",", var.{name})' if constraint == "set(string)" else f"var.{name}"
        self.add(f'variable "{name}"', lines, Value(code, value.shape))
        return f"{name} = {value.code}"

    def add_output(self, name: str) -> tuple[str, Shape]:
        own = [value for value in self.resources + self.calls if holds(value.shape, (Text,))]
        expressions = replace(self.expressions(), focus=self.rng.choice(own))
        value = self.rng.choice(own) if self.chance(0.15) else expressions.anything()
        self.blocks.append(block(f'output "{name}"', [f"value = {value.code}", *self.depends_on(0.1)]))
        return name, value.shape


def generate(seed: int) -> Configuration:
    rng = random.Random(seed)
    files = {UPSTREAM_PATH: json.dumps(UPSTREAM_STATE)}
    root = Module(rng, files)
    root.populate(rng.randint(12, 20))
    root.add_output("result")
    if root.chance(0.2):
        root.blocks.append(block('check "health"', condition("assert", f"var.enabled && {root.expressions().true()}")))
    files["main.tf"] = root.source()
    return Configuration(files, list(dict.fromkeys(root.stages)))
