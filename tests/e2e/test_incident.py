"""From an alert to an owner, and what follows from an object that is lost or gone."""
import json

import pytest
from answers import columns, gap_codes
from made_up import change, plan
from raw_states import cloud_id, resource, state

SUBNET, BASTION = "subnet-12cdd279303b48bac", "sg-dc8687a217602812b"
SERVER = 'module.service["api.v2"].aws_instance.this'
WEB, NET = "i-0abc123def4567890", cloud_id("subnet", 0xabcdef)
ROLE = "arn:aws:iam::111122223333:role/service/deploy"
GROUP = "/subscriptions/0a1b/resourceGroups/demo"
BALANCER = "arn:aws:elasticloadbalancing:eu-west-2:111122223333:loadbalancer/app/front/50dc6c495c0c9188"


def ingest(tfreach, write, *flags, **workspaces):
    tree = write({f"{name}/terraform.tfstate": content for name, content in workspaces.items()})
    tfreach.ingest(*(tree / name for name in workspaces), *flags)


@pytest.fixture
def shop(tfreach, write):
    ingest(tfreach, write, "--values", shop=state(
        resource("aws_instance.web", id=WEB, private_ip="10.0.1.4", subnet_id=NET, tags={"Owner": "web|team"}),
        resource("aws_subnet.a", id=NET, cidr_block="10.0.1.0/24", tags={}, tags_all={"team": "network"}),
        resource("aws_vpc.main", id=cloud_id("vpc", 1), cidr_block="10.0.0.0/16", tags={"Name": "main"}),
        resource("aws_iam_role.deploy", id="deploy", name="deploy", arn=ROLE),
        resource("aws_s3_bucket.logs", id="acme-logs", bucket="acme-logs", arn="arn:aws:s3:::acme-logs"),
        resource("aws_db_instance.orders", id="db-ABCDEFGHIJKLMNOPQRSTUVWXYZ", identifier="orders"),
        resource("aws_lb.front", id=BALANCER, arn=BALANCER),
        resource("azurerm_resource_group.demo", id=GROUP, name="demo")))
    return tfreach


ALARM = {"AlarmName": "main CPU", "NewStateReason": f"Threshold crossed\non {WEB}.", "Trigger": {"Dimensions": [
    {"name": "DBInstanceIdentifier", "value": "orders"}]}}


@pytest.mark.parametrize("alert, owners", [
    (json.dumps(ALARM), ["aws_instance.web", "aws_db_instance.orders"]),
    (json.dumps({"Records": [{"Sns": {"Message": json.dumps({"detail": json.dumps(ALARM)})}}]}),
     ["aws_instance.web", "aws_db_instance.orders"]),
    (json.dumps({"deploy": 1, "role": ROLE}).replace("/", "\\/")[:-2], ["aws_iam_role.deploy"]),
    (f"main: \x1b[31m{WEB}\x1b[0m, in “{NET}”, wrote to acme-logs!",
     ["aws_instance.web", "aws_subnet.a", "aws_s3_bucket.logs"]),
    ("dial tcp 10.0.1.4:5432: refused", ["aws_instance.web"]),
    (f"https://console.example.com/ec2#Details%3AinstanceId%3D{WEB}", ["aws_instance.web"]),
    (f"ALARM HighCPU-{WEB}-prod", ["aws_instance.web"]),
    ("The database orders is full", ["aws_db_instance.orders"]),
    ("All is well", []),
])
def test_find_picks_the_identifiers_out_of_an_alert(shop, alert, owners):
    assert [row["address"] for row in shop.json("find", stdin=alert)["owners"]] == owners


@pytest.mark.parametrize("term, near", [
    ("acme-lo", [("aws_s3_bucket.logs", "prefix")]),
    ("me-logs", [("aws_s3_bucket.logs", "part")]),
    ("ORDERS", [("aws_db_instance.orders", "case")]),
    ("TEAM=Network", [("aws_subnet.a", "case")]),
    ("i-0abc123d...", [("aws_instance.web", "prefix")]),
    ("aws_lb.front", [("aws_lb.front", "address")]),
    ("app/front/50dc6c495c0c9188", [("aws_lb.front", "part")]),
    (f"arn:aws:sts::111122223333:assumed-role/deploy/{WEB}",
     [("aws_iam_role.deploy", "assumed_role"), ("aws_instance.web", "within")]),
    ("arn:aws:sts::999999999999:assumed-role/deploy/ci", []),
    ("arn:aws:s3:::acme-logs/2026/a.gz", [("aws_s3_bucket.logs", "bucket_object")]),
    ("s3://acme-logs/a.gz", [("aws_s3_bucket.logs", "bucket_object")]),
    (f"arn:aws:ec2:eu-west-2:111122223333:instance/{WEB}", [("aws_instance.web", "within")]),
    (GROUP + "/providers/Microsoft.Web/sites/x", [("azurerm_resource_group.demo", "within")]),
    ("ip-10-0-1-4", [("aws_instance.web", "host_name")]),
    ("ip-10-0-1-45.ec2.internal", [("aws_subnet.a", "subnet")]),
    ("10.0.1.40", [("aws_subnet.a", "subnet")]),
    ("10.0.2.4", [("aws_vpc.main", "network")]),
    ("10.1.1.4", []),
])
def test_near_matches_stay_apart_from_exact_ones(shop, term, near):
    found = shop.json("find", term)
    assert (found["owners"], found["holders"], columns(found["near"], "address", "match")) == ([], [], near)


