"""The probe, against a made-up provider whose behaviour is known and against real ones."""

import pathlib
import subprocess
import urllib.error
import urllib.request

import pytest

for module in ("grpc", "msgpack", "google.protobuf"):
    pytest.importorskip(module, reason="the probe needs python3-grpcio, python3-msgpack and python3-protobuf")

from provider_probe.catalogue import Facts, read_catalogue  # noqa: E402
from provider_probe.facts import entries  # noqa: E402
from provider_probe.offline import load_settings, stub_server  # noqa: E402
from provider_probe.planner import Complaint, Plan  # noqa: E402
from provider_probe.scenes import Stage  # noqa: E402
from provider_probe.schema import Node, attribute_node  # noqa: E402
from provider_probe.survey import Brief, Survey  # noqa: E402
from provider_probe.values import UNKNOWN  # noqa: E402

ROOT = pathlib.Path(__file__).resolve().parents[2]
STRINGS = ["set", "string"]


@pytest.fixture
def mirror(provider_mirror, monkeypatch):
    monkeypatch.setenv("TFREACH_PROVIDER_MIRROR", provider_mirror)


def block(path, **members):
    children = [block(path + (name,), **member) if isinstance(member, dict) else attribute_node(path + (name,), *member)
                for name, member in members.items()]
    return Node(path, "k", nesting="list" if path else "single", max_items=1, load=lambda: children)


class FakeProvider:
    """`rule(prior, planned)` may edit the plan, and returns the paths that force replacement, or a whole Plan.

    `create(planned)` may edit the plan of a create.
    """

    def __init__(self, members, rule, check, create):
        self.root, self.rule, self.check, self.create = block((), **members), rule, check, create

    def schema(self, resource_type):
        return self.root

    def validate(self, resource_type, config):
        return self.check(config)

    def plan(self, resource_type, prior, proposed, config):
        if self.check(config):
            return Plan(complaints=self.check(config))
        planned = dict(proposed)
        if prior is None:
            self.create(planned)
            return Plan({name: UNKNOWN if value is None and self.root.children[name].computed else value
                         for name, value in planned.items()})
        answer = self.rule(prior, planned)
        return answer if isinstance(answer, Plan) else Plan(planned, answer or [])


def surveyed(members, rule, check=lambda config: [], brief=Brief(), create=lambda planned: None):
    survey = Survey(Stage(FakeProvider(members, rule, check, create), "thing"), brief)
    survey.run()
    return survey


def probe(*arguments, **options):
    survey = surveyed(*arguments, **options)
    return entries(survey) if survey.answered else None


def test_a_forcing_path_counts_only_when_its_value_changes():
    members = {"arn": ("c", "string"), "name": ("b", "string"), "note": ("o", "string"), "zone": ("r", "string")}
    assert probe(members, lambda prior, planned: [["name"], ["zone"]]) == [
        "arn:c--u", "name:bRRu", "note:oUUn", "zone:rRR-"]


def test_unknown_and_changed_are_separate_questions():
    def rule(prior, planned):
        return [] if planned["peer"] is UNKNOWN else [["peer"]]
    assert probe({"peer": ("r", "string")}, rule) == ["peer:rUR-"]


def test_forcing_that_depends_on_the_direction_is_conditional():
    def rule(prior, planned):
        return [["size"]] if planned["size"] is not UNKNOWN and planned["size"] < prior["size"] else []
    assert probe({"size": ("r", "number")}, rule) == ["size:rUC-"]


def test_forcing_that_depends_on_another_argument_is_conditional():
    members = {"data": ("o", "string"), "immutable": ("o", "bool")}
    assert probe(members, lambda prior, planned: [["data"]] if prior["immutable"] else []) == [
        "data:oCCn", "immutable:oUUn"]


def test_an_update_that_is_sometimes_ignored_is_not_taken_for_forcing():
    def rule(prior, planned):
        if not prior["logging"]:
            planned["bucket"] = prior["bucket"]
    assert "bucket:rMM-" in probe({"bucket": ("r", "string"), "logging": ("r", "bool")}, rule)


