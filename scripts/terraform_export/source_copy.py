"""Puts the source beside an export whose saved plan is missing or cannot be read."""
from __future__ import annotations

import json
import os
import shutil
from pathlib import Path

from .source import source_files

MODULE_MANIFEST = Path(".terraform/modules/modules.json")
LOCK_FILE = ".terraform.lock.hcl"


def copy_source(root: Path, target: Path) -> None:
    """Child modules can lie anywhere, so each is laid out as an installed one, with a manifest to match."""
    manifest = root / os.environ.get("TF_DATA_DIR", ".terraform") / "modules" / "modules.json"
    modules = json.loads(manifest.read_text())["Modules"] if manifest.exists() else [{"Key": "", "Dir": "."}]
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
