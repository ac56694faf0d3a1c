"""Random edits of a generated estate.

An edit need not leave a valid configuration: Terraform says what it comes to, and a failed plan is an answer too.
"""
from __future__ import annotations

import copy
import json
import posixpath
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from .configuration import Module, Repetition, block, condition, nested
from .estates import Estate
from .expressions import WORDS, Expressions
from .module_inputs import VAR_FILES, var_file
from .shapes import Text, size_of

Item = TypeVar("Item")
BLOCK = re.compile(r"^(\w+)([^\n]*) \{\n.*?^\}\n", re.MULTILINE | re.DOTALL)
WORD = re.compile("|".join(WORDS))
PREFIXES = {"resource": "", "data": "data.", "module": "module.", "variable": "var.", "output": "output."}
OTHER_VALUES = {"enabled": [False, True], "legacy": [True], "slot": [0, 1, 2, 5],
                "zones": [["b", 9, "a", 10, "c"], [10, "a", "b", 9], ["a"]], "mixed": [[1, "b", True], [0, "a", True]],
                "tiers": [{"bare": {"slot": 0}, "full": {"slot": 0, "key": "b", "on": False}},
                          {"bare": {"on": True}, "full": {"slot": 0, "key": "a", "on": False}}]}
# By file, an old text and its replacement.
DATA_EDITS = {
    "key.txt": [("b", "a"), ("b\n", "b\n\n")],
    "data/settings.json": [('"b"', '"a"'), ('"slot": 1', '"slot": 0'), ("true", "false"), (", ", ",\n "), ("}", "")],
    "data/settings.yaml": [("key: b", "key: a"), ("slot: 1", "slot: 0"), ("yes", "no"), ("'no'", "no"),
                           ("  - b\n  - a", "  - a\n  - b"), ("keys:", "# The keys.\nkeys:")],
    "templates/first.tftpl": [("host", "node"), ("${first}", "${second}"), ("${first}", "${ first }"),
                              ("first", "third")],
    "templates/choice.tftpl": [("if on", "if !on"), ("${second}", "none")],
    "templates/lines.tftpl": [("peer", "node"), ("${item}", "${upper(item)}")],
}


class DoesNotApply(Exception):
    """The estate has nothing that this kind of edit could change."""


@dataclass(frozen=True)
class Block:
    file: str
    kind: str
    labels: tuple[str, ...]
    text: str

    @property
    def address(self) -> str:
        return f"local.{self.text.split()[2]}" if self.kind == "locals" else PREFIXES[self.kind] + ".".join(self.labels)

    @property
    def mention(self) -> re.Pattern[str]:
        return re.compile(re.escape(self.address) + r"\b")

    def argument(self, name: str) -> str | None:
        """Its expression, if that is on one line."""
        found = re.search(rf"^  {name} = (?!<<)(.*)$", self.text, re.MULTILINE)
        return found[1] if found else None

    @property
    def is_single(self) -> bool:
        return not re.search(r"^  (count|for_each) = ", self.text, re.MULTILINE)