def test_forcing_that_a_wholly_unknown_collection_hides_is_conditional():
    def rule(prior, planned):
        return [] if planned["ips"] is UNKNOWN else [["ips"]]
    assert probe({"ips": ("r", STRINGS)}, rule) == ["ips:rCR-"]


def test_an_answer_that_followed_a_refused_look_up_is_conditional():
    def rule(prior, planned):
        return Plan(planned, api_calls=1 + (planned["machine"] != prior["machine"]))
    members = {"machine": ("r", "string"), "note": ("r", "string"), "zone": ("r", "string")}
    assert probe(members, rule) == ["machine:rCC-", "note:rUU-", "zone:rUU-"]


def test_an_update_that_a_wholly_unknown_collection_puts_off_is_an_update():
    def rule(prior, planned):
        if planned["groups"] is UNKNOWN:
            planned["groups"] = prior["groups"]
    assert probe({"groups": ("b", STRINGS)}, rule) == ["groups:bUUu"]


def test_an_update_names_what_it_makes_unknown_always_and_sometimes():
    def rule(prior, planned):
        if planned["code"] != prior["code"]:
            planned["modified"] = UNKNOWN
            if prior["publish"]:
                planned["version"] = UNKNOWN
    members = {"code": ("r", "string"), "publish": ("o", "bool"), "modified": ("c", "string"),
               "version": ("c", "string")}
    assert "code:rUU->modified,version?publish" in probe(members, rule)


def test_a_nested_update_is_tried_with_the_argument_that_makes_updates_spread():
    def rule(prior, planned):
        if prior["publish"] and (planned["code"], planned["environment"]) != (prior["code"], prior["environment"]):
            planned["version"] = UNKNOWN
    members = {"code": ("r", "string"), "publish": ("o", "bool"), "version": ("c", "string"),
               "environment": {"stage": ("r", "string")}}
    assert "environment.stage:rUU->version?publish" in probe(members, rule)


def test_a_switch_is_found_although_it_conflicts_with_the_attribute_that_it_affects():
    def check(config):
        both = config["default"] is not None and config["move_default"] is not None
        return [Complaint(("default",), '"default": conflicts with move_default')] if both else []

    def rule(prior, planned):
        if planned["move_default"] and planned["image"] != prior["image"]:
            planned["default"] = UNKNOWN
    members = {"image": ("r", "string"), "note": ("o", "string"), "default": ("b", "number"),
               "move_default": ("o", "bool"), "quiet": ("o", "bool")}
    assert {"image:rUU->default?move_default", "note:oUUn"} <= set(probe(members, rule, check))


def test_a_side_effect_of_two_switches_names_neither():
    def rule(prior, planned):
        if (planned["publish"] or planned["release"]) and planned["code"] != prior["code"]:
            planned["version"] = UNKNOWN
    members = {"code": ("r", "string"), "publish": ("o", "bool"), "release": ("o", "bool"), "version": ("c", "string")}
    assert "code:rUU->version?" in probe(members, rule)


def test_what_a_create_derives_is_traced_to_its_arguments():
    def create(planned):
        parts = planned["account"], planned["project"] or "default"
        planned["email"] = UNKNOWN if UNKNOWN in parts else "@".join(parts)
        planned["kind"] = UNKNOWN if planned["zone"] is UNKNOWN else "zonal"
        planned["tier"] = "basic"
    members = {"account": ("r", "string"), "project": ("b", "string"), "zone": ("r", "string"),
               "email": ("c", "string"), "kind": ("c", "string"), "tier": ("c", "string")}
    assert probe(members, lambda prior, planned: [["account"], ["project"], ["zone"]], create=create) == [
        "account:rRR-=email", "email:c--d", "kind:c--d", "project:bRRu=email", "tier:c--d", "zone:rRR-=kind?"]