def test_each_term_is_answered_with_its_owner(shop):
    terms = [f'"{WEB}",', NET, "10.0.1.9", "nothing-such", WEB]
    found = shop.json("find", *terms)
    assert columns(found["terms"], "term", "match") == [
        (WEB, "exact"), (NET, "exact"), ("10.0.1.9", "near"), ("nothing-such", "none")]
    assert [[row["owner"] for row in found[key]] for key in ("owners", "holders", "near")] == [
        ["web|team", "network"], ["web|team"], ["network"]]
    for form in ("text", "markdown"):
        text = shop.run("find", *terms, "--format", form).stdout
        assert "4 terms: 2 found, 1 with near matches only, 1 with no match" in text.splitlines()[0]
        assert "owner: network" in text and "nothing-such" in text
    assert shop.run("find", WEB, "--format", "csv").stdout.startswith(
        "section,workspace,address,attribute,value,deposed,action,in_state,pasted,last_seen_at,gone_at,replaced_by,")


@pytest.mark.parametrize("text, message", [
    (" \n", "TERM is empty"), ("x" * (9 << 20), "longer than 8 MiB"),
    (" ".join(cloud_id("i", number) for number in range(1001)), "more than 1000")], ids=["empty", "long", "many"])
def test_find_refuses_what_is_no_alert(estate, text, message):
    assert message in estate.run("find", stdin=text, code=1).stderr


def test_the_owner_is_a_tag_of_the_object_itself(tfreach, write):
    cases = {"a": ({"tags": {"TEAM": "t", "owner": "o"}}, "o"), "b": ({"labels": {"example.com/team": "t"}}, "t"),
             "c": ({"metadata": [{"labels": {"owner": "o"}}]}, "o"), "d": ({"tags": {"downer": "x"}}, None),
             "e": ({"disk": [{"tags": {"owner": "x"}}], "volume_tags": {"team": "x"}}, None)}
    ingest(tfreach, write, one=state(*(resource(f"x_y.{name}", id=f"id-{name}", **cases[name][0]) for name in cases)))
    found = tfreach.json("find", *(f"id-{name}" for name in cases))
    assert [row["owner"] for row in found["owners"]] == [owner for _, owner in cases.values()]


@pytest.mark.parametrize("form", ["text", "json", "csv", "markdown", "html"])
def test_blast_names_owners(tfreach, write, form):
    ingest(tfreach, write, net=state(resource("aws_subnet.a", id=NET)),
           app=state(resource("aws_instance.web", id=WEB, subnet_id=NET, tags={"Owner": "web|team"})))
    assert "web|team" in tfreach.run("blast", NET, "--format", form).stdout.replace("\\|", "|")


def test_an_id_that_is_gone_is_a_subject(tfreach, examples):
    tfreach.ingest(examples / "estate", "--at", "2026-01-01")
    tfreach.ingest(examples / "estate-next-night", "--at", "2026-01-02")
    for flags in ([], ["--action", "lost"]):
        answer = tfreach.json("blast", SUBNET, BASTION, *flags)
        assert sorted(columns(answer["effects"], "address", "effect", "certainty")) == [
            ("aws_db_subnet_group.orders", "update", "certain"), ("aws_ssm_parameter.upstreams", "update", "certain"),
            ("aws_vpc_security_group_ingress_rule.ssh", "dangling", "certain"), (SERVER, "replace", "certain"),
            ('module.service["api.v2"].aws_lb_target_group_attachment.this', "replace", "certain")]
        assert sorted(columns(answer["subjects"], "effect", "cloud_id")) == [("gone", BASTION), ("gone", SUBNET)]
        assert answer["apply_order"] == ["app", "storage"]
    assert "so it has no argument" in tfreach.run("blast", SUBNET, "--attribute", "tags", code=1).stderr
    assert columns(tfreach.json("why", SUBNET)["root_causes"], "workspace", "applied") == [("network", True)]
    assert columns(tfreach.json("show", BASTION)["gone"], "replaced_by") == [("sg-96753fdc67daf9b9e",)]
    assert f"{BASTION} is gone: network:aws_security_group.bastion had it" in tfreach.run("dependents", BASTION).stderr


