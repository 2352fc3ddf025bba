"""What `resume` does with each kind of run in a sweep."""

import csv
import shutil

import pytest
from kill_cases import Case, crystal
from killing import CHECKPOINT, STOPPED, lay_out, lockstep

SCRIPT = f"""{crystal((3, 3, 3))}
fix move all nve
velocity all create 1 ${{seed}}
run 20
if "${{seed}} == 2" then "include late.in"
run 20
"""


def sweep(folder, *flags):
    lay_out(folder, Case(SCRIPT))
    return lockstep(folder, "sweep", "-in", "in.test", "--vary", "seed=1..3", "--device", "cpu", *flags)


def summary(folder, *columns):
    lines = (folder / "sweep/summary.tsv").read_text().splitlines()[:-1]
    return [tuple(row[column] for column in columns) for row in csv.DictReader(lines, delimiter="\t")]


def test_finished_runs_are_left_alone_and_failed_ones_tried_again(tmp_path):
    assert sweep(tmp_path, "--checkpoint", CHECKPOINT).returncode == 1
    assert summary(tmp_path, "status") == [("ok",), ("failed",), ("ok",)]
    finished = summary(tmp_path, "hash", "atom_steps", "began", "ended")
    (tmp_path / "sweep/seed=1/log.lammps").write_text("untouched")
    shutil.rmtree(tmp_path / "sweep/seed=3")
    (tmp_path / "late.in").write_text("thermo 5\n")
    (tmp_path / "in.test").unlink()

    result = lockstep(tmp_path / "sweep", "resume", f"../{CHECKPOINT}", "--device", "cpu")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "1 of 3 runs have finished" in result.stdout
    assert (tmp_path / "sweep/seed=1/log.lammps").read_text() == "untouched"
    resumed = summary(tmp_path, "hash", "atom_steps", "began", "ended")
    assert resumed[0] == finished[0]
    assert resumed[2][:2] == finished[2][:2]
    assert {row[1] for row in resumed} == {str(108 * 40)}
    assert lockstep(tmp_path, "verify", f"sweep/seed=2/{CHECKPOINT}", "--device", "cpu").returncode == 0


def test_deadline_stops_it_and_its_checkpoint_may_lie_in_its_folder(tmp_path):
    (tmp_path / "late.in").write_text("")
    flags = ["--checkpoint", "sweep/state", "--resume"]
    assert sweep(tmp_path, *flags, "--max-time", "1e-9s").returncode == STOPPED
    assert ("unfinished",) in summary(tmp_path, "status")
    assert sweep(tmp_path, *flags).returncode == 0
    assert set(summary(tmp_path, "status")) == {("ok",)}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("verify", "is the checkpoint of a sweep"),
        ("replay --to 5", "is the checkpoint of a sweep"),
        ("resume --out other", "is the checkpoint of a sweep"),
        (f"diff {CHECKPOINT}", "is the checkpoint of a sweep"),
        ("resume", "--allow-shell"),
        ("sweep -in in.test --vary seed=4 --out other --checkpoint", "there is a checkpoint at"),
    ],
)
def test_misuse_of_its_checkpoint_is_refused(tmp_path, command, cause):
    sweep(tmp_path, "--checkpoint", CHECKPOINT, "--max-time", "1e-9s", "--allow-shell")
    result = lockstep(tmp_path, *command.split(), CHECKPOINT)
    assert result.returncode in (1, 2)
    assert cause in result.stderr
    assert not (tmp_path / "other").exists()
