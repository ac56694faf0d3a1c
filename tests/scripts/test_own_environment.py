"""The tests themselves use the pinned tools or skip, whatever the PATH and the user's variables hold."""
import os
import sys

import pytest

from conftest import run_checked

NEED_TOOLS = [
    "tests/scripts/test_terraform_oracle.py::test_a_module_is_recorded_against_moto_and_its_own_state_is_left_alone",
    "tests/scripts/test_probe.py::test_terraform_data_through_real_plans"]


@pytest.fixture
def run_tests(repository, write, tmp_path):
    """Runs pytest with programs first on the PATH that fail, and asserts that none of them ran."""
    others = write(dict.fromkeys(["terraform", "tofu", "moto_server", "python3"],
                                 f'#!/bin/sh\necho "$0" >> "{tmp_path}/ran"\nexit 1'), root="others")
    for path in others.iterdir():
        path.chmod(0o700)

    def run(tests, **variables):
        environment = {**os.environ, "PATH": f"{others}:{os.defpath}", "TFREACH_NO_SKIP": "0", **variables}
        done = run_checked([sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--basetemp", tmp_path / "inner",
                            *tests], cwd=repository, env=environment)
        assert not (tmp_path / "ran").exists()
        return done.stdout

    return run


@pytest.mark.parametrize("prefix", [{}, {"conda-meta/terraform-1.0.0-0.json": {}, "bin/terraform": ""}],
                         ids=["no tools", "another version"])
def test_without_the_pinned_tools_tests_skip(prefix, run_tests, write):
    report = run_tests(NEED_TOOLS, TFREACH_TOOLS=str(write(prefix, root="tools")))
    assert "2 skipped" in report and "run scripts/setup ci" in report


def test_the_users_variables_reach_no_tool(terraform, run_tests):
    test = "tests/scripts/test_export.py::test_a_default_workspace_in_use_is_exported_beside_the_others"
    assert "1 passed" in run_tests([test], TF_WORKSPACE="mine", TF_CLI_ARGS_plan="-destroy", TF_DATA_DIR=os.devnull)
