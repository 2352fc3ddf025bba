"""`lockstep plot`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from looking_support import LIQUID, lockstep, pixels, run

from lockstep.plot.tables import PlotError, read

AVERAGES = """compute g all rdf 20
compute layers all chunk/atom bin/1d x lower 0.25 units reduced
compute k all ke/atom
fix a all ave/time 5 2 10 c_thermo_temp c_thermo_press file time.txt
fix b all ave/time 5 2 10 c_g[*] mode vector file rdf.txt
fix c all ave/chunk 5 2 10 layers vx density/number file chunk.txt
fix d all ave/histo 5 2 10 0 9 6 c_k mode vector file histo.txt
fix e all ave/correlate 1 5 10 c_thermo_temp file correlate.txt
fix g all print 10 "$(step) $(pe)" file print.txt screen no title "# step energy"
thermo 10
run 20
run 10
"""


@pytest.fixture(params=["lockstep", "lmp"])
def written_files(request):
    if request.param == "lockstep":
        run(LIQUID + AVERAGES)
    elif shutil.which("lmp"):
        subprocess.run(["lmp", "-screen", "none"], input=LIQUID + AVERAGES, text=True, check=True)
    else:
        pytest.skip("lmp is not installed")


@pytest.mark.usefixtures("written_files")
def test_each_kind_of_file_has_its_axes_and_its_last_numbers():
    for name, x, y, rows in [
        ("time.txt", "TimeStep", ["c_thermo_temp", "c_thermo_press"], 3),
        ("rdf.txt", "c_g[1]", ["c_g[2]", "c_g[3]"], 20),
        ("chunk.txt", "Coord1", ["vx", "density/number"], 4),
        ("histo.txt", "Coord", ["Count/Total"], 6),
        ("correlate.txt", "TimeDelta", ["c_thermo_temp*c_thermo_temp"], 5),
        ("print.txt", "step", ["energy"], 3),
    ]:
        data = read(Path(name))
        assert (data.x, data.y) == (x, y)
        assert np.array_equal(data.tables[-1].rows[-rows:], np.loadtxt(Path(name).read_text().splitlines()[-rows:]))
    log = read(Path("log.lammps"))
    assert [table.column("Step") for table in log.tables] == [[0, 10, 20], [20, 30]]
    assert log.y == ["Temp", "E_pair", "TotEng", "Press"]
    assert [log.resolve(name) for name in ("temp", "etotal", "epair", "6")] == ["Temp", "TotEng", "E_pair", "Press"]


def test_the_files_of_long_correlations_and_displacements():
    fixes = "fix a all ave/correlate/long 1 5 c_thermo_temp file long.txt\nfix b all ave/msd 1 5 file msd.txt\n"
    run(LIQUID + fixes + "run 10\n")
    for name, lags in [("long.txt", range(11)), ("msd.txt", [*range(1, 9), 10])]:
        data = read(Path(name))
        assert (data.x, data.tables[-1].step) == ("Time", 10)
        assert data.tables[-1].column("Time") == pytest.approx([0.005 * lag for lag in lags])


@pytest.mark.parametrize("style", ["one", "multi"])
def test_a_log_that_is_cut_short_gives_its_whole_rows(style):
    run(f'{LIQUID}thermo_style {style}\nthermo 10\nfix p all print 10 "a note"\nrun 30\n')
    text = Path("log.lammps").read_text()
    Path("cut.log").write_text(text[: text.index("Loop time") - 30])
    table = read(Path("cut.log")).tables[0]
    assert table.column("Step") == [0, 10, 20]
    assert table.column("Temp")[0] == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "no rows of numbers"), (b"\0\1", "not a text file"), (b"ITEM: TIMESTEP\n0\n", "render")],
)
def test_other_files_are_named(content, message):
    Path("other").write_bytes(content)
    with pytest.raises(PlotError, match=message):
        read(Path("other"))


def with_this_python(**more):
    return os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "PYTHONPATH": ""} | more


def test_the_command_draws_the_numbers():
    Path("$a_.txt").write_text("# x y z\n0 0 5\n1 1 5\n2 0 5\n")
    assert lockstep("plot", "$a_.txt", "-y", "y", env=with_this_python()) == "Wrote $a_.txt.png\n"
    image = pixels("$a_.txt.png")
    rows, columns = np.nonzero(image[..., 2] - image[..., 0] > 100)
    assert columns[rows.argmin()] == pytest.approx((columns.min() + columns.max()) / 2, abs=4)
    assert rows[columns.argmin()] == pytest.approx(rows.max(), abs=5)


def test_the_command_names_its_faults():
    Path("a.txt").write_text("# step energy\n0 0\n1 1\n")
    for arguments, message in [
        (["a.txt", "-y", "enrgy"], "did you mean `energy`"),
        (["a.txt", "--step", "5"], "no result at step 5"),
        (["a.txt", "-o", "a.txt"], "both read and written"),
        (["b.txt"], "cannot read b.txt"),
    ]:
        assert message in lockstep("plot", *arguments, status=1, env=with_this_python())
    Path("hidden").mkdir()
    Path("hidden/matplotlib.py").write_text("raise ImportError('not here')")
    screen = lockstep("plot", "a.txt", status=1, env=with_this_python(PYTHONPATH=str(Path("hidden").absolute())))
    assert re.fullmatch(r"ERROR: plotting needs matplotlib.*pip install matplotlib`\n", screen)
