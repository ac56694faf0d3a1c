"""Random HCL expressions of a known shape.

A form is HCL with holes such as `<text>` or `<list>`, each filled with a new expression of that kind.
"""
from __future__ import annotations

import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from .shapes import Record, Series, Shape, Table, Text, Value, element_of, holds, keys_of, size_of, text_paths

KEYS = ("a", "b", "c", "eu.west", "x y")
WORDS = ("amber", "birch", "cedar", "delta", "ember", "flint", "grove", "heron")
# Preferred in references, since a replacement spreads through them.
COMPUTED = ("id", "output")

TEXT_FORMS = (
    '"<word>-${<text>}"', '"${<text>}/${<text>}"', '"%{ if <true> }${<text>}%{ else }${<text>}%{ endif }"',
    '"%{ for item in <items> ~} ${item},%{ endfor }"', '"%{ if <false> }${<text>}%{ endif }<word>"',
    '(<true> ? <text> : <text>)', '(<false> ? <text> : <text>)', '(<true> ? <text> : null)',
    'try(<text>, <text>)', 'try((<list>)[9], <text>)', 'try((<map>)["absent"], <text>)',
    'try({ kept = <text>, other = <text> }, null).kept', '{ kept = <text>, other = <text> }.kept',
    'coalesce(<text>, <text>)', 'coalesce(null, "", <text>)', 'lookup(<map>, "absent", <text>)',
    'element(<items>, 4)', '(<items>)[0]', 'element(<list>, length(<text>))', 'one(slice(<list>, 0, 1))',
    'join(",", <items>)', 'format("%s:%s", <text>, <text>)', 'format("%d items", length(<items>))',
    'tostring(length(<map>))', 'jsonencode(<any>)', 'jsondecode(jsonencode({ x = <text>, y = <text> })).x',
    'md5(yamlencode(<map>))', 'upper(<text>)', 'substr(<text>, 0, 8)', 'replace(<text>, "-", "_")',
    'trimspace(<text>)', 'sha1(<text>)', 'tostring(<text>)', 'tostring(<true>)',
    'merge({ x = <text>, y = <text> }, { x = <text> }).x', 'merge([{ x = <text> }, { y = <text> }]...).y',
    # Types that unify, and choices that depend on a conversion.
    '(<true> ? <text> : 5)', '(<false> ? true : <text>)', '(<true> ? { x = <text> } : { x = <text>, y = 1 }).x',
    '(<false> ? [] : [<text>, 1])[0]', 'tolist([<text>, 1])[1]', 'tomap({ x = <text>, y = true }).x',
    '[<text>, <text>][<one>]', '[<text>, <text>][<one>]', '{ a = <text>, b = <text> }[<b>]',
    '{ a = <text>, b = <text> }[<b>]', '[for zone in var.zones : zone == "10" ? <text> : <text>][0]',
    'templatefile("${path.module}/templates/first.tftpl", { first = <text>, second = <text> })',
    'templatefile("${path.module}/templates/choice.tftpl", { on = <true>, first = <text>, second = <text> })',
    'templatefile("${path.module}/templates/lines.tftpl", { items = <items> })',
    'yamldecode(yamlencode({ x = <text>, y = <text> })).x',
)
# The variables and files are those of module_inputs.py.
JSON_FILE = 'jsondecode(file("${path.module}/data/settings.json"))'
YAML_FILE = 'yamldecode(file("${path.module}/data/settings.yaml"))'
# Each of these comes to the number 1, or to a string that converts to it.
ONE_FORMS = (
    'var.tiers["bare"].slot', 'var.tiers.full.slot + 1', 'var.mixed[0]', 'length(var.zones) - 3',
    'index(tolist(var.zones), "9")', 'index([for size in toset([10, 9]) : size], 10)', f'{JSON_FILE}.slot',
    f'{YAML_FILE}.copy.slot', f'index({YAML_FILE}.keys, "a")', '(var.enabled ? 1 : "none")',
)
# And these to "b".
B_FORMS = (
    'var.tiers["full"].key', 'coalesce(var.tiers.bare.key, "b")', 'tolist(var.zones)[3]', f'{JSON_FILE}.key',
    f'{YAML_FILE}.base.key', f'{YAML_FILE}.keys[0]', 'trimspace(file("${path.module}/key.txt"))',
    'try(file("${path.module}/absent.txt"), "b")',
)
# Lists with at least one item, whose length the generator does not know.
ITEMS_FORMS = (
    'distinct(<list>)', 'tolist(toset(<list>))', 'sort(setunion(<list>, <list>))', 'split("-", <text>)',
    '[for item in toset(<list>) : item]', 'keys({ for item in <list> : item => 1... })',
    'flatten(values({ for index, item in <list> : "g${index % 2}" => item... }))',
    '[for pair in setproduct(<list>, ["p", "q"]) : pair[0]]', 'chunklist(<list>, 2)[0]',
    'tolist(<true> ? toset(<list>) : [])', '[for zone in var.zones : "${zone}-${<text>}"]',
    'tolist(setsubtract(<list>, var.zones))',
)
TRUE_FORMS = (
    'var.enabled', 'var.enabled', '!var.legacy', '<text> != ""', '<text> != null', 'length(<text>) > 0',
    'length(<list>) > 0', 'length(toset(<list>)) >= 1', 'can(<text>)', 'can(regex(".", <text>))', '"x${<text>}" != ""',
    '(<true> && <true>)', '(<true> || <false>)', '(<false> || <true>)', '!contains(<list>, "absent")',
    'alltrue([for item in <list> : item != ""])',
    'var.tiers["bare"].on', 'var.mixed[2] == "true"', 'contains(var.zones, "9")', '(var.enabled ? 1 : "x") == "1"',
    f'{JSON_FILE}.on', f'{YAML_FILE}.enabled', 'fileexists("${path.module}/key.txt")',
)
FALSE_FORMS = (
    'var.legacy', 'var.legacy', '!var.enabled', '<text> == ""', '<text> == null', 'length(<map>) == 0',
    '(<false> && <true>)', 'contains(keys(<map>), "absent")', 'can((<map>)["absent"])', 'startswith(<text>, "?")',
    'var.tiers["full"].on', 'var.mixed[0] == 1', 'var.mixed == ["1", "a", "true"]', 'var.tiers.bare.key != null',
    f'{JSON_FILE}.nothing != null', f'{YAML_FILE}.quoted == false', 'can(tonumber(var.mixed[1]))',
)
# These keep the length or the keys of `<same>`.
LIST_FORMS = (
    'tolist(<same>)', 'compact(<same>)', 'compact(concat(<same>, [""]))', 'reverse(<same>)', 'sort(<same>)',
    'coalescelist(<same>, <list>)', 'coalescelist([], <same>)', 'try(<same>, [])', 'flatten([<same>, []])',
    '(<true> ? <same> : [])', '(<false> ? <list> : <same>)', 'formatlist("%s.<word>", <same>)',
    '[for item in <same> : item if item != ""]', '[for item in <same> : upper(item) if <true>]',
    '[for index, item in <same> : (index == 0 ? item : <text>)]',
)
MAP_FORMS = (
    'tomap(<same>)', 'try(<same>, {})', '(<true> ? <same> : {})', 'merge(<same>, null)', 'merge({}, <same>)',
    '{ for key, item in <same> : key => item if item != null }',
    '{ for key, item in <same> : key => "${key}=${item}" }',
    '{ for key, group in { for key, item in <same> : key => item... } : key => group[0] }',
    'zipmap(keys(<same>), values(<same>))',
)


