"""Idioms of hand-written code and public modules, on made-up states."""
import base64

import pytest

from raw_states import cloud_id, resource, state

GROUP, SUBNET = cloud_id("sg", 0xabc123), cloud_id("subnet", 0xdef456)
PRODUCERS = 'resource "aws_security_group" "a" {}\nresource "aws_subnet" "a" {}\n'
PRODUCED = [resource("aws_security_group.a", id=GROUP), resource("aws_subnet.a", id=SUBNET)]


def effects(tfreach, subject):
    return {one["address"]: (one["effect"], one["certainty"]) for one in tfreach.json("blast", subject)["effects"]}


@pytest.mark.parametrize("call, rendered", [("{}", f"GROUP={GROUP}\n"), (
    "base64encode({})", base64.b64encode(f"GROUP={GROUP}\n".encode()).decode())])
def test_a_template_certainly_uses_the_identifiers_that_it_rendered(tfreach, write, call, rendered):
    script = call.format('templatefile("up.sh", { group = aws_security_group.a.id, subnet = aws_subnet.a.id })')
    tfreach.ingest(write({
        "main.tf": PRODUCERS + f'resource "aws_launch_template" "a" {{ user_data = {script} }}\n',
        "terraform.tfstate": state(*PRODUCED, resource("aws_launch_template.a", id="lt-1", user_data=rendered))}))
    assert effects(tfreach, "aws_security_group.a") == {"aws_launch_template.a": ("update", "certain")}
    assert effects(tfreach, "aws_subnet.a") == {"aws_launch_template.a": ("update", "possible")}


def test_an_identifier_that_two_sources_hold_confirms_neither(tfreach, write):
    tfreach.ingest(write({
        "main.tf": PRODUCERS + 'resource "aws_eip" "a" { tags = { group = "x" } }\nresource "aws_launch_template" "a" {'
        'user_data = templatefile("up.sh", { a = aws_security_group.a.id, b = aws_eip.a.tags }) }\n',
        "terraform.tfstate": state(*PRODUCED, resource("aws_eip.a", id="eip", tags={"group": GROUP}),
                                   resource("aws_launch_template.a", id="lt-1", user_data=f"GROUP={GROUP}"))}))
    assert effects(tfreach, "aws_security_group.a") == {"aws_launch_template.a": ("update", "possible")}


def test_a_path_that_was_not_probed_is_guessed_from_its_block(tfreach, write):
    tfreach.ingest(write({
        "main.tf": 'resource "aws_kms_key" "a" {}\nresource "aws_launch_template" "a" {\n'
        "block_device_mappings {\nebs { encrypted = aws_kms_key.a.arn }\n}\n}\n"
        'resource "terraform_data" "id" { input = aws_launch_template.a.id }\n'
        'resource "terraform_data" "version" { input = aws_launch_template.a.latest_version }\n',
        "terraform.tfstate": state(resource("aws_kms_key.a", id="k", arn="arn:k"),
                                   resource("aws_launch_template.a", id="lt-1", latest_version=1),
                                   resource("terraform_data.id", id="1"), resource("terraform_data.version", id="2"))}))
    assert effects(tfreach, "aws_kms_key.a") == {"aws_launch_template.a": ("update", "possible"),
                                                 "terraform_data.version": ("update", "possible")}


def test_without_source_a_version_is_found_beside_the_name_of_its_owner(tfreach, write):
    template = resource("aws_launch_template.a", id=cloud_id("lt", 7), latest_version=3, vpc_security_group_ids=[GROUP])
    template["instances"][0]["dependencies"] = ["aws_security_group.a"]
    groups = [resource(f"aws_autoscaling_group.{name}", id=name,
                       launch_template=[{"id": cloud_id("lt", 7), "version": version}])
              for name, version in (("follows", "3"), ("latest", "$Latest"))]
    for group in groups:
        group["instances"][0]["dependencies"] = ["aws_launch_template.a", "aws_security_group.a"]
    tfreach.ingest(write({"terraform.tfstate": state(*PRODUCED, template, *groups)}))
    assert effects(tfreach, "aws_security_group.a") == {"aws_launch_template.a": ("update", "possible"),
                                                        "aws_autoscaling_group.follows": ("update", "possible")}


@pytest.mark.parametrize("name", ['try(coalesce(null, local.name), "")', "try(local.name, null)",
                                  'local.name != "" ? local.name : null'])
def test_a_name_that_cannot_be_worked_out_is_still_configured(tfreach, write, name):
    tfreach.ingest(write({
        "main.tf": 'locals { name = "ex-${basename(path.cwd)}" }\n'
        f'resource "aws_cloudwatch_log_group" "a" {{ name = {name} }}\n'
        'resource "terraform_data" "name" { input = aws_cloudwatch_log_group.a.name }\n'
        'resource "terraform_data" "arn" { input = aws_cloudwatch_log_group.a.arn }\n',
        "terraform.tfstate": state(resource("aws_cloudwatch_log_group.a", id="ex-a", name="ex-a", arn="arn:a"),
                                   resource("terraform_data.name", id="1"), resource("terraform_data.arn", id="2"))}))
    assert effects(tfreach, "aws_cloudwatch_log_group.a") == {"terraform_data.arn": ("update", "certain")}


@pytest.mark.parametrize("groups, certainty", [("[{}]", "certain"), ("concat([{}], [])", "certain"),
                                               ("distinct([{}])", "possible"), ("try([{}], null)", "possible")])
def test_the_legacy_sdk_ignores_a_computed_list_that_is_wholly_unknown(tfreach, write, groups, certainty):
    groups = groups.format("aws_security_group.a.id")
    tfreach.ingest(write({
        "main.tf": PRODUCERS + f'resource "aws_vpc_endpoint" "a" {{ security_group_ids = {groups} }}\n',
        "terraform.tfstate": state(*PRODUCED, resource("aws_vpc_endpoint.a", id="e", security_group_ids=[GROUP]))}))
    assert effects(tfreach, "aws_security_group.a") == {"aws_vpc_endpoint.a": ("update", certainty)}
