"""Made-up workspaces of any size, for the tests of the store and of large answers."""


def vpc_state(ids, lineage="one", tags=None):
    """A state with an instance aws_vpc.this[KEY] for each of {key: cloud id}."""
    instances = [{"index_key": key, "attributes": {"id": name, "tags": tags or {}}} for key, name in ids.items()]
    return {"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": lineage, "outputs": {},
            "resources": [{"mode": "managed", "type": "aws_vpc", "name": "this", "instances": instances,
                           "provider": 'provider["registry.terraform.io/hashicorp/aws"]'}]}


def fleet(night, workspaces, instances):
    """Files for the `write` fixture. Every id ends in the number of the night."""
    return {f"w{w}/terraform.tfstate":
            vpc_state({f"k{i}": f"vpc-{w:04x}{i:012x}{night}" for i in range(instances)}, f"w{w}")
            for w in range(workspaces)}


def fan(keys):
    """Files for the `write` fixture: terraform_data.leaf[KEY] is replaced with the hub, and .tip[KEY] reads it."""
    def block(name, instances):
        return {"mode": "managed", "type": "terraform_data", "name": name, "instances": instances,
                "provider": 'provider["terraform.io/builtin/terraform"]'}

    def keyed(name):
        return block(name, [{"index_key": key, "attributes": {"id": f"{name}-{at}"}} for at, key in enumerate(keys)])

    resources = [block("hub", [{"attributes": {"id": "the-hub"}}]), keyed("leaf"), keyed("tip")]
    return {"terraform.tfstate": {"version": 4, "terraform_version": "1.15.5", "serial": 1, "resources": resources},
            "main.tf": """
variable "keys" {}
resource "terraform_data" "hub" {}
resource "terraform_data" "leaf" {
  for_each         = var.keys
  triggers_replace = terraform_data.hub.id
}
resource "terraform_data" "tip" {
  for_each = var.keys
  input    = terraform_data.leaf[each.key].id
}
"""}
