"""Made-up values for arguments: guessed from the name, then corrected from the provider's own complaints."""

import copy
import json
import re
from typing import Any

from .planner import Complaint
from .schema import COMPUTED, MAP_KEY, Node
from .values import Path, dynamic, is_within


def _both(template: str) -> list[Any]:
    return [template.replace("#", digit) for digit in "12"]


_POLICY = json.dumps({"Version": "2012-10-17",
                      "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::probe#"}]})
_PLAIN = ["probea", "probeb"]
_ARN = _both("arn:aws:iam::123456789012:role/probe#")
_TIME = _both("203#-01-01T00:00:00Z")
_CIDR = _both("10.#.0.0/16") + ["10.0.0.0/14"]  # Some ranges can grow in place, but not move.
_CIDR6 = _both("2001:db8:#::/56")
_ADDRESS = _both("10.0.0.#")
_URL = _both("https://probe#.example.com")
_UUID = _both("00000000-0000-0000-0000-00000000000#")
_ACCOUNT = _both("12345678901#")
_JSON = _both('{"probe":"#"}')

_BY_NAME = [(re.compile(pattern), values) for pattern, values in [
    (r"(^|_)arns?$", _ARN), (r"(^|_)policy(_document)?$", _both(_POLICY)), (r"json", _JSON),
    (r"ipv6.*cidr|cidr.*ipv6", _CIDR6), (r"cidr", _CIDR), (r"(^|_)ips?(_address(es)?)?$", _ADDRESS),
    (r"(^|_)ur[li]s?$", _URL), (r"account_ids?$", _ACCOUNT), (r"^region$", ["us-east-1", "us-west-2"]),
    (r"_pem(_wo)?$", _both("-----BEGIN PROBE-----\nAAA#\n-----END PROBE-----\n")),
    (r"^engine_version(_actual)?$", _both("5.0.#")),
    (r"email", _both("probe#@example.com")), (r"^(create|read|update|delete|default)$", _both("#0m")),
]]
_BY_COMPLAINT = [(re.compile(pattern, re.IGNORECASE), values) for pattern, values in [
    (r"Go value of type \[\]|json array", _both('[{"name":"probe#"}]')),
    (r"\barn\b", _ARN), (r"json|invalid character", _JSON), (r"rfc ?3339|parsing time", _TIME),
    (r"cidr", _CIDR), (r"cidr", _CIDR6), (r"ipv6", _both("2001:db8::#")), (r"\bip(v4)?\b", _ADDRESS),
    (r"\bur[li]\b|host", _URL), (r"uuid|guid", _UUID), (r"account id", _ACCOUNT), (r"base64", ["YQ==", "Yg=="]),
    (r"8601", _both("PT#H")), (r"duration", _both("#h")), (r"region", ["us-east-1", "us-west-2"]),
    (r"integer|number|float|parseint|atoi", _both("#")), (r"bool", ["false", "true"]),
    (r"mode permission", ["0600", "0644"]),
]]
_CHOICES = re.compile(r"(?:one of|valid values(?: are)?|expected)[: ]*\[([^\]]+)\]", re.IGNORECASE)
_RANGE = re.compile(r"(?:range \(|between )(-?[\d.]+)(?: - | and )(-?\d+)|at least \(?(-?\d+)", re.IGNORECASE)
_EXAMPLE_ID = re.compile(r"^> (/\S+)", re.MULTILINE)
_COMPUTED_PREFIX = "computed-"
_FLAT_KEY = re.compile(r"[a-z][a-z0-9_]*(?:\.[a-z0-9_]+)+")


def _primitive(value_type: Any) -> Any:
    while isinstance(value_type, list) and value_type[0] in ("list", "set", "map"):
        value_type = value_type[1]
    return value_type


