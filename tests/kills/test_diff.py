"""`lockstep diff`, and the thermo keyword `hash`."""

import re

import pytest
from kill_cases import CASES, Case, crystal
from killing import CHECKPOINT, ROOT, lay_out, lockstep

LIQUID = f"""{crystal((3, 3, 3))}
fix move all nvt temp 1 1 0.5
variable factor index 1
variable scaled equal v_factor*temp
fix mean all ave/time 2 5 10 v_scaled ave running
run 25
"""


def finished(folder, script, *flags):
    lay_out(folder, Case(script + "write_restart end.restart\n"))
    result = lockstep(folder, "-in", "in.test", "--checkpoint", CHECKPOINT, "--device", "cpu", *flags)
    assert result.returncode == 0, result.stderr
    return folder


def differences(first, second):
    result = lockstep(first.parent, "diff", first, second)
    lines = [line.strip() for line in result.stdout.splitlines()[1:] if ": " in line]
    assert result.returncode == (1 if lines else 0), result.stderr
    return dict(line.split(": ", 1) for line in lines)


def test_runs_on_other_threads_at_other_times_have_the_same_state(tmp_path):
    script = CASES["thermostats"].script
    first = finished(tmp_path / "a", script, "--threads", "1")
    second = finished(tmp_path / "b", script, "--threads", "2", "--checkpoint-every", "50")
    assert differences(first / CHECKPOINT, second / CHECKPOINT) == {}
    assert differences(first / "end.restart", second / CHECKPOINT) == {}


def test_it_names_the_atoms_and_the_size_of_the_difference(tmp_path):
    push = "group two id 7 30\nvelocity two set 0.25 0 0 sum yes units box\ngroup two delete\n"
    first = finished(tmp_path / "a", LIQUID)
    second = finished(tmp_path / "b", LIQUID + push)
    found = differences(first / "end.restart", second / "end.restart")
    assert list(found) == ["atoms/velocity"]
    assert found["atoms/velocity"].startswith("2 of 108 differ (atom 7, 30); the first is (")
    assert "the largest difference is 0.25," in found["atoms/velocity"]


@pytest.mark.parametrize(
    ("change", "place", "words"),
    [
        ("group one id 5\ndelete_atoms group one compress no\n", "atoms", "1 only in the first, from atom 5 on"),
        ("mass 2 3\n", "masses", "2.5 against 3"),
        ("reset_timestep 40\n", "clock/step", "25 against 40"),
        ("pair_coeff 1 1 1 1.01\n", "pair_style", "differs"),
        ("compute far all msd\n", "columns/msd:far:1", "only in the second"),
        ("run 1\n", "memory/fixes/move", "the largest difference"),
    ],
)
def test_it_names_the_section(tmp_path, change, place, words):
    first = finished(tmp_path / "a", LIQUID)
    second = finished(tmp_path / "b", LIQUID + change)
    assert words in differences(first / "end.restart", second / "end.restart")[place]


def test_it_names_the_average_and_the_variable_that_differ(tmp_path):
    first = finished(tmp_path / "a", LIQUID)
    second = finished(tmp_path / "b", LIQUID, "-var", "factor", "2")
    assert differences(first / "end.restart", second / "end.restart") == {}
    found = differences(first / CHECKPOINT, second / CHECKPOINT)
    assert found["variables/table/factor/values[1]"] == "`1` against `2`"
    one, other = map(float, found["producers/fixes/mean/result[1]"].split(" against "))
    assert other == 2 * one


def test_it_reads_every_restart_version_and_refuses_other_files(tmp_path):
    data = ROOT / "tests/script/data"
    assert differences(data / "version_1.restart", data / "version_1.restart") == {}
    assert differences(data / "version_1.restart", data / "version_2.restart") != {}
    (tmp_path / "torn").write_bytes((data / "version_2.restart").read_bytes()[:-9])
    result = lockstep(tmp_path, "diff", data / "version_2.restart", "torn")
    assert result.returncode == 2
    assert "`torn` is torn" in result.stderr


def test_hash_column_is_the_start_of_the_state_hash(tmp_path):
    shown = 'thermo_style custom step hash\nthermo 1\nrun 3\nvariable hash equal hash\nprint "In a formula: ${hash}"\n'
    log = (finished(tmp_path, LIQUID + shown) / "log.lammps").read_text()
    column = [int(number) for number in re.findall(r"^ +\d+ +(\d+) $", log, re.MULTILINE)]
    assert len(set(column)) == 4
    assert f"State hash: {column[-1]:012x}" in log
    assert f"In a formula: {column[-1]}\n" in log
