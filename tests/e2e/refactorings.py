"""Configurations of terraform_data to refactor, and a user who does what `moves --fix` prints."""
import json
import os
import re
import subprocess
from pathlib import Path

from source_text import block


def resource(name, *lines):
    return block(f'resource "terraform_data" "{name}"', *lines)


def call(name, *lines):
    return block(f'module "{name}"', 'source = "./cell"', *lines)


def hcl(value):
    return json.dumps(value, ensure_ascii=False).replace("${", "$${").replace("%{", "%%{")


def moved(*pairs):
    return "".join(f"moved {{\n  from = {old}\n  to   = {new}\n}}\n" for old, new in pairs)


def conversion(address, keys):
    """The blocks that take each index to the key in that position."""
    return moved(*((f"{address}[{index}]", f"{address}[{hcl(key)}]") for index, key in enumerate(keys)))


def rewrite(workspace, files):
    for name, text in files.items():
        (workspace.dir / name).write_text(text)


def commit_moves(workspace):
    """Take the pending moves into the state, and change no object."""
    workspace.terraform("apply", "-refresh-only", "-auto-approve", "-input=false", "-no-color")


def planned_changes(workspace):
    workspace.terraform("plan", "-input=false", "-no-color", "-out=checked.tfplan")
    plan = json.loads(workspace.terraform("show", "-json", "checked.tfplan").stdout)
    (workspace.dir / "checked.tfplan").unlink()
    return {change["address"]: change["change"]["actions"]
            for change in plan["resource_changes"] if change["change"]["actions"] != ["no-op"]}


STEP = re.compile(r"^(?:# (?:In place of|Delete) the block "
                  r"(?:at (?P<file>[^:\n]+):(?P<line>\d+)|that moves (?P<old>.+?), which).*\n)?"
                  r"(?P<block>moved \{\n.*\n.*\n\}\n)?", re.MULTILINE)


def follow(workspace, printed):
    """Run the printed commands in a shell, and paste the printed blocks."""
    commands = [line for line in printed.splitlines() if re.match(r"(terraform|tofu) state ", line)]
    path = f"{Path(workspace.program).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", "\n".join(commands)], cwd=workspace.dir, env={**os.environ, "PATH": path},
                   check=True, capture_output=True)
    files = {"moved.tf": (workspace.dir / "moved.tf").read_text().splitlines(keepends=True)}
    for step in STEP.finditer(printed):
        name = step["file"] or "moved.tf"
        lines = files.setdefault(name, (workspace.dir / name).read_text().splitlines(keepends=True))
        if step["file"] or step["old"]:
            start = int(step["line"]) - 1 if step["file"] else lines.index(f"  from = {step['old']}\n") - 1
            lines[start:start + 4] = [""] * 4
        if step["block"]:
            lines.append(step["block"])
    rewrite(workspace, {name: "".join(lines) for name, lines in files.items()})
