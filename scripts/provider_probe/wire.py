"""The few messages of the provider plugin protocol that the probe uses, and their reading as a schema."""

import json
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from .schema import BLOCK, Node, attribute_node, role_of
from .values import Path

_NESTINGS = {1: "single", 2: "list", 3: "set", 4: "map", 5: "group"}

# Each field is number:name:type, with * for a repeated one. Protocols 5 and 6 differ only in Attribute.
_MESSAGES = {
    "Empty": "",
    "Value": "1:msgpack:bytes",
    "Step": "1:attribute:string 2:key:string 3:index:int64",
    "AttributePath": "1:steps:*Step",
    "Diagnostic": "1:severity:int64 2:summary:bytes 3:detail:bytes 4:attribute:AttributePath",
    "Object": "1:attributes:*Attribute 3:nesting:int64",
    "NestedBlock": "1:name:string 2:block:Block 3:nesting:int64 4:min_items:int64 5:max_items:int64",
    "Block": "2:attributes:*Attribute 3:blocks:*NestedBlock",
    "Schema": "2:block:Block",
    "NamedSchema": "1:name:string 2:schema:bytes",
    "SchemaResponse": "1:provider:Schema 2:resources:*NamedSchema 4:diagnostics:*Diagnostic",
    "ConfigureRequest": "1:terraform_version:string 2:config:Value",
    "Capabilities": "2:write_only_attributes_allowed:bool",
    "ValidateRequest": "1:type_name:string 2:config:Value 3:capabilities:Capabilities",
    "Diagnostics": "1:diagnostics:*Diagnostic",
    "PlanRequest": "1:type_name:string 2:prior:Value 3:proposed:Value 4:config:Value",
    "PlanResponse": "1:planned:Value 2:requires_replace:*AttributePath 4:diagnostics:*Diagnostic",
}
_ATTRIBUTE = "1:name:string 2:type:bytes 4:required:bool 5:optional:bool 6:computed:bool "
_ATTRIBUTE_TAIL = {5: "10:write_only:bool", 6: "10:nested:Object 11:write_only:bool"}

METHODS = {
    5: {"schema": "GetSchema", "configure": "Configure", "validate": "ValidateResourceTypeConfig",
        "plan": "PlanResourceChange"},
    6: {"schema": "GetProviderSchema", "configure": "ConfigureProvider", "validate": "ValidateResourceConfig",
        "plan": "PlanResourceChange"},
}


def message_classes(protocol: int) -> dict[str, Any]:
    messages = {**_MESSAGES, "Attribute": _ATTRIBUTE + _ATTRIBUTE_TAIL[protocol]}
    file = descriptor_pb2.FileDescriptorProto(name="plugin.proto")
    for name, fields in messages.items():
        message = file.message_type.add(name=name)
        for text in fields.split():
            _describe_field(message.field.add(), text)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    # Releases of protobuf from 4.22 have the function, and earlier ones the factory.
    make = getattr(message_factory, "GetMessageClass", None) or message_factory.MessageFactory(pool).GetPrototype
    return {name: make(pool.FindMessageTypeByName(name)) for name in messages}


def _describe_field(field: Any, text: str) -> None:
    number, field.name, kind = text.split(":")
    field.number = int(number)
    field.label = field.LABEL_REPEATED if kind.startswith("*") else field.LABEL_OPTIONAL
    if kind.islower():
        field.type = getattr(field, "TYPE_" + kind.upper())
    else:
        field.type, field.type_name = field.TYPE_MESSAGE, "." + kind.lstrip("*")


def steps_of(path: Any) -> list[str | int]:
    return [step.attribute or (step.key if step.HasField("key") else step.index) for step in path.steps]


def root_node(schema: Any) -> Node:
    return Node((), BLOCK, nesting="single", load=lambda: _block_children((), schema.block))


def _block_children(path: Path, block: Any) -> list[Node]:
    return [_attribute(path, item) for item in block.attributes] + [_block(path, item) for item in block.blocks]


def _block(parent: Path, nested: Any) -> Node:
    path = parent + (nested.name,)
    return Node(path, BLOCK, nesting=_NESTINGS[nested.nesting], min_items=nested.min_items,
                max_items=nested.max_items, load=lambda: _block_children(path, nested.block))


def _attribute(parent: Path, attribute: Any) -> Node:
    path = parent + (attribute.name,)
    role = role_of(attribute.required, attribute.optional, attribute.computed)
    if attribute.type:
        return attribute_node(path, role, json.loads(attribute.type), attribute.write_only)
    return Node(path, role, nesting=_NESTINGS[attribute.nested.nesting], write_only=attribute.write_only,
                load=lambda: [_attribute(path, item) for item in attribute.nested.attributes])
