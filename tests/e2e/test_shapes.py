"""The answers on shapes that are large enough to be worked out in another way than small ones. Nothing is timed."""
import pytest
from benchmark.estate_shapes import ignored_chain, keys_of, many_states, map_output, one_object
from benchmark.states import REMOTE_STATE, Workspace, cloud_id, read_state, reader_of, write_workspaces

FEW, MANY = 5, 40  # parts of an output


def effects(tfreach, *arguments):
    return {(one["workspace"], one["address"]): one for one in tfreach.json("blast", *arguments)["effects"]}


def reader(name, hub, expression, value):
    workspace = Workspace(name)
    workspace.add(f"{REMOTE_STATE}.hub", read_state("hub", {"subnets": hub.outputs["subnets"]["value"]}),
                  reader_of('"hub"'))
    workspace.add("terraform_data.use", {"id": cloud_id("use", name), "triggers_replace": value},
                  "triggers_replace = " + expression.replace("OUTPUTS", f"{REMOTE_STATE}.hub.outputs"))
    return workspace


@pytest.mark.parametrize("size", [FEW, MANY])
def test_each_part_of_an_output_reaches_just_those_who_read_it(tfreach, tmp_path, size):
    hub, *spokes = map_output(keys_of(size))
    subnets = hub.outputs["subnets"]["value"]
    others = [reader("map", hub, "OUTPUTS.subnets", subnets), reader("all", hub, "OUTPUTS", {"subnets": subnets}),
              reader("size", hub, "length(OUTPUTS.subnets)", size)]
    tfreach.ingest(write_workspaces(tmp_path / "estate", [hub, *spokes, *others]))
    whole = {("map", "terraform_data.use"), ("all", "terraform_data.use")}

    one = effects(tfreach, 'hub:aws_subnet.all["key3"]')
    assert set(one) == {("key3", "aws_instance.app"), *whole}
    every = effects(tfreach, "hub:aws_vpc.main")
    assert {key for key in every if key[0] != "hub"} == {(spoke.name, "aws_instance.app") for spoke in spokes} | whole
    assert {(effect["effect"], effect["certainty"]) for effect in every.values()} == {("replace", "certain")}
    for spoke in spokes:
        assert every[spoke.name, "aws_instance.app"]["via"].endswith(f'aws_subnet.all["{spoke.name}"]')


def test_a_chain_through_ignored_arguments_is_followed_to_its_end(tfreach, tmp_path):
    tfreach.ingest(write_workspaces(tmp_path / "estate", ignored_chain(keys_of(6))))
    chain = effects(tfreach, "hub:terraform_data.key0")
    assert [(address, effect["effect"]) for (_, address), effect in chain.items()] == [
        (f"terraform_data.{key}", "replace") for key in keys_of(6)[1:]]


def test_an_object_of_many_owners_is_one_finding(tfreach, tmp_path):
    tfreach.ingest(write_workspaces(tmp_path / "estate", one_object(keys_of(4))))
    for subject, first in (([], "key0"), (["key2"], "key2")):
        [finding] = tfreach.json("lint", *subject)["findings"]
        assert (finding["workspace"], sorted(finding["owners"])) == (
            first, [f"{key}:aws_default_vpc.main" for key in keys_of(4)])


def test_a_block_that_reads_many_states_has_one_edge_to_each(tfreach, tmp_path):
    hub, *spokes = many_states(keys_of(3))
    hub.add_each(f"{REMOTE_STATE}.twice", {key: read_state("key0", {"group": cloud_id("sg", "key0")}) for key in "ab"},
                 'for_each = toset(["a", "b"])\n' + reader_of('"key0"'))
    tfreach.ingest(write_workspaces(tmp_path / "estate", [hub, *spokes]))
    rows = tfreach.sql("SELECT dependent, dependency_workspace FROM edges WHERE dependency_workspace <> workspace")
    assert sorted(tuple(row.values()) for row in rows) == [
        *((f"{REMOTE_STATE}.all", key) for key in keys_of(3)), (f"{REMOTE_STATE}.twice", "key0")]