def test_deep_arguments_are_asked_about_together():
    inner = {f"note{number}": ("o", "string") for number in range(40)}
    members = {"spec": {"pod": {"container": {"image": ("o", "string"), **inner}}}}
    survey = surveyed(members, lambda prior, planned: [["spec", 0, "pod", 0, "container", 0, "image"]])
    found = Facts(entries(survey))
    assert found["spec", "pod", "container", "image"].responses == ("R", "R")
    assert {found["spec", "pod", "container", name].responses for name in inner} == {("U", "U")}
    assert survey.stage.plans < len(inner)


def test_prose_that_names_a_nested_argument_gets_it_set():
    def check(config):
        valid = config["sku"] is UNKNOWN or config["sku"][0]["capacity"]
        return [] if valid else [Complaint((), "the gateway must specify a `capacity`")]
    provider = FakeProvider({"sku": {"capacity": ("o", "number")}}, lambda prior, planned: [], check, lambda _: None)
    provider.root.children["sku"].min_items = 1
    provider.validate = lambda resource_type, config: []
    survey = Survey(Stage(provider, "thing"))
    survey.run()
    assert Facts(entries(survey))["sku", "capacity"].responses == ("U", "U")


def test_resuming_keeps_what_is_known_and_goes_deeper():
    members = {"name": ("r", "string"), "outer": {"note": ("o", "string"), "inner": {"key": ("o", "string")}}}
    kept = Facts(["name:rCC-", "outer.inner:k???", "outer:kUUn"])
    found = probe(members, lambda prior, planned: [["outer", 0, "inner", 0, "key"]], brief=Brief(kept=kept))
    assert found == ["name:rCC-", "outer.inner:kRRn", "outer.note:oUUn", "outer:kCCn"]


def test_another_version_saves_plans_but_decides_nothing():
    members = {"name": ("r", "string"), **{f"note{number}": ("o", "string") for number in range(20)}}
    newer = Facts(probe(members, lambda prior, planned: []))
    alone, helped = (surveyed(members, lambda prior, planned: [["name"]], brief=brief)
                     for brief in (Brief(), Brief(expected=newer)))
    assert "name:rRR-" in entries(helped) and entries(helped) == entries(alone)
    assert helped.stage.plans < alone.stage.plans / 3


def test_what_the_baseline_forces_is_not_blamed_on_an_argument():
    def rule(prior, planned):
        planned["serial"] = prior["serial"] + "x"
        return [["serial"], ["zone"]]
    members = {"serial": ("c", "string"), "note": ("r", "string"), "zone": ("r", "string")}
    assert probe(members, rule) == ["note:rUU-", "serial:c--u", "zone:rRR-"]


def test_nested_entries_are_listed_only_where_they_differ_from_their_block():
    members = {"disk": {"key": ("o", "string"), "label": ("o", "string")}, "log": {"level": ("o", "string")}}
    assert probe(members, lambda prior, planned: [["disk", 0, "key"]]) == [
        "disk.key:oRRn", "disk.label:oUUn", "disk:kCCn", "log:kUUn"]


def test_a_block_below_the_limit_passes_nothing_on():
    members = {"outer": {"note": ("o", "string"), "inner": {"key": ("o", "string")}}}
    assert probe(members, lambda prior, planned: [], brief=Brief(depth=1)) == ["outer.inner:k???", "outer:kUUn"]


def test_a_crash_costs_only_its_own_answer():
    def rule(prior, planned):
        return Plan(crashed=True) if planned["fragile"] is UNKNOWN else []
    assert probe({"fragile": ("r", "string"), "note": ("r", "string")}, rule) == ["fragile:r?U-", "note:rUU-"]


def test_a_made_up_state_that_crashes_the_provider_gives_way_to_a_blank_one():
    def rule(prior, planned):
        return Plan(crashed=True) if prior["version"] and not prior["pinned"] else [["zone"]]
    members = {"version": ("b", "string"), "pinned": ("o", "bool"), "zone": ("r", "string")}
    assert "zone:rRR-" in probe(members, rule)


def test_a_type_that_never_plans_is_left_out():
    assert probe({"name": ("r", "string")}, None, lambda config: [Complaint((), "needs a cluster")]) is None


