"""Runs a provider's binary and asks it questions over the plugin protocol, as Terraform does."""

import pathlib
import select
import subprocess
from typing import Any

import grpc

from . import wire
from .offline import Settings
from .planner import Complaint, Plan, ProbeError
from .schema import BLOCK, Node
from .values import pack, unpack

# The protocol's public handshake constant, by which a plugin knows that it was not started by mistake.
_HANDSHAKE = {
    "TF_PLUGIN_MAGIC_COOKIE": "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    "PLUGIN_PROTOCOL_VERSIONS": "5,6",
}
# Providers log every call at trace level unless told otherwise, and spend much of the rest collecting garbage.
_QUIET = {f"TF_LOG_{part}": "off" for part in ("SDK", "SDK_PROTO", "SDK_MUX", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA")}
_GO_RUNTIME = {"GOGC": "800", "GOMAXPROCS": "1", "GOMEMLIMIT": "3GiB"}
_START_SECONDS = 300
_QUESTION_SECONDS = 30
_ERROR_SEVERITY = 1
_TERRAFORM_VERSION = "1.15.0"


class Plugin:
    """A configured provider. One that panics or hangs is started again for the next question."""

    def __init__(self, binary: pathlib.Path, settings: Settings, folder: pathlib.Path) -> None:
        self._binary, self._settings, self._folder = binary, settings, folder
        self._process: subprocess.Popen[bytes] | None = None
        self._channel: Any = None
        self._protocol = 0
        self._messages: dict[str, Any] = {}
        self._schemas: dict[str, bytes] = {}
        self._config = b""
        self.resource_types: list[str] = []

    def __enter__(self) -> "Plugin":
        try:
            self._start()
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()

    def schema(self, resource_type: str) -> Node:
        return wire.root_node(self._messages["Schema"].FromString(self._schemas[resource_type]))

    def validate(self, resource_type: str, config: Any) -> list[Complaint]:
        request = self._messages["ValidateRequest"](type_name=resource_type, config={"msgpack": pack(config)},
                                                    capabilities={"write_only_attributes_allowed": True})
        response = self._ask("validate", request, "Diagnostics")
        return [] if response is None else _complaints(response)

    def plan(self, resource_type: str, prior: Any, proposed: Any, config: Any) -> Plan:
        request = self._messages["PlanRequest"](type_name=resource_type, prior={"msgpack": pack(prior)},
                                                proposed={"msgpack": pack(proposed)}, config={"msgpack": pack(config)})
        earlier_calls = self._settings.stub.requests
        response = self._ask("plan", request, "PlanResponse")
        if response is None:
            return Plan(crashed=True)
        complaints = _complaints(response)
        if complaints or not response.planned.msgpack:
            return Plan(complaints=complaints)
        return Plan(unpack(response.planned.msgpack), [wire.steps_of(path) for path in response.requires_replace],
                    api_calls=self._settings.stub.requests - earlier_calls)

    def _ask(self, method: str, request: Any, response_type: str) -> Any:
        if self._process is None:
            self._start()
        try:
            return self._call(method, request, response_type, _QUESTION_SECONDS)
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.UNKNOWN:  # The provider returned an error, and lives.
                refusal = {"severity": _ERROR_SEVERITY, "summary": error.details().encode()}
                return self._messages[response_type](diagnostics=[refusal])
            self._stop()
            return None

    def _call(self, method: str, request: Any, response_type: str, seconds: int) -> Any:
        call = self._channel.unary_unary(f"/tfplugin{self._protocol}.Provider/{wire.METHODS[self._protocol][method]}")
        return self._messages[response_type].FromString(call(request.SerializeToString(), timeout=seconds))

    def _start(self) -> None:
        self._connect()
        try:
            if not self._config:
                self._read_schemas()
            request = self._messages["ConfigureRequest"](terraform_version=_TERRAFORM_VERSION,
                                                         config={"msgpack": self._config})
            complaints = _complaints(self._call("configure", request, "Diagnostics", _START_SECONDS))
        except grpc.RpcError as error:
            raise ProbeError(f"{self._binary.name} failed while being configured: {error.details()}") from error
        if complaints:
            raise ProbeError(f"{self._binary.name} refused its configuration; give dummy values with --settings: "
                             + "; ".join(complaint.text for complaint in complaints))

    def _connect(self) -> None:
        environment = {**_QUIET, **_GO_RUNTIME, **self._settings.environment, **_HANDSHAKE}
        self._process = subprocess.Popen([self._binary], env=environment, cwd=self._folder, stdin=subprocess.DEVNULL,
                                         stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        output = self._process.stdout
        ready = output is not None and select.select([output], [], [], _START_SECONDS)[0]
        fields = output.readline().decode(errors="replace").split("|") if output and ready else []
        if len(fields) < 5 or fields[1] not in ("5", "6") or fields[2] != "unix":
            raise ProbeError(f"{self._binary} is not a provider that speaks plugin protocol 5 or 6")
        if not self._messages:
            self._protocol = int(fields[1])
            self._messages = wire.message_classes(self._protocol)
        self._channel = grpc.insecure_channel("unix:" + fields[3], [("grpc.max_receive_message_length", -1),
                                                                    ("grpc.enable_http_proxy", 0)])

    def _read_schemas(self) -> None:
        response = self._call("schema", self._messages["Empty"](), "SchemaResponse", _START_SECONDS)
        self._schemas = {entry.name: entry.schema for entry in response.resources}
        self.resource_types = sorted(self._schemas)
        self._config = pack(_provider_config(wire.root_node(response.provider), self._settings.config))

    def _stop(self) -> None:
        if self._channel is not None:
            self._channel.close()
        if self._process is not None:
            self._process.kill()
            self._process.communicate()
        self._process = self._channel = None


def _provider_config(node: Node, given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ProbeError(f"the settings must give an object for the provider's block {'.'.join(node.path)}")
    config = {name: child.unset() for name, child in node.children.items()}
    for name, value in given.items():
        child = node.children.get(name)
        if child is None:
            raise ProbeError(f"the provider has no argument {'.'.join(node.path + (name,))}; correct the settings")
        config[name] = child.wrap([_provider_config(child, value)]) if child.role == BLOCK or child.nesting else value
    return config


def _complaints(response: Any) -> list[Complaint]:
    found = {Complaint(tuple(step.attribute for step in item.attribute.steps if step.attribute),
                       (item.summary + b": " + item.detail).decode(errors="replace"))
             for item in response.diagnostics if item.severity == _ERROR_SEVERITY}
    # Providers report in the order of a Go map, which changes from run to run.
    return sorted(found, key=lambda complaint: (complaint.path, complaint.text))
