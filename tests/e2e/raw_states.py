"""Small raw states, for the tests of links and secrets."""


def resource(address, sensitive=(), **attributes):
    """One resource with one instance, from `TYPE.NAME` or `data.TYPE.NAME`."""
    *mode, kind, name = address.split(".")
    marks = [[{"type": "get_attr", "value": attribute}] for attribute in sensitive]
    return {
        "mode": "data" if mode else "managed",
        "type": kind,
        "name": name,
        "provider": f'provider["registry.terraform.io/hashicorp/{kind.split("_")[0]}"]',
        "instances": [{"schema_version": 0, "attributes": attributes, "sensitive_attributes": marks}],
    }


def reader(backend, config, outputs, name="up", **others):
    return resource(f"data.terraform_remote_state.{name}", backend=backend, config=config, outputs=outputs, **others)


def state(*resources, **outputs):
    return {
        "version": 4,
        "terraform_version": "1.9.0",
        "serial": 1,
        "lineage": "11111111-2222-3333-4444-555555555555",
        "outputs": {name: {"value": value, "type": "string"} for name, value in outputs.items()},
        "resources": list(resources),
    }


def cloud_id(prefix, number):
    return f"{prefix}-{number:017x}"
