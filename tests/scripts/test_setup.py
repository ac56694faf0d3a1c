"""scripts/setup, with stand-ins for the package tools."""
import os
import subprocess

import pytest


@pytest.fixture
def run_setup(repository, write, tmp_path):
    """Runs it on a machine that lacks the given Debian packages, and returns the calls to the installers."""
    calls = tmp_path / "calls"

    def run(group, lacking):
        calls.write_text("")
        logged = f'#!/bin/sh\necho "${{0##*/}} $*" >> "{calls}"'
        stand_ins = write({
            "dpkg-query": f'#!/bin/sh\ncase " {lacking} " in *" $3 "*) exit 1 ;; esac\necho installed',
            "sudo": '#!/bin/sh\nexec "$@"', "apt-get": logged, "micromamba": logged, "npm": logged}, root="bin")
        for path in stand_ins.iterdir():
            path.chmod(0o700)
        environment = {"PATH": f"{stand_ins}:{os.defpath}", "TFREACH_TOOLS": str(tmp_path / "tools")}
        subprocess.run([repository / "scripts/setup", group], env=environment, check=True)
        return calls.read_text().splitlines()

    return run


def test_only_what_the_group_lacks_is_installed(run_setup):
    assert run_setup("build", lacking="jq chromium") == []
    assert run_setup("test", lacking="cmake jq chromium") == [
        "apt-get update -qq", "apt-get install -y -qq --no-install-recommends cmake jq"]


def test_an_existing_tools_prefix_is_added_to(run_setup, write):
    call, _, _ = run_setup("ci", lacking="")
    verb, *words = call.split()[1:]
    packages = [word for word in words if "=" in word]
    assert verb == "create" and packages[0].startswith("terraform=")

    write({f"conda-meta/{package.replace('=', '-')}-0.json": {} for package in packages[1:]}, root="tools")
    call, _, _ = run_setup("ci", lacking="")
    assert call.startswith("micromamba install ") and call.endswith(f" conda-forge {packages[0]}")


def test_only_the_clients_that_are_not_at_their_pins_are_installed(run_setup, write, tmp_path):
    _, _, call = run_setup("ci", lacking="")
    assert call.startswith(f"npm install --prefix {tmp_path}/tools/mcp ") and "--no-package-lock" in call
    first, second = (word.rsplit("@", 1) for word in call.split() if word.startswith("@"))

    write({f"{first[0]}/package.json": {"version": first[1]}, f"{second[0]}/package.json": {"version": "0.1.0"}},
          root="tools/mcp/node_modules")
    _, _, call = run_setup("ci", lacking="")
    assert [word for word in call.split() if word.startswith("@")] == ["@".join(second)]
