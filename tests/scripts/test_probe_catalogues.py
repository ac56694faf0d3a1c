"""The shipped catalogues are well formed, and agree with plans that Terraform made on real states."""

import json
import pathlib
import re

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
FILES = sorted((ROOT / "schema/catalogue").glob("*.tsv"))
ENTRY = re.compile(r"[\w-]+(\.[\w-]+)*:(c--[und?]|r[RUCMN?]{2}[-?]|[obk][RUCMN?]{2}[-und?])"
                   r"(>\w+(\?\w*)?(,\w+(\?\w*)?)*)?(=\w+\??(,\w+\??)*)?")


def rows(file):
    return [line.split("\t") for line in file.read_text().splitlines()]


def facts_in(files):
    return {name: dict(entry.split(":") for entry in text.split(" "))
            for file in files for name, text, *_ in rows(file)[1:]}


@pytest.fixture(scope="module")
def catalogue():
    """The newest version of each provider. An older one has its major version in its file's name."""
    return facts_in(file for file in FILES if "-" not in file.stem)


def look_up(facts, path):
    return next(facts[key] for key in (".".join(path[:end]) for end in range(len(path), 0, -1)) if key in facts)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_format_and_documented_coverage(file):
    (magic, revision, source, version, count), *lines = rows(file)
    provider = source.split("/")[1]
    assert magic == "tfreach-catalogue" and revision in ("1", "2")
    assert file.stem in (provider, f"{provider}-{version.split('.')[0]}")
    assert [line[0] for line in lines] == sorted({line[0] for line in lines})
    for name, text, *_ in lines:
        entries = text.split(" ")
        assert entries == sorted(entries), name
        assert [entry for entry in entries if not ENTRY.fullmatch(entry)] == [], name
    if file.stem == provider:
        assert len(lines) >= 0.95 * int(count)
    assert f"| `{source}` | {version} | {len(lines):,} of {int(count):,} |" in (ROOT / "docs/catalogue.md").read_text()


@pytest.mark.parametrize("resource_type, path, action", [
    ("aws_db_instance", "kms_key_id", "R"),
    ("aws_instance", "subnet_id", "R"),
    ("aws_instance", "vpc_security_group_ids", "U"),
    ("aws_internet_gateway", "vpc_id", "U"),
    ("aws_nat_gateway", "allocation_id", "R"),
    ("aws_route", "nat_gateway_id", "U"),
    ("aws_route", "route_table_id", "R"),
    ("aws_route_table_association", "route_table_id", "U"),
    ("aws_route_table_association", "subnet_id", "R"),
    ("aws_security_group", "ingress.cidr_blocks", "U"),
    ("aws_vpc_security_group_ingress_rule", "referenced_security_group_id", "U"),
    ("aws_vpc_security_group_ingress_rule", "security_group_id", "R"),
])
def test_common_arguments_have_terraforms_answer(catalogue, resource_type, path, action):
    assert look_up(catalogue[resource_type], path.split("."))[1] == action


@pytest.mark.parametrize("stem, resource_type, path, fact", [
    ("aws", "aws_launch_template", "user_data", "oUUn>default_version?update_default_version,latest_version"),
    ("aws", "aws_cognito_user_pool", "name", "rUU-"),
    ("aws-5", "aws_cognito_user_pool", "name", "rRR-"),
    ("aws-5", "aws_s3_bucket", "region", "c--u"),
    ("azurerm", "azurerm_application_gateway", "gateway_ip_configuration.subnet_id", "kUU-"),
    ("google", "google_service_account", "account_id", "rRR-=email,member"),
])
def test_the_facts_behind_plans_that_were_once_predicted_wrongly(stem, resource_type, path, fact):
    facts = facts_in(file for file in FILES if file.stem == stem)[resource_type]
    assert look_up(facts, path.split(".")) == fact


def unknown_paths(marks, path=()):
    if marks is True:
        yield path
    elif isinstance(marks, (dict, list)):
        for step, inner in marks.items() if isinstance(marks, dict) else enumerate(marks):
            yield from unknown_paths(inner, path + (step,) if isinstance(step, str) else path)


def configured_arguments(module, prefix=""):
    found = {prefix + item["address"]: set(item.get("expressions", {})) for item in module.get("resources", [])}
    for name, call in module.get("module_calls", {}).items():
        found.update(configured_arguments(call["module"], f"{prefix}module.{name}."))
    return found


