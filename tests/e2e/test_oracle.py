"""`blast` against Terraform itself, on random configurations."""
import pytest

from terraform_oracle.recording import Terraform, record_seed
from terraform_oracle.scoring import score_recordings


@pytest.mark.parametrize("seed", [3, 9, 14])
def test_blast_finds_all_that_terraform_plans(seed, terraform, tfreach, tmp_path):
    recording = tmp_path / f"seed-{seed}"
    record_seed(seed, Terraform(terraform, recording))
    score = score_recordings(tfreach.binary, [recording], "source")
    assert (score.wrong, score.recall) == (0, 1), "\n".join(score.disagreements)