@dataclass(frozen=True)
class Expressions:
    """A generator over the values in scope. `focus` is an iterator or `each.value`, which is used most."""
    rng: random.Random
    scope: tuple[Value, ...]
    focus: Value | None = None
    counted: bool = False
    each_keys: tuple[str, ...] = ()
    depth: int = 2

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def deeper(self) -> Expressions:
        return replace(self, depth=self.depth - 1)

    def fill(self, form: str, same: str = "") -> str:
        inner = self.deeper()
        holes: dict[str, Callable[[], str]] = {
            "text": inner.text, "items": inner.items, "true": inner.true, "false": inner.false,
            "list": lambda: inner.series().code, "map": lambda: inner.table().code,
            "any": lambda: inner.anything().code, "word": lambda: self.rng.choice(WORDS), "same": lambda: same,
            "one": lambda: self.rng.choice(ONE_FORMS), "b": lambda: self.rng.choice(B_FORMS),
        }
        return re.sub(r"<(\w+)>", lambda hole: holes[hole[1]](), form)

    def reference(self, *kinds: type) -> Value | None:
        """A part, of one of these kinds, of something in scope."""
        found = [value for value in self.scope if holds(value.shape, kinds)]
        if self.focus and holds(self.focus.shape, kinds) and self.chance(0.5):
            found = [self.focus]
        # Later blocks weigh more, which makes chains longer.
        return self.descend(self.rng.choices(found, range(2, len(found) + 2))[0], kinds) if found else None

    def descend(self, value: Value, kinds: tuple[type, ...]) -> Value:
        while not isinstance(value.shape, kinds):
            if isinstance(value.shape, Record):
                fields = [field for field in value.shape.fields if holds(field[1], kinds)]
                name, shape = self.rng.choices(fields, [2 if name in COMPUTED else 1 for name, _ in fields])[0]
                value = Value(self.attribute(value.code, name), shape)
            else:
                value = Value(self.index(value), element_of(value.shape))
        return value

    def attribute(self, code: str, name: str) -> str:
        if self.chance(0.9):
            return f"{code}.{name}"
        return self.rng.choice([f'lookup({code}, "{name}", null)', f"try({code}, null).{name}"])

    def index(self, collection: Value) -> str:
        code, size, keys = collection.code, size_of(collection.shape), keys_of(collection.shape)
        position = self.rng.randrange(size)
        if keys:
            if self.each_keys and set(self.each_keys) <= set(keys) and self.chance(0.8):
                return f"{code}[each.key]"
            key = keys[position]
            return self.rng.choice([f'{code}["{key}"]'] * 4 + [
                f'lookup({code}, "{key}", null)', f"values({code})[{position}]", f'{code}[lower("{key.upper()}")]',
                f"{code}[keys({code})[{position}]]"])
        if self.counted and self.chance(0.7):
            return self.rng.choice([f"{code}[count.index % {size}]", f"element({code}, count.index + {position})"])
        return self.rng.choice([f"{code}[{position}]"] * 4 + [
            f"element({code}, {position + size})", f"{code}[length({code}) - 1]", f"{code}[var.slot % {size}]",
            f"{code}[({self.rng.choice(ONE_FORMS)}) % {size}]",
            f"one({code})" if size == 1 else f"reverse({code})[0]"])

    def text(self) -> str:
        if self.depth > 0 and self.chance(0.55):
            return self.fill(self.rng.choice(TEXT_FORMS))
        absent = [value for value in self.scope if size_of(value.shape) == 0]
        if absent and self.chance(0.15):
            return self.fallback(self.rng.choice(absent))
        found = self.reference(Text) if self.chance(0.92) else None
        return found.code if found else f'"{self.rng.choice(WORDS)}"'

    def fallback(self, absent: Value) -> str:
        """The idioms for reading a block whose `count` is zero."""
        path = self.rng.choice(text_paths(element_of(absent.shape)))
        return self.fill(self.rng.choice([
            f"try({absent.code}[0]{path}, <text>)", f"coalesce(one({absent.code}[*]{path}), <text>)",
            f"element(concat({absent.code}[*]{path}, [<text>]), 0)",
            f"(length({absent.code}) > 0 ? {absent.code}[0]{path} : <text>)"]))

    def true(self) -> str:
        return self.fill(self.rng.choice(TRUE_FORMS)) if self.depth >= 0 else "var.enabled"

    def false(self) -> str:
        return self.fill(self.rng.choice(FALSE_FORMS)) if self.depth >= 0 else "var.legacy"

    def items(self) -> str:
        return self.fill(self.rng.choice(ITEMS_FORMS)) if self.chance(0.3) else self.series().code

    def loop_body(self, collection: Value) -> tuple[str, str]:
        """An iterator's name, and a string made from it."""
        iterator = Value(f"v{self.rng.randrange(10000)}", element_of(collection.shape))
        if self.chance(0.7):
            return iterator.code, self.descend(iterator, (Text,)).code
        return iterator.code, replace(self.deeper(), focus=iterator).text()

    def project(self, collection: Value) -> str:
        """A list with one string for each element of a collection."""
        if self.chance(0.4):
            iterator, body = self.loop_body(collection)
            return f"[for {iterator} in {collection.code} : {body}]"
        code = f"values({collection.code})" if isinstance(collection.shape, Table) else collection.code
        path = self.rng.choice(text_paths(element_of(collection.shape)))
        if not path:
            return code
        return code + (".*" if "[" not in path and self.chance(0.2) else "[*]") + path

    def collection(self, *kinds: type) -> Value | None:
        found = self.reference(*kinds) if self.chance(0.75) else None
        return found if found and holds(found.shape, (Text,)) else None

    def series(self) -> Value:
        """A list of strings that is not empty."""
        if self.depth > 0 and self.chance(0.5):
            return self.derived_series()
        if source := self.collection(Series, Table):
            return Value(self.project(source), Series(size_of(source.shape)))
        size = self.rng.randint(1, 3)
        return Value(f"[{', '.join(self.deeper().text() for _ in range(size))}]", Series(size))

    def derived_series(self) -> Value:
        first, roll = self.deeper().series(), self.rng.random()
        size = size_of(first.shape)
        if roll < 0.3:
            second = self.deeper().series()
            form = self.rng.choice(["concat({}, {})", "flatten([{}, [{}]])"])
            return Value(form.format(first.code, second.code), Series(size + size_of(second.shape)))
        if roll < 0.45:
            start = self.rng.randrange(size)
            end = self.rng.randint(start + 1, size)
            form = self.rng.choice(["slice({}, {}, {})", "[for i, item in {} : item if i >= {} && i < {}]"])
            return Value(form.format(first.code, start, end), Series(end - start))
        if roll < 0.6:
            table = self.deeper().table()
            return Value(f"{self.rng.choice(['values', 'values', 'keys'])}({table.code})", Series(size_of(table.shape)))
        return Value(self.fill(self.rng.choice(LIST_FORMS), first.code), first.shape)

    def table(self) -> Value:
        """A map of strings that is not empty."""
        if self.depth > 0 and self.chance(0.5):
            return self.derived_table()
        if source := self.collection(Table):
            if isinstance(element_of(source.shape), Text):
                return source
            iterator, body = self.loop_body(source)
            return Value(f"{{ for key, {iterator} in {source.code} : key => {body} }}", Table(keys_of(source.shape)))
        keys = self.some_keys(self.rng.randint(1, 3))
        pairs = ", ".join(f'"{key}" = {self.deeper().text()}' for key in keys)
        return Value(f"{{ {pairs} }}", Table(keys))

    def derived_table(self) -> Value:
        roll = self.rng.random()
        if roll < 0.25:
            series = self.deeper().series()
            keys = tuple(f"k{index}" for index in range(size_of(series.shape)))
            return Value(self.rng.choice([
                f"zipmap({json.dumps(keys)}, {series.code})",
                f'{{ for index, item in {series.code} : "k${{index}}" => item }}']), Table(keys))
        first = self.deeper().table()
        keys = keys_of(first.shape)
        if roll < 0.55:
            second = self.deeper().table()
            return Value(f"merge({first.code}, {second.code})", Table(tuple(sorted({*keys, *keys_of(second.shape)}))))
        if roll < 0.7 and len(keys) > 1:
            return Value(f'{{ for key, item in {first.code} : key => item if key != "{keys[0]}" }}', Table(keys[1:]))
        return Value(self.fill(self.rng.choice(MAP_FORMS), first.code), first.shape)

    def some_keys(self, size: int) -> tuple[str, ...]:
        return tuple(sorted(self.rng.sample(KEYS, size))) if self.chance(0.4) else KEYS[:size]

    def record(self) -> Value:
        inner = self.deeper()
        fields = {"name": Value(inner.text()), "peer": Value(inner.text())}
        if self.chance(0.4):
            fields["items"] = inner.series()
        if self.chance(0.3):
            fields["tags"] = inner.table()
        shapes: tuple[tuple[str, Shape], ...] = tuple((name, value.shape) for name, value in fields.items())
        pairs = ", ".join(f"{name} = {value.code}" for name, value in fields.items())
        return Value(f"{{ {pairs} }}", Record(shapes))

    def anything(self) -> Value:
        """A value of any shape, now and then a whole resource or module."""
        roll = self.rng.random()
        if roll < 0.1 and (whole := self.collection(Record, Series, Table)):
            return whole
        if roll < 0.5:
            return Value(self.text())
        return self.rng.choice([self.record, self.record, self.series, self.table])()

    def argument(self) -> Value:
        """As `anything`, or a heredoc, which has to end its line."""
        if self.chance(0.07):
            return Value(self.fill('<<-EOT\n    # "<word>" $${kept}\n    host = ${<text>}\n'
                                   '    %{ for item in <items> ~}\n    peer = ${item}\n    %{ endfor ~}\n  EOT'))
        return self.anything()
