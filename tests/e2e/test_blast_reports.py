"""The Markdown comment, and the HTML page in a real browser."""
import html
import json
import os
import re
import subprocess

from fleets import fan

HOSTILE = ["</script><script>document.title='owned'</script>", "<img src=x onerror=alert(1)>", "a|b", "`x`` @team",
           "<!--", "line\nbreak \u202e"]

# Appended to the page. It acts as a user would, and leaves what it saw in the document.
USER = """<script>
const shown = () => [...document.querySelectorAll('.row')].filter(row => !row.hidden);
const texts = elements => [...elements].map(element => element.querySelector('code').textContent);
const seen = {title: document.title, rows: texts(shown()), images: document.images.length,
              loaded: performance.getEntriesByType('resource').length,
              colours: new Set([...document.querySelectorAll('.map button')]
                               .map(square => getComputedStyle(square).backgroundColor)).size,
              sections: [...document.querySelectorAll('section h2')].map(title => title.firstChild.textContent.trim())};
const search = document.getElementById('search');
search.value = WORDS;
search.dispatchEvent(new Event('input'));
seen.found = texts(shown());
shown()[0].click();
seen.chain = texts(document.querySelectorAll('#chain li'));
document.body.replaceChildren(Object.assign(document.createElement('pre'), {textContent: JSON.stringify(seen)}));
</script>"""


def use_page(chromium, page, words, folder):
    path = folder / "blast.html"
    path.write_text(page + USER.replace("WORDS", json.dumps(words)))
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--disable-sync", f"--user-data-dir={folder / 'profile'}", "--dump-dom",
             "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    done = subprocess.run([chromium, *flags, path.as_uri()], capture_output=True, text=True, timeout=300, check=True)
    return json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", done.stdout, re.S)[1]))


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
