import re

import numpy as np
import pytest
from network_model import lattice_ties, warm_lattice
from network_program import network, refusal, state_hash, table, write_start

CLEAN = """1.5 1 1 0.25 0 -1 1 2
3 1 1 0 0.5 0 0 -1
1 3.5 1 -0.125 0 0 -1 0
"""
SIZE = {"N": 3, "num_nn": 2, "box": 10}

SPELLINGS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "no final newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(" ", "\t"),
    "commas": CLEAN.replace(" ", ","),
    "commas and spaces": CLEAN.replace(" ", " , "),
    "semicolons": CLEAN.replace(" ", ";"),
    "quoted cells": re.sub(r"(\S+)", r'"\1"', CLEAN).replace(" ", ","),
    "empty cells at the end": CLEAN.replace(" ", ",").replace("\n", ",,\n") + ",,,,\n",
    "comments and blank lines": "# made by hand; 3 beads, 2 springs\n\n" + CLEAN.replace("\n", " # a, b\n\n"),
    "header": "x y z vx vy vz n1 n2\n" + CLEAN,
    "title and header": "Run 12 of 2024\nX;Y;Z;VX;VY;VZ;first;second\n" + CLEAN.replace(" ", ";"),
    "fortran exponents": CLEAN.replace("1.5", "0.15D+01").replace("0.25", "+2.5d-1"),
    "indices as reals": CLEAN.replace("1 2\n", "1.0 2.000e+00\n"),
    "each spring listed once": CLEAN.replace("0 0 -1\n", "0 -1 -1\n").replace("-1 0\n", "-1 -1\n"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, spelling):
    (tmp_path / "clean.dat").write_text(CLEAN)
    (tmp_path / "start.dat").write_bytes(SPELLINGS[spelling].encode())
    assert state_hash(network(tmp_path, **SIZE)) == state_hash(network(tmp_path, input="clean.dat", **SIZE))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "ends after 0 rows, but N is 3"),
        (CLEAN + "7 7 7 0 0 0 -1 -1\n", 4, "more rows than N = 3"),
        (CLEAN.replace("0 0 -1\n", "0 0\n"), 2, "7 values, but the first, on line 1, has 8; write -1"),
        (CLEAN.replace("\n", " -1\n"), 1, "9 values"),
        (CLEAN.replace("3.5", "nan"), 3, "y must be a finite number, not `nan`"),
        (CLEAN.replace("1.5", "nan"), 1, "x must be a finite number, not `nan`"),
        (CLEAN.replace("1.5", "#N/A"), 1, "x must be a finite number, not `#N/A`"),
        (CLEAN.replace("0.5", "1e999"), 2, "vy must be a finite number"),
        (CLEAN.replace("3.5", "1e300"), 3, ""),
        (CLEAN.replace(".", ","), 1, "not `1,5`; use a point"),
        (CLEAN.replace(" ", ";").replace(".", ","), 1, "not `1,5`; use a point"),
        (CLEAN.replace(" ", ",").replace("0.5", ""), 2, "vy must be a finite number"),
        (CLEAN.replace("1 2\n", "1 3\n"), 1, "from 0 to 2, or -1 for none, not `3`"),
        (CLEAN.replace("1 2\n", "1 -2\n"), 1, "not `-2`"),
        (CLEAN.replace("1 2\n", "1 1.5\n"), 1, "not `1.5`"),
        (CLEAN.replace("1 2\n", "1 -1\n"), 3, "bead 2 lists bead 0, but bead 0 (line 1) does not list it"),
        (CLEAN.replace("0 0 -1\n", "0 0 0\n"), 2, "bead 1 lists bead 0 2 times"),
        ("x vx y vy z vz a b\n" + CLEAN, 1, "another order"),
        ("# two meet\n" + CLEAN.replace("3 1 1", "11.5 1 1"), 3, "bead 1 lies on bead 0 (line 2)"),
        ("1 1 1 0 0 0\n3 1 1 0 0 0\n5 1 1 0 0 0\n", 1, "num_nn is 6, not 2"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, text, line, cause):
    (tmp_path / "start.dat").write_text(text)
    message = refusal(tmp_path, **SIZE)
    assert f"start.dat:{line}: " in message
    assert cause in message


def test_a_lattice_needs_a_square_or_cube_of_beads(tmp_path):
    write_start(tmp_path, warm_lattice(4, 3, 1.5)[:50])
    assert "the nearest have 27 and 64 beads" in refusal(tmp_path, N=50)


def test_two_dimensions_need_six_columns_with_z_at_zero(tmp_path):
    rows = warm_lattice(4, 2, 1.5)
    write_start(tmp_path, rows[:, [0, 1, 3, 4]])
    assert "also in two dimensions" in refusal(tmp_path, dim=2, N=16, num_nn=4)
    rows[4, 5] = 0.1
    write_start(tmp_path, rows)
    assert "start.dat:5: z and vz must be 0" in refusal(tmp_path, dim=2, N=16, num_nn=4)


def test_listing_the_lattice_changes_nothing(tmp_path):
    write_start(tmp_path)
    write_start(tmp_path, ties=lattice_ties(4, 3), name="listed.dat")
    assert state_hash(network(tmp_path)) == state_hash(network(tmp_path, input="listed.dat"))


def test_a_written_table_keeps_every_bit(tmp_path):
    rows = np.abs(warm_lattice(4, 3, 1.5))
    rows[0, 3:] = [-0.0, 5e-324, 1 + 2**-52]
    write_start(tmp_path, rows)
    network(tmp_path, Nsim=0)
    assert table(tmp_path, 0).tobytes() == rows.tobytes()
