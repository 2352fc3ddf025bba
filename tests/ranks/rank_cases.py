"""Systems that are several halos long, and hot enough that their atoms change ranks."""

import math
from pathlib import Path

from kill_cases import END, Case, shown

COPPER = Path("/usr/share/lammps/potentials/Cu_u3.eam")


def lattice(density, cells, shape="block", tilts="", temperature=2.0, filled="box"):
    x, y, z = cells
    return f"""lattice fcc {density}
region cell {shape} 0 {x} 0 {y} 0 {z} {tilts}
region low block INF INF INF INF 0.4 {z / 5}
create_box 1 cell
create_atoms 1 {filled}
mass 1 1.0
velocity all create {temperature} 4711
"""


LENNARD_JONES = "pair_style lj/cut 2.2\npair_coeff * * 1 1\n"
SHARES = """compute ke all ke/atom
compute pe all pe/atom
compute stress all stress/atom NULL
compute virial all stress/atom NULL virial
compute flux all heat/flux ke pe virial
compute pairs all pressure NULL pair
fix flux all ave/time 1 1 63 c_flux[1] c_flux[5] c_pairs file flux.txt format " %.17g"
dump shares all custom 95 shares.dump id c_pe c_stress[1] c_stress[6]
dump_modify shares format float %.17g
"""
RUN = shown(every=50).replace("custom 11", "custom 100") + SHARES + "run 200\n" + END

LIQUID = f"""{lattice(0.8, (4, 4, 22))}{LENNARD_JONES}
fix move all nph iso 2 4 1
fix bath all langevin 2 2 1 77 zero yes tally yes
compute spread all msd
compute layer all chunk/atom bin/1d z lower 0.25 units reduced
fix layers all ave/chunk 10 5 50 layer vx density/number file layers.txt
fix spread all ave/time 50 1 50 c_spread[4] file spread.txt format " %.17g"
{RUN}"""

SHEARED = f"""{lattice(0.8, (5, 20, 4), "prism", "2 0 0")}{LENNARD_JONES}
fix move all nvt/sllod temp 1.5 1.5 0.5
fix shear all deform 1 xy erate 0.3 remap v
{RUN}"""

# The flow carries atoms through the cuts, and the tilt flips.
SHEARED_ALONG_CUTS = SHEARED.replace("0 5 0 20 0 4 2 0 0", "0 24 0 4 0 4 11.5 0 0").replace("erate 0.3", "erate 1")

SLAB = f"""boundary p p f
{lattice(0.8, (5, 5, 30), filled="region low", temperature=1)}{LENNARD_JONES}
fix move all nve
fix floor all wall/reflect zlo EDGE
velocity all set NULL NULL 6 sum yes units box
{RUN}"""

DPD = f"""{lattice(3, (4, 4, 24))}
pair_style dpd 1.0 1.0 34387
pair_coeff 1 1 25.0 4.5
comm_modify vel yes
timestep 0.02
fix move all nve
{RUN}run 20
"""

EAM = f"""units metal
{lattice(3.7, (4, 4, 20), temperature=5000).replace("mass 1 1.0", "mass 1 63.55")}
pair_style eam
pair_coeff * * {COPPER}
timestep 0.004
fix move all nve
{RUN}"""

GEL = f"""atom_style bond
{lattice(0.6, (4, 4, 20)).replace("1 cell", "1 cell bond/types 1 extra/bond/per/atom 4 extra/special/per/atom 40")}
{LENNARD_JONES}
bond_style harmonic
bond_coeff 1 30 1.1
special_bonds lj 0 1 1
fix move all nve
fix tie all bond/create 20 1 1 1.1 1 iparam 3 1 jparam 3 1 prob 0.5 11
fix snap all bond/break 30 1 1.3 prob 0.7 12
{RUN.replace("hash", "hash bonds f_tie[2] f_snap[2]")}"""


