"""The command line of scripts/probe."""

import argparse
import contextlib
import os
import pathlib
import platform
import re
import shutil
import signal
import sys
import tempfile
import time

from . import builtin
from .catalogue import Catalogue, Facts, read_catalogue
from .facts import entries
from .offline import SHIPPED_SETTINGS, load_settings, stub_server
from .planner import Planner, ProbeError
from .plugin import Plugin
from .scenes import Stage
from .survey import Brief, Survey

_REGISTRY = "registry.terraform.io"


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/probe", description="Ask a provider, offline, which arguments force replacement.",
        epilog="example: scripts/probe hashicorp/random --mirror .terraform/providers --output random.tsv")
    parser.add_argument("provider", help=f"[HOST/]NAMESPACE/NAME, or {builtin.SOURCE} for terraform_data")
    parser.add_argument("--output", type=pathlib.Path, required=True, help="the catalogue file to write")
    parser.add_argument("--mirror", type=pathlib.Path, default=os.environ.get("TFREACH_PROVIDER_MIRROR"),
                        help="a folder of unpacked providers (default: $TFREACH_PROVIDER_MIRROR)")
    parser.add_argument("--version", help="the provider's version (default: the newest in the mirror)")
    parser.add_argument("--settings", type=pathlib.Path, help="JSON with the provider's dummy configuration")
    parser.add_argument("--only", metavar="REGEX", action="append",
                        help="probe these types, and keep the others that the output has; repeat it to give an order")
    parser.add_argument("--resume", action="store_true", help="keep the output's facts, and ask only what it lacks")
    parser.add_argument("--like", type=pathlib.Path, metavar="FILE",
                        help="another version's catalogue; an answer that agrees with it takes fewer plans")
    parser.add_argument("--depth", type=int, default=Brief.depth, help="levels of blocks to enter (%(default)s)")
    parser.add_argument("--verbose", action="store_true", help="show each type's cost and the provider's errors")
    return parser.parse_args()


def _find_binary(arguments: argparse.Namespace) -> tuple[pathlib.Path, str]:
    if arguments.mirror is None:
        raise ProbeError("say where the providers are, with --mirror or TFREACH_PROVIDER_MIRROR")
    host = "" if arguments.provider.count("/") == 2 else _REGISTRY
    folder = arguments.mirror / host / arguments.provider
    machine = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    pattern = f"{arguments.version or '*'}/{platform.system().lower()}_{machine}/terraform-provider-*"
    found = {file.parent.parent.name: file for file in sorted(folder.glob(pattern)) if os.access(file, os.X_OK)}
    if not found:
        raise ProbeError(f"no provider at {folder / pattern}; `terraform init` unpacks one into .terraform/providers")
    version = max(found, key=lambda text: [int(number) for number in re.findall(r"\d+", text)])
    return found[version].absolute(), version


def _start(arguments: argparse.Namespace, stack: contextlib.ExitStack) -> tuple[Planner, str]:
    folder = pathlib.Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="probe")))
    shipped = SHIPPED_SETTINGS / f"{arguments.provider.rpartition('/')[2]}.json"
    settings = load_settings(arguments.settings or (shipped if shipped.exists() else None),
                             stack.enter_context(stub_server()), folder)
    if arguments.provider != builtin.SOURCE:
        binary, version = _find_binary(arguments)
        return stack.enter_context(Plugin(binary, settings, folder)), version
    terraform = shutil.which("terraform")
    if terraform is None:
        raise ProbeError(f"{builtin.SOURCE} needs terraform on the PATH")
    planner = builtin.Builtin(pathlib.Path(terraform).absolute(), settings, folder)
    return planner, planner.version


def _survey(planner: Planner, resource_type: str, brief: Brief, verbose: bool) -> Survey:
    started = time.monotonic()
    stage = Stage(planner, resource_type)
    survey = Survey(stage, brief)
    survey.run()
    if verbose or not survey.answered:
        print(f"{resource_type}: {'answered' if survey.answered else 'no answer'}, {stage.plans} plans, "
              f"{stage.crashes} crashes, {time.monotonic() - started:.1f} s", file=sys.stderr)
        for complaint in stage.complaints[:None if verbose else 1]:
            print(f"  {'.'.join(complaint.path)} {complaint.text[:300]!r}", file=sys.stderr)
    return survey


def _starting_point(arguments: argparse.Namespace, empty: Catalogue) -> Catalogue:
    if not (arguments.only or arguments.resume) or not arguments.output.exists():
        return empty
    earlier = read_catalogue(arguments.output)
    if earlier.header != empty.header:
        raise ProbeError(f"{arguments.output} is of another provider or version; probe without --only and --resume")
    return earlier


def _probe(arguments: argparse.Namespace) -> Catalogue:
    if not arguments.output.absolute().parent.is_dir():
        raise ProbeError(f"the folder of {arguments.output} does not exist")
    patterns = [re.compile(pattern) for pattern in arguments.only or [".*"]]
    expected = read_catalogue(arguments.like).types if arguments.like else {}
    with contextlib.ExitStack() as stack:
        planner, version = _start(arguments, stack)
        source = "/".join(arguments.provider.split("/")[-2:])
        catalogue = _starting_point(arguments, Catalogue(source, version, len(planner.resource_types)))
        names = dict.fromkeys(name for pattern in patterns for name in planner.resource_types
                              if pattern.fullmatch(name))
        if not names:
            raise ProbeError("no resource type to probe; --only must match a whole name")
        stack.callback(catalogue.write, arguments.output)  # Also when the run is interrupted, for --resume.
        for name in names:
            if arguments.resume and catalogue.depths.get(name, -1) >= arguments.depth:
                continue
            kept = catalogue.types.get(name, []) if arguments.resume else []
            brief = Brief(arguments.depth, Facts(kept), Facts(expected.get(name, [])))
            survey = _survey(planner, name, brief, arguments.verbose)
            if survey.answered:
                catalogue.types[name], catalogue.depths[name] = entries(survey), survey.depth
    return catalogue


def main() -> int:
    arguments = _parse_arguments()
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # Unwinding stops the provider.
    try:
        catalogue = _probe(arguments)
    except (ProbeError, OSError, re.error) as error:
        print(f"probe: {error}", file=sys.stderr)
        return 1
    print(f"{catalogue.source} {catalogue.version}: {len(catalogue.types)} of {catalogue.type_count} resource types")
    return 0


if __name__ == "__main__":
    sys.exit(main())
