"""The MPI reduction of lockstep::reduce, against exact fractions."""

from fractions import Fraction

import pytest
from killing import LOCKSTEP
from launching import finish, start, succeeded


@pytest.mark.parametrize("count", [1, 3, 4])
def test_sums_over_ranks_are_correctly_rounded(tmp_path, count):
    program = LOCKSTEP.parent / "reduce_mpi_test"
    if not program.exists():
        pytest.skip(f"needs {program.name}")
    terms = [1 / at if at % 3 == 2 else (-1) ** (at % 3) * 2.0 ** (at // 3 % 400) for at in range(3000)]
    exact = [sum(map(Fraction, terms)), sum(Fraction(-3 * x) for x in terms), sum(Fraction(x) ** 2 for x in terms)]
    rounded = [float(value) for value in exact]
    lines = succeeded(finish(start(tmp_path, "-n", count, program))).splitlines()
    found = sorted([float.fromhex(word) for word in line.split()] for line in lines)
    assert found == [[*rounded, 0]] * (count - 1) + [[*rounded, rounded[0]]]
    assert sum(terms) != rounded[0]
