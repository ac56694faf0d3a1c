"""Fixtures for the tests that drive the real binary, the scripts and Terraform."""
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("TFREACH_BINARY") or REPOSITORY / "build" / "tfreach").resolve()
SHARED = Path(os.environ.get("TFREACH_SHARED") or REPOSITORY.parent / "shared").resolve()
TOOLS = Path(os.environ.get("TFREACH_TOOLS") or REPOSITORY / ".tools").resolve()
USER_SETTING = re.compile(r"(TF|TOFU|TG|TERRAFORM|TERRAGRUNT|AWS|MOTO)_.*|TFREACH_PROVIDER_MIRROR|(?i:.*_proxy)")


def pytest_collection_modifyitems(config, items):
    """Leave out the tests that read the shared folder where it is absent. No set-up can install it."""
    if SHARED.is_dir():
        return
    kept, absent = [], []
    for item in items:
        needs_shared = item.get_closest_marker("shared") or "shared" in item.fixturenames
        (absent if needs_shared else kept).append(item)
    config.hook.pytest_deselected(items=absent)
    items[:] = kept


def forbid_skip(report):
    """With TFREACH_NO_SKIP=1 a skip fails, so that a tool missing from CI cannot hide its tests."""
    if os.environ.get("TFREACH_NO_SKIP") == "1" and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"TFREACH_NO_SKIP=1 allows no skip. {report.longrepr[2]}"


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    forbid_skip((yield).get_result())


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_make_collect_report():
    forbid_skip((yield).get_result())


