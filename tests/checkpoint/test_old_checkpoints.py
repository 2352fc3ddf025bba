"""A checkpoint of each format version, as a release wrote it. These files never change."""

import shutil
from pathlib import Path

import pytest
from checkpoint_program import lockstep, outputs

DATA = Path(__file__).parent / "data"


@pytest.mark.parametrize("version", ["version_1"])
def test_it_ends_as_an_unbroken_run_of_its_script(tmp_path, version):
    old = shutil.copytree(DATA / version, tmp_path / "old", ignore=shutil.ignore_patterns("in.*"))
    screen = lockstep(old, "resume", "run.ckpt").stdout
    assert "at step 13" in screen
    assert "Minimization stats" in screen
    if "the bits will differ" in screen:
        return
    new = tmp_path / "new"
    new.mkdir()
    for script in (DATA / version).glob("in.*"):
        shutil.copy(script, new)
    assert lockstep(new, "-in", "in.test", "-log", "none").stdout.splitlines()[-1] == screen.splitlines()[-1]
    for name in ("all.dump", "mean.txt", "profile.txt", "notes.txt"):
        assert outputs(old)[name] == outputs(new)[name]
