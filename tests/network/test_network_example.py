import re

import numpy as np
import pytest
from network_program import LOCKSTEP, contents, energies, execute, succeeded

USAGE = "input basename dim N num_nn T k box dt Noffset Nsim Nout Nadjust gpuDevNo"


def without_arguments(folder):
    return succeeded(execute([LOCKSTEP, "network"], folder))


def test_the_example_runs(tmp_path):
    assert USAGE in without_arguments(tmp_path)
    values = re.findall(r"^\w+=(.*)$", (tmp_path / "example.sh").read_text(), re.MULTILINE)
    assert " ".join(values[2:13]) == "3 4096 6 0.5 0.1 32 0.004 0 10000 1000 100"

    log = energies(succeeded(execute([tmp_path / "example.sh"], "/", env={"PATH": "/nowhere"})))
    # Each bead has three springs of length 2, and three partners at that distance inside the cutoff.
    assert log[0] == pytest.approx([1.5 * 4096 * 0.5, 3 * 4096 * 0.1 * 2**2 / 2, 3 * 4096 * 4 * (2**-12 - 2**-6)])
    assert list(log) == list(range(0, 10001, 1000))
    assert np.loadtxt(tmp_path / "example0000010000.dat").shape == (4096, 6)


@pytest.mark.parametrize("name", ["example.sh", "example_start.dat"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert f"{name} exists" in without_arguments(tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_help_writes_nothing(tmp_path):
    assert USAGE in succeeded(execute([LOCKSTEP, "network", "--help"], tmp_path))
    assert not contents(tmp_path)
