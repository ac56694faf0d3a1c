"""Applies a root module and records what Terraform plans for the replacement of each instance."""
import json
import os
import random
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .configuration import generate
from .files import STATE, write_answers, write_files

ANSWERS = "replacements.jsonl"
APPLY_ATTEMPTS = 3
# With these, a user's shell would change what is planned, or which state is applied to.
REDIRECTIONS = ("TF_CLI_ARGS", "TF_WORKSPACE", "TF_DATA_DIR", "TF_ENCRYPTION")
INSTANCE_KEY = re.compile(r'\[(?:\d+|"(?:[^"\\]|\\.)*")\]')


class OracleError(Exception):
    """A recording or a comparison could not be made."""


@dataclass(frozen=True)
class Terraform:
    program: str
    directory: Path
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))

    def attempt(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        environment = {name: value for name, value in self.environment.items() if not name.startswith(REDIRECTIONS)}
        environment.update(CHECKPOINT_DISABLE="1", TF_INPUT="0", TF_CLI_ARGS="-no-color")
        return subprocess.run([self.program, *arguments], cwd=self.directory, env=environment,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def run(self, *arguments: str) -> str:
        done = self.attempt(*arguments)
        if done.returncode:
            raise OracleError(f"{self.directory}: {self.program} {arguments[0]} failed:\n{done.stderr.strip()}")
        return done.stdout

    def plan(self, *arguments: str) -> tuple[dict[str, str], list[str]]:
        """The action for each address, and the summaries of the errors."""
        done = self.attempt("plan", "-json", "-refresh=false", "-lock=false", *arguments)
        actions, errors = {}, set()
        for event in map(json.loads, done.stdout.splitlines()):
            if event.get("type") == "planned_change":
                actions[event["change"]["resource"]["addr"]] = event["change"]["action"]
            elif event.get("type") == "diagnostic" and event["diagnostic"]["severity"] == "error":
                errors.add(event["diagnostic"]["summary"])
        if done.returncode and not errors:
            raise OracleError(f"{self.directory}: {self.program} plan died:\n{done.stderr.strip()}")
        return dict(sorted(actions.items())), sorted(errors)

    def converge(self) -> None:
        """Apply until nothing is pending, and leave that empty plan in `tfplan`."""
        for _ in range(APPLY_ATTEMPTS):
            applied = self.attempt("apply", "-auto-approve")
            actions, errors = self.plan("-out=tfplan")
            if not (applied.returncode or actions or errors):
                return
        raise OracleError(f"{self.directory}: not settled after {APPLY_ATTEMPTS} applies: {actions} {errors}\n"
                          f"{applied.stderr.strip()}")


def managed_instances(plan: dict[str, Any]) -> Iterator[str]:
    return (change["address"] for change in plan.get("resource_changes", []) if change["mode"] == "managed")


def sample_instances(plan: dict[str, Any], size: int) -> list[str]:
    """One instance each of at most `size` blocks, among those that something depends on."""
    needed, modules = set(), [plan["prior_state"]["values"]["root_module"]]
    while modules:
        module = modules.pop()
        modules += module.get("child_modules", [])
        needed |= {block for resource in module.get("resources", []) for block in resource.get("depends_on", [])}
    last = {INSTANCE_KEY.sub("", address): address for address in sorted(managed_instances(plan))}
    candidates = [address for block, address in last.items() if block in needed]
    return random.Random(0).sample(candidates, min(size, len(candidates)))


def record(terraform: Terraform, sample: int | None = None) -> int:
    """Settle an initialised root module, export it and record its answers. Returns their number."""
    terraform.converge()
    plan = terraform.run("show", "-json", "tfplan")
    (terraform.directory / "plan.json").write_text(plan)
    (terraform.directory / "graph.dot").write_text(terraform.run("graph", "-type=plan"))
    answers, document = [], json.loads(plan)
    for address in sorted(sample_instances(document, sample) if sample else managed_instances(document)):
        actions, errors = terraform.plan(f"-replace={address}")
        actions.pop(address, None)
        answers.append({"replace": address, "effects": actions, "errors": errors})
    write_answers(terraform.directory / ANSWERS, answers)
    return len(answers)


def apply_in_stages(terraform: Terraform, stages: list[str]) -> None:
    terraform.run("init")
    # Most configurations plan whole from nothing, and stages cost an apply each.
    if terraform.attempt("apply", "-auto-approve").returncode:
        for source in [*stages, (terraform.directory / "main.tf").read_text()]:
            (terraform.directory / "main.tf").write_text(source)
            terraform.attempt("apply", "-auto-approve")


def record_seed(seed: int, terraform: Terraform) -> int:
    configuration = generate(seed)
    write_files(terraform.directory, configuration.files)
    (terraform.directory / STATE).unlink(missing_ok=True)
    apply_in_stages(terraform, configuration.stages)
    return record(terraform)
