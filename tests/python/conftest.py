import importlib
import os
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

import lockstep as ls


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """Runs a script in the native program, and gives what that prints."""

    def run(script, *flags, check=True):
        command = [os.environ["LOCKSTEP"], "-log", "none", "--device", "cpu", *flags]
        done = subprocess.run(command, input=script, capture_output=True, text=True, check=False, timeout=60)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def hash_of(program):
    return lambda script, *flags: program(script, *flags).rsplit("State hash:", 1)[1].strip()


@pytest.fixture
def crystal():
    """Makes 256 hot atoms, with nothing that acts on them."""

    def make(**options):
        simulation = ls.Simulation(**{"device": "cpu", **options})
        simulation.load_lattice("fcc", 0.85, 4)
        simulation.thermalize(1.5, seed=7)
        return simulation

    return make


@pytest.fixture
def melt(crystal):
    """Makes a liquid with a ramp and noise, which any needless set-up would disturb."""

    def make(**options):
        simulation = crystal(**options)
        simulation.add(ls.pair.LJ(epsilon=1, sigma=1, cutoff=2.5))
        simulation.add(ls.fix.NVE())
        simulation.add(ls.fix.Langevin(temperature=(1.5, 0.5), damping=1.0, seed=3))
        return simulation

    return make


def need_gpu(library=None):
    """With LOCKSTEP_NEEDS_GPU set, what would be a skip fails."""
    if "LOCKSTEP_NEEDS_GPU" in os.environ:
        assert ls.has_gpu()
        return library and importlib.import_module(library)
    if not ls.has_gpu():
        pytest.skip("there is no GPU")
    return library and pytest.importorskip(library)


@pytest.fixture
def gpu():
    return need_gpu


@pytest.fixture(params=["numpy", "cupy", "torch"], ids=["numpy", "gpu_cupy", "gpu_torch"])
def library(request):
    """Moves arrays to a library's memory and back. `get` takes only that library's own."""
    name = request.param
    module = np if name == "numpy" else need_gpu(name)
    put, get = {
        "numpy": (np.array, np.asarray),
        "cupy": (module.asarray, lambda array: array.get()),
        "torch": (lambda array: module.tensor(array, device="cuda"), lambda array: array.cpu().numpy()),
    }[name]

    def transposed(array, axes):
        return array.permute(axes) if hasattr(array, "permute") else array.transpose(axes)

    return SimpleNamespace(name=name, put=put, get=get, transposed=transposed)
