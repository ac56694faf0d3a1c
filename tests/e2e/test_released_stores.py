"""Each store that a release wrote still opens, answers the same and takes the next night. See scripts/release-store."""
import gzip
import json
from pathlib import Path

import pytest

STORES = Path(__file__).resolve().parents[1] / "stores"


@pytest.fixture(params=sorted(path.name.removesuffix(".db.gz") for path in STORES.glob("*.db.gz")))
def release(request, tfreach):
    tfreach.db.write_bytes(gzip.decompress((STORES / f"{request.param}.db.gz").read_bytes()))
    tfreach.run("prune", "--keep", "1000")  # As any writer, it upgrades the store.
    return request.param


def test_the_answers_are_the_same(tfreach, release):
    for question in json.loads(gzip.decompress((STORES / f"{release}.json.gz").read_bytes())):
        rows = tfreach.json(*question["words"])[question["key"]]
        found = [[row[field] for field in question["fields"]] for row in rows]
        assert sorted(found, key=str) == sorted(question["rows"], key=str), question["words"]


def test_the_upgraded_schema_is_that_of_a_new_store(tfreach, release, estate_store):
    """This fails where a released migration, or a view without a new migration, has been edited."""
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert tfreach.sql(schema) == tfreach.sql(schema, "--db", estate_store)


def test_another_night_goes_in(tfreach, release, examples):
    tfreach.ingest(examples / "estate", "--at", "2020-03-03T02:00:00Z")
    replaced = {row["address"] for row in tfreach.json("diff", "--since", "2020-03-02T02:00:00Z")["changes"]
                if row["change"] == "replaced"}
    assert 'module.private.aws_subnet.this["eu-west-2a"]' in replaced
    assert tfreach.sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
