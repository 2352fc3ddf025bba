"""Loading, reading and setting atoms, and reading outputs."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lockstep as ls


def generator():
    return np.random.default_rng(5)


def grid(side, spacing=1.1):
    places = np.indices((side,) * 3).reshape(3, -1).T * spacing
    return places + generator().uniform(0.0, 0.1, places.shape)


def test_arrays_give_the_bits_of_a_data_file(hash_of):
    places = grid(6) - 1.0
    speeds = generator().normal(size=places.shape)
    names = generator().choice(["B", "A"], len(places))
    bonds = [[index, index + 1] for index in range(0, len(places), 2)]
    lines = ["by the test", "", "216 atoms", "108 bonds", "2 atom types", "1 bond types", ""]
    lines += [f"0 6.6 {axis}lo {axis}hi" for axis in "xyz"] + ["0.5 0 -0.25 xy xz yz", "", "Atoms", ""]
    for index, (name, place) in enumerate(zip(names, places.tolist(), strict=True)):
        lines.append(f"{index + 1} 0 {'AB'.index(name) + 1} {' '.join(map(repr, place))}")
    lines += ["", "Velocities", "", *(f"{i + 1} {x!r} {y!r} {z!r}" for i, (x, y, z) in enumerate(speeds.tolist()))]
    lines += ["", "Bonds", "", *(f"{index + 1} 1 {i + 1} {j + 1}" for index, (i, j) in enumerate(bonds))]
    Path("start.data").write_text("\n".join(lines) + "\n")

    simulation = ls.Simulation(device="cpu")
    box = ls.Box((0, 0, 0), (6.6, 6.6, 6.6), tilt=(0.5, 0, -0.25))
    simulation.load_arrays(
        np.asfortranarray(places), box, types=names, masses={"B": 2, "A": 1}, velocities=speeds, bonds={"link": bonds}
    )
    assert (simulation.box, simulation.type_names) == (box, ("A", "B"))
    assert_array_equal(simulation.links()[1], bonds)
    assert_allclose(simulation.unwrapped_positions, places, atol=1e-14)
    simulation.add(ls.pair.Soft(a={("A", "A"): 3, ("B", "B"): 7}, cutoff=1.5))
    simulation.add(ls.bond.Harmonic(k={"link": 20}, r0=1))
    simulation.add(ls.fix.NVE())
    simulation.run(20)
    assert simulation.state_hash == hash_of("""
        atom_style bond
        read_data start.data
        mass 1 1
        mass 2 2
        pair_style soft 1.5
        pair_coeff 1 1 3
        pair_coeff 2 2 7
        bond_style harmonic
        bond_coeff 1 20 1
        fix 1 all nve
        run 20
        """)


@pytest.mark.parametrize("boundary", ["p p p", "p m s"])
def test_a_data_file_loads_as_by_read_data(boundary):
    with ls.Simulation() as source:
        source.load_arrays(grid(4), 4.4, velocities=generator().normal(size=(64, 3)), charges=0.5, bonds=[[0, 1]])
        source.script("reset_timestep 70\nwrite_data start.data")
    outcomes = []
    for by_script in (True, False):
        simulation = ls.Simulation()
        simulation.script(f"boundary {boundary}\npair_style coul/cut 2")
        if by_script:
            simulation.script("atom_style full\nread_data start.data")
        else:
            simulation.load_file(Path("start.data"))
        simulation.script("pair_coeff * *\nbond_style zero\nbond_coeff *\nfix 1 all nve\nrun 1")
        outcomes.append((simulation.state_hash, simulation.box, simulation.step))
    assert outcomes[0] == outcomes[1]


def test_gsd_files_in_both_directions():
    hoomd = pytest.importorskip("gsd.hoomd")
    places = np.float32(grid(4) - 2.2)
    with hoomd.open("start.gsd", "w") as file:
        for step in (100, 200):
            frame = hoomd.Frame()
            frame.configuration.step, frame.configuration.box = step, [4.5, 4.5, 4.5, 0, 0, 0]
            frame.particles.N, frame.particles.position = 64, places + np.float32(step / 4000)
            frame.particles.types, frame.particles.typeid = ["tail", "head"], np.arange(64) % 2
            frame.particles.mass = 1 + frame.particles.typeid
            frame.bonds.N, frame.bonds.types, frame.bonds.group = 2, ["spine"], [[0, 1], [3, 2]]
            file.append(frame)
    with ls.Simulation() as simulation:
        with pytest.raises(ls.Error, match="no frame 2"):
            simulation.load_file("start.gsd", frame=2)
        simulation.load_file("start.gsd", frame=0)
        assert (simulation.step, simulation.type_names) == (100, ("tail", "head"))
        assert_array_equal(simulation.positions, places + np.float32(0.025))
        assert_array_equal(simulation.masses, simulation.types)
        simulation.add(ls.pair.Soft(a={("head", "head"): 5, ("tail", "tail"): 1}, cutoff=1.5))
        simulation.add(ls.bond.Harmonic(k={"spine": 10}, r0=1))
        simulation.add(ls.fix.NVE())
        for name in ("end.gsd", "end.xyz", "end.dcd"):
            simulation.add(ls.output.Dump(name, every=10))
        simulation.run(20)
        positions = simulation.positions
    with hoomd.open("end.gsd") as file:
        assert (len(file), file[-1].particles.types) == (3, ["tail", "head"])
        assert file[-1].bonds.group.tolist() == [[0, 1], [3, 2]]
        assert_array_equal(file[-1].particles.position, np.float32(positions))
    assert Path("end.dcd").read_bytes()[4:8] == b"CORD"
    again = ls.Simulation()
    with pytest.warns(ls.SimulationWarning, match="not read: forces"):
        again.load_file("end.xyz")
    assert_allclose(again.positions, positions, atol=1e-5)
    walled = ls.Simulation()
    walled.script("boundary p p f")
    with pytest.raises(ls.Error, match="change_box"):
        walled.load_file("end.gsd")


def test_arrays_are_those_of_a_dump_in_id_order(melt):
    simulation = melt()
    simulation.script("delete_atoms random fraction 0.2 yes all NULL 4 compress no")
    energies = simulation.add(ls.compute.Compute("pe/atom"))
    stresses = simulation.add(ls.compute.Compute("stress/atom", None))
    simulation.run(60)
    columns = "id type ix iy iz x y z vx vy vz fx fy fz xu yu zu mass c_pe_atom c_stress_atom[*]"
    simulation.script(f"write_dump all custom end.dump {columns} modify sort id format float %.17g")
    names = ["ids", "types", "images", "positions", "velocities", "forces", "unwrapped_positions", "masses"]
    arrays = [getattr(simulation, name) for name in names] + [*map(simulation.per_atom, (energies, stresses))]
    assert_array_equal(np.column_stack(arrays), np.loadtxt("end.dump", skiprows=9))
    assert simulation.ids.dtype == np.int64
    assert simulation.ids[-1] > simulation.atom_count


def test_global_outputs(melt):
    simulation = melt()
    msd, rdf = simulation.add(ls.compute.MSD()), simulation.add(ls.compute.RDF(20))
    kinetic = simulation.add(ls.compute.Compute("ke"))
    start = simulation.unwrapped_positions
    simulation.script("fix saved all ave/time 30 1 30 c_rdf[*] mode vector file rdf.txt format ' %.17g'")
    simulation.run(30)
    assert_allclose(simulation.vector(msd)[:3], ((simulation.unwrapped_positions - start) ** 2).mean(0), rtol=1e-12)
    assert simulation.scalar(kinetic) == pytest.approx(0.5 * (simulation.velocities**2).sum(), rel=1e-13)
    assert_array_equal(simulation.array(rdf), np.loadtxt(Path("rdf.txt").read_text().splitlines()[-20:])[:, 1:])
    with pytest.raises(ls.Error, match="has a vector"):
        simulation.array(msd)
    with pytest.raises(ls.Error, match="did you mean `mass`"):
        simulation.per_atom("masss")


def test_reading_changes_nothing(melt):
    def read(simulation):
        simulation.positions, simulation.velocities = simulation.positions, simulation.velocities
        return simulation.forces, simulation.evaluate("press"), simulation.per_atom("c_pe_atom"), simulation.box

    plain, watched = melt(), melt()
    plain.run(40)
    watched.add(ls.compute.Compute("pe/atom"))
    for _ in range(4):
        read(watched)
        watched.run(10, ramp=(0, 40))
    assert watched.state_hash == plain.state_hash
    assert_array_equal(watched.forces, plain.forces)


def test_setting_gives_the_bits_of_the_set_command(melt):
    by_array, by_script = melt(), melt()
    for simulation in (by_array, by_script):
        simulation.run(10)
    by_array.positions = by_array.positions + np.array([3.0, 0, 0])
    by_array.velocities = -by_array.velocities
    by_script.script("variable moved atom x+3\nset group all x v_moved")
    by_script.script("\n".join(f"variable b{c} atom -v{c}\nset group all v{c} v_b{c}" for c in "xyz"))
    assert by_array.images[:, 0].sum() > 50
    for simulation in (by_array, by_script):
        simulation.run(10)
    assert by_array.state_hash == by_script.state_hash


def test_a_new_box_and_stretched_positions_are_a_remap(melt):
    by_array, by_script = melt(), melt()
    for simulation in (by_array, by_script):
        simulation.run(30)
    side, places = by_array.box.lengths[0], by_array.unwrapped_positions
    by_array.box = box = ls.Box((0, 0, 0), (2 * side, side, side), tilt=(0.25 * side, 0, 0))
    assert by_array.box == box
    by_array.unwrapped_positions = places @ np.array([[2, 0, 0], [0.25, 1, 0], [0, 0, 1]])
    by_script.script(f"change_box all triclinic x final 0 {2 * side} xy final {0.25 * side} remap units box")
    assert by_script.images.any()
    assert_allclose(by_array.unwrapped_positions, by_script.unwrapped_positions, atol=1e-5)
    assert by_array.evaluate("pe") == pytest.approx(by_script.evaluate("pe"), rel=1e-5)
    by_array.box = 20
    assert by_array.box == ls.Box((0, 0, 0), (20, 20, 20))


def test_a_flat_box_keeps_its_boundaries_unless_given_others():
    simulation = ls.Simulation(dimension=2)
    walled = ls.Box((0, 0, -0.5), (4, 4, 0.5), boundary=("p", "f", "p"))
    simulation.load_arrays([[3.5, 1]], walled)
    simulation.box = (3, 5)
    assert simulation.box == ls.Box((0, 0, -0.5), (3, 5, 0.5), boundary=walled.boundary)
    assert (simulation.positions.tolist(), simulation.images.tolist()) == ([[0.5, 1, 0]], [[1, 0, 0]])
    simulation.box = tilted = ls.Box((0, 0, -0.5), (3, 5, 0.5), tilt=(1, 0, 0))
    assert simulation.box == tilted


@pytest.mark.parametrize("style", ["atomic", "sphere"])
def test_setting_masses(style):
    simulation = ls.Simulation()
    simulation.script(f"atom_style {style}\nregion r block 0 5 0 5 0 5\ncreate_box 2 r")
    simulation.script("create_atoms 1 single 1 1 1\ncreate_atoms 2 single 2 2 2\ncreate_atoms 1 single 3 3 3")
    simulation.masses = masses = [2, 0.1, 2]
    simulation.velocities = [1, 0, 0]
    assert simulation.masses.tolist() == masses
    assert simulation.evaluate("ke*atoms") == pytest.approx(sum(masses) / 2, rel=1e-6)


def test_a_dump_named_as_a_picture_is_one():
    simulation = ls.Simulation()
    simulation.load_arrays(grid(2), 2.2, types=["Ar", "B"] * 4)
    simulation.add(ls.output.Dump("still.*.png", every=1))
    simulation.run(0)
    simulation.close()
    assert Path("still.0.png").read_bytes()[:4] == b"\x89PNG"


def test_forces_from_an_array(melt):
    simulation = melt()
    simulation.set_group("low", simulation.positions[:, 2] < 3)
    simulation.set_group("low", is_low := simulation.positions[:, 2] < 2)
    simulation.add(ls.fix.SetForce("v_push", "v_lift", None, group="low"))
    for lift in (0.25, -3.0):
        push = generator().normal(lift, size=simulation.atom_count)
        simulation.set_variable("push", push)
        simulation.set_variable("lift", lift)
        for steps in (0, 2):
            simulation.run(steps)
            assert_array_equal(simulation.forces[is_low, 0], push[is_low])
            assert_array_equal(simulation.forces[:, 1] == lift, is_low)


def test_two_dimensions():
    simulation = ls.Simulation(dimension=2)
    simulation.load_arrays([[1, 1], [3, 9]], (4, 8), velocities=[1, 0.5], charges=[1, -1], molecules=3)
    assert simulation.positions.tolist() == [[1, 1, 0], [3, 1, 0]]
    assert (simulation.charges.tolist(), simulation.molecules.tolist()) == ([1, -1], [3, 3])
    with pytest.raises(ls.Error, match="no velocity along z"):
        simulation.velocities = [0, 0, 1]
    simulation.script("clear\ndimension 2")
    simulation.load_lattice("hex", 0.9, np.array([3, 2]))
    assert simulation.atom_count == 12


@pytest.mark.parametrize(
    ("name", "value", "error", "message"),
    [
        ("positions", np.zeros((3, 256)), ValueError, r"shape \(256, 3\)"),
        ("positions", np.r_[np.ones((255, 3)), [[0, np.nan, 0]]], ls.Error, "atom 256, in row 255: `y` must be finite"),
        ("velocities", np.zeros((256, 3), complex), TypeError, "real numbers"),
        ("types", 2, ls.Error, "from 1 to 1, not 2"),
        ("images", 0.5, ls.Error, "whole number"),
        ("charges", 1.0, ls.Error, "atom_style"),
        ("forces", 0.0, AttributeError, "SetForce"),
        ("masses", np.arange(1, 257), ValueError, "differ in mass"),
        ("masses", np.nan, ValueError, "finite and above 0"),
        ("box", (5, -5, 5), ls.Error, "box"),
    ],
)
def test_a_refused_array_changes_nothing(melt, name, value, error, message):
    simulation = melt()
    before = simulation.state_hash
    with pytest.raises(error, match=message):
        setattr(simulation, name, value)
    with pytest.raises(ValueError, match="read-only"):
        simulation.positions[0] = 1
    assert simulation.state_hash == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"types": [0, 1]}, "row 0: the type must be a whole number from 1"),
        ({"types": 10**6}, "number of atom types"),
        ({"masses": [1, 2]}, "type 1 differ in mass"),
        ({"masses": -1}, "above 0"),
        ({"bonds": [[0, 2]]}, "the bond in row 0: the index of an atom must be a whole number from 0 to 1, not 2"),
        ({"bonds": [[1, 1]]}, "the bond in row 0"),
        ({"angles": [[0, 1]]}, "3 atoms in each row"),
        ({"box": -1}, "length must be finite and above 0"),
        ({"box": (1, 2)}, "3 lengths"),
        ({"box": ls.Box((0, 0, 0), (1, 1, 1), boundary=("f", "p", "p"))}, "row 1: it lies outside the box"),
        ({"positions": [1, 2, 3]}, "a row for each atom"),
    ],
)
def test_a_refused_system_leaves_room_for_another(change, message):
    simulation = ls.Simulation()
    good = {"positions": [[0, 0, 0], [2, 2, 2]], "box": 5}
    with pytest.raises((ls.Error, ValueError), match=message):
        simulation.load_arrays(**good | change)
    simulation.load_arrays(**good)
    assert simulation.atom_count == 2


def test_thermo_is_the_table_of_the_log(melt):
    pandas = pytest.importorskip("pandas")
    with melt(log="melt.log") as simulation:
        simulation.add(ls.output.Thermo("temp", "pe", every=10))
        simulation.command("thermo_modify", "format", "float", "%.17g")
        simulation.run(20)
        assert simulation.thermo["step"].tolist() == [0, 10, 20]
        simulation.run(10)
        with pytest.warns(ls.SimulationWarning, match="thermo_modify"):
            simulation.add(ls.output.Thermo("press", every=10))
        simulation.run(10)
    table = pandas.DataFrame(simulation.thermo)
    assert list(table) == ["step", "temp", "pe", "press"]
    assert table.step.tolist() == [0, 10, 20, 30, 30, 40]
    assert table.step.dtype == np.int64
    assert table.press.isna().tolist() == [True] * 4 + [False] * 2
    rows = Path("melt.log").read_text().split("Step Temp PotEng")[1].splitlines()[1:4]
    assert_array_equal(table.to_numpy()[:3, :3], np.loadtxt(rows))
    simulation.clear_thermo()
    assert simulation.thermo == {}


@pytest.mark.parametrize("periodic", [(1, 1, 1), (0, 0, 0), (1, 1, 0), (0, 1, 1), (0, 0, 1)])
def test_ase_agrees_on_the_energies(periodic):
    build = pytest.importorskip("ase.build")
    from ase.calculators.lj import LennardJones

    # The primitive cell's vectors lie along no axis.
    atoms = build.bulk("Ar", "fcc", a=5.3).repeat(4)
    atoms.symbols[::3] = "Kr"
    atoms.rattle(0.1, seed=1)
    atoms.set_velocities(generator().normal(0, 0.01, (64, 3)))
    atoms.pbc = periodic
    atoms.calc = LennardJones(epsilon=0.01, sigma=3.4, rc=5.9)
    simulation = ls.Simulation(units="metal", precision="double")
    simulation.load_ase(atoms)
    simulation.add(ls.pair.LJ(epsilon=0.01, sigma=3.4, cutoff=5.9, shift=True))
    assert [simulation.type_names[number - 1] for number in simulation.types] == list(atoms.symbols)
    assert simulation.evaluate("pe") == pytest.approx(atoms.get_potential_energy(), rel=1e-10)
    # The two have their constants from different years.
    assert simulation.evaluate("ke") == pytest.approx(atoms.get_kinetic_energy(), rel=1e-6)
    power = (simulation.forces * simulation.velocities).sum() / 98.22694788464063
    assert power == pytest.approx((atoms.get_forces() * atoms.get_velocities()).sum(), rel=1e-8)
    with pytest.raises(ValueError, match="metal"):
        ls.Simulation().load_ase(atoms)