def without_keys(address):
    return re.sub(r'\[(\d+|"(\\.|[^"\\])*")\]', "", address)


def claims(facts, change, configured):
    """Yields (what, the catalogue's letter, the letters that the plan allows)."""
    unknown = set(unknown_paths(change["after_unknown"]))
    for steps in change.get("replace_paths", []):
        path = tuple(step for step in steps if isinstance(step, str))
        yield path, look_up(facts, path)[1 if path in unknown else 2], "RC?"
    if change["actions"] == ["update"]:
        for path in unknown:
            if path[0] in configured:
                yield path, look_up(facts, path)[1], "UCM?-"
    if "create" in change["actions"]:
        # A plan does not list dynamic blocks as configured, so what may be a block cannot be judged.
        blocks = {name.split(".")[0] for name, fact in facts.items() if "." in name or fact[0] == "k"}
        for name, fact in facts.items():
            if name.split(".")[0] not in blocks and name not in configured:
                empty = change["after"].get(name) in (None, "", [], {})
                yield (name,), fact[3], "u?" if (name,) in unknown else "n?" if empty else "d?"


def test_no_fact_contradicts_a_real_plan(catalogue, shared):
    checked, wrong = 0, set()
    for file in [*shared.glob("corpus/proposed/*.json"), *shared.glob("corpus/[elm]*/*/plan.json")]:
        plan = json.loads(file.read_text())
        configured = configured_arguments(plan["configuration"]["root_module"])
        for item in plan.get("resource_changes", []):
            if item["mode"] == "managed" and item["change"]["actions"] not in (["no-op"], ["delete"]):
                address = without_keys(item["address"])
                for path, letter, allowed in claims(catalogue[item["type"]], item["change"], configured[address]):
                    checked += 1
                    if letter not in allowed:
                        wrong.add((item["type"], path, letter, allowed))
    print(f"{checked} facts checked")
    assert checked and wrong == set()


def leaves(value, path=()):
    if isinstance(value, (dict, list)):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, path + (step,) if isinstance(step, str) else path)
    else:
        yield path, value


def made_up_by_the_cloud(item, configured):
    """An id that repeats an argument, such as a bucket's name, may have been read from that argument."""
    before = item["change"]["before"]
    return {before.get("id"), before.get("arn")} - {None, *(str(before.get(name)) for name in configured)}


def has_forcing_argument_from(item, facts, configured, others):
    """An argument that merely contains a replaced object's id, or holds its `*_id`, also explains a replacement."""
    texts = {value for other in others for name, value in other["change"]["before"].items()
             if isinstance(value, str) and value and name.rpartition("_")[2] in ("id", "arn")}
    return any(path[0] in configured and look_up(facts, path)[1] in "RC" and any(text in str(value) for text in texts)
               for path, value in leaves(item["change"]["before"]))


def test_no_fact_contradicts_a_recorded_replacement(catalogue, shared):
    """An argument that holds the id or ARN of a replaced object turns unknown, so its fact must give the effect."""
    checked, wrong = 0, set()
    for file in shared.glob("corpus/[em]*/*/replacements.jsonl"):
        plan = json.loads(file.with_name("plan.json").read_text())
        configured = configured_arguments(plan["configuration"]["root_module"])
        items = {item["address"]: item for item in plan["resource_changes"] if item["mode"] == "managed"}
        for answer in map(json.loads, file.read_text().splitlines()):
            effects = {address: effect for address, effect in answer["effects"].items() if address in items}
            replaced = {answer["replace"]} | {address for address, effect in effects.items() if effect == "replace"}
            for address, effect in effects.items():
                lost = {value for other in replaced - {address}
                        for value in made_up_by_the_cloud(items[other], configured[without_keys(other)])}
                letters = {path: look_up(catalogue[items[address]["type"]], path)[1]
                           for path, value in leaves(items[address]["change"]["before"])
                           if value in lost and path[0] in configured[without_keys(address)]}
                checked += bool(letters)
                if effect == "replace" and has_forcing_argument_from(
                        items[address], catalogue[items[address]["type"]], configured[without_keys(address)],
                        [items[other] for other in replaced - {address}]):
                    continue
                if "R" in letters.values() if effect == "update" else letters and set(letters.values()) <= set("UMN"):
                    wrong.add((items[address]["type"], effect, str(letters)))
    print(f"{checked} effects checked")
    assert checked and wrong == set()
