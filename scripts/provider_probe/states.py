"""Made-up prior states, and the proposed new state that Terraform derives from one."""

from typing import Any

from .samples import Samples
from .schema import COMPUTED, Node
from .values import UNKNOWN, dynamic, has_unknown


def propose(node: Node, prior: Any, config: dict[str, Any]) -> dict[str, Any]:
    """The configuration, with the prior value wherever a computed attribute is unset."""
    if prior is None:
        return config
    proposed = {}
    for name, child in node.children.items():
        value = config[name]
        if value is None and child.computed:
            value = prior[name]
        elif child.nesting and value and value is not UNKNOWN:
            value = _propose_objects(child, child.objects(prior[name]), child.objects(value))
        proposed[name] = value
    return proposed


def _propose_objects(node: Node, priors: list[Any], configs: list[Any]) -> Any:
    if node.nesting == "set":
        # An element of a set has no identity: it keeps its computed parts only while the rest is unchanged.
        return node.wrap([next((prior for prior in priors if propose(node, prior, config) == prior), config)
                          for config in configs])
    return node.wrap([propose(node, priors[index] if index < len(priors) else None, config)
                      for index, config in enumerate(configs)])


def applied(node: Node, planned: dict[str, Any], samples: Samples, blank: bool) -> dict[str, Any]:
    """What an apply might store. With `blank`, optional attributes that the cloud would choose stay empty."""
    state = {}
    for name, child in node.children.items():
        value = planned.get(name)
        if child.write_only:
            value = None
        elif child.nesting and value is UNKNOWN:
            value = child.wrap([])
        elif child.nesting and value:
            value = child.wrap([applied(child, item, samples, blank) for item in child.objects(value)])
        elif has_unknown(value):
            value = _invented(child, samples, blank and child.role != COMPUTED and child.settable)
        state[name] = value
    return state


def _invented(node: Node, samples: Samples, blank: bool) -> Any:
    if isinstance(node.type, list):
        return {} if node.type[0] == "map" else []
    if blank:
        return {"string": "", "number": 0, "bool": False, "dynamic": dynamic("")}[node.type]
    return samples.value(node, 0)
