"""The benchmark at a scale at which its figures mean nothing, so none is asserted."""
import re
import subprocess

from benchmark.fleet import write_fleet
from benchmark.measure import Cost
from benchmark.monolith import write_monolith
from benchmark.report import Report


def test_every_row_runs(repository, tfreach):
    command = [repository / "scripts/bench", "--binary", tfreach.binary, "--scale", "0.002", "--rounds", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2 if "MISSED" in done.stdout else 0, "")
    sections = done.stdout.strip().split("\n\n")
    assert [len(re.findall(r" target \S+ +(met|MISSED)", section)) for section in sections] == [
        2, 2, 4, 3, 4, 0, 6, 5, 0, 6, 6, 6, 3, 3, 5, 5, 5, 5, 2, 0, 0]
    assert "skipped: this needs Terraform" in sections[5]


def test_a_ratio_above_its_target_is_a_miss(capsys):
    report = Report()
    report.time("slow", Cost(wall=3, cpu=1), Cost(wall=1, cpu=2), 2)
    report.time("quick", Cost(wall=2, cpu=8), Cost(wall=1, cpu=2), 2)
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "slow 3.00 s / 1.00 s = 3 target 2 MISSED CPU 1.00 s / 2.00 s = 0.5",
        "quick 2.00 s / 1.00 s = 2 target 2 met CPU 8.00 s / 2.00 s = 4"]
    assert report.missed == 1


def test_a_replacement_stays_within_its_team(tfreach, tmp_path):
    tfreach.ingest(write_fleet(tmp_path / "fleet", range(3)))
    effects = tfreach.json("blast", "team-1/network:aws_vpc.main")["effects"]
    assert {effect["workspace"] for effect in effects} == {"team-1/app", "team-1/network", "team-1/storage"}


def test_the_monolith_agrees_with_its_source(tfreach, tmp_path):
    workspace, = tfreach.json("ingest", write_monolith(tmp_path / "monolith", 3))["workspaces"]
    assert (workspace["instances"], workspace["warnings"]) == (75, [])