def test_valid_values_are_learnt_from_complaints():
    def check(config):
        valid = config["tier"] in ("hot", "cold", UNKNOWN)
        return [] if valid else [Complaint(("tier",), 'expected tier to be one of ["hot" "cold"], got x')]
    assert probe({"tier": ("r", "string")}, lambda prior, planned: [["tier"]], check) == ["tier:rRR-"]


def test_arguments_that_exclude_each_other_are_each_probed():
    def check(config):
        valid = (config["cidr"] is None) != (config["group"] is None)
        return [] if valid else [Complaint((), "Exactly one of these attributes must be configured: [cidr,group]")]
    members = {"cidr": ("o", "string"), "group": ("o", "string")}
    assert probe(members, lambda prior, planned: [["group"]], check) == ["cidr:oUUn", "group:oRRn"]


def test_a_provider_inherits_nothing_and_its_proxy_forwards_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "real")
    with stub_server() as stub:
        environment = load_settings(None, stub, tmp_path).environment
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403"):
            opener.open(environment["HTTPS_PROXY"])
    assert stub.requests == 1
    assert "AWS_SECRET_ACCESS_KEY" not in environment
    assert environment["HOME"] == str(tmp_path)


def run_probe(*arguments):
    return subprocess.run([ROOT / "scripts/probe", *arguments], capture_output=True, text=True)


def facts(file, resource_type):
    return read_catalogue(file).types[resource_type]


@pytest.mark.usefixtures("terraform")
def test_terraform_data_through_real_plans(tmp_path):
    run = run_probe("builtin/terraform", "--output", tmp_path / "out.tsv")
    assert run.returncode == 0, run.stderr
    found = facts(tmp_path / "out.tsv", "terraform_data")
    assert {"id:c--u", "input:oUUn>output", "triggers_replace:oRRn"} <= set(found)


@pytest.mark.usefixtures("mirror")
def test_random_through_the_plugin_protocol_one_type_at_a_time(tmp_path):
    output = tmp_path / "out.tsv"
    for name in ("random_pet", "random_integer"):
        run = run_probe("hashicorp/random", "--output", output, "--only", name)
        assert run.returncode == 0, run.stderr
    assert facts(output, "random_pet") == ["id:c--u", "keepers:oRRn", "length:bRRd", "prefix:oRRn", "separator:bRRd"]
    assert "min:rRR-" in facts(output, "random_integer")


@pytest.mark.usefixtures("mirror")
def test_resuming_passes_over_the_types_that_are_done(tmp_path):
    output = tmp_path / "out.tsv"
    assert run_probe("hashicorp/random", "--output", output, "--only", "random_pet").returncode == 0
    run = run_probe("hashicorp/random", "--output", output, "--resume", "--verbose", "--only", "random_(pet|id)")
    assert "random_id:" in run.stderr and "random_pet:" not in run.stderr
    assert read_catalogue(output).depths == {"random_id": Brief.depth, "random_pet": Brief.depth}


@pytest.mark.usefixtures("mirror")
@pytest.mark.parametrize("settings, earlier, message", [
    ("{", None, "is not JSON"),
    ("[]", None, "must hold an object"),
    ('{"config": {"colour": 1}}', None, "the provider has no argument colour"),
    ("{}", "notes\n", "is not a catalogue"),
    ("{}", "tfreach-catalogue\t1\thashicorp/null\t1.0.0\t1\n", "is of another provider or version"),
])
def test_bad_input_is_explained_and_leaves_the_output_alone(tmp_path, settings, earlier, message):
    output = tmp_path / "out.tsv"
    (tmp_path / "settings.json").write_text(settings)
    if earlier:
        output.write_text(earlier)
    run = run_probe("hashicorp/random", "--output", output, "--settings", tmp_path / "settings.json", "--only", ".*")
    assert run.returncode == 1 and message in run.stderr
    assert (output.read_text() if output.exists() else None) == earlier


def test_a_missing_provider_is_explained(tmp_path):
    run = run_probe("acme/absent", "--mirror", tmp_path, "--output", tmp_path / "out.tsv")
    assert run.returncode == 1 and "no provider at" in run.stderr
