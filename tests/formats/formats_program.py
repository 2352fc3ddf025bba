"""Runs `lockstep` and `lmp` on small systems whose every number the tests know."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

LOCKSTEP = Path(os.environ.get("LOCKSTEP", Path(__file__).resolve().parents[2] / "build/bin/lockstep")).absolute()

# Two chains of four, with gaps in the ids, in a tilted box that does not begin at the origin.
IDS = [1, 2, 3, 4, 7, 8, 9, 12]
TYPES = [1, 2, 1, 2, 2, 2, 1, 1]
MASSES = [12.011, 15.999]
LOWER = np.array([-1.0, 0.5, 2.0])
EDGES = np.array([[6.0, 0, 0], [1.0, 7.0, 0], [0.5, -1.0, 8.0]])
LINKS = {
    "Bonds": [(2, 4, 3), (1, 2, 1), (1, 2, 3), (1, 7, 8), (2, 8, 9), (1, 9, 12)],
    "Angles": [(1, 3, 2, 1), (1, 7, 8, 9)],
    "Dihedrals": [(1, 1, 2, 3, 4), (1, 7, 8, 9, 12)],
    "Impropers": [(1, 2, 1, 3, 4)],
}
_random = np.random.default_rng(5)
UNWRAPPED = np.array([4.0, 6.5, 9.0]) + np.cumsum(_random.uniform(0.3, 0.8, (8, 3)), axis=0)
VELOCITIES = _random.normal(0, 0.3, (8, 3))
CHARGES = _random.uniform(-1, 1, 8)


def molecules_data():
    def rows(table):
        return "".join(" ".join(str(value) for value in row) + "\n" for row in table)

    text = "Chains\n\n8 atoms\n2 atom types\n"
    for section, links in LINKS.items():
        text += f"{len(links)} {section.lower()}\n{max(links)[0]} {section.lower()[:-1]} types\n"
    text += rows((LOWER[i], LOWER[i] + EDGES[i, i], f"{axis}lo {axis}hi") for i, axis in enumerate("xyz"))
    text += f"{EDGES[1, 0]} {EDGES[2, 0]} {EDGES[2, 1]} xy xz yz\n\nMasses\n\n1 {MASSES[0]} # C\n2 {MASSES[1]} # O\n"
    text += "\nAtoms # full\n\n" + rows((IDS[i], 1 + i // 4, TYPES[i], CHARGES[i], *UNWRAPPED[i]) for i in range(8))
    text += "\nVelocities\n\n" + rows((IDS[i], *VELOCITIES[i]) for i in range(8))
    for section, links in LINKS.items():
        text += f"\n{section}\n\n" + rows((number, *link) for number, link in enumerate(links, 1))
    return text


MOLECULES = """atom_style full
read_data chains.data
pair_style zero 2.5
pair_coeff * *
bond_style harmonic
bond_coeff 1 30 1.0
bond_coeff 2 20 0.8
angle_style zero
angle_coeff *
dihedral_style zero
dihedral_coeff *
improper_style zero
improper_coeff *
comm_modify vel yes
fix move all nve
"""

LIQUID = """lattice fcc 0.8
region cell block 0 {0} 0 {0} 0 {0}
create_box 1 cell
create_atoms 1 box
mass * 1.0
velocity all create 1.2 77
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
fix move all nve
"""

EXACT_DUMP = """dump exact {} custom {} exact.dump id xu yu zu vx vy vz fx fy fz x y z
dump_modify exact format float %.17g
"""


def lockstep(*arguments, status=0):
    result = subprocess.run([LOCKSTEP, *map(str, arguments)], capture_output=True, text=True, check=False, timeout=300)
    assert (result.returncode == status) if status is not None else 0 < result.returncode < 124, result
    return result


def run(script, *arguments, status=0):
    Path("in.test").write_text(script)
    return lockstep("-in", "in.test", "--device", "cpu", "--precision", "double", *arguments, status=status)


def refusal(*arguments):
    return lockstep(*arguments, status=None).stderr


def lmp(script, needs=""):
    """LOCKSTEP_LMP names a build with more styles than Debian's."""
    program = shutil.which(os.environ.get("LOCKSTEP_LMP", "lmp"))
    if program is None:
        pytest.skip("there is no lmp")
    result = subprocess.run([program], input=script, capture_output=True, text=True, check=False, timeout=300)
    if needs and "ERROR: Unrecognized dump style" in result.stdout:
        pytest.skip(f"this lmp has no dump {needs}")
    assert result.returncode == 0, result.stdout


def dump_frames(path):
    """The lines before the rows, and the rows, of each frame of a text dump."""
    frames = [text.splitlines() for text in Path(path).read_text().split("ITEM: TIMESTEP\n")[1:]]
    return [(lines[:8], np.array([line.split() for line in lines[8:]], dtype=float)) for lines in frames]
