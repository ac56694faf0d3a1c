"""A random checkout of one to three root modules, of which each reads the state of those before it."""
from __future__ import annotations

import json
import random
from dataclasses import dataclass

from .configuration import UPSTREAM_PATH, UPSTREAM_STATE, Module, block
from .shapes import Record, Value

SHARED_MODULE = "modules/shared"
# Terraform gets these, and tfreach never does.
ENVIRONMENT = {"TF_VAR_token": "quartz", "TF_VAR_secret": "obsidian-4711"}


@dataclass(frozen=True)
class Estate:
    files: dict[str, str]
    roots: dict[str, Module]  # by directory, in the order in which they are applied


def shared_module(rng: random.Random, files: dict[str, str]) -> Record:
    """Write a module that any root may call, and return the shape of a call."""
    module = Module(rng, files, tuple(SHARED_MODULE.split("/")))
    module.add('variable "name"', ["type = string"], Value("var.name"))
    module.populate(rng.randint(2, 3))
    outputs = tuple(module.add_output(f"out{index}") for index in range(2))
    files[f"{SHARED_MODULE}/main.tf"] = module.source()
    return Record(outputs)


def add_unseen_variables(root: Module) -> None:
    if root.chance(0.3):
        root.add('variable "token"', ["type = string"], Value("var.token"))
    if root.chance(0.3):
        root.blocks.append(block('variable "secret"', ["type = string", "sensitive = true"]))
        argument = root.rng.choice(["input", "triggers_replace"])
        root.blocks.append(block('resource "terraform_data" "login"', [f'{argument} = "amber:${{var.secret}}"']))


def generate_estate(seed: int) -> Estate:
    rng = random.Random(seed)
    estate = Estate({}, {})
    names = ["base", "middle", "top"][:rng.choice([1, 1, 2, 2, 3])]
    shared = shared_module(rng, estate.files) if len(names) > 1 and rng.random() < 0.6 else None
    published: dict[str, Record] = {}
    for name in names:
        files = {UPSTREAM_PATH: json.dumps(UPSTREAM_STATE)}
        root = Module(rng, files)
        root.blocks.append(block("terraform", ['backend "local" {}']))
        add_unseen_variables(root)
        for producer, outputs in published.items():
            root.add(f'data "terraform_remote_state" "{producer}"',
                     ['backend = "local"', f'config = {{ path = "../{producer}/terraform.tfstate" }}'],
                     Value(f"data.terraform_remote_state.{producer}.outputs", outputs))
        root.populate(2)
        if shared:
            lines = [f'source = "../../{SHARED_MODULE}"', f"name = {root.expressions().text()}"]
            root.stages.append(root.source())
            root.calls.append(root.add('module "shared"', lines, Value("module.shared", shared)))
        root.populate(rng.randint(10, 16) if len(names) == 1 else rng.randint(5, 8))
        published[name] = Record(tuple(root.add_output(f"out{index}") for index in range(3)))
        files["main.tf"] = root.source()
        estate.files.update({f"stacks/{name}/{path}": text for path, text in files.items()})
        estate.roots[f"stacks/{name}"] = root
    return estate
