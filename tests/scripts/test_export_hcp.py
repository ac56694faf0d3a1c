"""scripts/export --hcp, against a mock on loopback that follows the documentation of HCP Terraform's API."""
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from exported import files
from terraform_export.hcp_api import find_token

pytest_plugins = ["export_fixtures"]

TOKEN = "mock.atlasv1.CANARY"
LIST = "/api/v2/organizations/acme/workspaces?page%5Bsize%5D=100"
WRITTEN = "2024-05-02T10:00:00.000Z"
STATE = {"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "one", "resources": []}
PLAN = {"format_version": "1.2", "resource_changes": []}


class Handler(BaseHTTPRequestHandler):
    """It has no method but GET. Each path has a list of answers, of which the last repeats."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"], time.monotonic()))
        answers = self.server.answers.get(self.path, [(404, {}, None)])
        status, headers, body = answers.pop(0) if len(answers) > 1 else answers[0]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if body is not None:
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.answers, self.requests = f"http://127.0.0.1:{self.server_port}", {}, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def give(self, path, body=None, status=200, **headers):
        self.answers.setdefault(path, []).append((status, headers, body))

    def tokens(self):
        return {token for _, token, _ in self.requests}


class Hcp:
    """The API, and the other host that its downloads come from."""

    def __init__(self, api, archive):
        self.api, self.archive = api, archive

    def page(self, *names, at=LIST, following=None, host=None):
        items = [{"id": f"ws-{name}", "attributes": {"name": name}, "relationships": {"current-state-version": {
            "data": None if name == "new" else {"id": f"sv-{name}"}}}} for name in names]
        (host or self.api).give(at, {"data": items, "links": {"next": following}})

    def state(self, name, state=STATE):
        download = f"/api/state-versions/sv-{name}/hosted_state"
        self.api.give(f"/api/v2/workspaces/ws-{name}/current-state-version", {"data": {"attributes": {
            "created-at": WRITTEN, "hosted-state-download-url": self.api.url + download}}})
        self.api.give(download, status=302, Location=f"{self.archive.url}/CANARY/{name}")
        self.archive.give(f"/CANARY/{name}", state)

    def assessment(self, name, at="2024-05-02T10:00:01+00:00", succeeded=True, status=307):
        self.api.give(f"/api/v2/workspaces/ws-{name}/current-assessment-result",
                      {"data": {"id": f"asmtres-{name}", "attributes": {"created-at": at, "succeeded": succeeded}}})
        self.api.give(f"/api/v2/assessment-results/asmtres-{name}/json-output", status=status,
                      Location=f"{self.archive.url}/CANARY/plan")
        self.archive.give("/CANARY/plan", PLAN)


@pytest.fixture
def hcp(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TFE_TOKEN", TOKEN)
    with Host() as api, Host() as archive:
        yield Hcp(api, archive)
        api.shutdown()
        archive.shutdown()
    assert api.tokens() <= {f"Bearer {TOKEN}"}
    assert archive.tokens() <= {None}


@pytest.fixture
def fetch(hcp, export):
    def run(*arguments, code=0):
        done = export("--hcp", "acme", "--hcp-host", hcp.api.url, *arguments, code=code)
        assert "CANARY" not in done.stdout + done.stderr
        return done

    return run


def test_every_page_gives_private_states_and_plans(hcp, fetch, out):
    hcp.page("app", following="?page=2")
    hcp.page("new", "app", at="/api/v2/organizations/acme/workspaces?page=2", following=f"{hcp.archive.url}/3")
    hcp.page("net", at="/3", host=hcp.archive)
    hcp.state("app")
    hcp.state("net")
    hcp.assessment("net")
    assert "skipped new: it has no state" in fetch().stderr
    assert files(out) == ["app/terraform.tfstate", "net/plan.json", "net/terraform.tfstate"]
    assert [json.loads((out / name).read_text()) for name in files(out)] == [STATE, PLAN, STATE]
    assert {(out / name).stat().st_mode & 0o777 for name in files(out)} == {0o600}

    assert fetch("--list", "--exclude", "a*").stdout == "net\nnew\n"
    fetch("--state-only", "--workspace", "net")
    assert files(out) == ["net/terraform.tfstate"]
    assert "0 of 1 workspaces" in fetch("--workspace", "new", code=1).stderr


@pytest.mark.parametrize("assessment, code, reason", [
    ({"at": "2024-05-02T11:59:59+02:00"}, 0, "its assessment is older"),
    ({"at": None}, 0, "its assessment or its state has no time"),
    ({"succeeded": False}, 0, "its assessment failed"),
    ({"status": 204}, 0, "its assessment's plan is not ready, or needs admin rights"),
    ({"status": 404}, 0, "its assessment's plan is not ready, or needs admin rights"),
    ({"status": 400}, 1, "the assessment's plan could not be fetched: status 400")])
def test_the_state_stands_alone_where_the_assessment_will_not_do(assessment, code, reason, hcp, fetch, out):
    hcp.page("net")
    hcp.state("net")
    hcp.assessment("net", **assessment)
    assert f"net: only the state, as {reason}" in fetch(code=code).stderr
    assert files(out) == ["net/terraform.tfstate"]


def test_it_waits_as_long_as_a_429_says_and_keeps_under_the_limit(hcp, fetch):
    hcp.api.give(LIST, status=429, **{"X-RateLimit-Reset": "0.25"})
    hcp.page(*"abcd")
    for name in "abcd":
        hcp.state(name)
    fetch("--jobs", "8")
    refused, retried, *others = [at for _, _, at in hcp.api.requests]
    assert retried - refused >= 0.25
    assert max(others) - retried >= len(others) / 30


@pytest.mark.parametrize("answer, reason", [
    ((404, {}, None), "its state is not ready, or the token may not download it"),
    ((403, {}, None), "status 403"),
    ((200, {"Content-Length": "1000"}, STATE), "IncompleteRead"),
    ((302, {"Location": "/CANARY/bad"}, None), "too many redirects"),
    ((302, {"Location": "/CANARY/with space"}, None), "InvalidURL"),
    ((302, {"Location": "file:///CANARY"}, None), "not https")])
def test_a_download_that_fails_costs_one_workspace_and_shows_no_url(answer, reason, hcp, fetch, out):
    hcp.page("bad", "good", "hidden")
    hcp.state("bad")
    hcp.state("good")
    hcp.archive.answers["/CANARY/bad"] = [answer]
    *_, bad, hidden = fetch(code=1).stderr.splitlines()
    assert bad.startswith("  failed bad: ") and reason in bad
    assert hidden == "  failed hidden: the token may not read its state"
    assert files(out) == ["good/terraform.tfstate"]


@pytest.mark.parametrize("answer, message", [
    ((401, {}, None), "status 401: check the token"),
    ((404, {}, None), "was not found"),
    ((200, {}, None), "is not JSON"),
    ((200, {}, {"data": []}), "acme has no workspace that the token may read"),
    ((200, {}, {"data": [], "links": {"next": "/missing"}}), "was not found"),
    ((200, {}, {"data": [], "links": {"next": LIST}}), "go round in a circle"),
    ((200, {}, {"data": [{"id": "ws-1", "attributes": {"name": "../up"}}]}), "cannot be a directory's")])
def test_a_list_that_is_not_whole_exports_nothing(answer, message, hcp, fetch, out):
    hcp.api.answers[LIST] = [answer]
    assert message in fetch(code=1).stderr
    assert not out.exists()


@pytest.mark.parametrize("token, message", [("", "there is no token for 127.0.0.1"), ("CANARY\nx", "has a character")])
def test_a_bad_token_is_neither_sent_nor_shown(token, message, hcp, fetch, monkeypatch):
    monkeypatch.setenv("TFE_TOKEN", token)
    assert message in fetch(code=1).stderr
    assert hcp.api.requests == []


def test_the_token_is_the_first_that_is_set_for_the_host(write, monkeypatch):
    host = "tfe.my-firm.example"
    stored = {"credentials": {"other.example": {"token": "other"}, host: {"token": "stored"}}}
    monkeypatch.setenv("HOME", str(write({".terraform.d/credentials.tfrc.json": stored})))
    monkeypatch.delenv("TFE_TOKEN", raising=False)
    monkeypatch.setenv("TF_TOKEN_other_example", "other")
    assert find_token(host) == "stored"
    for variable in ("TF_TOKEN_tfe_my__firm_example", "TFE_TOKEN"):
        monkeypatch.setenv(variable, variable)
        assert find_token(host) == variable


def test_the_states_pair_with_a_checkout_and_their_readers_link(hcp, fetch, tfreach, write, out):
    def root(name, body):
        settings = f'organization = "acme"\nworkspaces {{ name = "{name}" }}'
        return f"terraform {{\ncloud {{\n{settings}\n}}\n}}\n{body}"

    def resource(mode, kind, attributes):
        return {"mode": mode, "type": kind, "name": "net", "instances": [{"attributes": attributes}],
                "provider": 'provider["terraform.io/builtin/terraform"]'}

    tree = write({
        "stacks/a/main.tf": root("net", 'resource "terraform_data" "net" {}\noutput "size" { value = 1 }'),
        "stacks/b/main.tf": root("app", 'data "tfe_outputs" "net" {\n  organization = "acme"\n  workspace = "net"\n}\n'
                                        'output "copy" { value = data.tfe_outputs.net.values.size }')})
    hcp.page("app", "net")
    hcp.state("net", {**STATE, "outputs": {"size": {"value": 1, "type": "number"}},
                      "resources": [resource("managed", "terraform_data", {"id": "1"})]})
    hcp.state("app", {**STATE, "lineage": "two", "resources": [
        resource("data", "tfe_outputs", {"organization": "acme", "workspace": "net", "values": {"size": 1}})]})
    fetch()
    tfreach.ingest(out, "--source", tree)
    assert tfreach.sql("SELECT workspace, root FROM workspaces ORDER BY 1") == [
        {"workspace": "app", "root": "stacks/b"}, {"workspace": "net", "root": "stacks/a"}]
    assert tfreach.sql("SELECT dependent, dependency FROM workspace_edges") == [
        {"dependent": "app", "dependency": "net"}]
