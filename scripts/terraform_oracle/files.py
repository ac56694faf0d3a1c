"""The files of a recording, and the folders in which one is made and scored."""
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

STATE = "terraform.tfstate"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tfreach-oracle-") as folder:
        yield Path(folder)


def write_files(directory: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


def write_answers(file: Path, answers: list[Any]) -> None:
    """Writes a line of JSON for each. The file appears whole, since it marks its recording as finished."""
    partial = file.with_name(f".{file.name}")
    partial.write_text("".join(json.dumps(answer) + "\n" for answer in answers))
    partial.replace(file)


def read_answers(file: Path) -> list[Any]:
    return [json.loads(line) for line in file.read_text().splitlines()]
