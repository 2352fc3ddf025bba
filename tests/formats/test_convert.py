"""`lockstep convert`, with what ASE, gsd and MDAnalysis read and write."""

import random
import subprocess
from pathlib import Path

import ase
import ase.build
import ase.io
import ase.units
import gsd.hoomd
import MDAnalysis
import numpy as np
import pytest
from formats_program import (
    CHARGES,
    EDGES,
    LINKS,
    LOCKSTEP,
    MASSES,
    MOLECULES,
    TYPES,
    UNWRAPPED,
    VELOCITIES,
    lockstep,
    refusal,
    run,
)
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")


def convert(*arguments):
    """Gives the warnings."""
    return lockstep("convert", *arguments).stderr


def sections(path):
    parts = Path(path).read_text().strip().split("\n\n")
    first = next(index for index, part in enumerate(parts) if index > 0 and part[0].isupper())
    return {
        name.split()[0]: np.loadtxt(rows.splitlines(), ndmin=2)
        for name, rows in zip(parts[first::2], parts[first + 1 :: 2], strict=True)
    }


def test_data_survives_gsd():
    assert convert("chains.data", "plain.data") == ""
    assert convert("chains.data", "a.gsd") == "WARNING: a GSD file holds 32-bit numbers, with about 7 digits\n"
    assert convert("a.gsd", "back.data") == ""
    before, after = sections("plain.data"), sections("back.data")
    assert before.keys() == after.keys() == {"Masses", "Atoms", "Velocities", *LINKS}
    for name, rows in before.items():
        assert_allclose(after[name], rows, atol=1e-6)
    assert_allclose(after["Atoms"][:, 4:7] + after["Atoms"][:, 7:] @ EDGES, UNWRAPPED, atol=1e-5)
    universe = MDAnalysis.Universe("back.data", atom_style="id resid type charge x y z")
    assert (len(universe.bonds), len(universe.impropers), len(universe.residues)) == (6, 1, 2)
    assert ase.io.read("back.data", format="lammps-data").get_chemical_formula() == "C4O4"


def test_extxyz_keeps_every_bit_of_the_atoms_and_names_what_it_lacks():
    convert("chains.data", "plain.data")
    warnings = convert("chains.data", "a.xyz.gz")
    assert "cannot hold the 6 bonds" in warnings
    assert "cannot hold the 5 angles, dihedrals and impropers" in warnings
    atoms = ase.io.read("a.xyz.gz")
    assert_allclose(atoms.positions + atoms.arrays["image"] @ atoms.cell, UNWRAPPED)
    assert_array_equal(atoms.get_initial_charges(), CHARGES)
    assert_array_equal(atoms.get_masses(), [MASSES[kind - 1] for kind in TYPES])
    assert convert("a.xyz.gz", "back.data") == ""
    for name, rows in sections("back.data").items():
        assert_array_equal(rows, sections("plain.data")[name])


def test_a_crystal_from_ase_is_turned_and_keeps_its_distances_and_heat():
    atoms = ase.build.bulk("NaCl", "rocksalt", 5.6).repeat(2)
    atoms.rattle(0.1)
    atoms.set_velocities(np.random.default_rng(1).normal(0, 0.01, (16, 3)))
    atoms.new_array("colour", np.arange(16))
    ase.io.write("a.extxyz", [ase.build.bulk("Cu"), atoms])
    warnings = convert("a.extxyz", "a.data")
    for part in ["turned", "not read: colour", "last of 2 frames", "velocities in units metal"]:
        assert part in warnings
    back = ase.io.read("a.data", format="lammps-data")
    assert back.get_chemical_symbols() == atoms.get_chemical_symbols()
    assert_allclose(back.get_all_distances(mic=True), atoms.get_all_distances(mic=True), atol=1e-6)
    assert_allclose(back.get_velocities() @ back.cell.T, atoms.get_velocities() @ atoms.cell.T, atol=1e-7)
    assert "1 atoms" in lockstep("convert", "a.extxyz", "first.data", "--frame", "0").stdout


def test_masses_are_those_of_the_elements():
    atoms = ase.Atoms(numbers=range(1, 93), positions=np.arange(276).reshape(92, 3) - 50.0)
    ase.io.write("a.xyz", atoms, format="xyz")
    assert "cannot hold the boundaries ff ff ff" in convert("a.xyz", "a.data")
    assert_array_equal(sections("a.data")["Masses"][:, 1], atoms.get_masses())
    assert_array_equal(sections("a.data")["Atoms"][:, 2:5], atoms.positions)


