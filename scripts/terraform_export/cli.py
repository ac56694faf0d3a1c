"""One run: find the root modules, export them, publish the exports and report."""
from __future__ import annotations

import argparse
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import units
from .errors import ExportError
from .exporter import Exporter, Result
from .options import parse_options
from .output import Output
from .processes import Processes
from .root_modules import root_modules, terraform_stacks
from .tools import find_program, prepare_tools
from .tree import Tree

NOT_GENERATED = "the stack is not generated, so its units are left out: run `terragrunt stack generate` there"


def notice(message: str) -> None:
    print(f"export: {message}", file=sys.stderr)


def tell_what_is_passed_over(tree: Tree, terragrunt: bool) -> None:
    if terragrunt:
        for name in tree.name_roots(sorted(units.templates(tree).intersection(tree.directories()))):
            notice(f"{name} is passed over, as the source of a stack")
        return
    if units.units(tree) or units.stacks(tree):
        notice(f"{tree.path} holds Terragrunt units, whose inputs need --terragrunt")
    for name in tree.name_roots(terraform_stacks(tree)):
        notice(f"{name} is passed over: a Terraform Stack has no plan to export")


def find_roots(tree: Tree, terragrunt: bool) -> dict[str, Path]:
    return tree.name_roots(units.units(tree) if terragrunt else root_modules(tree))


def export_all(options: argparse.Namespace, tree: Tree) -> list[Result]:
    terraform = find_program(options.terraform)
    terragrunt = find_program("terragrunt") if options.terragrunt else None
    output, processes = Output(tree.out), Processes(options.timeout)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, processes.stop)
    exporter = Exporter(options, prepare_tools(terraform, terragrunt, output.private), output, processes)
    results = []
    if terragrunt and options.init:
        for stack in units.stacks(tree):
            results += exporter.generate_stack(tree.name_of(stack), stack)
    elif terragrunt:
        results += [Result(tree.name_of(stack), "failed", NOT_GENERATED) for stack in units.stacks_not_generated(tree)]
    roots = find_roots(tree, options.terragrunt)
    output.require_free([name.split("/")[0] for name in roots])
    with ThreadPoolExecutor(options.jobs) as pool:
        results += [result for batch in pool.map(exporter.export_root, roots, roots.values()) for result in batch]
    if not results:
        raise ExportError(f"no root module has the workspace {' or '.join(options.workspace or ['default'])}")
    if terragrunt:
        results += exporter.export_unit_graph(tree.path)
    output.publish()
    return results


def run(options: argparse.Namespace) -> int:
    tree = Tree(options.tree.resolve(), options.out.resolve(), options.exclude)
    if tree.path.is_relative_to(tree.out):
        raise ExportError(f"{tree.path} is inside {tree.out}: choose another --out")
    tell_what_is_passed_over(tree, options.terragrunt)
    roots = find_roots(tree, options.terragrunt)
    to_generate = units.stacks_not_generated(tree) if options.terragrunt else []
    if not roots and not to_generate:
        raise ExportError(f"there is no {'Terragrunt unit' if options.terragrunt else 'root module'} under {tree.path}")
    if options.list:
        sys.stdout.writelines(f"{name}\n" for name in roots)
        for stack in to_generate:
            notice(f"{tree.name_of(stack)}: {NOT_GENERATED}")
        return 0
    results = export_all(options, tree)
    troubled = [result for result in results if result.status != "exported"]
    print(f"\n{len(results) - len(troubled)} of {len(results)} workspaces exported in full to {tree.out}",
          file=sys.stderr)
    for result in troubled:
        print(f"  {result.status} {result.name}: {result.reason}", file=sys.stderr)
    return int(bool(troubled))


def main() -> int:
    try:
        return run(parse_options(sys.argv[1:]))
    except (ExportError, OSError) as problem:
        notice(str(problem))
        return 1