class Editor:
    """Each method in KINDS makes one edit of `files`."""

    def __init__(self, rng: random.Random, estate: Estate) -> None:
        self.rng, self.estate, self.files = rng, estate, dict(estate.files)

    def pick(self, items: Sequence[Item]) -> Item:
        if not items:
            raise DoesNotApply
        return self.rng.choice(items)

    def blocks(self, *kinds: str) -> list[Block]:
        return [Block(file, found[1], tuple(re.findall(r'"(\w+)"', found[2])), found[0])
                for file, text in self.files.items() if file.endswith("main.tf")
                for found in BLOCK.finditer(text) if found[1] in kinds]

    def root_blocks(self, *kinds: str) -> list[Block]:
        return [one for one in self.blocks(*kinds) if posixpath.dirname(one.file) in self.estate.roots]

    def is_read(self, target: Block) -> bool:
        return bool(target.mention.search(self.files[target.file]))

    def rewrite(self, target: Block, text: str) -> Block:
        self.files[target.file] = self.files[target.file].replace(target.text, text, 1)
        return replace(target, text=text)

    def append(self, file: str, header: str, lines: list[str]) -> None:
        self.files[file] += "\n" + block(header, lines)

    def set_argument(self, target: Block, name: str, code: str | None) -> Block:
        line = f"  {name} = {code}\n" if code else ""
        if (old := target.argument(name)) is not None:
            return self.rewrite(target, target.text.replace(f"  {name} = {old}\n", line, 1))
        if f"  {name} = <<" in target.text:
            raise DoesNotApply
        return self.rewrite(target, target.text.replace("{\n", "{\n" + line, 1))

    def add_rule(self, target: Block, lines: list[str]) -> Block:
        if "=" in lines[0] and lines[0].split()[0] in target.text:
            raise DoesNotApply
        text = target.text if "  lifecycle {" in target.text else target.text[:-2] + "  lifecycle {\n  }\n}\n"
        rule = "".join(f"    {line}\n" for line in lines)
        return self.rewrite(target, text.replace("  lifecycle {\n", "  lifecycle {\n" + rule))

    def redirect(self, target: Block, code: str) -> None:
        """Make the expressions that read the block read `code`. What takes only an address is left alone."""
        lines = self.files[target.file].splitlines(keepends=True)
        self.files[target.file] = "".join(line if re.match(r"\s*(depends_on|replace_triggered_by) ", line)
                                          else target.mention.sub(code, line) for line in lines)

    def root_of(self, target: Block) -> Module:
        return self.estate.roots[posixpath.dirname(target.file)]

    def expressions_before(self, target: Block) -> Expressions:
        """Over what stands before a block of a root module, so that there is no cycle."""
        earlier = self.files[target.file].partition(target.text)[0]
        scope = [value for value in self.root_of(target).scope
                 if re.search(rf'[" ]{value.code.removesuffix(".outputs").split(".")[-1]}[" ]', earlier)]
        return Expressions(self.rng, tuple(scope), depth=self.rng.choice([0, 1, 2]))

    def change_word(self, target: Block) -> Block:
        word = self.pick(list(WORD.finditer(target.text)))
        return self.rewrite(target, f"{target.text[:word.start()]}ivory{target.text[word.end():]}")

    def change_argument(self, target: Block) -> Block:
        if WORD.search(target.text) and self.rng.random() < 0.7:
            return self.change_word(target)
        return self.set_argument(target, "triggers_replace", '"again"')

    def literal(self) -> None:
        self.change_word(self.pick(self.blocks("resource", "module", "data")))

    def argument(self) -> None:
        target = self.pick(self.root_blocks("resource"))
        name = self.pick(["input", "triggers_replace"])
        old, new = target.argument(name), self.expressions_before(target).text()
        if old is None:
            self.set_argument(target, name, new)
        elif self.is_read(target):
            self.set_argument(target, name, f"[{old}, {new}][{self.pick([0, 0, 1])}]")
        else:
            self.set_argument(target, name, self.pick([new, None, "null", f"[{old}]"]))

    def function(self) -> None:
        old, new = self.pick([("upper(", "lower("), ("sha1(", "md5("), ('join(","', 'join(";"'), ("reverse(", "sort("),
                              ("0, 8)", "0, 4)"), ("[0]", "[1]"), ("var.enabled", "var.legacy"), ('"%s:%s"', '"%s=%s"'),
                              ("].id", "].output"), (".output", ".input"), ("tolist(", "sort("), (" != ", " == ")])
        target = self.pick([one for one in self.blocks("resource", "locals", "module", "output") if old in one.text])
        self.rewrite(target, target.text.replace(old, new, 1))

    def local(self) -> None:
        target = self.pick(self.blocks("locals"))
        is_text = target in self.root_blocks("locals") and any(
            value.code == target.address and isinstance(value.shape, Text) for value in self.root_of(target).scope)
        if is_text:
            self.set_argument(target, target.address.removeprefix("local."), self.expressions_before(target).text())
        else:
            self.change_word(target)

    def some_variable(self, blocks: list[Block]) -> Block:
        return self.pick([one for one in blocks if one.labels[0] in OTHER_VALUES and self.is_read(one)])

    def other_value(self, variable: Block) -> object:
        values = OTHER_VALUES[variable.labels[0]]
        assert isinstance(values, list)
        return self.pick(values)

    def variable_default(self) -> None:
        target = self.some_variable(self.blocks("variable"))
        self.set_argument(target, "default", json.dumps(self.other_value(target)))

    def var_file(self) -> None:
        target = self.some_variable(self.root_blocks("variable"))
        name, value = target.labels[0], self.other_value(target)
        file = posixpath.join(posixpath.dirname(target.file), self.pick(VAR_FILES))
        if file.endswith(".json"):
            self.files[file] = var_file(file, {**json.loads(self.files.get(file, "{}")), name: value})
        else:
            others = re.sub(rf"(?m)^{name} = .*\n", "", self.files.get(file, ""))
            self.files[file] = others + var_file(file, {name: value})

    def data_file(self) -> None:
        file, name = self.pick([(file, name) for file, text in self.files.items() for name in DATA_EDITS
                                if file.endswith("main.tf") and name in text])
        path = posixpath.join(posixpath.dirname(file), name)
        self.files[path] = self.files[path].replace(*self.pick(DATA_EDITS[name]), 1)

    def count(self) -> None:
        target = self.pick([one for one in self.blocks("resource", "module", "data") if one.argument("count")])
        old = target.argument("count")
        self.set_argument(target, "count", self.pick([f"({old}) + 1", f"({old}) + 1", f"max(({old}) - 1, 0)"]))

    def for_each(self) -> None:
        target = self.pick([one for one in self.blocks("resource", "module", "data") if one.argument("for_each")])
        old = target.argument("for_each") or ""
        if old.startswith("toset("):
            forms = [f'setunion({old}, ["new"])', f"toset(slice(sort({old}), 1, length({old})))"]
        else:
            forms = [f"merge({old}, {{ new = values({old})[0] }})", f"{{ for k, v in {old} : upper(k) => v }}",
                     f"{{ for k, v in {old} : k => v if k != keys({old})[0] }}"]
        self.set_argument(target, "for_each", self.pick(forms))

    def add_count(self) -> None:
        """Terraform moves a resource to `[0]` by itself, but not a module."""
        target = self.pick([one for one in self.blocks("resource", "module") if one.is_single])
        self.set_argument(target, "count", self.pick(["1", "2"]))
        self.files[target.file] = target.mention.sub(f"{target.address}[0]", self.files[target.file])
        if self.rng.random() < 0.3:
            self.append(target.file, "moved", [f"from = {target.address}", f"to = {target.address}[0]"])

    def count_to_for_each(self) -> None:
        target = self.pick([one for one in self.blocks("resource", "module")
                            if (one.argument("count") or "").isdigit()])
        size = int(target.argument("count") or "")
        keys = {f"k{index}": index for index in range(size)}
        text = target.text.replace(f"count = {size}", f"for_each = {json.dumps(keys)}")
        self.rewrite(target, text.replace("count.index", "each.value"))
        self.redirect(target, f"values({target.address})")
        right_crossed_or_none: list[list[str]] = [list(keys), list(keys), list(reversed(keys)), []]
        for index, key in enumerate(self.pick(right_crossed_or_none)):
            self.append(target.file, "moved", [f"from = {target.address}[{index}]", f'to = {target.address}["{key}"]'])

    def add_block(self) -> None:
        directory = self.pick(list(self.estate.roots))
        root = copy.deepcopy(self.estate.roots[directory])
        root.rng, root.files, known = self.rng, {}, len(root.blocks)
        self.pick([lambda: root.add_resource(3), lambda: root.add_call(4), root.add_data_source])()
        if len(root.blocks) > known and root.blocks[-1].split("\n")[0] in self.files[f"{directory}/main.tf"]:
            raise DoesNotApply
        self.files.update({f"{directory}/{path}": text for path, text in root.files.items()})
        self.files[f"{directory}/main.tf"] += "\n" + "\n".join(root.blocks[known:])

    def take_away(self, *kinds: str) -> Block:
        target = self.pick([one for one in self.blocks(*kinds) if not self.is_read(one)])
        return self.rewrite(target, "")

    def remove_block(self) -> None:
        self.take_away("resource", "module", "data")

    def removed(self) -> None:
        target = self.take_away("resource", "module")
        rule = nested("lifecycle", [f"destroy = {self.pick(['false', 'false', 'true'])}"])
        self.append(target.file, "removed", [f"from = {target.address}", *rule])

    def rename_block(self, target: Block) -> str:
        name = target.address.split(".")[-1]
        self.rewrite(target, re.sub(rf'(["\s]){name}(" \{{| =)', rf"\1{name}_new\2", target.text, count=1))
        self.files[target.file] = target.mention.sub(f"{target.address}_new", self.files[target.file])
        return f"{target.address}_new"

    def rename(self) -> None:
        self.rename_block(self.pick(self.blocks("resource", "module")))

    def moved(self) -> None:
        target = self.pick(self.blocks("resource", "module"))
        self.append(target.file, "moved", [f"from = {target.address}", f"to = {self.rename_block(target)}"])

    def import_block(self) -> None:
        file = f"{self.pick(list(self.estate.roots))}/main.tf"
        name = f"adopted{self.rng.randrange(1000)}"
        lines = self.pick(["", "", 'input = "amber"', 'triggers_replace = "amber"']).splitlines()
        if self.rng.random() < 0.5:
            self.append(file, "import", [f"to = terraform_data.{name}", 'id = "existing"'])
        else:
            lines = ['for_each = toset(["a", "b"])', *lines]
            self.append(file, "import", ['for_each = toset(["a"])', f"to = terraform_data.{name}[each.key]",
                                         'id = "existing-${each.key}"'])
        self.append(file, f'resource "terraform_data" "{name}"', lines)

    def lifecycle(self) -> None:
        rule = self.pick(["ignore_changes = all", "ignore_changes = [input]", "ignore_changes = [triggers_replace]",
                          "create_before_destroy = true", "prevent_destroy = true"])
        self.change_argument(self.add_rule(self.pick(self.blocks("resource")), [rule]))

    def drop_rule(self) -> None:
        rule = re.compile(r"(?m)^    (ignore_changes|replace_triggered_by|prevent_destroy|create_before_destroy) .*\n")
        target = self.pick([one for one in self.blocks("resource") if rule.search(one.text)])
        target = self.rewrite(target, rule.sub("", target.text))
        if self.rng.random() < 0.5:
            self.change_argument(target)

    def trigger(self) -> None:
        target = self.pick(self.root_blocks("resource"))
        earlier = self.expressions_before(target)
        cause = self.pick([value for value in self.root_of(target).resources
                           if value in earlier.scope and size_of(value.shape)])
        root = copy.copy(self.root_of(target))
        root.rng = self.rng
        self.add_rule(target, [f"replace_triggered_by = [{root.trigger(cause, Repetition([], None, earlier))}]"])
        self.change_argument(self.pick([one for one in self.blocks("resource")
                                        if (one.file, one.address) == (target.file, cause.code)]))

    def depends_on(self) -> None:
        """A data source waits for a resource that changes, or that loses an instance."""
        target = self.pick(self.blocks("resource"))
        if target.argument("count") and self.rng.random() < 0.7:
            self.set_argument(target, "count", f"max(({target.argument('count')}) - 1, 0)")
        else:
            self.change_argument(target)
        name = f"late{self.rng.randrange(1000)}"
        self.append(target.file, f'data "terraform_remote_state" "{name}"', [
            'backend = "local"', 'config = { path = "upstream/terraform.tfstate" }',
            f"depends_on = [{target.address}]"])

    def output(self) -> None:
        target = self.pick(self.pick([self.root_blocks("output"), self.blocks("output")]))
        roll = self.rng.random()
        if roll < 0.15:
            self.rewrite(target, "")
        elif roll < 0.55 and target in self.root_blocks("output"):
            self.set_argument(target, "value", self.expressions_before(target).text())
        else:
            self.change_word(target)

    def sensitive(self) -> None:
        target = self.pick([one for one in self.blocks("variable", "output", "resource")
                            if one.kind != "variable" or self.is_read(one)])
        if target.kind != "resource":
            self.set_argument(target, "sensitive", "false" if target.argument("sensitive") else "true")
        elif old := target.argument("input"):
            self.set_argument(target, "input", f"sensitive({old})")

    def module_source(self) -> None:
        """One call gets a copy of its module, which may differ."""
        target = self.pick(self.blocks("module"))
        source = json.loads(target.argument("source") or "")
        old = posixpath.normpath(posixpath.join(posixpath.dirname(target.file), source))
        self.set_argument(target, "source", f'"{source}_v2"')
        self.files.update({f"{old}_v2{path.removeprefix(old)}": text for path, text in self.files.items()
                           if path.startswith(old + "/")})
        if self.rng.random() < 0.8:
            self.change_argument(self.pick([one for one in self.blocks("resource")
                                            if one.file.startswith(old + "_v2")]))

    def refactor(self) -> None:
        roll = self.rng.random()
        if roll < 0.4:
            self.rename_block(self.pick(self.blocks("locals", "data")))
        elif roll < 0.6:
            target = self.rewrite(moved := self.pick(self.blocks("resource", "locals", "module")), "# Moved.\n")
            other = target.file.replace("main.tf", "other.tf")
            self.files[other] = self.files.get(other, "") + moved.text
        else:
            target = self.pick([one for one in self.blocks("resource") if one.is_single and one.argument("input")])
            name = f"extracted{self.rng.randrange(1000)}"
            self.append(target.file, "locals", [f"{name} = {target.argument('input')}"])
            self.set_argument(target, "input", f"local.{name}")

    def mistake(self) -> None:
        target = self.pick(self.blocks("resource"))
        self.set_argument(target, "triggers_replace", self.pick([
            "local.nothing", "var.nothing", "terraform_data.nothing.id", "module.nothing.out0", "var.mixed[7]",
            'var.tiers["absent"]', 'tonumber("ivory")', 'file("${path.module}/absent.txt")', '"unclosed', "upper()",
            "no_such_function(1)", "each.key", "count.index", f"{target.address}[*].id", "var.tiers.bare.absent"]))

    def wrong_call(self) -> None:
        target = self.pick(self.blocks("module"))
        self.set_argument(target, *self.pick([("in0", None), ("absent", "1"), ("slot", '"ivory"'), ("slot", "2")]))

    def cycle(self) -> None:
        target = self.pick([one for one in self.blocks("resource") if self.is_read(one)])
        reader = self.pick([one for one in self.blocks("resource", "locals")
                            if one.file == target.file and target.mention.search(one.text)])
        self.set_argument(target, "triggers_replace", reader.address)

    def check(self) -> None:
        if self.rng.random() < 0.5:
            target = self.pick([one for one in self.blocks("variable") if one.labels == ("slot",)])
            lines = condition("validation", f"var.slot {self.pick(['<', '>='])} {self.pick([0, 1, 3])}")
            self.rewrite(target, target.text[:-2] + "".join(f"  {line}\n" for line in lines) + "}\n")
        else:
            target = self.pick(self.root_blocks("resource"))
            earlier = self.expressions_before(target)
            test = f"var.enabled && {self.pick([earlier.true, earlier.false])()}"
            self.add_rule(target, condition(self.pick(["precondition", "postcondition"]), test))

    def unknown_count(self) -> None:
        file, name = self.pick(self.blocks("resource")).file, f"fresh{self.rng.randrange(1000)}"
        self.append(file, f'resource "terraform_data" "{name}"', ['input = "amber"'])
        self.append(file, f'resource "terraform_data" "{name}_reader"', [self.pick([
            'count = X.id == "" ? 0 : 1', "for_each = toset([X.id])", "for_each = { a = X.id }",
            "count = length([X.id])", "count = length(X.input) - 4", "count = length(X.output) - 4",
        ]).replace("X", f"terraform_data.{name}")])


