"""`preview` against Terraform itself, on random edits and on the commits of a repository."""
import pytest
from checkouts import commit, git

from terraform_oracle.commit_replay import files_at
from terraform_oracle.edit_recording import copy_edited, edit_between, record_edit_seed
from terraform_oracle.edit_scoring import score_edits
from terraform_oracle.recording import OracleError


@pytest.mark.parametrize("seed", [3, 10])
def test_preview_finds_all_that_terraform_plans(seed, terraform, tfreach, tmp_path):
    record_edit_seed(seed, 12, terraform, tmp_path / f"seed-{seed}")
    score = score_edits(tfreach.binary, [tmp_path])
    assert score.real > 10
    assert (score.wrong, score.recall) == (0, 1), "\n".join(score.disagreements)
    assert score.exact >= 0.97, "\n".join(score.disagreements)


def test_two_commits_make_an_edit(write, tmp_path):
    repository = write({"main.tf": "# One\n", "old.tf": "# Old\n", ".hidden": "x"})
    git(repository, "init")
    commit(repository)
    write({"main.tf": "# Two\n", "a/new.tf": "#\n"})
    (repository / "old.tf").unlink()
    commit(repository)
    before = files_at(repository, "HEAD~")
    copy_edited(write(before, "before"), edit_between(before, files_at(repository, "HEAD")), tmp_path / "after")
    after = {file.name: file.read_text() for file in (tmp_path / "after").rglob("*") if file.is_file()}
    assert after == {"main.tf": "# Two\n", "old.tf": "", "new.tf": "#\n"}
    with pytest.raises(OracleError, match="cannot read absent"):
        files_at(repository, "absent")
