"""scripts/export on a root module with a cloud block, against a mock of HCP Terraform on loopback."""
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from exported import ONE, exported, files, planned_input

pytest_plugins = ["export_fixtures"]


def workspace(name):
    return {"type": "workspaces", "id": f"ws-{name}", "attributes": {
        "name": name, "execution-mode": "local", "terraform-version": "latest", "tag-names": ["net"]}}


ANSWERS = {
    "ping": None,
    "organizations/example/entitlement-set": {
        "type": "entitlement-sets", "id": "e", "attributes": {"operations": False}},
    "organizations/example/workspaces": [workspace("blue"), workspace("green")],
    "organizations/example/workspaces/blue": workspace("blue"),
    "organizations/example/workspaces/green": workspace("green")}


class Api(BaseHTTPRequestHandler):
    def answer(self):
        self.server.methods.add(self.command)
        path = self.path.partition("?")[0].removeprefix("/api/v2/")
        body = json.dumps({"data": ANSWERS.get(path), "meta": {"pagination": {"current-page": 1, "total-pages": 1}}})
        self.send_response(200 if self.command == "GET" and path in ANSWERS else 404)
        self.send_header("TFP-API-Version", "2.6")
        self.end_headers()
        self.wfile.write(body.encode())

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def cloud(write, monkeypatch):
    """cloud(the workspaces block) writes a root module. Nothing but reads may reach the mock."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        server.methods = set()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        settings = Path(os.environ["TF_CLI_CONFIG_FILE"]).read_text() + f'''
            host "{host}" {{ services = {{ "tfe.v2" = "http://{host}/api/v2/" }} }}
            credentials "{host}" {{ token = "mock" }}'''
        monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(write({"terraformrc": settings}, root="home") / "terraformrc"))
        yield lambda block: write({"net/main.tf": f'''terraform {{
              cloud {{
                hostname     = "{host}"
                organization = "example"
                {block}
              }}
            }}\n{ONE}'''})
        server.shutdown()
    assert server.methods == {"GET"}


@pytest.mark.parametrize("block, arguments, names", [
    ('workspaces { name = "blue" }', [], ["blue"]),
    ('workspaces { name = "blue" }', ["--workspace", "other", "--workspace", "blue"], ["blue"]),
    ('workspaces { tags = ["net"] }', [], ["blue", "green"]),
    ('workspaces { tags = ["net"] }', ["--workspace", "green"], ["green"]),
    ("", ["--workspace", "green"], ["green"])])
def test_the_workspaces_of_a_cloud_block_are_exported(block, arguments, names, program, cloud, export, out):
    export(cloud(block), "--terraform", program, *arguments)
    assert files(out) == exported(*(f"net@{name}" for name in names))
    assert [planned_input(out / f"net@{name}") for name in names] == names


def test_a_workspace_that_the_block_names_is_not_created(program, cloud, export):
    done = export(cloud('workspaces { name = "new" }'), "--terraform", program, code=1)
    assert "failed net: init: Invalid workspace selection" in done.stderr