# Each kind of edit, and how often it is made.
KINDS: dict[Callable[[Editor], None], int] = {
    Editor.literal: 8, Editor.argument: 5, Editor.function: 4, Editor.local: 4, Editor.variable_default: 4,
    Editor.var_file: 3, Editor.data_file: 4, Editor.count: 3, Editor.for_each: 3, Editor.add_count: 2,
    Editor.count_to_for_each: 3, Editor.add_block: 3, Editor.remove_block: 2, Editor.removed: 2, Editor.rename: 3,
    Editor.moved: 3, Editor.import_block: 1, Editor.lifecycle: 4, Editor.drop_rule: 2, Editor.trigger: 3,
    Editor.depends_on: 2, Editor.output: 4, Editor.sensitive: 1, Editor.module_source: 3, Editor.refactor: 3,
    Editor.mistake: 2, Editor.wrong_call: 1, Editor.cycle: 1, Editor.check: 2, Editor.unknown_count: 1,
}


def random_edit(rng: random.Random, estate: Estate) -> tuple[str, dict[str, str]]:
    """The name of an edit, or now and then of two together, and all the files after it."""
    while True:
        editor = Editor(rng, estate)
        kinds = rng.choices(list(KINDS), list(KINDS.values()), k=rng.choice([1, 1, 1, 2]))
        try:
            for kind in kinds:
                kind(editor)
        except DoesNotApply:
            continue
        if editor.files != estate.files:
            return " and ".join(kind.__name__ for kind in kinds), editor.files