def hoomd_frame(count):
    frame = gsd.hoomd.Frame()
    frame.configuration.box = [4, 6, 0, 0.5, 0, 0]
    frame.configuration.step = 100 * count
    frame.particles.N = count
    frame.particles.types = ["A", "big one", "unused"]
    frame.particles.typeid = np.arange(count) % 2
    frame.particles.mass = 1 + frame.particles.typeid
    frame.particles.position = np.outer(np.arange(count) / 3, [1, -0.5, 0])
    frame.bonds.N = 2
    frame.bonds.types = ["backbone"]
    frame.bonds.group = [[0, 1], [2, 1]]
    return frame


@pytest.mark.parametrize("precision", ["single", "double"])
def test_frames_from_gsd_fall_back_on_the_first(precision):
    first, second, third = hoomd_frame(3), hoomd_frame(3), hoomd_frame(4)
    first.particles.velocity = [[1, 2, 0]] * 3
    second.particles.image = [[1, -2, 0]] * 3
    second.particles.body = [0, 0, 0]
    with gsd.hoomd.open("a.gsd", "w", precision=precision) as trajectory:
        trajectory.extend([first, second, third])
    with gsd.hoomd.open("a.gsd") as trajectory:
        for number, frame in enumerate(trajectory):
            warnings = convert("a.gsd", "a.data", "--frame", number)
            found = sections("a.data")
            assert_array_equal(found["Atoms"][:, 3:], np.hstack([frame.particles.position, frame.particles.image]))
            assert_array_equal(found["Velocities"][:, 1:], frame.particles.velocity)
            assert found["Bonds"].tolist() == [[1, 1, 1, 2], [2, 1, 3, 2]]
            assert ("not read: particles/body" in warnings) == (number == 1)
    assert "the dimension, 2" in warnings
    assert "the names of the types of bonds" in warnings
    assert "-3.5 0.5 xlo xhi\n-3 3 ylo yhi\n-0.5 0.5 zlo zhi\n3 0 0 xy" in Path("a.data").read_text()
    assert "2 2 # big_one" in Path("a.data").read_text()
    run("dimension 2\natom_style bond\nread_data a.data")


@pytest.mark.parametrize("style", ["atomic", "charge", "full"])
def test_data_from_ase(style):
    atoms = ase.build.bulk("Ar", cubic=True)
    atoms.set_initial_charges([0.5, -0.5, 0.25, 0])
    ase.io.write("a.lmp", atoms, format="lammps-data", atom_style=style, masses=True)
    Path("bare.lmp").write_text(Path("a.lmp").read_text().replace(f"Atoms # {style}", "Atoms"))
    convert("bare.lmp", "a.xyz")
    back = ase.io.read("a.xyz")
    assert back.get_chemical_formula() == "Ar4"
    assert_allclose(back.positions, atoms.positions)
    assert_array_equal(back.get_initial_charges(), atoms.get_initial_charges() * (style != "atomic"))


def test_files_from_mdanalysis():
    universe = MDAnalysis.Universe("chains.data", atom_style="id resid type charge x y z")
    universe.add_TopologyAttr("names", ["CO"[kind - 1] for kind in TYPES])
    for name in ["theirs.data", "theirs.xyz", "theirs.dcd"]:
        universe.atoms.write(name)
    convert("theirs.data", "a.gsd")
    with gsd.hoomd.open("a.gsd") as trajectory:
        frame = trajectory[0]
    places = frame.particles.position + frame.particles.image @ EDGES + frame.log["box_centre"]
    assert_allclose(places, UNWRAPPED, atol=1e-5)
    assert_allclose(frame.particles.velocity, VELOCITIES, atol=1e-6)
    assert_allclose(frame.particles.charge, CHARGES, atol=1e-6)
    assert_allclose(frame.particles.mass, universe.atoms.masses, rtol=1e-6)
    assert sorted(np.sort(frame.bonds.group).tolist()) == sorted(universe.bonds.indices.tolist())
    run(MOLECULES.replace("chains.data", "theirs.data") + "run 2")

    convert("theirs.xyz", "a.data")
    assert_allclose(sections("a.data")["Atoms"][:, 1:5], np.column_stack([TYPES, UNWRAPPED]), atol=1e-5)
    assert "is a DCD file" in refusal("convert", "theirs.dcd", "a.data")


def test_the_title_gives_the_step_and_the_units():
    text = Path("chains.data").read_text().replace("Chains", "Chains, timestep\u00a0= 70, units =\treal")
    Path("a.data").write_text(text, encoding="utf-8", newline="\r\n")
    convert("a.data", "a.xyz")
    info = ase.io.read("a.xyz").info
    assert (info["Timestep"], info["Units"]) == (70, "real")


