"""Edits and commits in the checkouts that tests make."""
import os

from conftest import run_checked


def git(directory, *words):
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    return run_checked(["git", *settings, *words], cwd=directory, env=environment).stdout.strip()


def commit(directory):
    git(directory, "add", "--all")
    git(directory, "commit", "--allow-empty", "--message", "Edit")
    return git(directory, "rev-parse", "HEAD")


def replace(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
