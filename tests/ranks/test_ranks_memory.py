"""No rank holds the whole system, unless a command collects it."""

import random
import re
import sys

import kill_cases
import pytest
from kill_cases import DIMER, END, Case
from killing import CHECKPOINT, LOCKSTEP, contents, first_difference, lay_out, lockstep
from launching import COLLECTED, DEVICE, errors_in, expect_files, files_of_one_rank, finish, on_ranks, start, succeeded
from rank_cases import CASES, LENNARD_JONES, RUN, lattice, rings

BYTES_OF_ATOM = 112


def untidy_rings():
    """With gaps between the ids, and with the rows of each section in any order."""
    dice = random.Random(3)
    header, *parts = re.split(r"\n([A-Z]\w+)\n\n", rings())
    sections = {
        name: [row.split() for row in rows.splitlines()] for name, rows in zip(parts[::2], parts[1::2], strict=True)
    }
    sections["Velocities"] = [[row[0], *(str(dice.uniform(-1, 1)) for _ in "xyz")] for row in sections["Atoms"]]
    for name, rows in sections.items():
        dice.shuffle(rows)
        for row in rows:
            for at in [0] if name in ("Atoms", "Velocities") else range(2, len(row)):
                row[at] = str(int(row[at]) + 5 * (int(row[at]) // 7))
        header += f"\n{name}\n\n" + "".join(" ".join(row) + "\n" for row in rows)
    return header


RING_FORCES = re.search(r"mass.*improper_coeff[^\n]*\n", CASES["rings"].script, re.DOTALL)[0]

POLYMERS = f"""atom_style full
read_data rings.data
read_data rings.data add append shift 0 5.4 0 group second
replicate 2 1 1
{RING_FORCES}special_bonds lj 0 0.3 0.6 coul 0 0 0.5 angle yes dihedral yes
region upper block INF INF INF INF 50 INF
region hole sphere 0 0 20 2
group upper region upper
group upper include molecule
group odd type 1
group both intersect upper odd
variable lean atom 0.01*z+x[3]
set group both charge v_lean
set region upper type/fraction 2 0.3 5
set mol 3*9 angle 2
delete_atoms region hole mol yes
delete_atoms random count 40 yes all NULL 9
delete_bonds second bond 2
delete_bonds both multi any remove special
create_bonds single/bond 2 1 3
displace_atoms odd random 0.02 0.02 0.02 4 units box
change_box all z scale 1.01 remap
velocity upper create 1 8 rot yes sum yes dist gaussian
velocity odd set NULL v_lean NULL sum yes
velocity all scale 1.5
write_data built.data
min_style fire
minimize 0 0 5 50
reset_atom_ids
velocity all create 1 4 loop geom
fix move all nve
fix home upper spring/self 2
compute moved all msd
dump gsd all gsd 50 path.gsd
dump dcd upper dcd 50 path.dcd
dump some all custom 50 some.dump id mol q v_lean
dump_modify some thresh vx > 0 sort -4 region upper
restart 70 series.restart
{RUN.replace("hash", "hash c_moved[4] fmax f_home")}clear
read_restart end.restart
fix move all nve
fix home upper spring/self 2
run 20
write_data again.data
"""

GRAINS = f"""atom_style sphere
boundary p s p
lattice sc 0.5
region cell block 0 6 0 6 0 30
create_box 2 cell
create_atoms 1 box ratio 0.8 3
create_atoms 2 random 30 5 NULL overlap 0.9
set type 2 diameter 1.2
set type 2 mass 3
delete_atoms porosity cell 0.1 6
pair_style soft 1.1
pair_coeff * * 5
velocity all ramp vx 0 1 z 0 30
fix move all nve
{RUN}"""

DIMERS = f"""atom_style bond
lattice sc 0.15
region cell block 0 4 0 4 0 30
create_box 2 cell bond/types 1
molecule dimer dimer.mol
create_atoms 0 box mol dimer 17
mass * 1
pair_style soft 1.1
pair_coeff * * 15
bond_style harmonic
bond_coeff * 20 1
velocity all create 1 5
region low block INF INF INF INF 0 8
group low dynamic all region low every 20
fix move all nve
fix drag low viscous 0.1
fix dry all evaporate 30 2 low 55 molecule yes
{RUN}"""

AVERAGES = re.sub(r".*rdf.*\n", "", kill_cases.CASES["averages"].script).replace("f_shape[6][2]", "")

SHARED_WORK = {
    "averages": Case(AVERAGES),
    "polymers": Case(POLYMERS, {"rings.data": untidy_rings()}),
    "grains": Case(GRAINS),
    "dimers": Case(DIMERS, {"dimer.mol": DIMER}),
}


@pytest.mark.parametrize("name", SHARED_WORK)
def test_building_running_and_writing_collect_nothing(tmp_path, name):
    case = SHARED_WORK[name]
    saving = ["--checkpoint", CHECKPOINT, "--checkpoint-every", "90"]
    assert COLLECTED not in expect_files(
        files_of_one_rank(tmp_path / "one", case), 3, tmp_path / "three", case, *saving
    )


def test_a_command_that_collects_says_so_and_the_next_run_shares_out_again(tmp_path):
    searching = "delete_atoms overlap 0.5 all all\n"
    case = Case(f"{lattice(0.8, (5, 5, 10))}{LENNARD_JONES}{searching}{searching}run 0\n{searching}{END}")
    screen = expect_files(files_of_one_rank(tmp_path / "one", case), 2, tmp_path / "two", case)
    assert re.findall(rf"{COLLECTED} (\S+) MB", screen) == [f"{1000 * BYTES_OF_ATOM / 1e6}"] * 2


def test_kept_checkpoints_are_verified_on_ranks(tmp_path):
    lay_out(tmp_path, CASES["rings"])
    keeping = ["--checkpoint", CHECKPOINT, "--checkpoint-every", "100", "--keep-checkpoints"]
    succeeded(lockstep(tmp_path, "-in", "in.test", "--device", "cpu", *keeping))
    agreeing = re.search(r"(\d+) of (\d+) stretches", succeeded(on_ranks(3, tmp_path, "verify", CHECKPOINT)))
    assert int(agreeing[1]) == int(agreeing[2]) > 1


@pytest.mark.parametrize(
    ("section", "column", "wrong"),
    [("Atoms", 0, "2"), ("Velocities", 0, "2"), ("Velocities", 0, "7"), ("Angles", 3, "7"), ("Atoms", 5, "none")],
)
def test_a_fault_in_a_data_file_is_that_of_one_rank(tmp_path, section, column, wrong):
    lines = untidy_rings().splitlines()
    at = lines.index(section) + 400
    lines[at] = " ".join(wrong if place == column else word for place, word in enumerate(lines[at].split()))
    # So long a file is only skimmed before the script starts.
    padding = "# " + "x" * 998 + "\n"
    data = "\n".join(lines) + "\n" + 100 * padding
    lay_out(tmp_path, Case("print begun\natom_style full\nread_data rings.data\n", {"rings.data": data}))
    (alone,) = errors_in(lockstep(tmp_path, "-in", "in.test"))
    together = on_ranks(3, tmp_path, "-in", "in.test")
    assert errors_in(together) == [alone]
    assert "begun" in together.stdout
    assert re.search(r"rings.data:\d+", alone)


PEAK = """import os, resource, subprocess, sys
status = subprocess.run(sys.argv[1:]).returncode
os.write(2, b"peak %s %d\\n" % (os.environb[b"OMPI_COMM_WORLD_RANK"], resource.getrusage(-1).ru_maxrss * 1024))
sys.exit(status)
"""

LARGE = Case(f"""{lattice(0.8, (50, 50, 80))}pair_style soft 1.0
pair_coeff * * 1
write_data made.data nocoeff
clear
read_data made.data
write_restart made.restart
clear
read_restart made.restart
pair_style soft 1.0
pair_coeff * * 1
fix move all nve
dump path all custom 2 path.dump.zst id type ix
run 1
""")


def on_six_ranks(folder, *flags, launching=()):
    """The run, and how many more bytes the first rank has needed than the one that needed fewest."""
    arguments = ["-in", "in.test", "--device", DEVICE, "--threads", 1, *flags]
    run = finish(start(folder, *launching, "-n", 6, sys.executable, "-c", PEAK, LOCKSTEP, *arguments))
    first, *others = (int(peak) for _, peak in sorted(re.findall(r"peak (\d) (\d+)", run.stderr)))
    return run, first - min(others)


def test_the_first_rank_needs_little_more_memory_than_the_others(tmp_path):
    atoms = 4 * 50 * 50 * 80
    expected = files_of_one_rank(tmp_path / "one", LARGE)
    folder = lay_out(tmp_path / "six", LARGE)
    run, excess = on_six_ranks(folder, "--checkpoint", CHECKPOINT)
    assert COLLECTED not in succeeded(run)
    assert excess < 0.4 * atoms * BYTES_OF_ATOM
    assert first_difference(contents(folder), expected) is None


@pytest.mark.parametrize(
    ("trouble", "account"),
    [("timestep 1000", "The last good state, of step 0"), ("create_atoms 1 single 9 9 9", "it overlaps atom")],
    ids=["jump", "overlap"],
)
def test_a_blow_up_is_explained_without_collecting(tmp_path, trouble, account):
    atoms = 4 * 50 * 50 * 50
    forces = "pair_style lj/cut 1.0\npair_coeff * * 1 1\nfix move all nve\n"
    lay_out(tmp_path, Case(f"{lattice(0.8, (50, 50, 50))}{forces}{trouble}\nrun 10\n"))
    # Otherwise the first rank's status ends the others before they report.
    run, excess = on_six_ranks(tmp_path, launching=["--mca", "orte_abort_on_non_zero_status", 0])
    assert account in run.stderr
    assert excess < 0.6 * atoms * BYTES_OF_ATOM
