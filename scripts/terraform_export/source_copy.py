"""Puts the source beside an export whose saved plan is missing or cannot be read."""
from __future__ import annotations

import json
import shutil
from pathlib import Path
from typing import Any

from .backend import data_directory
from .source import files_ending, source_files

MODULE_MANIFEST = Path(".terraform/modules/modules.json")
LOCK_FILE = ".terraform.lock.hcl"


def installed_modules(root: Path) -> list[dict[str, Any]]:
    manifest = data_directory(root) / "modules" / "modules.json"
    return list(json.loads(manifest.read_text())["Modules"]) if manifest.exists() else [{"Key": "", "Dir": "."}]


def var_files(root: Path, flags: list[str]) -> dict[str, Path]:
    """Those that Terraform loads, each by the name under which it would be loaded in its turn without a flag."""
    by_name = [root / "terraform.tfvars", root / "terraform.tfvars.json"]
    files = {path.name: path for path in by_name + files_ending(root, (".auto.tfvars", ".auto.tfvars.json"))}
    given = [flag.partition("=")[2] for flag in flags if flag.lstrip("-").startswith("var-file=")]
    for position, name in enumerate(given):
        files[f"zzz-var-file-{position:03}.auto.tfvars{'.json' if name.endswith('.json') else ''}"] = root / name
    return {name: path for name, path in files.items() if path.is_file()}


def copy_source(root: Path, variables: dict[str, Path], target: Path) -> None:
    """Child modules can lie anywhere, so each is laid out as an installed one, with a manifest to match."""
    modules = installed_modules(root)
    for module in modules:
        original = root / module["Dir"]
        module["Dir"] = str(MODULE_MANIFEST.parent / module["Key"]) if module["Key"] else "."
        (target / module["Dir"]).mkdir(parents=True, exist_ok=True)
        for path in source_files(original) if original.is_dir() else []:  # The manifest keeps deleted calls.
            shutil.copyfile(path, target / module["Dir"] / path.name)
    if (root / LOCK_FILE).is_file():
        shutil.copyfile(root / LOCK_FILE, target / LOCK_FILE)
    if len(modules) > 1:
        (target / MODULE_MANIFEST).write_text(json.dumps({"Modules": modules}))
    for name, path in variables.items():
        shutil.copyfile(path, target / name)


def write_backend(saved: dict[str, Any], target: Path) -> None:
    """Adds to the copy what `-backend-config` added to the block, since that tells which state this is."""
    if saved.get("type") in (None, "cloud"):
        return
    settings = {name: value for name, value in (saved.get("config") or {}).items() if value is not None}
    block = {"terraform": {"backend": {saved["type"]: settings}}}
    (target / "zzz-backend_override.tf.json").write_text(json.dumps(block))
