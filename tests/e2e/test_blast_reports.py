"""The Markdown comment, and the HTML page in a real browser."""
import re

from fleets import fan
from pages import HOSTILE, use_page


def test_the_page_draws_searches_and_shows_a_chain(tfreach, examples, chromium, tmp_path):
    tfreach.ingest(examples / "estate")
    page = tfreach.run("blast", "subnet-12cdd279303b48bac", "--format", "html").stdout
    seen = use_page(chromium, page, "APP attachment", tmp_path)
    assert (seen["sections"], len(seen["rows"]), seen["colours"]) == (["network", "app", "storage"], 6, 2)
    assert seen["loaded"] == 0 and not re.search(r"https?:|src=|href=|@import|url\(", page)
    assert seen["chain"] == ['module.private.aws_subnet.this["eu-west-2a"]',
                             'module.service["api.v2"].aws_instance.this', *seen["found"]]


def test_the_page_holds_2000_effects_and_keeps_keys_as_text(tfreach, write, chromium, tmp_path):
    tfreach.ingest(write(fan(HOSTILE + [f"k{number}" for number in range(1000 - len(HOSTILE))])))
    page = tfreach.run("blast", "terraform_data.hub", "--format", "html").stdout
    seen = use_page(chromium, page, "tip onerror", tmp_path)
    assert (seen["title"], seen["images"], len(seen["rows"])) == ("Replacing tree:terraform_data.hub", 0, 2001)
    assert seen["chain"] == ["terraform_data.hub",
                             *(f'terraform_data.{name}["{HOSTILE[1]}"]' for name in ("leaf", "tip"))]


def test_markdown_keeps_keys_inside_code_spans(tfreach, write):
    tfreach.ingest(write(fan(HOSTILE)))
    lines = tfreach.run("blast", "terraform_data.hub", "--format", "markdown").stdout.splitlines()
    rows = [line for line in lines if line.startswith("| `")]
    assert len(rows) == 2 * len(HOSTILE)
    for row in rows:
        cells = re.split(r"(?<!\\)\|", row)[1:-1]
        outside_code = [re.sub(r"(`+)(?!`).*?(?<!`)\1(?!`)", "", cell).strip() for cell in cells]
        assert outside_code in (["replace", "", "certain", "", ""], ["update", "", "certain", "", ""])


def test_markdown_fits_a_comment_and_says_what_it_left_out(tfreach, write):
    tfreach.ingest(write(fan([f"k{number}" for number in range(1000)])))
    text = tfreach.run("blast", "terraform_data.hub", "--format", "markdown").stdout
    left_out = int(re.search(r"Left out to fit a comment: (\d+) effects", text)[1])
    assert len(text) < 65536 and left_out + text.count("\n| `") == 2000
