"""The view `drift`, and what `diff` says of updates, drift and links."""
import gzip
from datetime import datetime, timezone

import pytest
from answers import gap_codes
from stored import stored_bytes

AWS = "registry.terraform.io/hashicorp/aws"
GROUP = "aws_security_group.a"


def plan_of(stated, found, marked=None, type_="aws_security_group"):
    """A plan of one object, as the state has it and as the refresh found it; None if it is gone."""
    block = {"address": f"{type_}.a", "mode": "managed", "type": type_, "name": "a", "provider_name": AWS}
    stated = {"id": "sg-0123456789abcdef0", **stated}
    found = found if found is None else {"id": stated["id"], **found}
    marks = {"before_sensitive": marked or {}, "after_sensitive": {}}
    drift = {"actions": ["update" if found else "delete"], "before": stated, "after": found, **marks}
    return {"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "complete": True,
            "configuration": {"root_module": {"resources": [block]}},
            "resource_drift": [{**block, "change": drift}] if found != stated else [],
            "resource_changes": [{**block, "change": {"actions": ["no-op" if found else "create"], "before": found,
                                                      "after": found or {}}}]}


def state_of(attributes, serial=1, name="a", more=(), **fields):
    objects = [("aws_security_group", name, {"id": "sg-0123456789abcdef0", **attributes}), *more]
    return {"version": 4, "terraform_version": "1.9.0", "serial": serial, "lineage": "l", **fields, "resources": [
        {"mode": "data" if type_ == "terraform_remote_state" else "managed", "type": type_, "name": label,
         "provider": f'provider["{AWS}"]', "instances": [{"attributes": values}]} for type_, label, values in objects]}


def rule(port, *ranges):
    return {"from_port": port, "to_port": port, "protocol": "tcp", "cidr_blocks": list(ranges), "description": ""}


@pytest.fixture
def nights(tfreach, write):
    """nights(export, ...) ingests one export a night. A tuple is an export with flags."""
    def ingest(*exports):
        for day, export in enumerate(exports, 1):
            export, *flags = export if isinstance(export, tuple) else (export,)
            name = "plan.json" if "planned_values" in export else "terraform.tfstate"
            tfreach.ingest(write({f"w/{name}": export}, f"night{day}"), "--at", f"2026-01-{day:02}T02:00Z", *flags)
    return ingest


def summary(answer):
    return [(row["change"], row["drift"], [(one["path"], one["old"], one["new"]) for one in row["attributes"]])
            for row in answer["changes"]]


def listed(answer):
    return {(row["workspace"], row["address"], row["change"], row["drift"]):
            [(one["path"], one["old"], one["new"]) for one in row["attributes"]] for row in answer["changes"]}


APPLIED = {("prod/network", "aws_security_group.bastion", "replaced", False): [],
           ("prod/network", "aws_ssm_parameter.bastion_sg", "updated", False): [("version", 1, 2)],
           ("prod/network", "module.vpc.aws_vpc.this", "updated", False): [("enable_dns_hostnames", True, False)]}


def test_the_companys_plans_show_what_was_applied_and_what_was_done_by_hand(tfreach, corpus):
    tfreach.ingest(corpus / "company/exports")
    drifted = tfreach.sql("SELECT DISTINCT workspace, address FROM drift ORDER BY 1, 2")
    assert len(drifted) == 17  # of the plans' 46; two more differ only in `latest_restorable_time`
    assert drifted == tfreach.sql("SELECT workspace, address FROM instances WHERE drift IS NOT NULL ORDER BY 1, 2")
    tfreach.ingest(corpus / "company/exports-night2")
    for since in ([], ["--since", "2026-12-25"], ["--since", "2026-12-01"]):
        assert listed(tfreach.json("diff", *since, "--at", "2026-12-26")) == APPLIED | {
            ("prod/app", 'module.service["web"].aws_instance.this', "removed", True): [],
            # The rule has the id of that instance pasted in.
            ("prod/monitoring", "aws_cloudwatch_event_rule.stopped", "link_removed", False): [],
            ("prod/network", "module.vpc.aws_nat_gateway.this", "removed", True): [],
            ("prod/data", "aws_security_group.db", "updated", True):
                [("ingress[0].cidr_blocks", ["10.10.0.0/16"], ["10.10.0.0/16", "0.0.0.0/0"])]}
    assert tfreach.tuples("SELECT address, path, action, instr(new, '0.0.0.0/0') > 0 FROM drift "
                          "WHERE since > '2026-12-25T17:30' ORDER BY 1") == [
        ("aws_security_group.db", "ingress[0]", "update", 1),
        ('module.service["web"].aws_instance.this', "", "delete", None),
        ("module.vpc.aws_nat_gateway.this", "", "delete", None)]
    assert tfreach.run("diff").stdout.startswith(
        "7 changes in 4 workspaces: 2 removed, 1 replaced, 3 updated, 1 link broken; 3 made outside Terraform.\n")