def test_an_id_whose_address_is_gone_too(tfreach, write):
    app = state(resource("aws_instance.web", id=WEB, subnet_id=NET), resource("data.aws_subnet.a", id=NET))
    ingest(tfreach, write, "--at", "2026-01-01", net=state(resource("aws_subnet.a", id=NET)), app=app)
    ingest(tfreach, write, "--at", "2026-01-02", net=state(resource("aws_vpc.b", id=cloud_id("vpc", 1))))
    assert columns(tfreach.json("blast", NET)["effects"], "address", "effect") == [("aws_instance.web", "dangling")]
    assert len(tfreach.json("show", NET)["still_held_by"]) == 2
    assert "nothing took its place" in tfreach.run("why", NET).stderr
    assert "aws_subnet.a" in tfreach.run("history", NET).stdout
    assert "nothing took its place" in tfreach.run("dependents", NET, code=1).stderr


def test_a_lost_object_is_repaired_as_terraform_plans(tfreach, applied):
    workspace = applied({"main.tf": '''
        resource "terraform_data" "lost" {
          input = "kept"
          lifecycle { prevent_destroy = true }
        }
        resource "terraform_data" "forced" { triggers_replace = terraform_data.lost.id }
        resource "terraform_data" "updated" { input = terraform_data.lost.id }
        resource "terraform_data" "configured" { input = terraform_data.lost.input }
        resource "terraform_data" "watching" {
          lifecycle { replace_triggered_by = [terraform_data.lost, terraform_data.lost.id] }
        }
        resource "terraform_data" "next" {
          lifecycle { replace_triggered_by = [terraform_data.forced] }
        }'''})
    tfreach.ingest(workspace.export())
    answer = tfreach.json("blast", "terraform_data.lost", "--action", "lost")
    # A refresh that finds nothing takes the object out of the state, as this does.
    workspace.terraform("state", "rm", "terraform_data.lost")
    changes = json.loads((workspace.export() / "plan.json").read_text())["resource_changes"]
    planned = {one["address"]: "+".join(one["change"]["actions"]).replace("delete+create", "replace")
               for one in changes}
    assert dict(columns(answer["subjects"] + answer["effects"], "address", "effect")) == {
        address: action for address, action in planned.items() if action != "no-op"}
    assert (len(answer["effects"]), answer["failures"]) == (3, [])


def test_a_lost_object_has_holders_and_breaks_look_ups_meanwhile(estate):
    answer = estate.json("blast", SUBNET, "--action", "lost")
    assert ("app", SERVER, "subnet_id") in columns(answer["holders"], "workspace", "address", "attribute")
    assert estate.json("blast", "storage:aws_kms_alias.data")["failures"] == []
    [failure] = estate.json("blast", "storage:aws_kms_alias.data", "--action", "lost")["failures"]
    assert (failure["address"], failure["reason"]) == ("data.aws_kms_alias.data", "missing_object")
    assert "takes a managed resource" in estate.run(
        "blast", "app:data.aws_kms_alias.data", "--action", "lost", code=1).stderr


@pytest.mark.parametrize("action", ["replace", "destroy", "lost"])
def test_a_container_takes_its_contents_with_it(tfreach, write, action):
    account = "/providers/Microsoft.Storage/storageAccounts/files"
    ingest(tfreach, write, base=state(resource("azurerm_resource_group.main", id=GROUP, name="demo")), app=state(
        resource("azurerm_storage_account.in", id=GROUP.lower() + account, name="files"),
        resource("azurerm_storage_container.deep", id="https://files.blob.core.windows.net/a",
                 storage_account_name="files"),
        resource("azurerm_storage_account.out", id=GROUP + "2" + account, name="files2")))
    question = ["blast", "azurerm_resource_group.main", "--action", action]
    answer = tfreach.json(*question, "--fail-on", "stateful", code=1)
    assert (columns(answer["contents"], "address", "container", "stateful"), answer["effects"]) == ([
        ("azurerm_storage_container.deep", "azurerm_storage_account.in", True),
        ("azurerm_storage_account.in", "azurerm_resource_group.main", True)], [])
    for form in ("text", "markdown", "html"):
        text = tfreach.run(*question, "--format", form).stdout
        assert "2 objects inside go too (2 with data)" in text and "app:azurerm_storage_account.in" in text


