"""Runs `lockstep network` and reads what it prints."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
from network_model import warm_lattice

LOCKSTEP = Path(os.environ.get("LOCKSTEP", Path(__file__).parents[2] / "build/bin/lockstep")).resolve()

DEFAULTS = {
    "input": "start.dat",
    "basename": "out",
    "dim": 3,
    "N": 64,
    "num_nn": 6,
    "T": 0.5,
    "k": 0.3,
    "box": 6,
    "dt": 0.004,
    "Noffset": 0,
    "Nsim": 20,
    "Nout": 10,
    "Nadjust": 7,
    "gpuDevNo": -1,
}


def execute(command, cwd, **options):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120, check=False, **options)


def attempt(folder, *options, **arguments):
    assert arguments.keys() <= DEFAULTS.keys()
    return execute([LOCKSTEP, "network", *options, *map(str, {**DEFAULTS, **arguments}.values())], folder)


def succeeded(run):
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def network(folder, *options, **arguments):
    """The log of a run that must succeed."""
    return succeeded(attempt(folder, *options, **arguments))


def refusal(folder, *options, **arguments):
    """The message of a run that must be refused before it writes anything."""
    before = contents(folder)
    run = attempt(folder, *options, **arguments)
    assert run.returncode == 1, run.stdout + run.stderr
    assert contents(folder) == before
    return run.stderr


def contents(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern) if path.is_file()}


def write_start(folder, rows=None, ties=None, name="start.dat"):
    rows = warm_lattice(4, 3, 1.5) if rows is None else rows
    np.savetxt(folder / name, rows if ties is None else np.hstack([rows, ties]))
    return rows


def table(folder, step):
    return np.loadtxt(folder / f"out{step:010d}.dat", ndmin=2)


def energies(log):
    """The kinetic, spring and Lennard-Jones energies by step."""
    rows = re.findall(r"^ *(\d+) +(\S+) +(\S+) +(\S+)$", log, re.MULTILINE)
    return {int(step): [float(value) for value in values] for step, *values in rows}


def state_hash(log):
    (digits,) = re.findall(r"^State hash: ([0-9a-f]{16})$", log, re.MULTILINE)
    return digits
