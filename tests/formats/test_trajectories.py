"""Independent programs read the dumps."""

from pathlib import Path

import ase.io
import gsd.hoomd
import MDAnalysis
import numpy as np
import pytest
from formats_program import (
    CHARGES,
    EDGES,
    EXACT_DUMP,
    IDS,
    LINKS,
    LIQUID,
    LOWER,
    MASSES,
    MOLECULES,
    TYPES,
    dump_frames,
    lmp,
    lockstep,
    run,
)
from MDAnalysis.lib.formats.libdcd import DCDFile
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")


def exact_rows():
    return [rows for _, rows in dump_frames("exact.dump")]


def test_mdanalysis_reads_dcd():
    dumps = "dump a all dcd 5 a.dcd\ndump b all dcd 5 b.dcd\ndump_modify b unwrap yes\n"
    run(MOLECULES + EXACT_DUMP.format("all", 5) + dumps + "reset_timestep 10\nrun 10\nrun 10")
    for name, columns in [("a.dcd", slice(10, 13)), ("b.dcd", slice(1, 4))]:
        universe = MDAnalysis.Universe("chains.data", name)
        for frame, rows in zip(universe.trajectory, exact_rows(), strict=True):
            assert_array_equal(frame.positions, rows[:, columns].astype(np.float32))
            assert_allclose(frame.triclinic_dimensions, EDGES, atol=1e-5)
    with DCDFile("a.dcd") as file:
        assert (file.header["istart"], file.header["nsavc"], len(file)) == (10, 5, 5)


def test_dcd_is_that_of_lmp_but_for_the_title():
    script = MOLECULES + "dump a all dcd 2 {}\ndump_modify a unwrap yes\nreset_timestep 4\nrun 6\n"
    lmp(script.format("theirs.dcd"), needs="dcd")
    run(script.format("ours.dcd"))
    ours, theirs = Path("ours.dcd").read_bytes(), Path("theirs.dcd").read_bytes()
    assert (ours[:100], ours[260:280], len(ours)) == (theirs[:100], theirs[260:280], len(theirs))
    with DCDFile("ours.dcd") as our_file, DCDFile("theirs.dcd") as their_file:
        for one, other in zip(our_file.readframes(), their_file.readframes(), strict=True):
            assert_allclose(one, other, rtol=1e-7)


def test_gsd_reads_every_frame_with_its_topology():
    # So many frames that the index moves twice.
    run(MOLECULES + EXACT_DUMP.format("all", 1) + "dump a all gsd 1 a.gsd\ndump_modify a element C O\nrun 150")
    with gsd.hoomd.open("a.gsd") as trajectory:
        for step, (frame, rows) in enumerate(zip(trajectory, exact_rows(), strict=True)):
            assert frame.configuration.step == step
            unwrapped = frame.particles.position + frame.particles.image @ EDGES + LOWER + EDGES.sum(axis=0) / 2
            assert_allclose(unwrapped, rows[:, 1:4], atol=1e-6)
            assert_array_equal(frame.particles.velocity, rows[:, 4:7].astype(np.float32))
    frame.validate()
    assert np.abs(frame.particles.position @ np.linalg.inv(EDGES)).max() <= 0.5
    assert_allclose(frame.configuration.box, [6, 7, 8, 1 / 7, 0.5 / 8, -1 / 8])
    assert [frame.particles.types[kind] for kind in frame.particles.typeid] == ["CO"[kind - 1] for kind in TYPES]
    assert_allclose(frame.particles.mass, [MASSES[kind - 1] for kind in TYPES])
    assert_allclose(frame.particles.charge, CHARGES)
    for section, links in LINKS.items():
        found = getattr(frame, section.lower())
        assert [
            (kind + 1, *(IDS[row] for row in group)) for kind, group in zip(found.typeid, found.group, strict=True)
        ] == links
    universe = MDAnalysis.Universe("a.gsd")
    assert (len(universe.trajectory), len(universe.bonds), len(universe.angles)) == (151, 6, 2)


def test_gsd_follows_the_atoms_and_bonds_of_a_group():
    changes = "run 1\ndelete_bonds all bond 2 remove\nrun 1\ngroup gone id 7\ndelete_atoms group gone bond yes\nrun 1"
    run(MOLECULES + "group some id 3:9\ndump a some gsd 1 a.gsd\n" + changes)
    with gsd.hoomd.open("a.gsd") as trajectory:
        assert [frame.particles.N for frame in trajectory] == [5, 5, 5, 4]
        bonds = [frame.log["particles/id"][frame.bonds.group].tolist() for frame in trajectory]
    assert bonds == [[[4, 3], [7, 8], [8, 9]]] * 2 + [[[7, 8]], []]


