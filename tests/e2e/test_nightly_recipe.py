"""The cron job of docs/nightly.md, with stand-ins for the clock, git and the bucket."""
import os
import re

from conftest import run_checked


def test_the_cron_job_keeps_a_fortnight_and_a_bad_night_costs_no_copy(tfreach, repository, corpus, write):
    old = [f"2020-01-{day:02}.db" for day in range(1, 15)]
    home = write({f"backups/{name}": "" for name in old}, root="home")
    programs = write({"git": "#!/bin/sh", "date": '#!/bin/sh\necho "$TODAY"',
                      "aws": f'#!/bin/sh\ncp -r "{corpus}/company/bucket" states'}, root="bin")
    (home / "infra").symlink_to(corpus / "company/repo")
    for path in programs.iterdir():
        path.chmod(0o700)
    (programs / "tfreach").symlink_to(tfreach.binary)
    job = re.search(r"## cron\n\n```sh\n(.*?)```", (repository / "docs/nightly.md").read_text(), re.DOTALL)[1]
    job = job.replace("/srv/tfreach", str(home)).replace("/usr/local/bin", str(programs))

    def night(today, code):
        run_checked(["sh", "-c", job], code, env={"PATH": os.defpath, "TODAY": today})
        return sorted(os.listdir(home / "backups"))

    assert night("2020-01-15", code=0) == [*old[1:], "2020-01-15.db"]
    (home / "tfreach.db").write_text("no longer a store")
    assert night("2020-01-16", code=1) == [*old[1:], "2020-01-15.db"]
    assert len(tfreach.sql("SELECT * FROM workspaces", "--db", home / "latest.db")) == 8
