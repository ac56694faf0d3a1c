"""Random pairs of `terraform_data` configurations, where going from the first to the second often makes a cycle."""
import random
from dataclasses import dataclass, field, replace

# How a resource depends on another.
WAYS = ("trigger", "trigger", "input", "input", "depends_on", "local", "index")


@dataclass(frozen=True)
class Resource:
    name: str
    count: int | None
    in_module: bool  # alone in a module of its own
    aliased: bool
    create_before_destroy: bool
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
                      replacements=int(rng.random() < 0.5), updates=int(rng.random() < 0.3))
              for resource in resources if rng.random() < 0.75]
    if rng.random() < 0.4 or not result:
        result.insert(rng.randint(0, len(result)), new_resource(rng, "added", aliases))
    if rng.random() < 0.35:
        result.insert(0, result.pop(rng.randrange(len(result))))
    return with_uses(rng, result, 0.35)


def block_of(resource: Resource) -> str:
    return f"module.{resource.name}" if resource.in_module else f"terraform_data.{resource.name}"


def value_of(resource: Resource, way: str) -> str:
    if way == "local":
        return f"local.{resource.name}"
    if resource.in_module:
        return f"{block_of(resource)}.id"
    return block_of(resource) + ("" if not resource.count else "[0]" if way == "index" else "[*]") + ".id"


def resource_text(resource: Resource, triggers: str, inputs: str, depends_on: str) -> str:
    lines = [f"triggers_replace = {triggers}", f"input = {inputs}", f"depends_on = {depends_on}"]
    lines += [f"count = {resource.count}"] if resource.count else []
    lines += ["provider = terraform.other"] if resource.aliased else []
    lines += ["lifecycle { create_before_destroy = true }"] if resource.create_before_destroy else []
    return f'resource "terraform_data" "{resource.name}" {{\n' + "".join(f"  {line}\n" for line in lines) + "}\n"


def files_of(resources: list[Resource], aliases: bool) -> dict[str, str]:
    by_name = {resource.name: resource for resource in resources}
    files, main = {}, 'provider "terraform" { alias = "other" }\n' if aliases else ""
    for resource in resources:
        triggers, inputs, waits = [str(resource.replacements)], [str(resource.updates)], []
        for name, way in resource.uses.items():
            if way == "depends_on":
                waits.append(block_of(by_name[name]))
            else:
                (inputs if way == "input" else triggers).append(value_of(by_name[name], way))
        trigger_list, input_list, wait_list = (f"[{', '.join(items)}]" for items in (triggers, inputs, waits))
        if resource.in_module:
            main += (f'module "{resource.name}" {{\n  source = "./{resource.name}"\n  triggers = {trigger_list}\n'
                     f"  inputs = {input_list}\n  depends_on = {wait_list}\n}}\n")
            files[f"{resource.name}/main.tf"] = (
                'variable "triggers" {}\nvariable "inputs" {}\n'
                + resource_text(resource, "var.triggers", "var.inputs", "[]")
                + f'output "id" {{ value = terraform_data.{resource.name}[*].id }}\n')
        else:
            main += resource_text(resource, trigger_list, input_list, wait_list)
        main += f"locals {{ {resource.name} = {value_of(resource, 'trigger')} }}\n"
    return {**files, "main.tf": main}


def called(files: dict[str, str], times: int) -> dict[str, str]:
    return {"main.tf": f'module "all" {{\n  source = "./all"\n  count = {times}\n}}\n',
            **{f"all/{name}": text for name, text in files.items()}}


def generate_pair(seed: int) -> tuple[dict[str, str], dict[str, str]]:
    """The files of the configuration to apply, and of the one to plan after it."""
    rng = random.Random(seed)
    shape = rng.choices(["plain", "aliases", "repeated"], [7, 1, 2])[0]
    aliases = shape == "aliases"
    first = with_uses(rng, [new_resource(rng, f"r{n}", aliases) for n in range(rng.randint(4, 7))], 0.45)
    before, after = files_of(first, aliases), files_of(edited(rng, first, aliases), aliases)
    return (called(before, 2), called(after, rng.choice([1, 2, 2, 3]))) if shape == "repeated" else (before, after)