def run_checked(command, code=0, stdin=None, **options):
    """Run a command and assert its exit status, unless `code` is None. Output is text; `stdin` is text or bytes."""
    command = [str(word) for word in command]
    data = stdin.encode() if isinstance(stdin, str) else stdin or b""
    done = subprocess.run(command, input=data, capture_output=True, timeout=600, **options)
    done.stdout, done.stderr = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    assert code in (None, done.returncode), f"{command}: exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def write_files(folder, files):
    """Writes {relative path: text, bytes or a value for JSON} under a folder, and returns the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content)
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def missing_pins():
    """The packages, as scripts/setup pins them, that the tools prefix lacks."""
    pins = re.search(r"conda_packages=\((.*?)\)", (REPOSITORY / "scripts/setup").read_text(), re.DOTALL)[1].split()
    return [pin for pin in pins if not any(TOOLS.glob(f"conda-meta/{pin.replace('=', '-')}-*.json"))]


def pinned(path):
    """A path in the tools prefix. A program on the PATH will not do: it may plan otherwise, and has no providers."""
    if missing := missing_pins():
        pytest.skip(f"the pinned tools are not installed ({missing[0]} is not in {TOOLS}): run scripts/setup ci")
    return str(TOOLS / path)


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """No setting of the user's reaches a tool, Terraform calls nobody, and scripts get this Python."""
    folder = tmp_path_factory.mktemp("environment")
    (folder / "python3").symlink_to(sys.executable)
    if not missing_pins():
        for name in ("terraform", "tofu", "terragrunt", "moto_server"):
            (folder / name).symlink_to(TOOLS / "bin" / name)
    mirror, settings = str(TOOLS / "plugins"), folder / "terraformrc"
    settings.write_text(f"provider_installation {{\n  filesystem_mirror {{ path = {json.dumps(mirror)} }}\n}}\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(filter(USER_SETTING.fullmatch, os.environ)):
            patch.delenv(name)
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        for name, value in {"TF_CLI_CONFIG_FILE": str(settings), "CHECKPOINT_DISABLE": "1",
                            "AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.devnull,
                            "AWS_SHARED_CREDENTIALS_FILE": os.devnull}.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def terraform():
    return pinned("bin/terraform")


@pytest.fixture(scope="session")
def tofu():
    return pinned("bin/tofu")


@pytest.fixture(scope="session")
def terragrunt():
    return pinned("bin/terragrunt")


@pytest.fixture(scope="session")
def moto():
    """The path of moto_server, which is not started."""
    return pinned("bin/moto_server")


@pytest.fixture(scope="session")
def datasette():
    return pinned("bin/datasette")


@pytest.fixture(scope="session")
def actionlint():
    return pinned("bin/actionlint")


@pytest.fixture(scope="session")
def provider_mirror():
    return pinned("plugins")


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or pytest.skip("chromium is not installed: run scripts/setup ci")


@pytest.fixture(scope="session")
def mcp_clients():
    """The folder whose node_modules has the official clients of the Model Context Protocol."""
    if not shutil.which("node") or not (TOOLS / "mcp/node_modules/@modelcontextprotocol/client").is_dir():
        pytest.skip(f"Node, or the MCP clients in {TOOLS}, are not installed: run scripts/setup ci")
    return TOOLS / "mcp"


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def examples():
    return REPOSITORY / "examples"


@pytest.fixture(scope="session")
def corpus():
    return REPOSITORY / "tests" / "corpus"


@pytest.fixture(scope="session")
def shared():
    return SHARED


class Tfreach:
    """The binary, bound to one store."""

    def __init__(self, binary, db):
        self.binary = binary
        self.db = db

    def run(self, *args, code=0, stdin=None, **options):
        environment = {**os.environ, "TFREACH_DB": str(self.db), **options.pop("env", {})}
        return run_checked([self.binary, *args], code, stdin, env=environment, **options)

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def sql(self, query, *args):
        return self.json("sql", query, *args)["rows"]

    def tuples(self, query, *args):
        return [tuple(row.values()) for row in self.sql(query, *args)]

    def ingest(self, *paths_and_flags, **options):
        return self.run("ingest", *paths_and_flags, **options)


@pytest.fixture
def tfreach(tmp_path):
    assert BINARY.is_file(), f"{BINARY} is missing: build it, or set TFREACH_BINARY"
    return Tfreach(BINARY, tmp_path / "tfreach.db")


@pytest.fixture(scope="session")
def estate_store(tmp_path_factory, examples):
    """A store of examples/estate in a single file. Tests share it: one that writes makes a copy."""
    folder = tmp_path_factory.mktemp("estate")
    first = Tfreach(BINARY, folder / "first.db")
    first.ingest(examples / "estate")
    first.run("backup", folder / "estate.db")
    return folder / "estate.db"


@pytest.fixture
def estate(tfreach, estate_store):
    """The binary, bound to the test's own copy of that store."""
    shutil.copy(estate_store, tfreach.db)
    return tfreach


@pytest.fixture
def write(tmp_path):
    """write(files) adds files to tmp_path/ROOT, as `write_files` does, and returns that folder."""
    return lambda files, root="tree": write_files(tmp_path / root, files)


class Workspace:
    """A root module in which Terraform runs."""

    def __init__(self, program, directory):
        self.program = program
        self.dir = directory

    def terraform(self, *args, code=0):
        return run_checked([self.program, *args], code, cwd=self.dir)

    def export(self, *plan_args):
        """Write plan.json, graph.dot and tfplan, and return the folder. An errored plan will do if it was saved."""
        saved = self.dir / "tfplan"
        saved.unlink(missing_ok=True)
        planned = self.terraform("plan", "-input=false", "-no-color", "-out=tfplan", *plan_args, code=None)
        assert saved.is_file(), planned.stderr
        (self.dir / "plan.json").write_text(self.terraform("show", "-json", "tfplan").stdout)
        (self.dir / "graph.dot").write_text(self.terraform("graph", "-type=plan").stdout)
        return self.dir


@pytest.fixture
def applied(terraform, write):
    """applied(files) initialises and applies a configuration in tmp_path/NAME.

    The state, terraform.tfstate, stays there, so ingesting the folder reads it too.
    """

    def apply(files, name="workspace", program=terraform):
        workspace = Workspace(program, write(files, name))
        workspace.terraform("init", "-input=false", "-no-color")
        workspace.terraform("apply", "-input=false", "-no-color", "-auto-approve")
        return workspace

    return apply
