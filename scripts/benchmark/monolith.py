"""One large workspace: each team's copy of the estate's `network` is a module of it."""
import json
import shutil
from pathlib import Path
from typing import Any

from .fleet import FIRST_NIGHT, copy_of

NETWORK = FIRST_NIGHT / "network"


def move_values(module: dict[str, Any], call: str) -> dict[str, Any]:
    """A module of `planned_values` or of a state, as it is inside the call."""
    module["address"] = f"{call}.{module['address']}" if "address" in module else call
    for resource in module.get("resources", []):
        resource["address"] = f"{call}.{resource['address']}"
        if "depends_on" in resource:
            resource["depends_on"] = [f"{call}.{address}" for address in resource["depends_on"]]
    for child in module.get("child_modules", []):
        move_values(child, call)
    return module


def move_change(change: dict[str, Any], call: str) -> dict[str, Any]:
    module = f"{call}.{change['module_address']}" if "module_address" in change else call
    return {**change, "address": f"{call}.{change['address']}", "module_address": module}


def plan_of(teams: int) -> dict[str, Any]:
    planned, prior, changes, calls = [], [], [], {}
    for team in range(teams):
        call, part = f"module.team_{team}", json.loads(copy_of(NETWORK / "plan.json", team))
        planned.append(move_values(part["planned_values"]["root_module"], call))
        prior.append(move_values(part["prior_state"]["values"]["root_module"], call))
        changes += [move_change(change, call) for change in part["resource_changes"]]
        calls[f"team_{team}"] = {"source": "./network", "module": part["configuration"]["root_module"]}
    header = {key: part[key] for key in ("format_version", "terraform_version", "applyable", "complete", "errored")}
    return {**header, "planned_values": {"root_module": {"child_modules": planned}}, "resource_changes": changes,
            "prior_state": {**part["prior_state"], "values": {"root_module": {"child_modules": prior}}},
            "configuration": {**part["configuration"], "root_module": {"module_calls": calls}}}


def graph_of(teams: int) -> str:
    lines = (NETWORK / "graph.dot").read_text().strip().splitlines()
    steps = "\n".join(line for line in lines if "[root] " in line and '"[root] root"' not in line)
    steps = steps.replace("[root] ", "[root] CALL.").replace('label = "', 'label = "CALL.')
    steps = steps.replace("CALL.provider[", "provider[")
    copies = [steps.replace("CALL", f"module.team_{team}") for team in range(teams)]
    return "\n".join([*lines[:4], *copies, *lines[-2:]])


def write_monolith(root: Path, teams: int) -> Path:
    shutil.copytree(NETWORK / "modules", root / "network" / "modules")
    shutil.copy(NETWORK / "main.tf", root / "network")
    shutil.copy(NETWORK / "providers.tf", root)
    (root / "main.tf").write_text("".join(f'module "team_{team}" {{\n  source = "./network"\n}}\n'
                                          for team in range(teams)))
    (root / "plan.json").write_text(json.dumps(plan_of(teams), separators=(",", ":")))
    (root / "graph.dot").write_text(graph_of(teams))
    return root
