"""Export each workspace that `tfreach discover TREE` finds, for `tfreach ingest OUT`.

  %(prog)s infra --out exports
  %(prog)s infra --out exports --terraform tofu -- -refresh=false '-var-file={workspace}.tfvars'
  %(prog)s infra --out states --state-only
  %(prog)s infra --modules
  %(prog)s --hcp acme --out states

OUT/PATH (OUT/PATH@NAME for a CLI workspace other than the default) gets plan.json, graph.dot and the saved plan,
tfplan. They hold secrets, so only their owner can read them. Where no plan can be made, as with a cycle, it gets
the state and the source instead. A root module that has backend files gives an export for each, named by its state.
Each run replaces all that the last one wrote to OUT.
It takes no state lock, and neither creates nor migrates a state. docs/nightly.md lists what some backends do anyway.

Words after -- go to `plan`, with {workspace} as the CLI workspace's name. -var and -var-file, given there or
with --init-arg, go to every command that takes them.
The exit status is 1 if any workspace failed or is partial. The others are exported all the same.
"""
from __future__ import annotations

import argparse
import os
from pathlib import Path

from .flags import WRITING_FLAGS, partition

RESERVED_PLAN_FLAGS = ("out", "lock", "json", "detailed-exitcode")
DEFAULT_JOBS = 4


def default_host() -> str:
    given = (os.environ.get(name) for name in ("TFE_ADDRESS", "TFE_HOSTNAME", "TF_CLOUD_HOSTNAME"))
    return next(filter(None, given), "app.terraform.io")


def refuse_conflicts(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if bool(options.tree) == bool(options.hcp):
        parser.error("give either TREE or --hcp ORGANISATION")
    if options.modules and options.state_only:
        parser.error("--modules exports nothing, so it cannot go with --state-only")
    if options.hcp and (options.modules or options.terragrunt or options.init_arg or options.plan_arguments):
        parser.error("--hcp runs no Terraform, so it takes no --modules, --terragrunt, --init-arg or words after --")


def parse_options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, metavar="TREE", nargs="?")
    parser.add_argument("-o", "--out", type=Path, default=Path("exports"), help="default: exports")
    parser.add_argument("-j", "--jobs", type=int,
                        help=f"root modules at a time (default: {DEFAULT_JOBS}, and 1 Terragrunt unit)")
    parser.add_argument("--state-only", action="store_true",
                        help="export terraform.tfstate and the source, with no provider and no plan")
    parser.add_argument("--modules", action="store_true",
                        help="only install the remote modules in TREE, for `tfreach ingest --source`; opens no backend")
    parser.add_argument("--hcp", metavar="ORGANISATION",
                        help="in place of TREE, fetch the states and assessment plans from HCP Terraform's API")
    parser.add_argument("--hcp-host", metavar="HOST", default=default_host(),
                        help="default: TFE_ADDRESS, TFE_HOSTNAME, TF_CLOUD_HOSTNAME, or else app.terraform.io")
    parser.add_argument("--terraform", metavar="PROGRAM", help="default: terraform, or else tofu")
    parser.add_argument("--terragrunt", action="store_true", help="take only Terragrunt's units")
    parser.add_argument("--workspace", action="append", metavar="NAME",
                        help="only this CLI workspace (repeatable); default: TF_WORKSPACE, or else all that are in use")
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB", help="pass over these root modules")
    parser.add_argument("--init-arg", action="append", default=[], metavar="ARG",
                        help="such as --init-arg=-backend-config=prod.hcl (repeatable)")
    parser.add_argument("--no-init", dest="init", action="store_false",
                        help="the root modules are initialised, and Terragrunt's stacks are generated")
    parser.add_argument("--no-graph", dest="graph", action="store_false",
                        help="write no graph.dot, which adds nothing where tfplan or the source is ingested too")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="the limit for each Terraform command")
    parser.add_argument("--list", action="store_true", help="only list the names of the exports, without @NAME")
    split = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:split])
    options.plan_arguments = words[split + 1:]
    for command, arguments, reserved in (("init", options.init_arg, WRITING_FLAGS),
                                         ("plan", options.plan_arguments, WRITING_FLAGS + RESERVED_PLAN_FLAGS)):
        if refused := partition(arguments, reserved).flags:
            parser.error(f"-{refused[0].lstrip('-').partition('=')[0]} cannot be passed to {command}")
    refuse_conflicts(parser, options)
    # To read another unit's outputs, Terragrunt may run Terraform in that unit's directory.
    options.jobs, options.unit_jobs = (DEFAULT_JOBS, 1) if options.jobs is None else (options.jobs, options.jobs)
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if options.tree and not options.workspace and os.environ.get("TF_WORKSPACE"):
        options.workspace = [os.environ["TF_WORKSPACE"]]
    return options
