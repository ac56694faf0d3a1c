"""Made-up raw states, for tests of the store."""


def state(ids, lineage="one", tags=None):
    """A state with an instance aws_vpc.this[KEY] for each of {key: cloud id}."""
    instances = [{"index_key": key, "attributes": {"id": name, "tags": tags or {}}} for key, name in ids.items()]
    return {"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": lineage, "outputs": {},
            "resources": [{"mode": "managed", "type": "aws_vpc", "name": "this", "instances": instances,
                           "provider": 'provider["registry.terraform.io/hashicorp/aws"]'}]}


def fleet(night, workspaces, instances):
    """Files for the `write` fixture. Every id ends in the number of the night."""
    return {f"w{w}/terraform.tfstate":
            state({f"k{i}": f"vpc-{w:04x}{i:012x}{night}" for i in range(instances)}, f"w{w}")
            for w in range(workspaces)}
