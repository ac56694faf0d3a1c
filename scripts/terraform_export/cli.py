"""One run: find the workspaces, export them, publish the exports and report."""
from __future__ import annotations

import argparse
import shutil
import signal
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import hcp, stacks
from .errors import ExportError
from .exporter import Exporter
from .flags import environment_words, partition
from .hcp_api import Api
from .options import parse_options
from .output import Output
from .processes import Processes
from .results import Result, Status, notice, report
from .targets import Choices, Target, discover, find_targets
from .tools import find_program, prepare_tools
from .tree import Tree, matches_any

NOT_GENERATED = "the stack is not generated, so its units are left out: run `terragrunt stack generate` there"
HCP_TIMEOUT_SECONDS = 60


def choices_of(options: argparse.Namespace) -> Choices:
    def is_given(flag: str) -> bool:
        inherited = [word for name in ("", "_init", "_plan") for word in environment_words(f"TF_CLI_ARGS{name}")]
        return bool(partition(inherited + options.init_arg + options.plan_arguments, [flag]).flags)

    return Choices(only_units=options.terragrunt, has_backend=not options.init or is_given("backend-config"),
                   has_var_files=is_given("var-file"))


def targets_in(tree: Tree, options: argparse.Namespace) -> list[Target]:
    found = discover(tree)
    for message in found["notices"]:
        notice(message)
    templates = stacks.templates(tree).intersection(tree.directories())
    for template in sorted(templates):
        notice(f"{tree.name_of(template)} is passed over, as the source of a stack")
    targets = [target for target in find_targets(tree, found["workspaces"], choices_of(options))
               if target.directory not in templates]
    if not targets and not stacks.to_generate(tree):
        raise ExportError(f"there is no {'Terragrunt unit' if options.terragrunt else 'root module'} under {tree.path}")
    return targets


def export_targets(exporter: Exporter, targets: list[Target], jobs: int) -> list[Result]:
    by_directory = defaultdict(list)
    for target in targets:
        by_directory[target.directory].append(target)
    with ThreadPoolExecutor(jobs) as pool:
        return [result for batch in pool.map(exporter.export_root, by_directory.values()) for result in batch]


def export_tree(options: argparse.Namespace, tree: Tree, out: Path) -> list[Result]:
    terraform = find_program(options.terraform)
    if options.terragrunt:
        find_program("terragrunt")
    output, processes = Output(out), Processes(options.timeout)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, processes.stop)
    exporter = Exporter(options, prepare_tools(terraform, output.private), output, processes)
    results = []
    if options.init:
        for stack in stacks.to_generate(tree):
            results += exporter.generate_stack(tree.name_of(stack), stack)
    else:
        results += [Result(tree.name_of(stack), Status.FAILED, NOT_GENERATED) for stack in stacks.not_generated(tree)]
    targets = targets_in(tree, options)
    output.require_free([target.name.split("/")[0] for target in targets])
    units = [target for target in targets if target.is_unit]
    results += export_targets(exporter, [target for target in targets if not target.is_unit], options.jobs)
    results += export_targets(exporter, units, options.unit_jobs)
    if not results:
        raise ExportError(f"no root module has the workspace {' or '.join(options.workspace or ['default'])}")
    if units and not options.modules:
        results += exporter.export_unit_graph(tree.path)
    output.publish()
    return results


def run_on_tree(options: argparse.Namespace) -> int:
    tree = Tree(options.tree.resolve(), options.out.resolve(), options.exclude)
    if tree.path.is_relative_to(tree.out):
        raise ExportError(f"{tree.path} is inside {tree.out}: choose another --out")
    if options.list:
        sys.stdout.writelines(f"{target.name}\n" for target in targets_in(tree, options))
        for stack in stacks.not_generated(tree):
            notice(f"{tree.name_of(stack)}: {NOT_GENERATED}")
        return 0
    if not options.modules:
        return report(export_tree(options, tree, tree.out), f"workspaces exported in full to {tree.out}")
    # The earlier exports stay as they are. The logs of a failure must outlast the run.
    scratch = Path(tempfile.mkdtemp(prefix="tfreach-export-"))
    try:
        return report(export_tree(options, tree, scratch), "workspaces have their modules")
    finally:
        if not any(scratch.rglob("*.log")):
            shutil.rmtree(scratch)


def run_on_hcp(options: argparse.Namespace) -> int:
    api = Api(options.hcp_host, options.timeout or HCP_TIMEOUT_SECONDS)
    workspaces = [each for each in hcp.list_workspaces(api, options.hcp) if not matches_any(each.name, options.exclude)]
    if options.workspace:
        if absent := set(options.workspace) - {each.name for each in workspaces}:
            raise ExportError(f"{options.hcp} has no workspace {min(absent)} that the token may read")
        workspaces = [each for each in workspaces if each.name in options.workspace]
    if not workspaces:
        raise ExportError(f"{options.hcp} has no workspace that the token may read")
    if options.list:
        sys.stdout.writelines(f"{each.name}\n" for each in workspaces)
        return 0
    output = Output(options.out.resolve())
    output.require_free([each.name for each in workspaces])
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda each: hcp.export_workspace(api, each, output, not options.state_only),
                                workspaces))
    output.publish()
    return report(results, f"workspaces exported in full to {output.path}")


def main() -> int:
    try:
        options = parse_options(sys.argv[1:])
        return run_on_hcp(options) if options.hcp else run_on_tree(options)
    except (ExportError, OSError) as problem:
        notice(str(problem))
        return 1
    except KeyboardInterrupt:
        notice("interrupted")
        return 1
