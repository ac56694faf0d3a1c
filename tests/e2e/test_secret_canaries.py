"""Secrets that are hashed, taken apart or buried in a text reach no store and no output, from any kind of input."""
import base64
import hashlib
import json
import re

import pytest
from conftest import Workspace
from raw_states import resource, state
from stored import stored_bytes

MODES = pytest.mark.parametrize("mode", [[], ["--values"]], ids=["default", "values"])

# Each `@@` becomes a canary of its own. These are found by their shape, so they may stand even in a tag.
SHAPED = [
    "https://events.pagerduty.com/integration/@@/enqueue",
    "https://alert.victorops.com/integrations/generic/20131114/alert/@@/team",
    "https://api.opsgenie.com/v1/json/cloudwatch?apiKey=@@", "https://acme.azurewebsites.net/api/run?code=@@",
    "https://chat.googleapis.com/v1/spaces/a/messages?key=@@&token=@@", "https://ci.example.com/hooks/@@",
    "postgres://app:@@@db/app", "mongodb+srv://app:a/@@@db/app", "redis://:@@@cache:6379", "amqps://app:@@@mq/v",
    "jdbc:postgresql://db/app?user=app&password=@@", "jdbc:sqlserver://db:1433;user=app;password=@@;",
    "Server=db;User Id=app;Password=a @@;", "Driver={SQL};Uid=app;Pwd={a;@@}", "host=db password='a @@' user=app",
    "app:@@@tcp(db:3306)/app", "cache:6380,password=@@,ssl=True", "AccountName=a;AccountKey=@@;",
    "Endpoint=sb://a.example.com/;SharedAccessKeyName=a;SharedAccessKey=@@",
    "https://a.blob.core.windows.net/c?sv=2022-11-02&sig=@@", "jdbc:oracle:thin:app/@@@//db:1521/app",
    "app/@@@db.example.com:1521/app",
]
# These are candidates for the store only with --values.
BURIED = [
    "db:\n  auth:\n    - @@\n", "apiVersion: v1\nkind: Secret\nstringData:\n  a: @@\n",
    '<add key="ApiKey" value="@@"/>', "<db><pwd>@@</pwd></db>", "mysql -uroot -p@@", "curl -u app:@@ x",
    "./setup.sh @@", "app/@@@orcl", '[{"name": "DBPASS", "value": "@@"}]', ["run", "--password", "@@"],
    {"kind": "Secret", "data": {"a": "@@"}}, {"Authorization": "Token @@"}, {"headers": {"X-Verify": "@@"}},
    [{"name": "Authorization", "value": "@@"}], {"header_name": "X-Api-Key", "header_value": "@@"},
    {"DBPASS": "@@"}, {"TOKENS": ["@@"]},
]
DERIVED = '''
variable "word" { sensitive = true }
variable "plain" { default = "a" }
locals {
  word     = nonsensitive(var.word)
  document = sensitive(jsonencode({ password = "@@", other = "@@" }))
  url      = sensitive("postgres://app:@@@db.example.com/app")
  parts    = jsondecode(nonsensitive(local.document))
}
resource "terraform_data" "marked" { input = [var.word, local.document, local.url, "text ${var.word}"] }
resource "terraform_data" "copies" {
  for_each = toset([md5(local.word)])
  input = {
    name     = "config-${substr(sha1("text ${local.word}"), 0, 10)}"
    endpoint = "postgres://${var.plain}:@@@db/app"
    dsn_text = format("postgres://app:%s@db", "@@")
    tags = {
      a = sha1(local.word), b = sha256(local.word), c = base64sha256(local.word), d = base64sha512(local.word)
      e = upper(sha512(local.word)), f = sha256("salt${local.word}"), g = base64sha256("salt${local.word}")
      h = local.parts.password, i = local.parts.other, j = regex("app:(.*)@", nonsensitive(local.url))[0]
      k = base64encode(local.word), Kept = "an-ordinary-tag"
    }
  }
  lifecycle {
    precondition {
      condition     = local.word != "@@" && local.word != "plumtree"
      error_message = "Too weak."
    }
    postcondition {
      condition     = self.id != "Plum-@@"
      error_message = "Unlucky."
    }
  }
}
'''
WORD = "CANARY0word"
BLAST = ["blast", "terraform_data.marked"]
QUESTIONS = [["status"], ["link"], ["lint"], ["moves"], ["conditions"], ["graph"], ["diff", "--since", "9y"],
             ["show", "terraform_data.copies"], ["show", "terraform_data.shaped"], ["show", "terraform_data.buried"],
             ["why", "terraform_data.copies"], ["find", "Kept=an-ordinary-tag"], BLAST]


