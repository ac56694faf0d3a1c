"""Keeps a provider offline: dummy settings, an environment with nothing inherited, and a stub for every request."""

import base64
import contextlib
import json
import pathlib
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Iterator

from .planner import ProbeError

SHIPPED_SETTINGS = pathlib.Path(__file__).parent / "settings"
_DUMMY_ID = "00000000-0000-0000-0000-000000000001"


class Stub(ThreadingHTTPServer):
    """Stands where a cloud's API would be, and counts the requests."""

    requests = 0

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.server_port}"


@dataclass
class Settings:
    config: dict[str, Any]
    environment: dict[str, str]
    stub: Stub


def load_settings(file: pathlib.Path | None, stub: Stub, home: pathlib.Path) -> Settings:
    try:
        given = json.loads(file.read_text().replace("{stub}", stub.address)) if file else {}
    except ValueError as error:
        raise ProbeError(f"{file} is not JSON: {error}") from error
    if not (isinstance(given, dict) and set(given) <= {"config", "environment"}
            and all(isinstance(part, dict) for part in given.values())):
        raise ProbeError(f'{file} must hold an object with the objects "config" and "environment", and no more')
    environment = {name: str(value) for name, value in given.get("environment", {}).items()}
    environment.update({name: f"http://{stub.address}" for name in ("HTTP_PROXY", "HTTPS_PROXY")})
    environment.update(HOME=str(home), TMPDIR=str(home), CHECKPOINT_DISABLE="1")
    return Settings(given.get("config", {}), environment, stub)


def _dummy_token() -> bytes:
    """AzureRM reads its own identity out of a token before it will plan. Nothing accepts this one."""
    claims = json.dumps({"oid": _DUMMY_ID, "tid": _DUMMY_ID, "appid": _DUMMY_ID}).encode()
    token = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in (b"{}", claims, b"none"))
    return json.dumps({"access_token": token, "token_type": "Bearer", "expires_in": "86400"}).encode()


class _Refusal(BaseHTTPRequestHandler):
    """Forwards nothing. It refuses with 403, which SDKs do not retry, and says that nothing exists."""

    server: Stub

    def _answer(self) -> None:
        self.server.requests += 1
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, body = (200, _dummy_token()) if self.path.startswith("/token") else (403, b"")
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("X-Amzn-ErrorType", "ResourceNotFoundException")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = _answer

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextlib.contextmanager
def stub_server() -> Iterator[Stub]:
    with Stub(("127.0.0.1", 0), _Refusal) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
