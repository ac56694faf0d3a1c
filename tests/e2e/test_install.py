"""Each way to install gives a copy that does the main job outside the checkout."""
import os
import re
import subprocess

import pytest

from conftest import BINARY, run_checked

BASE_SYSTEM = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")
STAND_IN = """#!/bin/sh
case $1 in
  workspace) echo '* default' ;;
  plan) : > "${2#-out=}" ;;
  show) echo '{}' ;;
esac
"""


def by_cmake(folder):
    run_checked(["cmake", "--install", BINARY.parent, "--prefix", folder / "prefix"])
    return folder / "prefix"


def pack(generator, folder, pattern):
    run_checked(["cpack", "--config", BINARY.parent / "CPackConfig.cmake", "-G", generator, "-B", folder])
    [package] = folder.glob(pattern)
    return package


def from_deb(folder):
    package = pack("DEB", folder, "tfreach_*.deb")
    assert "libsqlite3-0" in run_checked(["dpkg-deb", "--field", package, "Depends"]).stdout
    run_checked(["dpkg-deb", "--extract", package, folder])
    assert not (folder / "usr/lib").exists()
    return folder / "usr"


def from_tarball(folder):
    run_checked(["tar", "-xf", pack("TGZ", folder, "*.tar.gz"), "-C", folder, "--strip-components=1"])
    loaded = dict(re.findall(r"(\S+) => (.*) \(", run_checked(["ldd", folder / "bin/tfreach"]).stdout))
    assert "libsqlite3.so.0" in loaded
    assert all(path.startswith(str(folder)) or BASE_SYSTEM.match(name) for name, path in loaded.items()), loaded
    return folder


@pytest.mark.parametrize("install", [by_cmake, from_deb, from_tarball])
def test_an_installed_copy_does_the_main_job(install, tmp_path, write):
    (tmp_path / "in stalled").mkdir()
    prefix = install(tmp_path / "in stalled")
    write({"network/main.tf": 'resource "terraform_data" "one" {}'}, "infra")

    def run(*words):
        return run_checked(words, cwd=tmp_path, env={"PATH": f"{prefix / 'bin'}:{os.defpath}"}).stdout

    assert re.fullmatch(r"tfreach \d+\.\d+\.\d+\n", run("tfreach", "--version"))
    run("tfreach", "ingest", prefix / "share/tfreach/examples/estate")
    assert "aws_db_subnet_group.orders" in run("tfreach", "blast", "subnet-12cdd279303b48bac")
    assert run("tfreach-export", "infra", "--list") == "network\n"
    terraform = write({"terraform": STAND_IN}, "stand-in") / "terraform"
    terraform.chmod(0o700)
    run("tfreach-export", "infra", "--terraform", terraform)
    assert (tmp_path / "exports/network/plan.json").read_text() == "{}\n"
    assert "--output" in run("tfreach-probe", "--help")
    assert '"who-uses-a-module"' in (prefix / "share/tfreach/datasette.json").read_text()
    assert (prefix / "share/man/man1/tfreach.1").read_text() == run("tfreach", "manual", "--format", "man")
    for shell, path in [("bash", "bash-completion/completions/tfreach"), ("zsh", "zsh/vendor-completions/_tfreach"),
                        ("fish", "fish/vendor_completions.d/tfreach.fish")]:
        assert (prefix / "share" / path).read_text() == run("tfreach", "completion", shell)
        subprocess.run([shell, "-n", prefix / "share" / path], check=True)
