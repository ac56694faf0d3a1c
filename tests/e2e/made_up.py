"""Small exports for the tests of the readers."""
import json


def change(name, actions=("no-op",), before=None, after=None, **fields):
    """An entry of resource_changes for the resource t.NAME."""
    before = before or (None if list(actions) == ["create"] else {"id": f"id-of-{name}"})
    after = after or (None if list(actions) in (["delete"], ["forget"]) else before or {})
    key = f"[{json.dumps(fields['index'])}]" if "index" in fields else ""
    return {"address": f"t.{name}{key}", "mode": "managed", "type": "t", "name": name, "provider_name": "t",
            "change": {"actions": list(actions), "before": before, "after": after}, **fields}


def plan(*changes, **fields):
    """A plan of these changes; a name stands for an unchanged resource."""
    changes = [change(one) if isinstance(one, str) else one for one in changes]
    blocks = [{"address": f"t.{name}", "mode": "managed", "type": "t", "name": name}
              for name in sorted({one["name"] for one in changes})]
    return {"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": changes,
            "configuration": {"root_module": {"resources": blocks}}, "complete": True, **fields}


def state(*names):
    resources = [{"address": f"t.{name}", "mode": "managed", "type": "t", "name": name, "provider_name": "t",
                  "values": {"id": f"id-of-{name}"}} for name in names]
    return {"format_version": "1.0", "terraform_version": "1.9.0", "values": {"root_module": {"resources": resources}}}


def raw_state(*names, **fields):
    resources = [{"mode": "managed", "type": "t", "name": name, "instances": [{"attributes": {"id": f"id-of-{name}"}}]}
                 for name in names]
    return {"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "one", "resources": resources, **fields}


def graph(*names):
    return 'digraph G {\n  rankdir = "RL";\n' + "".join(f'  "t.{name}" [label="t.{name}"];\n' for name in names) + "}\n"
