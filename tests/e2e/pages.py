"""Uses an HTML report in a real browser."""
import html
import json
import os
import re
import subprocess

# Instance keys that would run a script or break a table, if a report did not escape them.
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
