"""Export each workspace of each root module under TREE, for `tfreach ingest OUT`.

  %(prog)s infra --out exports
  %(prog)s infra --out exports --terraform tofu -- -refresh=false '-var-file={workspace}.tfvars'
  %(prog)s live --out exports --terragrunt

OUT/PATH (OUT/PATH@NAME for a CLI workspace other than the default) gets plan.json, graph.dot and the saved plan,
tfplan. They hold secrets, so only their owner can read them. Where no plan can be made, as with a cycle, it gets
the state and the source instead. Each run replaces all that the last one wrote to OUT.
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


def parse_options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, metavar="TREE")
    parser.add_argument("-o", "--out", type=Path, default=Path("exports"), help="default: exports")
    parser.add_argument("-j", "--jobs", type=int, help="root modules at a time (default: 4, or 1 with --terragrunt)")
    parser.add_argument("--terraform", metavar="PROGRAM", help="default: terraform, or else tofu")
    parser.add_argument("--terragrunt", action="store_true",
                        help="export Terragrunt's units through `terragrunt run`, and the order between them")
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
    parser.add_argument("--list", action="store_true",
                        help="only list the root modules: those with a backend or a state, and those that no module, "
                             "test or Stack calls and that are not under modules/")
    split = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:split])
    options.plan_arguments = words[split + 1:]
    for command, arguments, reserved in (("init", options.init_arg, WRITING_FLAGS),
                                         ("plan", options.plan_arguments, WRITING_FLAGS + RESERVED_PLAN_FLAGS)):
        for flag in partition(arguments, reserved).flags:
            parser.error(f"-{flag.lstrip('-').partition('=')[0]} cannot be passed to {command}")
    if options.jobs is None:  # To read another unit's outputs, Terragrunt may run Terraform in that unit's directory.
        options.jobs = 1 if options.terragrunt else 4
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if not options.workspace and os.environ.get("TF_WORKSPACE"):
        options.workspace = [os.environ["TF_WORKSPACE"]]
    return options
