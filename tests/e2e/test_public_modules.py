"""Reads every module of other projects' repositories. TFREACH_REPOSITORIES names a folder of their checkouts."""
import os
import re
from pathlib import Path

import pytest

CHECKOUTS = os.environ.get("TFREACH_REPOSITORIES")
__test__ = bool(CHECKOUTS)  # None of them is kept in this repository, and tests fetch nothing.
MODULES = sorted({path.parent for path in Path(CHECKOUTS).rglob("*.tf")}) if CHECKOUTS else []
HEADERS = {"var": "variable", "module": "module", "data": "data"}


def declarations_of(address, module):
    """How often a module's text declares this, found without tfreach's parser."""
    root, *names = re.split(r"[.\[]", address)
    if root == "local":
        pattern = rf"^  {names[0]}\s*="
    else:
        words = [HEADERS[root], *names[:1 + (root == "data")]] if root in HEADERS else ["resource", root, names[0]]
        pattern = "^" + r'"?\s+"?'.join(words) + r'"?\s*\{'
    return sum(len(re.findall(pattern, path.read_text(), re.MULTILINE)) for path in module.glob("*.tf"))


@pytest.mark.parametrize("module", MODULES, ids=lambda path: str(path.relative_to(CHECKOUTS)))
def test_module_parses_and_only_its_own_faults_are_reported(tfreach, module):
    [workspace] = tfreach.json("ingest", module, code=None)["workspaces"]
    if workspace.get("error"):
        twice = re.search(r"(\S+) is already declared", workspace["error"])
        assert twice and declarations_of(twice[1], module) > 1, workspace["error"]
        return
    query = "SELECT message FROM warnings WHERE code NOT IN ('module-not-installed', 'unread-state')"
    for warning in tfreach.sql(query):
        missing = re.search(r"(\S+) names nothing declared in the root module", warning["message"])
        assert missing and declarations_of(missing[1], module) == 0, warning["message"]