def test_gsd_of_discs():
    script = "dimension 2\natom_style sphere\nlattice sq 1\nregion r block 0 3 0 2 -0.5 0.5\ncreate_box 1 r\n"
    run(script + "create_atoms 1 box\nset atom 2 diameter 0.5\nwrite_dump all gsd at.*.gsd")
    with gsd.hoomd.open("at.0.gsd") as (frame,):
        assert (frame.configuration.dimensions, list(frame.configuration.box)) == (2, [3, 2, 0, 0, 0, 0])
        assert_array_equal(frame.particles.position[:2], [[-1.5, -1, 0], [-0.5, -1, 0]])
        assert_array_equal(frame.particles.diameter, [1, 0.5, 1, 1, 1, 1])


def test_large_frames_pass_through_the_other_thread():
    dumps = "dump a all gsd 1 a.gsd\ndump b all dcd 1 b.dcd\ndump c all extxyz 1 c.xyz.gz\n"
    run(LIQUID.format(8) + EXACT_DUMP.format("all", 1) + dumps + "run 2")
    rows = exact_rows()[2]
    with gsd.hoomd.open("a.gsd") as trajectory, DCDFile("b.dcd") as dcd:
        assert_array_equal(trajectory[2].particles.velocity, rows[:, 4:7].astype(np.float32))
        assert_array_equal(dcd.readframes().xyz[2], rows[:, 10:13].astype(np.float32))
    assert_allclose(ase.io.read("c.xyz.gz", 2).positions, rows[:, 10:13], rtol=1e-5)


def test_ase_reads_extxyz():
    dumps = "dump a all extxyz 2 a.xyz\ndump_modify a element C O mass yes format float %.17g\n"
    dumps += "dump b all extxyz 2 b.xyz\ndump_modify b vel no forces no\n"
    thermo = "thermo_style custom temp pe\nthermo_modify norm no\n"
    run(MOLECULES + EXACT_DUMP.format("all", 2) + dumps + thermo + "thermo 2\nrun 4", "--thermo-csv", "t.csv")
    table = np.loadtxt("t.csv", delimiter=",", skiprows=1)
    for atoms, rows, measured in zip(ase.io.read("a.xyz", ":"), exact_rows(), table, strict=True):
        assert_array_equal(np.hstack([atoms.arrays["vel"], atoms.get_forces(), atoms.positions]), rows[:, 4:])
        assert [atoms.info["Temperature"], atoms.info["Potential_energy"]] == list(measured)
    assert (atoms.info["Timestep"], atoms.get_chemical_formula(), atoms.pbc.all()) == (4, "C4O4", True)
    assert_array_equal(atoms.cell, EDGES)
    assert_array_equal(atoms.info["Origin"], LOWER)
    assert_array_equal(atoms.arrays["mass"], atoms.get_masses())
    assert_array_equal(ase.io.read("b.xyz").arrays["type"], TYPES)


def test_extxyz_has_the_rows_of_lmp():
    script = MOLECULES + "dump a all extxyz 2 {}\ndump_modify a element C O mass yes\nrun 0\n"
    lmp(script.format("theirs.xyz"), needs="extxyz")
    run(script.format("ours.xyz"))
    ours, theirs = ase.io.read("ours.xyz"), ase.io.read("theirs.xyz")
    assert Path("ours.xyz").read_text().splitlines()[2:] == Path("theirs.xyz").read_text().splitlines()[2:]
    assert_allclose(ours.cell, theirs.cell)
    assert {key: ours.info[key] for key in theirs.info} == pytest.approx(theirs.info)


LOCAL = """group some id 2:12
compute b {group} property/local btype batom1 batom2
compute a {group} property/local aatom1 aatom2 aatom3 atype
compute d {group} property/local datom1 datom2 datom3 datom4 dtype
compute i all property/local iatom1 iatom2 iatom3 iatom4 itype
variable r internal 0
variable square equal v_r^2
compute m {group} bond/local dist engpot force fx fy fz engtrans {motion} v_square set dist r
compute length {group} bond/local dist
dump b all local 3 {name}.b index c_b[*] c_m[*] c_length
dump_modify b label BONDS format float %.15g
dump a all local 3 {name}.a c_a[*]
dump d all local 3 {name}.d c_d[*]
dump i all local 3 {name}.i index c_i[2*4]
fix h all ave/histo 1 3 3 0.5 1.5 5 c_length mode vector kind local file {name}.histogram
compute mean all reduce avesq c_m[1] c_m[2] {inputs}
compute most all reduce max c_m[1] c_b[2] replace 2 1 {inputs}
fix t all ave/time 3 1 3 c_mean[*] c_most[*] file {name}.reduced format " %.15g"
run 6
"""


