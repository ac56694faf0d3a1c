"""Terraform's built-in provider has no binary, so each question to it is a real `terraform plan`."""

import json
import pathlib
import subprocess
from typing import Any

from .offline import Settings
from .planner import Complaint, Plan, ProbeError
from .schema import BLOCK, Node, attribute_node, role_of
from .values import UNKNOWN, Path, dynamic

SOURCE = "builtin/terraform"
_ADDRESS = "terraform.io/" + SOURCE
_UNKNOWN_SOURCE: dict[str, Any] = {"terraform_data": {"unknown": {}}}
_UNKNOWN_EXPRESSION = "${jsondecode(terraform_data.unknown.id)}"


class Builtin:
    def __init__(self, terraform: pathlib.Path, settings: Settings, folder: pathlib.Path) -> None:
        self._terraform, self._environment, self._folder = terraform, settings.environment, folder
        self._write("main.tf.json", {"resource": _UNKNOWN_SOURCE})
        self.version = str(self._read("version", "-json")["terraform_version"])
        self._schemas = self._read("providers", "schema", "-json")["provider_schemas"][_ADDRESS]["resource_schemas"]
        self.resource_types = sorted(self._schemas)

    def schema(self, resource_type: str) -> Node:
        return _block_node((), {"nesting_mode": "single", "block": self._schemas[resource_type]["block"]})

    def validate(self, resource_type: str, config: Any) -> list[Complaint]:
        return []  # Every plan validates.

    def plan(self, resource_type: str, prior: Any, proposed: Any, config: Any) -> Plan:
        root = self.schema(resource_type)
        resources: dict[str, Any] = {name: dict(items) for name, items in _UNKNOWN_SOURCE.items()}
        resources.setdefault(resource_type, {})["subject"] = _as_source(root, config)
        self._write("main.tf.json", {"resource": resources})
        subject = {"mode": "managed", "type": resource_type, "name": "subject", "provider": f'provider["{_ADDRESS}"]',
                   "instances": [{"schema_version": self._schemas[resource_type]["version"],
                                  "attributes": _as_state(prior)}]}
        self._write("terraform.tfstate", {"version": 4, "serial": 1, "lineage": "probe",
                                          "resources": [subject] if prior else []})
        run = self._run("plan", "-refresh=false", "-input=false", "-no-color", "-out=tfplan")
        if run.returncode != 0:
            return Plan(complaints=[Complaint((), run.stderr)])
        changes = self._read("show", "-json", "tfplan")["resource_changes"]
        change = next(item["change"] for item in changes if item["name"] == "subject")
        return Plan(_from_plan(root, change["after"], change["after_unknown"]), change.get("replace_paths", []))

    def _write(self, name: str, content: Any) -> None:
        (self._folder / name).write_text(json.dumps(content))

    def _run(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([str(self._terraform), *arguments], cwd=self._folder, env=self._environment,
                              capture_output=True, text=True)

    def _read(self, *command: str) -> Any:
        run = self._run(*command)
        if run.returncode != 0:
            raise ProbeError(f"`terraform {' '.join(command)}` failed; version 1.4 or later is needed: {run.stderr}")
        return json.loads(run.stdout)


def _block_node(path: Path, nested: Any) -> Node:
    block = nested["block"]
    children = [attribute_node(path + (name,), role_of(*map(item.get, ("required", "optional", "computed"))),
                               item["type"], item.get("write_only", False))
                for name, item in block.get("attributes", {}).items()]
    children += [_block_node(path + (name,), item) for name, item in block.get("block_types", {}).items()]
    return Node(path, BLOCK, nesting=nested["nesting_mode"], load=lambda: children)


def _as_source(node: Node, value: Any) -> Any:
    if value is UNKNOWN:
        return _UNKNOWN_EXPRESSION
    if node.nesting:
        return node.wrap([{name: _as_source(node.children[name], part) for name, part in item.items()
                           if part is not None} for item in node.objects(value)])
    return value[1] if node.type == "dynamic" else value


def _as_state(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_state(part) for name, part in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], bytes):
        return {"type": json.loads(value[0]), "value": value[1]}
    return value


def _from_plan(node: Node, after: Any, unknown: Any) -> Any:
    if unknown is True:
        return UNKNOWN
    if node.nesting == "single" and after is not None:
        return {name: _from_plan(child, after.get(name), (unknown or {}).get(name))
                for name, child in node.children.items()}
    return dynamic(after) if node.type == "dynamic" and after is not None else after
