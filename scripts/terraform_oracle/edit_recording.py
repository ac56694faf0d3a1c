"""Records what Terraform plans after each edit of an applied checkout.

A recording has the checkout in `repo`, its states in `bucket`, and a line of `edits.jsonl` for each edit:

  edit     by file, the pairs of an old text and its replacement; an empty old text appends
  effects  by state, the action for each address. Each workspace plans after those before it have been applied
  failing  the states whose plan failed, with the summaries in `errors`
  only     the states that have an answer: after a failed apply, the later ones have none
"""
import os
import random
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from .edits import random_edit
from .estates import ENVIRONMENT, generate_estate
from .files import STATE, scratch_folder, write_answers, write_files
from .recording import OracleError, Terraform, apply_in_stages

EDITS = "edits.jsonl"
MODULE_CALL = re.compile(r'^module ".*|^\s*source\s*=.*', re.MULTILINE)
Edit = dict[str, list[list[str]]]


def edit_between(before: dict[str, str], after: dict[str, str]) -> Edit:
    """A file that is gone becomes an empty one."""
    return {name: [[before.get(name, ""), after.get(name, "")]] for name in sorted(before.keys() | after.keys())
            if before.get(name, "") != after.get(name, "")}


def copy_edited(checkout: Path, edit: Edit, target: Path) -> None:
    shutil.copytree(checkout, target, symlinks=True, copy_function=shutil.copyfile)
    for directory, _, _ in os.walk(target):
        Path(directory).chmod(0o700)  # The recording may be read-only.
    for name, pairs in edit.items():
        text = (target / name).read_text() if (target / name).exists() else ""
        for old, new in pairs:
            text = text.replace(old, new) if old else text + new
        write_files(target, {name: text})


def changes_calls(edit: Edit) -> bool:
    return any(MODULE_CALL.findall(old) != MODULE_CALL.findall(new) for pairs in edit.values() for old, new in pairs)


def plan_edit(terraform: Terraform, roots: list[str], edit: Edit) -> dict[str, Any]:
    """Plan each root in a copy of the applied checkout, and apply all but the last."""
    answer: dict[str, Any] = {"edit": edit, "effects": {}, "failing": [], "errors": [], "only": []}
    with scratch_folder() as scratch:
        copy_edited(terraform.directory, edit, scratch / "repo")
        is_earlier_applied = False  # Until then, the edit cannot reach a root whose files it leaves alone.
        for root in roots:
            state, in_root = f"{root}/{STATE}", replace(terraform, directory=scratch / "repo" / root)
            answer["only"].append(state)
            others = tuple(f"{other}/" for other in roots if other != root)
            if not is_earlier_applied and all(name.startswith(others) for name in edit):
                continue
            if changes_calls(edit):
                in_root.attempt("get")
            actions, errors = in_root.plan("-out=tfplan")
            answer["effects"][state] = {address: action.replace("remove", "forget")
                                        for address, action in actions.items()}
            if errors:
                answer["failing"].append(state)
                answer["errors"] += errors
            elif root != roots[-1]:
                is_earlier_applied = True
                if in_root.attempt("apply", "tfplan").returncode:
                    break
    return answer


def save(out: Path, files: dict[str, str], applied: Path, roots: list[str], answers: list[dict[str, Any]]) -> None:
    write_files(out / "repo", files)
    write_files(out / "bucket", {f"{root}/{STATE}": (applied / root / STATE).read_text() for root in roots})
    write_answers(out / EDITS, answers)


def record_edit_seed(seed: int, count: int, program: str, out: Path) -> int:
    """Returns the number of edits for which Terraform gave an answer."""
    estate, rng = generate_estate(seed), random.Random(seed)
    with scratch_folder() as scratch:
        terraform = Terraform(program, scratch, {**os.environ, **ENVIRONMENT})
        write_files(terraform.directory, estate.files)
        for root, module in estate.roots.items():
            in_root = replace(terraform, directory=terraform.directory / root)
            apply_in_stages(in_root, list(dict.fromkeys(module.stages)))
            if in_root.plan() != ({}, []):
                in_root.converge()
        answers: list[dict[str, Any]] = []
        for number in range(1, count + 1):
            name, files = random_edit(rng, estate)
            try:
                answer = plan_edit(terraform, list(estate.roots), edit_between(estate.files, files))
            except OracleError:
                continue  # Terraform crashed, and so has no answer.
            answers.append({"name": f"{number} {name}", **answer})
        save(out, estate.files, terraform.directory, list(estate.roots), answers)
    return len(answers)
