"""A made-up workspace in which many instances read one."""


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