def test_a_frame_of_a_dump():
    run(MOLECULES + "dump a all custom 2 a.zst id type xsu ysu zsu q mol\ndump_modify a format float %.17g\nrun 4")
    assert "not read: mol" in convert("a.zst", "a.data", "--frame", "-3")
    rows = sections("a.data")["Atoms"]
    assert_allclose(rows[:, 3:6] + rows[:, 6:] @ EDGES, UNWRAPPED)
    assert_array_equal(rows[:, 1:3].T, [TYPES, CHARGES])


def test_the_network_runs_alike_after_a_round_trip():
    grid = np.mgrid[0:3, 0:3, 0:3].reshape(3, -1).T[:, ::-1] * 2.0 + 0.5
    np.savetxt("start.dat", np.hstack([grid, np.random.default_rng(2).normal(0, 1, (27, 3))]))
    assert "no bonds" in convert("start.dat", "none.data", "--box", 6)
    assert convert("start.dat", "a.data", "--box", 6, "--num-nn", 6) == ""
    assert len(sections("a.data")["Bonds"]) == 81
    result = lockstep("convert", "a.data", "back.dat", "--to", "table")
    assert (result.stdout, result.stderr) == ("Wrote back.dat: dim 3, N 27, num_nn 6, box 6\n", "")
    arguments = ["out", "3", "27", "6", "1", "5", "6", "0.005", "0", "20", "20", "0", "-1"]
    hashes = [lockstep("network", name, *arguments).stdout.split()[-1] for name in ["start.dat", "back.dat"]]
    assert hashes[0] == hashes[1]


def test_a_table_names_all_that_it_lacks():
    assert "no tilts" in refusal("convert", "chains.data", "t", "--to", "table")
    run(MOLECULES + "change_box all x final -1 7 y final 0 8 xy final 0 xz final 0 yz final 0\nwrite_data cube.data")
    warnings = convert("cube.data", "t", "--to", "table")
    for part in [
        "ids",
        "atom types",
        "masses",
        "charges",
        "molecule",
        "image",
        "bond types",
        "angles",
        "shifted",
        "Bond Coeffs",
    ]:
        assert part in warnings


XYZ = '2\nLattice="4 0 0 0 4 0 0 0 4" Properties=species:S:1:pos:R:3:id:I:1\nAr 0 0 0 1\nAr 1 1 1 2\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (XYZ.replace("1 1 1", "1,5 1 1"), "in:4: a coordinate must be a finite number"),
        (XYZ.replace("1 1 1 2", "1 1 2"), "in:4: this row has 4 values for 5 columns"),
        (XYZ.replace("1 1 1 2", "1 1 1 1"), "two atoms have the id 1"),
        (XYZ.replace('0 0 4"', '0 0 -4"'), "in:2: the Lattice is left-handed"),
        (XYZ.replace("4 0 0 0", "4 0 0"), "in:2: Lattice must have 9 values"),
        ("2000000000" + XYZ[1:], "ends after 2 of the frame's 2000000000 atoms"),
        ("t\n\n1 atoms\n1 atom types\n\nAtoms\n\n1 1 1 0 0 0\n", "may be in style charge or molecular"),
        ("1 1 1 0 0 0\n", "add --box"),
        ("", "is empty"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(text, message):
    Path("in").write_text(text)
    assert message in refusal("convert", "in", "out.data")
    assert not Path("out.data").exists()


def test_bad_requests():
    assert "add --to" in refusal("convert", "chains.data", "out.dat")
    assert "both the input and the output" in refusal("convert", "chains.data", "./chains.data")
    assert "no frame 1" in refusal("convert", "chains.data", "a.gsd", "--frame", "1")


def test_a_damaged_gsd_file_is_read_or_refused():
    convert("chains.data", "a.gsd")
    whole = Path("a.gsd").read_bytes()
    Path("bad.gsd").write_bytes(whole[:-1])
    assert "cut short" in refusal("convert", "bad.gsd", "a.data")
    choose = random.Random(7)
    places = [place for place, byte in enumerate(whole) if byte != 0 and place >= 8]
    for _ in range(40):
        altered = bytearray(whole)
        altered[min(choose.choice(places) + choose.randrange(4), len(whole) - 1)] = choose.choice([0, 1, 127, 255])
        Path("bad.gsd").write_bytes(altered)
        result = subprocess.run(
            [LOCKSTEP, "convert", "bad.gsd", "a.data"], capture_output=True, check=False, timeout=60
        )
        assert result.returncode == 0 or (0 < result.returncode < 124 and b"bad.gsd" in result.stderr), result
