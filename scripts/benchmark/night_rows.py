"""The row about a night that runs no Terraform, against one that plans every workspace."""
import http.client
import json
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from terraform_oracle.mock_cloud import mock_environment, moto_server
from terraform_oracle.recording import Terraform

from .bench import Bench
from .fleet import EXAMPLES, WORKSPACES, write_bucket_and_checkout
from .look_up_rows import provider_mirror
from .measure import BenchError, Cost, run, side_by_side

EXPORT = Path(__file__).resolve().parents[1] / "export"
APPLY_ORDER = ("network", "storage", "app")
BASTION = ("aws_security_group", "bastion")


def make_state_bucket(url: str) -> None:
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("PUT", "/acme-state")
    if (status := connection.getresponse().status) != http.client.OK:
        raise BenchError(f"moto answered {status} when asked for a bucket")


def paste_bastion_id(network: Terraform, var_file: Path) -> None:
    """The example has that of the day on which it was recorded."""
    resources = json.loads(network.run("state", "pull"))["resources"]
    [bastion] = (one["instances"][0] for one in resources if (one["type"], one["name"]) == BASTION)
    var_file.write_text(f'bastion_security_group_id = "{bastion["attributes"]["id"]}"\n')


def cost_of_export(bench: Bench, mirror: str) -> Cost:
    """Of the example estate, once, since it takes long. It is applied first, and so is initialised already."""
    tree = shutil.copytree(EXAMPLES / "checkout", bench.directory / "applied")
    with moto_server("moto_server") as url:
        make_state_bucket(url)
        environment = {**mock_environment(url), "CHECKPOINT_DISABLE": "1", "TFREACH_BINARY": str(bench.binary)}
        for workspace in APPLY_ORDER:
            terraform = Terraform("terraform", tree / workspace, environment)
            terraform.run("init", f"-plugin-dir={mirror}")
            terraform.run("apply", "-auto-approve")
            if workspace == "network":
                paste_bastion_id(terraform, tree / "app/terraform.tfvars")
        return run([EXPORT, tree, "--no-init", "--no-graph", "--out", bench.directory / "exported"], environment)[0]


def for_each(cost: Cost, workspaces: int) -> Cost:
    return replace(cost, wall=cost.wall / workspaces, cpu=cost.cpu / workspaces)


def night(bench: Bench) -> None:
    """a night from bucket and checkout, against `tfreach-export` with plans on a loopback moto"""
    bench.report.heading("A night from bucket and checkout / `tfreach-export` with plans, each for one workspace")
    if not (mirror := provider_mirror()):
        return
    export = for_each(cost_of_export(bench, mirror), len(WORKSPACES))
    bucket, checkout = write_bucket_and_checkout(bench.directory / "night", range(bench.teams))
    store, workspaces = bench.store("night"), 3 * bench.teams
    first, quiet = side_by_side(bench.rounds, lambda: store.ingest_anew(bucket, "--source", checkout),
                                lambda: store.ingest(bucket, "--source", checkout, unchanged=workspaces))
    if store.count("workspaces WHERE inputs LIKE '%state%' AND inputs LIKE '%source%'") != workspaces:
        raise BenchError("not every state was paired with its source")
    bench.report.time(f"the first, of {workspaces:,} workspaces", for_each(first, workspaces), export, 0.001)
    bench.report.time("one without changes", for_each(quiet, workspaces), export, 0.001)