def test_the_companys_buckets_show_what_was_applied(tfreach, corpus):
    for day, bucket in enumerate(["bucket", "bucket-night2"], 1):
        tfreach.ingest(corpus / "company" / bucket, "--source", corpus / "company/repo", "--at", f"2026-01-0{day}")
    answer = tfreach.json("diff", "--detailed-exitcode", code=2)
    assert listed(answer) == APPLIED
    assert any("aws_eip.nat" in limit and "aws_route_table.private" in limit for limit in answer["coverage"]["limits"])


def test_drift_is_new_once_and_keeps_its_date_when_its_block_moves(tfreach, nights):
    ssh, world = rule(22, "10.0.0.0/8"), rule(5432, "0.0.0.0/0")
    nights(*(plan_of({"ingress": [], "tags": None}, {"ingress": rules, "tags": {}})
             for rules in ([ssh], [world, ssh], [world, ssh])))
    assert tfreach.sql("SELECT path, old, new ->> 'to_port' AS port, since FROM drift ORDER BY 1") == [
        {"path": "ingress[0]", "old": None, "port": 5432, "since": "2026-01-02T02:00:00Z"},
        {"path": "ingress[1]", "old": None, "port": 22, "since": "2026-01-01T02:00:00Z"}]
    del world["description"]
    assert summary(tfreach.json("diff", "--at", "2026-01-02")) == [("updated", True, [("ingress[0]", None, world)])]
    assert summary(tfreach.json("diff")) == []


def test_since_passes_over_a_state_but_not_over_a_plan_without_the_drift(tfreach, nights):
    drifted = plan_of({"tags": {"a": "x"}}, {"tags": {"a": "y"}})
    nights(drifted, plan_of({}, {}), drifted, state_of({"tags": {"a": "x"}}), drifted)
    assert tfreach.sql("SELECT path, old, new, since FROM drift") == [
        {"path": "tags.a", "old": "x", "new": "y", "since": "2026-01-03T02:00:00Z"}]
    for day in "45":
        answer = tfreach.json("diff", "--at", f"2026-01-0{day}")
        assert summary(answer) == [] and "what has drifted is not compared" in str(answer["coverage"]["gaps"])


def test_an_applied_change_is_told_from_drift_in_the_same_object(tfreach, nights):
    nights(plan_of({"tags": {"a": "1", "b": "1"}}, {"tags": {"a": "1", "b": "1"}}),
           plan_of({"tags": {"a": "2", "b": "1"}}, {"tags": {"a": "2"}}))
    assert summary(tfreach.json("diff")) == [("updated", False, [("tags.a", "1", "2")]),
                                             ("updated", True, [("tags.b", "1", None)])]


def test_an_object_that_was_deleted_by_hand_does_not_come_back_with_a_state(tfreach, nights):
    nights(plan_of({}, {}), plan_of({}, None), state_of({}))
    assert summary(tfreach.json("diff", "--at", "2026-01-02")) == [("removed", True, [])]
    assert summary(tfreach.json("diff")) == []


@pytest.mark.parametrize("flags", [(), ("--values",)])
def test_a_drifted_secret_shows_its_path_only(tfreach, nights, flags):
    stated = {"password": "CANARYone1", "engine": "CANARYone1", "extra": {"CANARYkey": "CANARYtwo"}}
    found = {"password": "CANARYthree3", "engine": "mysql", "extra": None}
    nights((plan_of(stated, found, {"extra": True}, "aws_db_instance"), *flags))
    assert tfreach.sql("SELECT path, old, new FROM drift ORDER BY 1") == [
        {"path": path, "old": None, "new": None} for path in ("engine", "extra", "password")]
    assert b"CANARY" not in stored_bytes(tfreach)


def test_new_drift_in_a_value_that_is_not_kept_is_named(tfreach, nights):
    stated = {"description": "Set by Terraform"}
    nights(plan_of(stated, stated), plan_of(stated, {"description": "Set by hand"}))
    assert summary(tfreach.json("diff")) == [("updated", True, [("description", None, None)])]


def test_an_object_that_moved_is_compared_with_itself(tfreach, nights):
    nights(state_of({"revoke_rules_on_delete": False}), state_of({"revoke_rules_on_delete": True}, name="b"))
    assert summary(tfreach.json("diff")) == [("moved", False, []),
                                             ("updated", False, [("revoke_rules_on_delete", False, True)])]


def test_a_rule_that_a_state_takes_in_is_not_passed_over(tfreach, nights):
    egress = ("aws_security_group_rule", "out",
              {"id": "r", "security_group_id": "sg-0123456789abcdef0", **rule(22, "0.0.0.0/0")})
    nights(state_of({"ingress": []}, more=[egress]), state_of({"ingress": [rule(22, "0.0.0.0/0")]}, more=[egress]))
    assert [row["address"] for row in tfreach.json("diff")["changes"]] == [GROUP]


@pytest.mark.parametrize("first, second, gap", [("--no-settings", "--force", "settings-not-kept"),
                                                ("--force", "--no-settings", "settings-not-kept"),
                                                ("--force", "--values", "values-not-kept")])
