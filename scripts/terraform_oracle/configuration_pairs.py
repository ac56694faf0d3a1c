"""Random pairs of `terraform_data` configurations, where going from the first to the second often makes a cycle."""
import random
from dataclasses import dataclass, field, replace

# How a resource depends on another.
WAYS = ("trigger", "trigger", "input", "input", "depends_on", "local", "index", "replace_triggered_by", "condition")


@dataclass(frozen=True)
class Resource:
    name: str
    count: int | None
    in_module: bool  # alone in a module of its own
    aliased: bool
    create_before_destroy: bool
    renamed: bool = False  # with a `moved` block
    replacements: int = 0
    updates: int = 0
    uses: dict[str, str] = field(default_factory=dict)  # the way, by the name of the other


def new_resource(rng: random.Random, name: str, aliases: bool) -> Resource:
    in_module = rng.random() < 0.15
    return Resource(name, rng.choice([None, None, None, 2, 3]), in_module,
                    aliased=aliases and not in_module and rng.random() < 0.4, create_before_destroy=rng.random() < 0.2)


def with_uses(rng: random.Random, resources: list[Resource], chance: float) -> list[Resource]:
    """Each keeps most of its uses of those before it, loses the others, and may gain some."""
    result: list[Resource] = []
    for resource in resources:
        uses = {}
        for other in result:
            if rng.random() < (0.75 if other.name in resource.uses else chance):
                uses[other.name] = resource.uses.get(other.name) or rng.choice(WAYS)
        result.append(replace(resource, uses=uses))
    return result


def edited(rng: random.Random, resources: list[Resource], aliases: bool) -> list[Resource]:
    result = [replace(resource,
                      count=resource.count and rng.choice([resource.count, resource.count, 1, 3]),
                      create_before_destroy=resource.create_before_destroy != (rng.random() < 0.25),
                      renamed=not resource.in_module and rng.random() < 0.08,
                      replacements=int(rng.random() < 0.6), updates=int(rng.random() < 0.3))
              for resource in resources if rng.random() < 0.75]
    if rng.random() < 0.4 or not result:
        result.insert(rng.randint(0, len(result)), new_resource(rng, "added", aliases))
    if rng.random() < 0.5:
        result.insert(0, result.pop(rng.randrange(len(result))))
    return with_uses(rng, result, 0.35)


def label_of(resource: Resource) -> str:
    return resource.name + ("_renamed" if resource.renamed else "")


def block_of(resource: Resource) -> str:
    return f"module.{resource.name}" if resource.in_module else f"terraform_data.{label_of(resource)}"


def value_of(resource: Resource, way: str) -> str:
    if way == "local":
        return f"local.{resource.name}"
    if resource.in_module:
        return f"{block_of(resource)}.id"
    return block_of(resource) + ("" if not resource.count else "[0]" if way == "index" else "[*]") + ".id"


def lists_of(resource: Resource, by_name: dict[str, Resource]) -> dict[str, str]:
    """The expressions that hold its uses, each a list."""
    lists: dict[str, list[str]] = {"trigger": [str(resource.replacements)], "input": [str(resource.updates)],
                                   "depends_on": [], "replace_triggered_by": [], "condition": []}
    for name, way in resource.uses.items():
        other = by_name[name]
        in_lifecycle = way in ("replace_triggered_by", "condition")
        if way not in lists or (in_lifecycle and (resource.in_module or other.in_module)):
            lists["trigger"].append(value_of(other, way))
        else:
            names_block = way in ("depends_on", "replace_triggered_by")
            lists[way].append(block_of(other) if names_block else value_of(other, way))
    return {way: f"[{', '.join(items)}]" for way, items in lists.items() if items}


def resource_text(resource: Resource, lists: dict[str, str]) -> str:
    lines = [f"triggers_replace = {lists['trigger']}", f"input = {lists['input']}",
             f"depends_on = {lists.get('depends_on', '[]')}"]
    lines += [f"count = {resource.count}"] if resource.count else []
    lines += ["provider = terraform.other"] if resource.aliased else []
    lines += ["lifecycle {", f"  create_before_destroy = {str(resource.create_before_destroy).lower()}",
              f"  replace_triggered_by = {lists.get('replace_triggered_by', '[]')}"]
    if "condition" in lists:
        lines += ["  precondition {", f"    condition = length({lists['condition']}) > 0",
                  '    error_message = "None."', "  }"]
    body = "".join(f"  {line}\n" for line in [*lines, "}"])
    return f'resource "terraform_data" "{label_of(resource)}" {{\n{body}}}\n'


def files_of(resources: list[Resource], aliases: bool) -> dict[str, str]:
    by_name = {resource.name: resource for resource in resources}
    files, main = {}, 'provider "terraform" { alias = "other" }\n' if aliases else ""
    for resource in resources:
        lists = lists_of(resource, by_name)
        if resource.in_module:
            main += (f'module "{resource.name}" {{\n  source = "./{resource.name}"\n  triggers = {lists["trigger"]}\n'
                     f"  inputs = {lists['input']}\n  depends_on = {lists.get('depends_on', '[]')}\n}}\n")
            files[f"{resource.name}/main.tf"] = (
                'variable "triggers" {}\nvariable "inputs" {}\n'
                + resource_text(resource, {"trigger": "var.triggers", "input": "var.inputs"})
                + f'output "id" {{ value = terraform_data.{resource.name}[*].id }}\n')
        else:
            main += resource_text(resource, lists)
        main += f"locals {{ {resource.name} = {value_of(resource, 'trigger')} }}\n"
        if resource.renamed:
            main += f"moved {{\n  from = terraform_data.{resource.name}\n  to = {block_of(resource)}\n}}\n"
    return {**files, "main.tf": main}


def forgetting(rng: random.Random, first: list[Resource], second: list[Resource]) -> str:
    """`removed` blocks for a few of the resources that are gone."""
    kept = {resource.name for resource in second}
    return "".join(f"removed {{\n  from = {block_of(resource)}\n  lifecycle {{ destroy = false }}\n}}\n"
                   for resource in first if resource.name not in kept and rng.random() < 0.15)


def called(files: dict[str, str], times: int) -> dict[str, str]:
    return {"main.tf": f'module "all" {{\n  source = "./all"\n  count = {times}\n}}\n',
            **{f"all/{name}": text for name, text in files.items()}}


def generate_pair(seed: int) -> tuple[dict[str, str], dict[str, str]]:
    """The files of the configuration to apply, and of the one to plan after it."""
    rng = random.Random(seed)
    shape = rng.choices(["plain", "aliases", "repeated"], [7, 1, 2])[0]
    aliases = shape == "aliases"
    first = with_uses(rng, [new_resource(rng, f"r{n}", aliases) for n in range(rng.randint(4, 7))], 0.45)
    second = edited(rng, first, aliases)
    before, after = files_of(first, aliases), files_of(second, aliases)
    after["main.tf"] += forgetting(rng, first, second)
    return (called(before, 2), called(after, rng.choice([1, 2, 2, 3]))) if shape == "repeated" else (before, after)
