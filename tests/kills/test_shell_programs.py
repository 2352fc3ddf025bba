"""A program that `shell` starts runs to its end once, however the run around it is ended."""

import os
import signal
import subprocess
import time

import pytest
from kill_cases import Case, crystal
from killing import CHECKPOINT, LOCKSTEP, PATIENCE, STOPPED, lay_out, lockstep

# The program waits for a file, so that the test decides when it ends.
SLOW = "echo begun >> story; while [ ! -e go ]; do sleep 0.01; done; echo ended >> story; exit 3\n"
SCRIPT = f"""{crystal((3, 3, 3))}
fix move all nve
run 10
shell sh slow.sh
shell mv story told
run 10
"""
FLAGS = ["--allow-shell", "--device", "cpu"]


def wait_for(path, process):
    while not path.exists() or not path.read_text():
        assert process.poll() is None
        time.sleep(0.005)


@pytest.fixture
def in_program(tmp_path):
    lay_out(tmp_path, Case(SCRIPT, {"slow.sh": SLOW}))
    command = [LOCKSTEP, "-in", "in.test", "-screen", "none", "--checkpoint", CHECKPOINT, *FLAGS]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as process:
        try:
            wait_for(tmp_path / "story", process)
            yield process
        finally:
            (tmp_path / "go").touch()


def resumed_story(folder):
    (folder / "go").touch()
    result = lockstep(folder, "resume", CHECKPOINT, *FLAGS)
    assert result.returncode == 0, result.stderr
    assert (folder / "log.lammps").read_text().count("ended with status 3") == 1
    return (folder / "told").read_text().split(), result.stdout


def test_program_that_outlives_the_run_is_waited_for_and_not_repeated(tmp_path, in_program):
    in_program.kill()
    in_program.wait()
    with subprocess.Popen([LOCKSTEP, "resume", CHECKPOINT, "-screen", "none", *FLAGS], cwd=tmp_path) as resumed:
        with pytest.raises(subprocess.TimeoutExpired):
            resumed.wait(0.3)
        resumed.kill()
    assert resumed_story(tmp_path)[0] == ["begun", "ended"]


def test_signal_to_the_run_alone_lets_the_program_end(tmp_path, in_program):
    in_program.terminate()
    (tmp_path / "go").touch()
    assert in_program.wait(PATIENCE) == STOPPED
    assert resumed_story(tmp_path)[0] == ["begun", "ended"]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGTERM, STOPPED)])
def test_program_that_is_killed_too_starts_again(tmp_path, in_program, number, status):
    os.killpg(in_program.pid, number)
    assert in_program.wait(PATIENCE) == status
    story, screen = resumed_story(tmp_path)
    assert story == ["begun", "begun", "ended"]
    assert "was cut short, and starts again" in screen
