"""Made-up workspaces as a raw state beside its source."""
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .shapes import PROVIDER, write_files

Values = dict[str, Any]
BUCKET = "bench-states"
REMOTE_STATE = "data.terraform_remote_state"


def cloud_id(prefix: str, *owner: object) -> str:
    """The same for the same arguments, in the form of an EC2 id."""
    return f"{prefix}-{hashlib.sha256(repr((prefix, owner)).encode()).hexdigest()[:17]}"


def dynamic(value: object) -> Values:
    return {"value": value, "type": "dynamic"}


def read_state(workspace: str, outputs: Values) -> Values:
    """What a `terraform_remote_state` records."""
    return {"backend": "s3", "config": dynamic({"bucket": BUCKET, "key": workspace}), "outputs": dynamic(outputs)}


def reader_of(key: str) -> str:
    """The arguments of a `terraform_remote_state`. The key is an expression."""
    return f'backend = "s3"\nconfig = {{ bucket = "{BUCKET}", key = {key} }}'


def each_of(keys: Sequence[str]) -> str:
    return f"for_each = toset({json.dumps(keys)})"


@dataclass
class Workspace:
    name: str
    resources: list[Values] = field(default_factory=list)
    outputs: Values = field(default_factory=dict)
    source: list[str] = field(default_factory=list)

    def add(self, address: str, values: Values, body: str | None = None, after: Sequence[str] = ()) -> None:
        """A block with one instance. Without a body it is only in the state."""
        self._add(address, [{"attributes": values}], body, after)

    def add_each(self, address: str, values: Mapping[str, Values], body: str | None = None,
                 after: Sequence[str] = ()) -> None:
        self._add(address, [{"index_key": key, "attributes": one} for key, one in values.items()], body, after)

    def output(self, name: str, value: object, expression: str) -> None:
        self.outputs[name] = dynamic(value)
        self.source.append(f'output "{name}" {{\nvalue = {expression}\n}}')

    def _add(self, address: str, instances: list[Values], body: str | None, after: Sequence[str]) -> None:
        *is_data, kind, name = address.split(".")
        vendor = kind.partition("_")[0]
        provider = PROVIDER if vendor == "terraform" else f"registry.terraform.io/hashicorp/{vendor}"
        self.resources.append({
            "mode": "data" if is_data else "managed", "type": kind, "name": name, "provider": f'provider["{provider}"]',
            "instances": [{**instance, "schema_version": 0, "dependencies": after} for instance in instances]})
        if body is not None:
            self.source.append(f'{"data" if is_data else "resource"} "{kind}" "{name}" {{\n{body}\n}}')

    def write(self, root: Path) -> None:
        state = {"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": cloud_id("state", self.name),
                 "outputs": self.outputs, "resources": self.resources}
        files = {"terraform.tfstate": json.dumps(state)}
        if self.source:
            backend = f'terraform {{\nbackend "s3" {{\nbucket = "{BUCKET}"\nkey = "{self.name}"\n}}\n}}'
            files["main.tf"] = "\n".join([backend, *self.source, ""])
        write_files(root / self.name, files)


def write_workspaces(root: Path, workspaces: Sequence[Workspace]) -> Path:
    for workspace in workspaces:
        workspace.write(root)
    return root
