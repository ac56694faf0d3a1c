"""Fixtures that run scripts/export."""
import subprocess
import sys

import pytest


@pytest.fixture(params=["terraform", "tofu"])
def program(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def command(repository, out):
    return [sys.executable, repository / "scripts/export", "--out", out]


@pytest.fixture
def export(command):
    def run(tree, *args, code=0):
        done = subprocess.run([*command, tree, *args], capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture
def stand_in(write):
    """stand_in(shell text) makes a program to give to --terraform."""
    def make(text):
        path = write({"terraform": f"#!/bin/sh\n{text}\n"}, root="stand-in") / "terraform"
        path.chmod(0o700)
        return path

    return make
