"""Records a copy of an existing root module against a moto server on loopback."""
import os
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from .recording import ANSWERS, OracleError, Terraform, record

LOOPBACK = "127.0.0.1"
START_SECONDS = 300
# Any other provider could act on something real.
MOCKED_PROVIDERS = {"hashicorp/aws", "hashicorp/cloudinit", "hashicorp/null", "hashicorp/random", "hashicorp/time",
                    "hashicorp/tls"}
# The module's own backend may hold real state.
LOCAL_BACKEND = 'terraform {\n  backend "local" {\n    path = ".terraform/oracle.tfstate"\n  }\n}\n'


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


@contextmanager
def moto_server(program: str) -> Iterator[str]:
    """Run the server for the length of a `with` block, and give its URL."""
    port = free_port()
    environment = {**os.environ, "MOTO_IAM_LOAD_MANAGED_POLICIES": "true"}
    with subprocess.Popen([program, "-H", LOOPBACK, "-p", str(port)], env=environment,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise OracleError(f"{program} did not start; run it by hand to see why")
                time.sleep(0.2)
            yield f"http://{LOOPBACK}:{port}"
        finally:
            server.kill()


def mock_environment(url: str) -> dict[str, str]:
    """No real AWS setting is passed on, and the server is also the proxy, for calls that ignore the endpoint."""
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith("AWS_") and not name.lower().endswith("_proxy")}
    return {**kept, "AWS_ENDPOINT_URL": url, "HTTP_PROXY": url, "HTTPS_PROXY": url, "AWS_REGION": "eu-west-1",
            "AWS_ACCESS_KEY_ID": "mock", "AWS_SECRET_ACCESS_KEY": "mock", "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull, "AWS_MAX_ATTEMPTS": "2"}


def require_mocked_providers(directory: Path) -> None:
    lock = directory / ".terraform.lock.hcl"
    used = re.findall(r'^provider "[^/]+/(.+)"', lock.read_text(), re.MULTILINE) if lock.exists() else []
    if others := sorted(set(used) - MOCKED_PROVIDERS):
        raise OracleError(f"{directory}: moto does not stand in for {', '.join(others)}, so nothing was applied")


def record_module(checkout: Path, root_module: Path, out: Path, program: str, moto: str,
                  sample: int | None = None) -> int:
    """The whole checkout is copied to `out`, since an example calls its module as `../..`."""
    checkout, out = checkout.resolve(), out.resolve()
    directory = (out / root_module).resolve()
    if not (checkout / root_module).is_dir() or not directory.is_relative_to(out):
        raise OracleError(f"{root_module} is not a directory inside {checkout}, relative to it")
    if out.exists() or out.is_relative_to(checkout):
        raise OracleError(f"{out}: --out takes a new directory outside the checkout")
    shutil.copytree(checkout, out, ignore=shutil.ignore_patterns(".git", ".terraform", "*.tfstate*", ANSWERS))
    (directory / "zz_oracle_override.tf").write_text(LOCAL_BACKEND)
    terraform = Terraform(program, directory)
    terraform.run("init")
    require_mocked_providers(directory)
    with moto_server(moto) as url:
        return record(replace(terraform, environment=mock_environment(url)), sample)
