"""A root module's backend, and whether `init` would move a state into it."""
from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import ExportError
from .flags import partition
from .source import settings, source_files

BACKEND_BLOCKS = (("terraform", "backend"), ("terraform", "cloud"))
LOCAL_STATE = "terraform.tfstate"


@dataclass(frozen=True)
class Backend:
    type: str  # "cloud" for a cloud block, and empty where none is declared
    arguments: dict[str, str]  # by a path such as workspaces.name; empty where the value is not a plain string


def declared_backend(directory: Path, is_tofu: bool) -> Backend:
    files = source_files(directory)
    if is_tofu:  # x.tofu hides x.tf.
        files = [file for file in files if not file.name.endswith((".tf", ".tf.json"))
                 or file.with_name(".tofu".join(file.name.rsplit(".tf", 1))) not in files]
    else:
        files = [file for file in files if file.name.endswith((".tf", ".tf.json"))]
    backend = Backend("", {})
    for file in sorted(files, key=lambda file: f"_{file.name}".count("_override.")):  # An override replaces it whole.
        for path, value in settings(file):
            if path in BACKEND_BLOCKS:
                backend = Backend(value or path[-1], {})
            elif path[:2] in BACKEND_BLOCKS:
                backend.arguments[".".join(path[2:])] = "" if "${" in value else value
    return backend


def read_state(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes() or "{}")) if path.exists() else {}
    except (ValueError, TypeError):
        raise ExportError(f"{path} is not a state") from None


def data_directory(root: Path) -> Path:
    return root / os.environ.get("TF_DATA_DIR", ".terraform")


def saved_backend(data: Path) -> dict[str, Any]:
    """The `type` and the `config` that `init` left in a data directory. Empty if it has not run."""
    return dict(read_state(data / LOCAL_STATE).get("backend") or {})


def holds_anything(state: dict[str, Any]) -> bool:
    modules = state.get("modules", [state])  # Before 0.12 a state was a list of modules.
    return "encrypted_data" in state or any(module.get("resources") or module.get("outputs") for module in modules)


def refuse_migration(directory: Path, backend: Backend, init_words: list[str]) -> None:
    """Even with -input=false, init opens the new backend, and it empties a local state that has a copy there."""
    saved = saved_backend(data_directory(directory))
    previous = "" if partition(init_words, ["reconfigure"]).flags else saved.get("type", "")
    if previous:
        # Terraform itself stops at any other change of backend.
        if previous != backend.type and "cloud" in (previous, backend.type):
            raise ExportError(f"the backend is no longer {previous}: migrate the state with init, by hand")
        return
    stays_in_place = (backend.type == "local" and not partition(init_words, ["backend-config"]).flags
                      and Path(backend.arguments.get("path", LOCAL_STATE)) == Path(LOCAL_STATE))
    if not backend.type or stays_in_place:
        return
    for path in [directory / LOCAL_STATE, *sorted(directory.glob(f"{LOCAL_STATE}.d/*/{LOCAL_STATE}"))]:
        if holds_anything(read_state(path)):
            raise ExportError(f"init would migrate {path.relative_to(directory)} to the {backend.type} backend: "
                              "do that by hand, or move the file away")
