"""Exports the workspaces of an organisation in HCP Terraform: each one's state, and its latest assessment's plan."""
from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote

from .backend import LOCAL_STATE
from .errors import ExportError
from .hcp_api import Api, member
from .output import Output
from .results import Result, Status


@dataclass(frozen=True)
class Workspace:
    name: str
    link: str
    has_state: bool  # as the list says. Asked for the state, the API answers alike for none and for a forbidden one.


def list_workspaces(api: Api, organisation: str) -> list[Workspace]:
    found = {}  # A workspace comes twice if another is created while the pages are read.
    for item in api.items(f"organizations/{quote(organisation, safe='')}/workspaces?page%5Bsize%5D=100",
                          f"the list of the workspaces of {organisation}"):
        name = str(member(item, "attributes", "name") or "")
        if not re.fullmatch(r"[\w-][\w.-]*", name):
            raise ExportError(f"{api.host} lists a workspace whose name cannot be a directory's: {name!r}")
        has_state = (member(item, "relationships", "current-state-version", "data")
                     or member(item, "attributes", "resource-count"))
        found[name] = Workspace(name, f"workspaces/{quote(str(item.get('id')), safe='')}", bool(has_state))
    return [found[name] for name in sorted(found)]


def created_at(record: Any) -> float | None:
    text = str(member(record, "attributes", "created-at"))
    try:
        return datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp()
    except ValueError:
        return None


def assessment_plan(api: Api, workspace: Workspace, state_version: Any) -> tuple[bytes | None, str]:
    """The plan, or why an assessment gives none. Ingest believes a plan over a state, so an older one is left out."""
    assessment = api.document(f"{workspace.link}/current-assessment-result", "the assessment").get("data")
    if not assessment:
        return None, ""
    if member(assessment, "attributes", "succeeded") is False:
        return None, "its assessment failed"
    assessed, written = created_at(assessment), created_at(state_version)
    if assessed is None or written is None:
        return None, "its assessment or its state has no time"
    if assessed < written:
        return None, "its assessment is older"
    plan = api.download(f"assessment-results/{quote(str(member(assessment, 'id')), safe='')}/json-output",
                        "the assessment's plan")
    return plan, "" if plan else "its assessment's plan is not ready, or needs admin rights on the workspace"


def fetch(api: Api, workspace: Workspace, output: Output, with_plan: bool) -> Result:
    version = api.document(f"{workspace.link}/current-state-version", "the state's version").get("data")
    if not version:
        if workspace.has_state:
            raise ExportError("the token may not read its state")
        return Result(workspace.name, Status.SKIPPED, "it has no state, or none that the token may read")
    url = member(version, "attributes", "hosted-state-download-url")
    state = api.download(str(url), "the state") if url else None
    if not state:
        raise ExportError("its state is not ready, or the token may not download it")
    files, status, lack = {LOCAL_STATE: state}, Status.EXPORTED, ""
    try:
        plan, lack = assessment_plan(api, workspace, version) if with_plan else (None, "")
        if plan:
            files["plan.json"] = plan
    except ExportError as error:
        status, lack = Status.PARTIAL, str(error)
    with output.draft(workspace.name) as folder:
        for name, content in files.items():
            (folder / name).write_bytes(content)
    return Result(workspace.name, status, lack and f"only the state, as {lack}")


def export_workspace(api: Api, workspace: Workspace, output: Output, with_plan: bool) -> Result:
    try:
        return fetch(api, workspace, output, with_plan).announced()
    except (ExportError, OSError) as error:
        return Result(workspace.name, Status.FAILED, str(error)).announced()
