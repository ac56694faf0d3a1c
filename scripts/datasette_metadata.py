"""Prints Datasette's metadata for a store, with each query of docs/cookbook.md as a canned query.

usage: python3 scripts/datasette_metadata.py STORE
"""
import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

COOKBOOK = Path(__file__).resolve().parent.parent / "docs" / "cookbook.md"
RECIPE = re.compile(r"^### ([^\n]+)\n(.*?)^```sql\n(.*?);\n```$", re.MULTILINE | re.DOTALL)


def parameters_of(sql: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r":(\w+)", re.sub(r"'[^']*'", "", sql))))


def canned_queries() -> dict[str, dict[str, object]]:
    """By the anchor of their heading."""
    return {
        re.sub(r"[^\w ]", "", title.lower()).replace(" ", "-"): {
            "title": title,
            "description": " ".join(text.replace("`", "").split()),
            "sql": sql,
            "params": parameters_of(sql),
        }
        for title, text, sql in RECIPE.findall(COOKBOOK.read_text())
    }


def internals_of(store: Path) -> list[str]:
    """The tables, whose rows mix all times, and the views that the documented ones stand on."""
    with closing(sqlite3.connect(f"{store.resolve().as_uri()}?mode=ro", uri=True)) as database:
        return [name for name, in database.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' OR (type = 'view' AND name GLOB '_*') ORDER BY name")]


def metadata_of(store: Path) -> dict[str, object]:
    # Datasette can hide a table but not a view. What is not allowed is not listed, and SQL still reads it.
    unlisted = {name: {"allow": False} for name in internals_of(store)}
    return {
        "title": "tfreach",
        "description": "Terraform workspaces, as of this backup. Where it cannot answer, a row says unknown.",
        "databases": {"tfreach": {"queries": canned_queries(), "tables": unlisted}},
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(json.dumps(metadata_of(Path(sys.argv[1])), indent=1))
