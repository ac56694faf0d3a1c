"""Made-up workspaces that show what is quadratic. In each, a tainted `terraform_data.first` replaces all the rest."""
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TYPE = "terraform_data"
FIRST = f"{TYPE}.first"
PROVIDER = "terraform.io/builtin/terraform"


@dataclass(frozen=True)
class Block:
    name: str
    reads: str = ""  # the block whose id triggers its replacement; instance by instance, if both are counted
    count: int | None = None
    after: str = ""  # a `depends_on` that the references imply, for `lint` to find

    def address(self, index: int | None = None) -> str:
        return f"{TYPE}.{self.name}" + ("" if index is None else f"[{index}]")

    def indexes(self) -> list[int | None]:
        return [None] if self.count is None else list(range(self.count))


def chain(length: int) -> list[Block]:
    names = ["first", *(f"link_{at}" for at in range(length))]
    return [Block(name, reads=names[at], after="first" if at else "") for at, name in enumerate(names[1:])]


def hub(spokes: int) -> list[Block]:
    return [Block(f"spoke_{at}", reads="first", after="" if at % 2 else "first") for at in range(spokes)]


def splat(width: int) -> list[Block]:
    return [Block("producer", reads="first", count=width),
            Block("reader", reads="producer", count=width, after="first")]


SHAPES: dict[str, tuple[Callable[[int], list[Block]], int]] = {
    "chain": (chain, 5_000), "hub": (hub, 100_000), "splat": (splat, 10_000)}


def source_of(block: Block, producer: Block | None) -> str:
    lines = [] if block.count is None else [f"count = {block.count}"]
    if producer:
        value = f"element({producer.address()}[*].id, count.index)" if producer.count else f"{producer.address()}.id"
        lines.append(f"triggers_replace = {value}")
    if block.after:
        lines.append(f"depends_on = [{TYPE}.{block.after}]")
    return "\n  ".join([f'resource "{TYPE}" "{block.name}" {{', *lines]) + "\n}\n"


def configuration_of(block: Block, producer: Block | None) -> dict[str, Any]:
    entry: dict[str, Any] = {"address": block.address(), "mode": "managed", "type": TYPE, "name": block.name,
                             "provider_config_key": "terraform", "schema_version": 0}
    if producer:
        address = producer.address()
        references = [address, "count.index"] if producer.count else [f"{address}.id", address]
        entry["expressions"] = {"triggers_replace": {"references": references}}
    if block.count is not None:
        entry["count_expression"] = {"constant_value": block.count}
    if block.after:
        entry["depends_on"] = [f"{TYPE}.{block.after}"]
    return entry


def change_of(block: Block, index: int | None, producer: Block | None, prefix: str) -> dict[str, Any]:
    trigger = producer and f"{prefix}-{producer.name}-{index if producer.count else 0}"
    before = {"id": f"{prefix}-{block.name}-{index or 0}", "input": None, "output": None, "triggers_replace": trigger}
    paths: dict[str, Any] = {"replace_paths": [["triggers_replace"]]} if producer else {}
    change = {"actions": ["delete", "create"], "before": before, "after": {"input": None, "output": None},
              "after_unknown": {"id": True, "triggers_replace": bool(producer)}, "before_sensitive": {},
              "after_sensitive": {}, **paths}
    return {"address": block.address(index), "mode": "managed", "type": TYPE, "name": block.name,
            **({} if index is None else {"index": index}), "provider_name": PROVIDER, "change": change,
            "action_reason": "replace_because_cannot_update" if producer else "replace_because_tainted"}


def values_of(changes: list[dict[str, Any]], side: str) -> dict[str, Any]:
    shared = ("address", "mode", "type", "name", "index", "provider_name")
    return {"root_module": {"resources": [{**{key: entry[key] for key in shared if key in entry}, "schema_version": 0,
                                           "values": entry["change"][side], "sensitive_values": {}}
                                          for entry in changes]}}


def exports_of(others: list[Block], prefix: str = "id") -> dict[str, str]:
    """The source and the plan, by file name. Every id starts with the prefix."""
    blocks = {block.name: block for block in [Block("first"), *others]}
    pairs = [(block, blocks.get(block.reads)) for block in blocks.values()]
    changes = [change_of(block, index, producer, prefix) for block, producer in pairs for index in block.indexes()]
    plan = {"format_version": "1.2", "terraform_version": "1.15.5", "planned_values": values_of(changes, "after"),
            "resource_changes": changes,
            "prior_state": {"format_version": "1.0", "values": values_of(changes, "before")},
            "configuration": {"provider_config": {"terraform": {"name": "terraform", "full_name": PROVIDER}},
                              "root_module": {"resources": [configuration_of(*pair) for pair in pairs]}},
            "applyable": True, "complete": True, "errored": False}
    return {"main.tf": "".join(source_of(*pair) for pair in pairs),
            "plan.json": json.dumps(plan, separators=(",", ":"))}


def write_files(directory: Path, files: dict[str, str]) -> Path:
    directory.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (directory / name).write_text(text)
    return directory