def test_keeping_more_or_less_is_no_change(tfreach, nights, first, second, gap):
    values = {"description": "For the web", "ingress": [rule(443, "0.0.0.0/0")]}
    nights((state_of({**values, "tags": {"a": "1"}}), first), (state_of({**values, "tags": {"a": "2"}}), second))
    answer = tfreach.json("diff")
    assert (summary(answer), gap_codes(answer)) == ([("updated", False, [("tags.a", "1", "2")])], [gap])


def test_the_first_night_after_an_upgrade_has_no_change(tfreach, repository, examples):
    tfreach.db.write_bytes(gzip.decompress((repository / "tests/stores/1.0.0.db.gz").read_bytes()))
    before = tfreach.json("diff", "--since", "2000-01-01")
    now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    tfreach.ingest(examples / "estate", "--at", now, "--force")
    tfreach.ingest(examples / "estate-next-night", "--at", now, "--force")
    answer = tfreach.json("diff")
    assert "settings-not-kept" in gap_codes(answer) and "settings-not-kept" in gap_codes(before)
    assert [row for row in answer["changes"] if row["change"] == "updated" or "link" in row["change"]] == []


def test_a_state_that_was_written_is_not_called_unchanged(tfreach, nights):
    nights(state_of({"description": "One text"}), state_of({"description": "Another text"}, serial=2))
    assert gap_codes(tfreach.json("diff")) == ["values-not-kept"]
    assert tfreach.run("diff").stdout.startswith("Cannot tell")


def test_links_are_those_of_each_workspaces_own_export(tfreach, write):
    def ingest(name, time, state):
        tfreach.ingest(write({"terraform.tfstate": state | {"lineage": name}}, name), "--at", f"2026-01-{time}Z")
    vpcs = [("aws_vpc", name, {"id": f"vpc-0{name * 16}"}) for name in "ab"]
    for day, vpc in enumerate(vpcs, 1):
        ingest("app", f"0{day}T02:00", state_of({"id": "sg-1", "vpc_id": vpc[2]["id"]}))
        ingest("net", f"0{day}T03:00", state_of({"id": "sg-2"}, more=vpcs))
    for flags in ([], ["--since", "2026-01-01"], ["app", "--at", "2026-01-03"]):
        assert [(row["address"], row["change"], row["detail"]) for row in tfreach.json("diff", *flags)["changes"]] == [
            (GROUP, "updated", None), (GROUP, "link_added", "to net:aws_vpc.b (pasted)"),
            (GROUP, "link_removed", "to net:aws_vpc.a (pasted)")]


@pytest.mark.parametrize("is_mended", [False, True])
def test_a_link_is_broken_if_the_holder_keeps_the_dead_id(tfreach, write, is_mended):
    old, new = (f"vpc-0{letter * 16}" for letter in "ab")
    for day, owned, held in [(1, old, old), (2, new, None if is_mended else old)]:
        tfreach.ingest(write({
            "app/terraform.tfstate": state_of({"id": "sg-1", "vpc_id": held}, lineage="app"),
            "net/terraform.tfstate": state_of({"id": "sg-2"}, more=[("aws_vpc", "a", {"id": owned})])}, f"night{day}"),
            "--at", f"2026-01-0{day}T02:00Z")
    row = tfreach.json("diff", "app")["changes"][-1]
    assert (row["change"], row["dangling_ids"]) == ("link_removed", [] if is_mended else [old])
    assert tfreach.run("diff", "app").stdout.splitlines()[-1].strip() == (
        f"link removed  {GROUP}  to net:aws_vpc.a (pasted)" if is_mended else
        f"link broken  {GROUP}  to net:aws_vpc.a (pasted): it still holds {old}, which nothing manages any more")


def test_markdown_keeps_users_text_in_code_spans(tfreach, nights):
    nights(plan_of({}, {}), plan_of({}, {"tags": {"a": "`@all` <b>"}}))
    lines = tfreach.run("diff", "--format", "markdown").stdout.splitlines()
    assert lines[0] == "### 1 change in 1 workspace: 1 updated; 1 made outside Terraform."
    assert '  - `` tags.a: null → "`@all` <b>" ``' in lines and "What this answer rests on:" in lines


def test_why_names_a_change_of_the_sensitive_mark(tfreach, nights):
    plan = plan_of({"description": "abc123xyz"}, {"description": "abc123xyz"})
    plan["resource_changes"][0]["change"] |= {"actions": ["update"], "after_sensitive": {"description": True}}
    nights(plan)
    cause = "only the sensitive mark of description changes, and no value"
    assert [row["cause"] for row in tfreach.json("why")["changes"]] == [cause]
    assert tfreach.run("why", "--format", "markdown").stdout.startswith(
        f"### 1 planned change with 1 root cause\n\n- **Root cause:** `update` `w:{GROUP}`: `{cause}`\n")
    assert tfreach.sql("SELECT path FROM changes WHERE sensitivity_only") == [{"path": "description"}]