@pytest.mark.parametrize(
    ("group", "bonds", "motion"),
    [
        # Only for bonds that cross no face does lmp split the motion along the bond itself.
        ("all", "displace_atoms all move -4 -5.5 -6.5\n", "engvib engrot omega velvib"),
        ("some", "bond_style hybrid harmonic morse\nbond_coeff 1 harmonic 3 1\nbond_coeff 2 morse 2 1.5 0.9\n", ""),
    ],
)
def test_local_values_are_those_of_lmp(group, bonds, motion):
    # Only newer releases know, and need, `inputs local`.
    theirs = (
        MOLECULES
        + bonds
        + 'variable inputs string " "\nif "$(version) > 20230801" then "variable inputs string \'inputs local\'"\n'
    )
    lmp(theirs + LOCAL.format(group=group, motion=motion, name="theirs", inputs="${inputs}"))
    run(MOLECULES + bonds + LOCAL.format(group=group, motion=motion, name="ours", inputs="inputs local"))
    for kind in "badi":
        for (heading, rows), (expected_heading, expected) in zip(
            dump_frames(f"ours.{kind}"), dump_frames(f"theirs.{kind}"), strict=True
        ):
            assert [line.split() for line in heading] == [line.split() for line in expected_heading]
            # The rows of lmp come in the order in which it happens to store the atoms.
            first = int("index" in heading[-1])
            assert_array_equal(rows[:, :first], expected[:, :first])
            assert_allclose(
                sorted(rows[:, first:].tolist()), sorted(expected[:, first:].tolist()), rtol=1e-9, atol=1e-11
            )
    ours, theirs = (np.loadtxt(f"{name}.histogram", usecols=range(4)) for name in ["ours", "theirs"])
    assert_array_equal(ours, theirs)
    assert_allclose(np.loadtxt("ours.reduced"), np.loadtxt("theirs.reduced"), rtol=1e-9)


def test_the_check_passes_local_values_in_later_runs():
    script = LOCAL.format(group="some", motion="omega", name="ours", inputs="") + "thermo_style custom c_mean[2]\nrun 6"
    Path("in.test").write_text(MOLECULES + "run 1\n" + script)
    lockstep("check", "-in", "in.test")


def test_the_motion_of_bonds_does_not_depend_on_the_faces():
    script = "compute m all bond/local engvib engrot omega velvib\nwrite_dump all local {} c_m[*]\n"
    run(
        MOLECULES + script.format("across") + "displace_atoms all move -4 -5.5 -6.5\nwrite_dump all local within c_m[*]"
    )
    assert Path("across").read_text() == Path("within").read_text()


def test_local_bond_energies_add_up_while_fix_adapt_changes_them():
    script = """delete_bonds all bond 2
variable k equal 30+step
fix change all adapt 1 bond harmonic k 1 v_k
compute p all property/local btype
compute m all bond/local engpot dist dx dy dz
compute sum all reduce sum c_m[1]
dump b all local 4 b.dump c_p c_m[*]
dump_modify b format float %.17g
thermo_style custom ebond c_sum
thermo 2
run 4"""
    run(MOLECULES + script, "--thermo-csv", "t.csv")
    table = np.loadtxt("t.csv", delimiter=",", skiprows=1)
    assert_allclose(table[:, 0], table[:, 1], rtol=1e-12)
    rows = dump_frames("b.dump")[1][1]
    assert list(rows[:, 0]) == [1, 1, -2, 1, -2, 1]
    assert_allclose(np.linalg.norm(rows[:, 3:], axis=1), rows[:, 2])


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("dump a all dcd 1 a.dcd.gz", "cannot be compressed"),
        ("dump a all gsd 1 a.gsd\ndump_modify a append yes", "do not support `append yes`"),
        ("dump a all atom 1 a\ndump_modify a unwrap yes", "belongs to dump style dcd"),
        ("dump a all atom 1 a.gz\ndump_modify a compression_level 10", "from -1 to 9, not 10"),
        ("dump a all dcd 1 a\nrun 0\ngroup g id 1\ndelete_atoms group g bond yes\nrun 1", "began with 8 atoms"),
        ("compute k all ke/atom\ndump a all local 1 a c_k", "has no local values"),
        ("compute b all property/local btype atype", "have different rows"),
        ("compute b all bond/local dist force\ndump a all local 1 a c_b", "has c_b[1] to c_b[2]"),
        (
            "compute b all bond/local dist\ncompute a all property/local atype\nwrite_dump all local a c_b c_a",
            "has 2 rows",
        ),
    ],
)
def test_refusals(lines, message):
    assert message in run(MOLECULES + lines, status=None).stderr
