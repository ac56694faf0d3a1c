"""The row about `preview`: an edit to a module that every team's workspace calls."""
import json
import shutil
import uuid
from collections import Counter
from pathlib import Path

from terraform_oracle.mock_cloud import LOCAL_BACKEND, mock_environment, moto_server
from terraform_oracle.recording import Terraform

from .bench import Bench
from .fleet import FIRST_NIGHT, copy_of
from .look_up_rows import provider_mirror
from .measure import BenchError, run, side_by_side

CALL = """module "network" {
  source = "../../modules/network"
}

output "private_subnet_ids" {
  value = module.network.private_subnet_ids
}
"""
EDIT = ('"10.20.0.0/16"', '"10.20.0.0/17"')  # replaces the VPC, and so nearly everything


def write_checkout(checkout: Path, teams: int) -> None:
    """All of the example's `network` becomes the shared module."""
    network = FIRST_NIGHT / "network"
    shutil.copytree(network / "modules", checkout / "modules/network/modules")
    shutil.copyfile(network / "main.tf", checkout / "modules/network/main.tf")
    for team in range(teams):
        root = checkout / f"teams/team-{team}"
        root.mkdir(parents=True)
        (root / "main.tf").write_text(CALL)
        (root / "providers.tf").write_text(copy_of(network / "providers.tf", team))


def edit(checkout: Path) -> None:
    module = checkout / "modules/network/main.tf"
    module.write_text(module.read_text().replace(*EDIT))


def write_bucket(bucket: Path, state: Path, teams: int) -> None:
    for team in range(teams):
        copy = bucket / f"team-{team}/network.tfstate"
        copy.parent.mkdir(parents=True)
        copy.write_text(json.dumps(json.loads(copy_of(state, team)) | {"lineage": str(uuid.UUID(int=team + 1))}))


def preview(bench: Bench) -> None:
    """a preview of an edit to a module that 300 workspaces call, against `terraform plan` in one on a loopback moto"""
    bench.report.heading(f"Preview of {bench.teams} workspaces / `terraform plan` in one of them")
    if not (mirror := provider_mirror()):
        return
    base, edited, planned, bucket = (bench.directory / "preview" / name for name in ("base", "edited", "one", "bucket"))
    for checkout, teams in ((base, bench.teams), (edited, bench.teams), (planned, 1)):
        write_checkout(checkout, teams)
    root, store = planned / "teams/team-0", bench.store("preview")
    (root / "backend_override.tf").write_text(LOCAL_BACKEND)
    question = ("preview", edited, "--from", base)
    with moto_server("moto_server") as url:
        terraform = Terraform("terraform", root, mock_environment(url))
        terraform.run("init", f"-plugin-dir={mirror}")
        terraform.run("apply", "-auto-approve")
        write_bucket(bucket, root / ".terraform/oracle.tfstate", bench.teams)
        store.ingest(bucket, "--source", base, added=bench.teams)
        edit(edited)
        edit(planned)
        effects = Counter(effect["workspace"] for effect in store.answer(*question)["effects"])
        if len(effects) != bench.teams or len(set(effects.values())) != 1:
            raise BenchError(f"the preview does not change all workspaces alike: {effects.most_common(3)}")
        command = ["terraform", f"-chdir={root}", "plan", "-input=false"]
        environment = {**terraform.environment, "CHECKPOINT_DISABLE": "1"}
        plan, cost = side_by_side(bench.rounds, lambda: run(command, environment)[0], lambda: store.ask(*question))
    bench.report.time(f"preview, {effects.total():,} effects", cost, plan, 1)