def rings(count=40, beads=12):
    """A row of puckered rings, with charges. The first two beads also have bonds that span nearly half the box."""
    atoms, links = [], {"Bonds": [], "Angles": [], "Dihedrals": [], "Impropers": []}
    for ring in range(count):
        ids = [1 + ring * beads + bead % beads for bead in range(beads + 3)]
        for bead in range(beads):
            turn = 2 * math.pi * bead / beads
            x, y, z = 2.6 * (ring % 2) + 0.25 * (-1) ** bead, 2 * math.cos(turn), 5.2 * (ring // 2) + 2 * math.sin(turn)
            atoms.append(f"{ids[bead]} {ring + 1} {1 + bead % 2} {0.5 * (-1) ** bead} {x} {y} {z}")
            for size, kind in enumerate(("Bonds", "Angles", "Dihedrals"), 2):
                links[kind].append([1, *ids[bead : bead + size]])
        links["Impropers"].append([1, *ids[0:12:3]])
    links["Bonds"] += [[2, 1, 1 + 18 * beads], [2, 2, 2 + 23 * beads]]
    counts = "".join(f"{len(rows)} {kind.lower()}\n2 {kind.lower()[:-1]} types\n" for kind, rows in links.items())
    sections = "".join(
        f"\n{kind}\n\n" + "".join(f"{at} {' '.join(map(str, row))}\n" for at, row in enumerate(rows, 1))
        for kind, rows in links.items()
    )
    box = f"-1.3 3.9 xlo xhi\n-2.7 2.7 ylo yhi\n-2.6 {2.6 * count - 2.6} zlo zhi\n"
    return f"rings\n\n{len(atoms)} atoms\n2 atom types\n{counts}{box}\nAtoms\n\n" + "\n".join(atoms) + "\n" + sections


RINGS = f"""atom_style full
read_data rings.data
mass * 1
pair_style lj/cut/coul/debye 1.0 1.5 2.0
pair_coeff * * 1 1
bond_style harmonic
bond_coeff 1 100 1.1
bond_coeff 2 0.1 40
angle_style cosine
angle_coeff * 1.5
dihedral_style harmonic
dihedral_coeff * 0.5 1 2
improper_style cvff
improper_coeff * 0.2 -1 1
special_bonds lj 0 0.5 1 coul 0 0 0.5
group some molecule 1:40:3
neigh_modify exclude molecule/intra some
minimize 0 0 10 100
velocity all create 2 99
velocity all set NULL NULL 5 sum yes units box
fix move all npt temp 2 2 1 z 1 1 2
{RUN}"""

CASES = {
    "liquid": Case(LIQUID),
    "rings": Case(RINGS, {"rings.data": rings()}),
    "sheared": Case(SHEARED),
    "sheared along the cuts": Case(SHEARED_ALONG_CUTS, flags=("--precision", "double")),
    "slab": Case(SLAB),
    "dpd": Case(DPD),
    "eam": Case(EAM),
    "gel": Case(GEL),
}


def random_case(dice):
    """Fast and slow atoms, with a drift, in a box of any shape that may be open or may change."""
    flat = dice.random() < 0.3
    cells = [dice.choice([8, 30, 50]), dice.choice([8, 30]), 0.5] if flat else [dice.choice([3, 5]), 4, 4]
    if not flat:
        cells[dice.randrange(3)] = dice.choice([14, 24])
    motion = dice.choice(["", "", "x erate -0.1", "y erate 0.3", "xy erate 0.8 remap v", "npt"])
    faces = ["p" if motion or dice.random() < 0.6 else dice.choice("fsm") for _ in range(2)]
    tilt = dice.uniform(-0.5, 0.5) * cells[0] if faces == ["p", "p"] else 0
    shape = f"prism {{}} {tilt} 0 0" if faces == ["p", "p"] else "block {}"
    bounds = f"0 {cells[0]} 0 {cells[1]} {-0.5 if flat else 0} {cells[2]}"
    moving = "npt temp 1 1 0.5 iso 3 3 2" if motion == "npt" else "nve"
    if "erate" in motion:
        moving += f"\nfix change all deform {dice.choice([1, 1, 5])} {motion}"
    style = dice.choice(["lj/cut 1.3", "lj/cut 2.5", "soft 1.5", "dpd 1 1.2 7"])
    coefficients = {"lj/cut": "1 1", "soft": "20", "dpd": "25 2"}[style.split()[0]]
    script = f"""dimension {2 if flat else 3}
boundary {" ".join(faces)} p
atom_style bond
lattice {"sq" if flat else "fcc"} {dice.uniform(0.3, 0.7)}
region cell {shape.format(bounds)}
create_box 1 cell bond/types 1 extra/bond/per/atom 12 extra/special/per/atom 200
create_atoms 1 box
mass 1 1
pair_style {style}
pair_coeff * * {coefficients}
comm_modify vel yes
delete_atoms overlap 0.95 all all
bond_style harmonic
bond_coeff 1 5 1.4
special_bonds lj {dice.choice(["1 1 1", "0 1 1", "0 0.5 0"])}
group tied id 1:100000:{dice.choice([1, 3, 100000])}
create_bonds many tied tied 1 0 1.5
velocity all create {dice.choice([0.1, 1, 4])} 5
velocity all set {dice.choice([0, 4])} {dice.choice([0, -3])} 0 sum yes units box
neighbor {dice.choice([0, 0.1, 0.4, 1])} bin
fix move all {moving}
{RUN}""".replace("run 200", "thermo_modify lost ignore\nrun 200")
    return Case(script, flags=("--precision", dice.choice(["mixed", "mixed", "double"])))


# Two atoms, a whole domain apart, run at each other on the skin that a growing box has added to their lists.
GROWING_BOX = Case("""region cell block -3 3 -3 3 -9.8 9.8
create_box 1 cell
create_atoms 1 single 0 0 -4.901
create_atoms 1 single 0 0 0.001
create_atoms 1 single 1 1 6
mass 1 1
pair_style lj/cut 2.5
pair_coeff * * 1 1
neighbor 1.0 bin
timestep 1
variable vx atom (id==3)*(step==1)*1.5
variable vz atom ((id==1)-(id==2))*((step==1)*0.185+(step==5)*1.095)
variable s equal (step>=3)*0.0295
variable dx equal 6*v_s
variable dz equal 19.6*v_s
variable zero equal 0
fix m all move variable NULL NULL NULL v_vx v_zero v_vz
fix d all deform 1 x variable v_dx v_zero y variable v_dx v_zero z variable v_dz v_zero remap x
variable gap equal z[2]-z[1]
thermo 1
thermo_style custom step lz v_gap pe
run 8
""")