def shaped(value_type: Any, element: Any) -> Any:
    """A value of the type that holds just this element."""
    if not isinstance(value_type, list):
        return dynamic(element) if value_type == "dynamic" and isinstance(element, str) else element
    if value_type[0] == "object":
        return dict.fromkeys(value_type[1])
    if value_type[0] == "tuple":
        return [None] * len(value_type[1])
    inner = shaped(value_type[1], element)
    return {MAP_KEY: inner} if value_type[0] == "map" else [inner]


class Samples:
    """Two or more different values for each argument of one resource type. `side` picks among them."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._current: dict[Path, list[Any]] = {}
        self._rejected: dict[Path, list[list[Any]]] = {}

    def choices(self, node: Node) -> list[Any]:
        if node.path not in self._current:
            self._current[node.path] = _first_guess(node)
        return self._current[node.path]

    def value(self, node: Node, side: int) -> Any:
        choices = self.choices(node)
        return shaped(node.type, choices[side % len(choices)])

    def frozen(self) -> "Samples":
        """A copy whose values stay as they are when this one learns better ones."""
        twin = copy.copy(self)
        twin._current = dict(self._current)
        return twin

    def learn(self, complaints: list[Complaint]) -> bool:
        """Takes a better guess for each argument complained of. Tells whether there was any."""
        corrected: set[Path] = set()
        for complaint in complaints:
            node = subject_of(self._root, complaint)
            if node is None or node.nesting or node.path in corrected:
                continue
            rejected = self._rejected.setdefault(node.path, [self.choices(node)])
            guess = next((item for item in _guesses(node, complaint.text) if item not in rejected), None)
            if guess:
                rejected.append(guess)
                self._current[node.path] = guess
                corrected.add(node.path)
        return bool(corrected)


def without_indexes(text: str) -> str:
    return re.sub(r"\[(\d+|Value\(.*?\))\]", "", text)


def flat_path(key: str) -> Path:
    return tuple(part for part in key.split(".") if not part.isdigit())


def subject_of(root: Node, complaint: Complaint) -> Node | None:
    """A diagnostic's path stops at a set, but its text goes on: `rule.0.protocol`, `rule[Value(...)].protocol`."""
    path = complaint.path
    for key in _FLAT_KEY.findall(without_indexes(complaint.text)):
        longer = flat_path(key)
        if len(longer) > len(path) and is_within(longer, path) and root.find(longer):
            return root.find(longer)
    echoed = re.search(_COMPUTED_PREFIX + r"(\w+)", complaint.text)
    return root.find(path) if path else root.find((echoed[1],)) if echoed else None


def _first_guess(node: Node) -> list[Any]:
    primitive = _primitive(node.type)
    if primitive == "bool":
        return [False, True]
    if primitive == "number":
        return [1, 2]
    # A computed value carries its name, so that an error that quotes it gives its attribute away.
    plain = [_COMPUTED_PREFIX + node.name] if node.role == COMPUTED else _PLAIN
    return next((values for pattern, values in _BY_NAME if pattern.search(node.name)), plain)


def _guesses(node: Node, text: str) -> list[list[Any]]:
    primitive = _primitive(node.type)
    listed = _CHOICES.search(text)
    words = [word for word in re.findall(r'"([^"]*)"', listed[1]) or re.split(r"[ ,]+", listed[1])
             if word] if listed else []
    bounds = _RANGE.search(text)
    low = int(float(bounds[1] or bounds[3])) if bounds else 0
    if primitive == "number":
        numbers = [int(word) for word in words if re.fullmatch(r"-?[1-9]\d*", word)]
        high = int(bounds[2]) if bounds and bounds[2] else low + 1
        return [numbers] if numbers else [[low, min(low + 1, high)]] if bounds else []
    if primitive == "bool":
        return []
    if words:
        return [words]
    example = _EXAMPLE_ID.search(text)
    if example:
        return [_both(example[1] + "#")]
    if bounds and "length" in text and low < 1000:
        return [[letter * max(low, 1) for letter in "ab"]]
    return [values for pattern, values in _BY_COMPLAINT if pattern.search(text)]
