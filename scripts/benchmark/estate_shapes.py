"""Shapes that real estates have, and in which a careless loop or join takes quadratic time. Each takes N keys."""
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .states import REMOTE_STATE, Workspace, cloud_id, each_of, read_state, reader_of

VPC = cloud_id("vpc")


def filtered_lookup(keys: list[str]) -> list[Workspace]:
    """N interfaces, each of which picks its subnet with `[for ... if ...]`"""
    hub = Workspace("hub")
    hub.add_each("aws_subnet.all", {key: {"id": cloud_id("subnet", key), "tags": {"Name": key}} for key in keys},
                 each_of(keys) + "\ntags = { Name = each.key }")
    hub.add_each("aws_network_interface.all",
                 {key: {"id": cloud_id("eni", key), "subnet_id": cloud_id("subnet", key)} for key in keys},
                 "for_each = aws_subnet.all\n"
                 "subnet_id = one([for subnet in aws_subnet.all : subnet.id if subnet.tags.Name == each.key])")
    return [hub]


def helm_values(key: str) -> str:
    return "".join(f"service{n}:\n  image: {key}\n  limits: {{cpu: 250m, memory: 256Mi}}\n" for n in range(50))


def policy(key: str) -> str:
    statements = [{"Action": ["s3:GetObject", "s3:PutObject"], "Effect": "Allow",
                   "Resource": f"arn:aws:s3:::{key}-data/folder{n}/*", "Sid": f"Folder{n}"} for n in range(20)]
    return json.dumps({"Statement": statements, "Version": "2012-10-17"}, separators=(",", ":"))


def similar_documents(keys: list[str]) -> list[Workspace]:
    """N Helm releases whose values end in the same words"""
    hub = Workspace("hub")
    hub.add("kubernetes_namespace.apps", {"id": "apps"})
    for key in keys:
        hub.add(f"helm_release.{key}", {"id": key, "values": [helm_values(key)]}, after=["kubernetes_namespace.apps"])
    return [hub]


def values_and_policies(keys: list[str]) -> list[Workspace]:
    """The same, with a policy for each release."""
    [hub] = similar_documents(keys)
    for key in keys:
        hub.add(f"aws_iam_role_policy.{key}", {"id": f"{key}:data", "name": "data", "role": key, "policy": policy(key)},
                after=[f"helm_release.{key}", "kubernetes_namespace.apps"])
    return [hub]


def map_output(keys: list[str]) -> list[Workspace]:
    """an output that is a map of N subnets, and N workspaces that each use one"""
    subnets = {key: cloud_id("subnet", key) for key in keys}
    hub = Workspace("hub")
    hub.add("aws_vpc.main", {"id": VPC}, "")
    hub.add_each("aws_subnet.all", {key: {"id": subnets[key], "vpc_id": VPC} for key in keys},
                 each_of(keys) + "\nvpc_id = aws_vpc.main.id", ["aws_vpc.main"])
    hub.output("subnets", subnets, "{ for key, subnet in aws_subnet.all : key => subnet.id }")
    spokes = [Workspace(key) for key in keys]
    for spoke in spokes:
        spoke.add(f"{REMOTE_STATE}.hub", read_state("hub", {"subnets": subnets}), reader_of('"hub"'))
        spoke.add("aws_instance.app", {"id": cloud_id("i", spoke.name), "subnet_id": subnets[spoke.name]},
                  f"subnet_id = {REMOTE_STATE}.hub.outputs.subnets.{spoke.name}", [f"{REMOTE_STATE}.hub"])
    return [hub, *spokes]


def many_states(keys: list[str]) -> list[Workspace]:
    """a workspace that reads N others through `for_each`"""
    groups = {key: cloud_id("sg", key) for key in keys}
    spokes = [Workspace(key) for key in keys]
    for spoke in spokes:
        spoke.add("aws_security_group.app", {"id": groups[spoke.name]}, "")
        spoke.output("group", groups[spoke.name], "aws_security_group.app.id")
    hub = Workspace("hub")
    hub.add_each(f"{REMOTE_STATE}.all", {key: read_state(key, {"group": groups[key]}) for key in keys},
                 each_of(keys) + "\n" + reader_of("each.key"))
    hub.add_each("aws_vpc_security_group_ingress_rule.all",
                 {key: {"id": cloud_id("sgr", key), "referenced_security_group_id": groups[key]} for key in keys},
                 f"for_each = {REMOTE_STATE}.all\nreferenced_security_group_id = each.value.outputs.group",
                 [f"{REMOTE_STATE}.all"])
    return [hub, *spokes]


def one_object(keys: list[str]) -> list[Workspace]:
    """N workspaces that all adopt the same default VPC"""
    owners = [Workspace(key) for key in keys]
    for owner in owners:
        owner.add("aws_default_vpc.main", {"id": VPC})
        owner.add("aws_subnet.app", {"id": cloud_id("subnet", owner.name), "vpc_id": VPC},
                  after=["aws_default_vpc.main"])
    return owners


def ignored_chain(keys: list[str]) -> list[Workspace]:
    """a chain of N replacements, each through an ignored argument"""
    hub, token = Workspace("hub"), cloud_id("token")
    hub.add(f"terraform_data.{keys[0]}", {"id": token}, "")
    read = f"terraform_data.{keys[0]}.id"
    for key in keys[1:]:
        hub.add(f"terraform_data.{key}", {"id": cloud_id("token", key), "input": token, "triggers_replace": token},
                f"input = {read}\ntriggers_replace = {read}\nlifecycle {{ ignore_changes = [input] }}")
        read = f"terraform_data.{key}.input"
    return [hub]


@dataclass(frozen=True)
class EstateShape:
    make: Callable[[list[str]], list[Workspace]]
    size: int  # the larger N
    question: tuple[str, ...]
    # A quick answer that stops short would look like speed. So this counts something in it, of which there must be N.
    count: Callable[[Any], int]


def first_cell(answer: Any) -> int:
    return int(*answer["rows"][0].values())


def keys_of(size: int) -> list[str]:
    return [f"key{n}" for n in range(size)]


ESTATE_SHAPES = {
    "filtered-lookup": EstateShape(
        filtered_lookup, 600, ("sql", "SELECT count(*) FROM flows WHERE argument = 'subnet_id' AND attribute = 'id'"),
        first_cell),
    "similar-documents": EstateShape(
        similar_documents, 2_000, ("sql", "SELECT count(*) FROM instances WHERE type = 'helm_release'"), first_cell),
    "map-output": EstateShape(map_output, 300, ("blast", "hub:aws_vpc.main"), lambda blast: len(blast["effects"]) // 2),
    "many-states": EstateShape(many_states, 800, ("graph",), lambda graph: len(graph["edges"]) - 1),
    "one-object": EstateShape(one_object, 800, ("lint",), lambda lint: len(lint["findings"][0]["owners"])),
    "ignored-chain": EstateShape(ignored_chain, 300, ("blast", "hub:terraform_data.key0"),
                                 lambda blast: len(blast["effects"]) + 1)}
