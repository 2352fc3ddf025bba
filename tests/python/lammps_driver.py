"""A driver as one would write it for LAMMPS. It prints what it finds as JSON. The test changes its import."""

import ctypes
import json
from pathlib import Path

from lammps import (
    LMP_SIZE_COLS,
    LMP_SIZE_ROWS,
    LMP_SIZE_VECTOR,
    LMP_STYLE_ATOM,
    LMP_STYLE_GLOBAL,
    LMP_TYPE_ARRAY,
    LMP_TYPE_SCALAR,
    LMP_TYPE_VECTOR,
    LMP_VAR_ATOM,
    LMP_VAR_EQUAL,
    lammps,
)

lmp = lammps(
    cmdargs=["-log", "none", "-screen", "none", "-nocite", "-var", "cells", "4", "-var", "shift", "-0.5"], comm=None
)
Path("in.start").write_text("""
atom_style charge
atom_modify map array sort 0 0
lattice fcc 0.8
region cell block 0 ${cells} 0 ${cells} 0 ${cells}
create_box 2 cell
create_atoms 1 box
mass * 1.5
""")
lmp.file("in.start")
lmp.commands_string("""
pair_style lj/cut &
  2.5
pair_coeff * * 1.0 1.0
pair_coeff 2 2 0.5 0.9
neigh_modify delay 0 every 1 check yes
fix move all nve
group odd id 1:256:2
""")
lmp.commands_list(["compute msd all msd", "compute each all ke/atom", "compute moved all displace/atom"])
lmp.command("compute rdf all rdf 10")
lmp.command("fix push odd addforce 0.1 0 ${shift}")
lmp.command("fix saved all ave/time 20 1 20 c_rdf[*] mode vector")
lmp.command("variable twice equal 2*pe+${shift}")
lmp.command("variable speed atom vz+0.5")
lmp.command("thermo_style custom step temp pe press pxy c_msd[4]")

count = lmp.get_natoms()
x = lmp.gather_atoms("x", 1, 3)
v = (3 * count * ctypes.c_double)()
for i in range(3 * count):
    x[i] += 0.01 + (i * 37 % 101) / 1000
    v[i] = (i * 53 % 97) / 48 - 1
lmp.scatter_atoms("x", 1, 3, x)
lmp.scatter_atoms("v", 1, 3, ctypes.cast(v, ctypes.c_void_p))
lmp.scatter_atoms("type", 0, 1, (count * ctypes.c_int)(*(1 + i % 2 for i in range(count))))
lmp.scatter_atoms("q", 1, 1, (count * ctypes.c_double)(*range(count)))
lmp.command("run 20")

rdf = lmp.extract_compute("rdf", LMP_STYLE_GLOBAL, LMP_TYPE_ARRAY)
moved = lmp.extract_compute("moved", LMP_STYLE_ATOM, LMP_TYPE_ARRAY)
lo, hi, xy, yz, xz, periodic, changes = lmp.extract_box()
positions, images = lmp.gather_atoms("x", 1, 3), lmp.gather_atoms("image", 0, 3)
found = {
    "count": count,
    "thermo": [lmp.get_thermo(name) for name in ("step", "temp", "pe", "ke", "etotal", "press", "vol", "pxy")],
    "settings": [lmp.extract_setting(name) for name in ("dimension", "ntypes", "nlocal", "world_rank", "world_size")],
    "globals": [lmp.extract_global(name) for name in ("dt", "ntimestep", "natoms", "nbonds", "ntypes", "boxyhi", "xy")],
    "corners": [lmp.extract_global("boxlo"), lmp.extract_global("boxhi")],
    "units": [ord(letter) for letter in lmp.extract_global("units")],
    "total pe": lmp.extract_compute("thermo_pe", LMP_STYLE_GLOBAL, LMP_TYPE_SCALAR),
    "msd": lmp.extract_compute("msd", LMP_STYLE_GLOBAL, LMP_TYPE_VECTOR)[:4],
    "sizes": [
        lmp.extract_compute("msd", LMP_STYLE_GLOBAL, LMP_SIZE_VECTOR),
        lmp.extract_compute("rdf", LMP_STYLE_GLOBAL, LMP_SIZE_ROWS),
        lmp.extract_compute("rdf", LMP_STYLE_GLOBAL, LMP_SIZE_COLS),
        lmp.extract_compute("moved", LMP_STYLE_ATOM, LMP_SIZE_COLS),
    ],
    "rdf": [[rdf[i][j] for j in range(3)] for i in range(10)],
    "rdf by numpy": lmp.numpy.extract_compute("rdf", LMP_STYLE_GLOBAL, LMP_TYPE_ARRAY).tolist(),
    "each": lmp.extract_compute("each", LMP_STYLE_ATOM, LMP_TYPE_VECTOR)[:count],
    "moved": [moved[i][3] for i in range(count)],
    "fixes": [
        lmp.extract_fix("push", LMP_STYLE_GLOBAL, LMP_TYPE_SCALAR),
        lmp.extract_fix("push", LMP_STYLE_GLOBAL, LMP_TYPE_VECTOR, 2),
        lmp.extract_fix("saved", LMP_STYLE_GLOBAL, LMP_TYPE_ARRAY, 4, 1),
    ],
    "twice": [lmp.extract_variable("twice"), lmp.extract_variable("twice", None, LMP_VAR_EQUAL)],
    "speed": list(lmp.extract_variable("speed", "odd", LMP_VAR_ATOM)),
    "box": [*lo, *hi, xy, yz, xz, *periodic, changes],
    "x": [positions[i] + images[i] * hi[0] for i in range(3 * count)],
    **{name: list(lmp.gather_atoms(name, 1, 3)) for name in ("v", "f")},
    **{name: list(lmp.gather_atoms(name, 0, 1)) for name in ("id", "type")},
    "q": list(lmp.gather_atoms("q", 1, 1)),
}
lmp.commands_string("""
clear
atom_style molecular
region cell prism 0 5 0 5 0 5 1 0 0
create_box 1 cell bond/types 2 angle/types 3 dihedral/types 4 improper/types 5
""")
kinds = ("bond", "angle", "dihedral", "improper")
found["tilted"] = [lmp.extract_setting(name) for name in ("triclinic", *(f"n{kind}types" for kind in kinds))]
lmp.close()
print(json.dumps(found))
