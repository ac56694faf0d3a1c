"""What the tests of scripts/export expect in its output."""
import json

ONE = 'resource "terraform_data" "one" { input = terraform.workspace }\n'
FULL = ["graph.dot", "plan.json", "tfplan"]


def files(folder):
    """What ingest would find."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(str(path) for path in found if ".terraform" not in path.parts)


def exported(*names):
    return sorted(f"{name}/{file}" for name in names for file in FULL)


def plan(folder):
    return json.loads((folder / "plan.json").read_text())


def planned_input(folder):
    return plan(folder)["resource_changes"][0]["change"]["after"]["input"]