def with_canaries(text):
    first, *rest = text.split("@@")
    return first + "".join(f"CANARY{number}x{part}" for number, part in enumerate(rest, 1))


def spellings(secret):
    """Lower-cased, and only the start of each, so that one which is cut short is found too."""
    for text in secret, f"text {secret}", f"salt{secret}":
        yield base64.b64encode(text.encode())[:12].lower()
        for name in "md5", "sha1", "sha256", "sha512":
            digest = hashlib.new(name, text.encode())
            yield from (digest.hexdigest()[:10].encode(), base64.b64encode(digest.digest())[:12].lower())


def leaks(tfreach, tree, mode, questions=()):
    runs = [tfreach.ingest(tree, *mode)]
    has_instances = bool(tfreach.sql("SELECT 1 FROM instances LIMIT 1"))  # Without any, `blast` gives an error.
    runs += [tfreach.run(*question, code=int(question == BLAST and not has_instances)) for question in questions]
    data = (stored_bytes(tfreach) + "".join(run.stdout + run.stderr for run in runs).encode()).lower()
    return {*re.findall(rb"canary\d+|plumtree", data), *(text for text in spellings(WORD) if text in data)}


@pytest.fixture(scope="module")
def planted(terraform, tmp_path_factory):
    # An endpoint is stored by default, as a tag is. The two have their own canaries, so that neither hides the other.
    shaped = {"tags": {f"t{n}": text for n, text in enumerate(SHAPED)}, "all": [{"endpoint": text} for text in SHAPED]}
    source = DERIVED + "".join(f'resource "terraform_data" "{name}" {{ input = {json.dumps(value)} }}\n'
                               for name, value in [("shaped", shaped), ("buried", BURIED)])
    workspace = Workspace(terraform, tmp_path_factory.mktemp("canaries"))
    (workspace.dir / "main.tf").write_text(with_canaries(source))
    (workspace.dir / "terraform.tfvars").write_text(f'word = "{WORD}"')
    workspace.terraform("init")
    workspace.terraform("apply", "-auto-approve")
    workspace.export()
    return workspace.dir


@MODES
@pytest.mark.parametrize("names", [
    ["plan.json"], ["plan.json", "main.tf"], ["terraform.tfstate"], ["terraform.tfstate", "main.tf"],
    ["terraform.tfstate", "main.tf", "terraform.tfvars"], ["main.tf", "terraform.tfvars"]], ids="+".join)
def test_no_canary_and_no_digest_gets_out(tfreach, planted, write, mode, names):
    assert leaks(tfreach, write({name: (planted / name).read_bytes() for name in names}), mode, QUESTIONS) == set()
    assert b"an-ordinary-tag" in tfreach.db.read_bytes()


@MODES
def test_what_a_secret_store_holds_stays_out_with_no_mark(tfreach, write, mode):
    digest = hashlib.sha1(f"text {WORD}".encode()).hexdigest()
    stores = state(
        resource("aws_ssm_parameter.a", type="SecureString", value="@@"),
        resource("data.azurerm_key_vault_secret.a", name="a", value=WORD),
        resource("google_secret_manager_secret_version.a", secret_data="@@"),
        resource("kubernetes_secret.a", data={"a": "@@", "username": "plumtree"}),
        resource("data.vault_generic_secret.a", data={"a": "@@"}, data_json='{"a": "@@"}'),
        resource("local_file.a", id=digest, content=f"text {WORD}", content_sha1=digest),
        resource("x_app.a", id=digest, name=f"x-{WORD}", tags={"Kept": "an-ordinary-tag"}))
    assert leaks(tfreach, write({"terraform.tfstate": with_canaries(json.dumps(stores))}), mode) == set()
    assert b"an-ordinary-tag" in tfreach.db.read_bytes()