def test_a_gone_id_is_followed_through_a_parameter_into_marked_arguments(tfreach, write):
    old, new = cloud_id("sg", 1), cloud_id("sg", 2)
    source = """
      data "aws_ssm_parameter" "bastion" { name = "/bastion" }
      resource "aws_vpc_security_group_ingress_rule" "ssh" {
        referenced_security_group_id = data.aws_ssm_parameter.bastion.value
      }
      resource "aws_sqs_queue" "named" { name = data.aws_ssm_parameter.bastion.name }"""

    def night(day, owned, read):
        tree = write({"net/terraform.tfstate": state(resource("aws_security_group.bastion", id=owned)),
                      "app/main.tf": source, "app/terraform.tfstate": state(
                          resource("data.aws_ssm_parameter.bastion", ["value"], id="/bastion", name="/bastion",
                                   type="String", value=read, insecure_value=read),
                          resource("aws_vpc_security_group_ingress_rule.ssh", ["referenced_security_group_id"],
                                   id=cloud_id("sgr", 3), referenced_security_group_id=read),
                          resource("aws_sqs_queue.named", id="queue", name="/bastion"))})
        tfreach.ingest(tree / "net", tree / "app", "--at", f"2026-01-0{day}T00:00:00Z")
        return [row for row in columns(tfreach.json("blast", old)["effects"], "workspace", "address", "effect")
                if row[0] == "app"]

    night(1, old, old)
    assert night(2, new, old) == [("app", "aws_vpc_security_group_ingress_rule.ssh", "update")]
    assert night(3, new, new) == []


def test_projects_and_namespaces_are_containers(tfreach, write):
    namespace = resource("kubernetes_namespace.shop", id="shop")
    claim = resource("kubernetes_persistent_volume_claim.data", id="shop/data")
    ingest(tfreach, write, "--values", prod=state(namespace, claim), staging=state(namespace, claim),
           app=state(resource("helm_release.web", id="web", namespace="shop"),
                     resource("google_storage_bucket.in", id="files", project="acme"),
                     resource("google_compute_disk.in", id="projects/acme/zones/a/disks/d"),
                     resource("google_compute_disk.out", id="projects/acme2/zones/a/disks/d", project="acme2")),
           org=state(resource("google_project.main", id="projects/acme", project_id="acme")))
    assert columns(tfreach.json("blast", "prod:kubernetes_namespace.shop")["contents"], "workspace", "certainty") == [
        ("prod", "certain"), ("app", "possible")]
    assert columns(tfreach.json("blast", "google_project.main")["contents"], "address") == [
        ("google_compute_disk.in",), ("google_storage_bucket.in",)]


def test_contents_that_the_store_cannot_place_are_a_gap(tfreach, write):
    manifest = resource("kubernetes_manifest.a", manifest={"metadata": {"namespace": "shop"}})
    for flags, contents, gaps in ([], 0, 1), (["--values"], 1, 0):
        ingest(tfreach, write, *flags, one=state(resource("kubernetes_namespace.shop", id="shop"), manifest))
        answer = tfreach.json("blast", "kubernetes_namespace.shop")
        assert (len(answer["contents"]), gap_codes(answer).count("unknown-contents")) == (contents, gaps)


def test_a_headline_and_fail_on_count_the_plan_itself(tfreach, write):
    tfreach.ingest(write({"plan.json": plan("a", "b", "c")}, "one"))
    proposed = write({"plan.json": plan(change("a", ["delete", "create"]), "b", "c", change("d", ["create"]),
                                        change("e", ["delete"]))}, "pr") / "plan.json"
    text = tfreach.run("blast", "--plan", proposed, "--format", "markdown", "--fail-on", "replace", code=1).stdout
    assert text.startswith("### Blast radius: 1 destroyed, 1 replaced, 1 created, in 1 workspace (all by this plan)")
    assert text.count("| this plan |") == 3
    tfreach.run("blast", "--plan", proposed, "--fail-on", "update")


def test_a_headline_counts_a_failure(tfreach, write):
    tfreach.ingest(write({"main.tf": 'resource "terraform_data" "a" {\n lifecycle { prevent_destroy = true }\n}',
                          "terraform.tfstate": state(resource("terraform_data.a", id="one"))}))
    assert tfreach.run("blast", "terraform_data.a").stdout.startswith("Replacing tree:terraform_data.a: 1 plan fails")
