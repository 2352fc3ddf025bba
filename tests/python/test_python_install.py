"""Installs from the build folder, as `cmake --install` and as pip's backend do, and uses the result from elsewhere."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import lockstep as ls

ROOT = Path(__file__).resolve().parents[2]
MELT = ["-in", str(ROOT / "examples/melt/in.melt"), "-var", "cells", "4", "-var", "steps", "20", "--device", "cpu"]
USE = f"""
import lockstep as ls
simulation = ls.Simulation(variables={{"cells": 4, "steps": 20}}, device="cpu")
simulation.script_file({MELT[1]!r})
print(ls.__file__, simulation.state_hash)
"""


def output_of(*command, **environment):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, env=clean | environment, capture_output=True, text=True, check=False, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(prefix, *options):
    if "LOCKSTEP_BUILD" not in os.environ:
        pytest.skip("LOCKSTEP_BUILD does not name a build folder")
    output_of(os.environ["CMAKE_COMMAND"], "--install", os.environ["LOCKSTEP_BUILD"], "--prefix", prefix, *options)


def check(program, packages):
    place, state = output_of(sys.executable, "-c", USE, PYTHONPATH=str(packages)).split()
    assert place == str(packages / "lockstep/__init__.py")
    assert output_of(program, *MELT).endswith(f"State hash: {state}\n")
    assert output_of(program, "--version") == f"lockstep {ls.__version__}\n"
    assert {"py.typed", "_core.pyi"} <= {path.name for path in (packages / "lockstep").iterdir()}
    assert not [path for path in packages.rglob("*") if path.is_symlink()]
    for binary in (program, *packages.rglob("*.so")):
        assert binary.read_bytes()[:4] == b"\x7fELF"
        needed = output_of("ldd", binary)
        assert not [name for name in ("libfmt", "libcuda", "libpython", "libzstd", "libz.") if name in needed]


def test_cmake_install(tmp_path):
    install(tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    check(prefix / "bin/lockstep", prefix / "lib/lockstep/python")
    assert (prefix / "include/lockstep/reduce/reduce.hpp").exists()
    assert list(prefix.glob("lib*/**/cmake/lockstep/lockstepConfig.cmake"))
    # The program finds the package that came with it.
    assert "usage:" in output_of(prefix / "bin/lockstep", "plot", "--help").lower()


def test_the_layout_of_a_wheel(tmp_path):
    install(tmp_path / "platlib", "--component", "wheel")
    assert [path.name for path in (tmp_path / "platlib").iterdir()] == ["lockstep"]
    check(tmp_path / "scripts/lockstep", tmp_path / "platlib")

    # In an environment that is not on PATH, `plot` must find that environment's Python.
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("platlib", vars={"platbase": home}))
    (tmp_path / "platlib/lockstep").rename(packages / "lockstep")
    (packages / "libraries.pth").write_text(str(Path(pytest.importorskip("matplotlib").__file__).parents[1]))
    program = (tmp_path / "scripts/lockstep").rename(home / "bin/lockstep")
    output_of(program, *MELT)
    output_of(program, "plot", "log.lammps", "-y", "temp", PATH=str(tmp_path / "nowhere"))
    assert Path("log.lammps.png").read_bytes()[:4] == b"\x89PNG"


def test_missing_libraries_are_named_at_once(tmp_path):
    cmake = shutil.which("cmake") or pytest.skip("CMake is not installed")
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("fmt", "CLI11")]
    command = [cmake, "-S", ROOT, "-B", tmp_path, "-DLOCKSTEP_CUDA=OFF", "-DLOCKSTEP_TESTS=OFF", *hidden]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert "apt-get install libfmt-dev libcli11-dev\n" in done.stderr


def test_the_stub_has_what_the_module_has():
    stub = {}
    exec(Path(ls.__file__).with_name("_core.pyi").read_text(), stub)
    for name in ("Engine", "Site"):
        methods = [{one for one in vars(owner) if one[0] != "_"} for owner in (stub[name], getattr(ls._core, name))]
        assert methods[0] == methods[1]
    assert {name for name in vars(ls._core) if name[0] != "_"} <= {*stub, *stub["__annotations__"]}
