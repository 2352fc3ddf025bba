"""The progress line, and the table of times."""

import contextlib
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from looking_support import LIQUID, LOCKSTEP, lockstep, run

ERASE = "\r\x1b[K"
ENDLESS = LIQUID + "thermo 500\ntimer timeout 0.7\nrun 100000000\n"


def on_terminal(script, *arguments, stdout=None, term="xterm"):
    Path("in.test").write_text(script)
    screen, terminal = pty.openpty()
    command = [LOCKSTEP, *(arguments or ["--device", "cpu", "-in", "in.test"])]
    with subprocess.Popen(command, stdout=stdout or terminal, stderr=terminal, env=os.environ | {"TERM": term}) as job:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    assert job.returncode == 0
    return shown.decode().replace("\r\n", "\n")


def test_a_terminal_shows_the_rate_and_the_time_left_and_keeps_no_trace():
    shown = on_terminal(ENDLESS)
    step, rate, left = re.search(r"\[=* *\] +0%  step (\d+)  ([\d.]+) steps/s  (.*?) left", shown).groups()
    seconds = (
        float(left.split()[0]) * 86400
        if "days" in left
        else sum(int(part) * 60**place for place, part in enumerate(reversed(left.split(":"))))
    )
    assert seconds == pytest.approx((1e8 - int(step)) / float(rate), rel=0.03)
    remaining = [line.split(ERASE)[-1] for line in shown.split("\n")]
    log = Path("log.lammps").read_text()
    assert "\x1b" not in log
    assert set(remaining) <= set(log.split("\n"))

    # The stops for the line change no bit.
    steps = re.search(r"for (\d+) steps", log)[1]
    assert run(LIQUID + f"run {steps}\n").splitlines()[-1] == log.splitlines()[-1]


def test_the_network_program_shows_it_too():
    beads = "".join(f"{2 * (n // 32)} {2 * (n % 32)} 0 {n % 3 - 1} 0 0\n" for n in range(1024))
    steps, shown = 5000, ""
    while " left" not in shown and steps < 2_000_000:
        arguments = f"network in.test out 2 1024 4 0.2 1 64 0.005 0 {steps} {steps} 50 -1".split()
        shown = on_terminal(beads, *arguments)
        steps *= 3
    assert " left" in shown
    assert " left" not in "".join(line.split(ERASE)[-1] for line in shown.split("\n"))
    assert shown.splitlines()[-1] == lockstep(*arguments).splitlines()[-1]


@pytest.mark.parametrize("how", [{"stdout": subprocess.PIPE}, {"term": "dumb"}])
def test_there_is_none_beside_a_pipe_or_on_a_terminal_that_cannot_erase(how):
    assert "steps/s  " not in on_terminal(ENDLESS.replace("thermo 500", ""), **how)


def test_there_is_none_in_a_pipe():
    assert "\x1b" not in run(ENDLESS)


@pytest.mark.parametrize(
    ("extra", "largest"),
    [
        ("", {"Forces", "Motion", "Lists"}),
        ("compute g all rdf 50 cutoff 12\nfix g all ave/time 1 1 1 c_g[*] mode vector", {"Analysis"}),
        ("dump d all image 2 f.*.png type type size 128 128", {"Output"}),
    ],
)
def test_the_times_add_up_and_point_at_the_cost(extra, largest):
    screen = run(f"{LIQUID}{extra}\nrun 20\n")
    times = {name: float(seconds) for name, seconds in re.findall(r"^(\w+) +\| +([\d.]+) \|", screen, re.MULTILINE)}
    assert list(times) == ["Forces", "Lists", "Motion", "Analysis", "Output"]
    assert sum(times.values()) == pytest.approx(float(re.search(r"Loop time of (\S+)", screen)[1]), abs=3e-4)
    assert sum(times[name] for name in largest) > sum(times.values()) / 2


def test_a_back_end_that_measures_no_parts_shows_none():
    screen = run(LIQUID + "run 2\n", "--device", "reference")
    assert re.findall(r"^(\w+) +\| +[\d.]+ \|", screen, re.MULTILINE) == ["Steps", "Analysis", "Output"]
