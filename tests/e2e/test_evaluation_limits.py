"""Expressions that ask for too much work are refused, and what they mention is not lost."""
import pytest

from made_up import raw_state

DOUBLING = "".join(f"  l{n + 1} = [local.l{n}, local.l{n}]\n" for n in range(60))
LONGER = "".join(f'  l{n + 1} = "${{local.l{n}}}${{local.l{n}}}"\n' for n in range(60))


@pytest.mark.parametrize("values", [
    "  l60 = setproduct([local.l0], range(1000), range(1000), range(1000))\n",
    "  l60 = [for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c == local.l0]]]\n",
    DOUBLING, LONGER], ids=["setproduct", "for", "lists", "strings"])
def test_the_limit_is_named_and_the_flow_is_inferred(tfreach, write, values):
    source = f'resource "t" "a" {{}}\nlocals {{\n  l0 = t.a.id\n{values}}}\nresource "t" "b" {{ x = local.l60 }}\n'
    state = raw_state("a", "b")
    state["resources"][1]["instances"][0]["attributes"]["x"] = ["id-of-a"]
    warned = tfreach.ingest(write({"terraform.tfstate": state, "main.tf": source})).stderr
    assert "main.tf:" in warned and "past the evaluation limit" in warned
    effects = tfreach.json("blast", "t.a")["effects"]
    assert [(one["address"], one["certainty"]) for one in effects] == [("t.b", "possible")]
