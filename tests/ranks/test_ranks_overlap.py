"""A card computes its interior while the halo travels. These rods are long enough for each domain to have one."""

import re

import pytest
from kill_cases import Case
from killing import lay_out, lockstep
from launching import DEVICE, expect_files, files_of_one_rank, on_ranks
from rank_cases import LENNARD_JONES, RUN, lattice

pytestmark = pytest.mark.skipif(DEVICE != "gpu", reason="needs LOCKSTEP_TEST_DEVICE=gpu")

ROD = lattice(0.8, (4, 4, 60)) + LENNARD_JONES
FLOWING = "velocity all set NULL NULL 2 sum yes units box\n"

ROOM = " ".join(f"{kind}/types 1 extra/{kind}/per/atom 2" for kind in ("bond", "angle", "dihedral"))

# Each link is all that ties some atoms in the middle of a domain to a ghost.
TIED = f"""atom_style molecular
{ROD.replace("create_box 1 cell", f"create_box 1 cell {ROOM} extra/special/per/atom 8")}
bond_style harmonic
bond_coeff 1 0.1 30
angle_style cosine
angle_coeff 1 5
dihedral_style harmonic
dihedral_coeff 1 5 1 2
create_bonds single/bond 1 520 1800
create_bonds single/angle 1 650 655 1930
create_bonds single/dihedral 1 780 785 790 2060
fix move all nve
"""

# The forces of two atoms in the middle of a domain, and of two at a cut, are too large for the fast path.
SQUEEZED = f"""{ROD.replace("create_box 1", "create_box 2")}
group heavy id 1 2 641 642
set group heavy type 2
mass 2 1e12
velocity heavy set 0 0 0
pair_coeff 2 2 1 2.2
fix move all nve
"""

ADAPTED = f"""{ROD}
variable depth equal ramp(1,2)
fix deepen all adapt 1 pair lj/cut epsilon * * v_depth
fix move all nve
"""

CASES = {
    "plain": f"{ROD}{FLOWING}fix move all nve\n",
    "a sum with the forces": f"{ROD}{FLOWING}fix move all nvt temp 2 2 0.5\n",
    "a program": f"{ROD}variable f atom 0.1*sin(z)\nfix push all addforce v_f 0 0\nfix move all nve\n",
    "a changing box": f"{ROD}fix move all nve\nfix stretch all deform 1 z erate 0.05\n",
    "changing pairs": ADAPTED,
    "long links": TIED,
    "the wide path": SQUEEZED,
}


@pytest.mark.parametrize("precision", ["mixed", "double"])
@pytest.mark.parametrize("name", CASES)
def test_a_pass_in_two_parts_gives_the_files_of_one_rank(tmp_path, name, precision):
    case = Case(CASES[name] + RUN, flags=("--precision", precision))
    screen = expect_files(files_of_one_rank(tmp_path / "one", case), 3, tmp_path / "three", case, "--no-tune")
    found = re.search(r"Overlap .* = (\d+) of (\d+) evaluations, with an interior of (\d+)%", screen)
    split, evaluations, interior = map(int, found.groups())
    assert evaluations / 2 < split < evaluations
    assert 0 < interior < 100


@pytest.mark.parametrize("ids", [(641,), (641, 1270), (3, 641)], ids=["interior", "interior first", "border first"])
def test_the_least_fault_of_both_parts_is_reported(tmp_path, ids):
    script = f"""{ROD}neighbor 1.0 bin
group thrown id {" ".join(map(str, ids))}
variable f equal 1e9*(step==2)
fix push thrown addforce v_f 0 0
fix move all nve
run 10
"""
    alone = lockstep(lay_out(tmp_path / "one", Case(script)), "-in", "in.test", "--device", "cpu")
    together = on_ranks(3, lay_out(tmp_path / "three", Case(script)), "-in", "in.test", "--device", DEVICE, "--no-tune")
    assert re.search(rf"atom {min(ids)}\b", alone.stderr)
    assert alone.stderr in together.stderr
