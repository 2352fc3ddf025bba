import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lockstep as ls
from lockstep.lammps import LMP_STYLE_LOCAL, LMP_TYPE_VECTOR, lammps

DRIVER = Path(__file__).with_name("lammps_driver.py").read_text()
QUIET = ["-log", "none", "-screen", "none"]
ONE_ATOM = "region r block 0 5 0 5 0 5\ncreate_box 1 r\ncreate_atoms 1 single 1 2 3\nmass 1 1"


def findings(python, driver):
    done = subprocess.run([python, "-c", driver], capture_output=True, text=True, check=False, timeout=120)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_one_driver_finds_the_same_in_both(monkeypatch):
    if not Path("/usr/lib/python3/dist-packages/lammps").exists():
        pytest.skip("python3-lammps is not installed")
    # The module looks for a name that only the -dev package has.
    Path("liblammps.so").symlink_to(next(Path("/usr/lib").glob("*/liblammps.so.0")))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path.cwd()), prepend=":")
    theirs = findings("/usr/bin/python3", DRIVER)
    driver = DRIVER.replace("from lammps import", "from lockstep.lammps import")
    for flags, tolerance in (("", 2e-3), ('"--precision", "double", ', 1e-9)):
        ours = findings(sys.executable, driver.replace("cmdargs=[", f"cmdargs=[{flags}"))
        assert ours.keys() == theirs.keys()
        for name, expected in theirs.items():
            assert_allclose(ours[name], expected, rtol=0, atol=tolerance, err_msg=name)


def test_the_screen_and_the_log_are_on_and_in_order():
    driver = "from lockstep import lammps\nl = lammps.lammps()\nprint('one')\nl.command('print two')\nprint('three')"
    done = subprocess.run([sys.executable, "-c", driver], capture_output=True, text=True, check=True)
    assert done.stdout.split()[-3:] == ["one", "two", "three"]
    assert "two" in Path("log.lammps").read_text()


def test_variables_of_every_kind():
    lmp = lammps(cmdargs=[*QUIET, "-var", "words", "a", "b", "-sf", "gpu", "-pk", "gpu", "1"])
    lmp.commands_list([ONE_ATOM, "variable list vector [1,2]", "variable each atom 2*z", "next words"])
    assert lmp.extract_variable("words") == "b"
    assert list(lmp.extract_variable("list")) == [1, 2]
    assert lmp.numpy.extract_variable("each").tolist() == [6]


def test_scattering_from_the_address_of_an_array():
    lmp = lammps(cmdargs=QUIET)
    lmp.commands_string(ONE_ATOM)
    lmp.scatter_atoms("v", 1, 3, np.array([0.5, -1, 2]).ctypes)
    assert list(lmp.gather_atoms("v", 1, 3)) == [0.5, -1, 2]


def test_refusals():
    with pytest.raises(ValueError, match="`-partition 2x1` is not supported"):
        lammps(cmdargs=["-partition", "2x1"])
    with pytest.raises(ValueError, match="several ranks"):
        lammps(comm=SimpleNamespace(Get_size=lambda: 2))
    lmp = lammps(cmdargs=QUIET)
    lmp.commands_string(ONE_ATOM)
    for attempt, message in [
        (lambda: lmp.gather_atoms("omega", 1, 3), "not a supported property"),
        (lambda: lmp.gather_atoms("x", 1, 2), "3 values for each atom"),
        (lambda: lmp.gather_atoms("x", 0, 3), "holds real numbers"),
        (lambda: lmp.extract_global("sublo"), "not a supported global"),
        (lambda: lmp.scatter_atoms("x", 1, 3, [1, 2]), "needs 3 values"),
        (lambda: lmp.scatter_atoms("f", 1, 3, [1, 2, 3]), "cannot be set"),
        (lambda: lmp.extract_compute("thermo_temp", LMP_STYLE_LOCAL, LMP_TYPE_VECTOR), "not supported"),
        (lambda: lmp.extract_variable("none"), "no variable"),
    ]:
        with pytest.raises(ls.Error, match=message):
            attempt()
    with pytest.raises(SystemExit, match="4"):
        lmp.command("quit 4")
