"""Objects give the bits of the script lines that they stand for."""

import math
import random
import struct
from pathlib import Path

import numpy as np
import pytest

import lockstep as ls
from lockstep import angle, bond, compute, dihedral, fix, improper, output, pair

MIXTURE = """
atom_style charge
lattice fcc 0.8
region cell block 0 4 0 4 0 4
create_box 2 cell
create_atoms 1 box
set type 1 type/ratio 2 0.25 11
set type 1 charge 0.25
set type 2 charge -0.75
mass * 1
velocity all create 1.0 5
"""
LIQUID = MIXTURE + "pair_style lj/cut 2.5\npair_coeff * * 1 1\ngroup some type 2\n"

PAIRS = [
    (
        pair.LJ(
            epsilon={(1, 1): 1, (2, 1): 1.5, (2, 2): 0.5},
            sigma={(1, 1): 1, (1, 2): 0.8, (2, 2): 0.88},
            cutoff={(1, 1): 2.5, (1, 2): 2, (2, 2): 2.2},
            shift=True,
        ),
        "lj/cut 2.5; 1 1 1 1 2.5; 1 2 1.5 0.8 2; 2 2 0.5 0.88 2.2\npair_modify shift yes",
    ),
    (
        pair.LJ(epsilon=1 / 3, sigma={(1, 1): 1, (2, 2): 0.8}, cutoff=2.5, mix="arithmetic", tail=True),
        "lj/cut 2.5; 1 1 $(1/3) 1; 2 2 $(1/3) 0.8\npair_modify mix arithmetic tail yes",
    ),
    (pair.ForceShiftedLJ(epsilon=0.7, sigma=0.9, cutoff=2), "lj/smooth/linear 2; * * 0.7 0.9"),
    (pair.ExpandedLJ(epsilon=0.7, sigma=0.9, delta=0.1, cutoff=2), "lj/expand 2; * * 0.7 0.9 0.1"),
    (pair.Mie(epsilon=0.7, sigma=0.9, n=14, m=7, cutoff=2), "mie/cut 2; * * 0.7 0.9 14 7"),
    (pair.Morse(d0=0.7, alpha=3, r0=1.1, cutoff=2), "morse 2; * * 0.7 3 1.1"),
    (pair.Buckingham(a=900, rho=0.2, c=0.5, cutoff=2), "buck 2; * * 900 0.2 0.5"),
    (pair.Yukawa(a=5, kappa=1.5, cutoff=2), "yukawa 1.5 2; * * 5"),
    (pair.Gauss(a=-5, b=2, cutoff=2), "gauss 2; * * -5 2"),
    (pair.Soft(a=5, cutoff=1.5), "soft 1.5; * * 5"),
    (pair.Coulomb(cutoff=2), "coul/cut 2; * *"),
    (pair.DPD(a=25, gamma=4.5, temperature=1.2, cutoff=1.5, seed=9), "dpd 1.2 1.5 9; * * 25 4.5"),
    (
        pair.Formula("a * exp(-r / b)", a=2, b=0.5, cutoff={(1, 1): 2, (1, 2): 1.5, (2, 2): 2}),
        "formula a*exp(-r/b) 2; * * a=2 b=0.5; 1 2 a=2 b=0.5 1.5",
    ),
    (
        pair.Overlay(
            pair.LJ(epsilon=1, sigma=1, cutoff=2, shift=True),
            pair.Coulomb(cutoff=2.5, kappa=1.5),
            pair.LJ(epsilon={(1, 2): 0.3}, sigma=0.9, cutoff=1.8),
        ),
        "hybrid/overlay lj/cut 2 coul/debye 1.5 2.5 lj/cut 1.8; * * lj/cut 1 1 1; * * coul/debye; 1 2 lj/cut 2 0.3 0.9"
        "\npair_modify pair lj/cut 1 shift yes",
    ),
]
FIXES = [
    (fix.NVE(limit=0.002), "all nve/limit 0.002"),
    (fix.NVT(temperature=(1, 2), damping=0.5, group="some"), "some nvt temp 1 2 0.5"),
    (
        fix.NPT(temperature=1.2, damping=0.5, pressure=(1, 3), pressure_damping=2, mode="aniso"),
        "all npt temp 1.2 1.2 0.5 aniso 1 3 2",
    ),
    (fix.Brownian(temperature=0.5, friction=300, seed=4), "all brownian 0.5 4 gamma_t 300"),
]
FORCES = [
    (fix.Langevin(temperature=(1, 2), damping=0.5, seed=4), "all langevin 1 2 0.5 4"),
    (fix.CSVR(temperature=2, damping=0.5, seed=4), "all temp/csvr 2 2 0.5 4"),
    (fix.AddForce(0.1, 0, -0.2, group="some"), "some addforce 0.1 0 -0.2"),
    (fix.SetForce(None, 0, 0.5), "all setforce NULL 0 0.5"),
    (fix.Fix("viscous", 0.3, "scale", 2, 4.0), "all viscous 0.3 scale 2 4"),
]
LINKS = [
    (bond.Harmonic(k={1: 30, 2: 50}, r0=1.1), "bond harmonic; 1 30 1.1; 2 50 1.1"),
    (bond.FENE(k=30, r0=1.9, epsilon=0.8, sigma=0.9), "bond fene; * 30 1.9 0.8 0.9"),
    (bond.Morse(d0=4, alpha=2, r0=1.1), "bond morse; * 4 2 1.1"),
    (bond.Formula("k * (r - r0)^4", k=90, r0=1.1), "bond formula k*(r-r0)^4; * k=90 r0=1.1"),
    (angle.Harmonic(k=5, theta0=110), "angle harmonic; * 5 110"),
    (angle.Cosine(k=2), "angle cosine; * 2"),
    (angle.CosineSquared(k=5, theta0=110), "angle cosine/squared; * 5 110"),
    (angle.Formula("k*cos(3*theta)", k=2), "angle formula k*cos(3*theta); * k=2"),
    (dihedral.Harmonic(k=2, d=-1, n=3), "dihedral harmonic; * 2 -1 3"),
    (dihedral.OPLS(k1=1, k2=2, k3=3, k4=4), "dihedral opls; * 1 2 3 4"),
    (improper.Harmonic(k=2, chi0=30), "improper harmonic; * 2 30"),
    (improper.CVFF(k=2, d=-1, n=2), "improper cvff; * 2 -1 2"),
]


def outcome(start, *steps):
    with ls.Simulation(device="cpu") as simulation:
        simulation.script(start)
        for step in steps:
            simulation.script(step) if isinstance(step, str) else simulation.add(step)
        simulation.run(10)
        return simulation.state_hash, simulation.evaluate("pe"), simulation.evaluate("press")


def potential_lines(kind, text):
    style, *rows = text.split("; ")
    return "\n".join([f"{kind}_style {style}", *(f"{kind}_coeff {row}" for row in rows)])


def test_a_melt_has_the_hash_of_the_program(melt, hash_of):
    simulation = melt()
    simulation.timestep = 0.004
    simulation.run(50)
    assert simulation.state_hash == hash_of("""
        lattice fcc 0.85
        region cell block 0 4 0 4 0 4
        create_box 1 cell
        create_atoms 1 box
        mass 1 1
        velocity all create 1.5 7 dist gaussian
        pair_style lj/cut 2.5
        pair_coeff 1 1 1 1
        fix 1 all nve
        fix langevin all langevin 1.5 0.5 1.0 3
        timestep 0.004
        run 50
        """)


@pytest.mark.parametrize(("potential", "lines"), PAIRS)
def test_pairs(potential, lines):
    assert outcome(MIXTURE, potential, fix.NVE()) == outcome(MIXTURE, potential_lines("pair", lines), "fix 1 all nve")


def test_a_metal():
    path = Path("/usr/share/lammps/potentials/Cu_mishin1.eam.alloy")
    if not path.exists():
        pytest.skip("LAMMPS's potentials are not installed")
    start = "units metal\nlattice fcc 3.5\nregion c block 0 4 0 4 0 4\ncreate_box 1 c\ncreate_atoms 1 box"
    lines = potential_lines("pair", f"eam/alloy; * * {path} Cu")
    assert outcome(start, pair.EAM(path, ["Cu"]), fix.NVE()) == outcome(start, lines, fix.NVE())


@pytest.mark.parametrize(("integrator", "line"), FIXES)
def test_integrators(integrator, line):
    assert outcome(LIQUID, integrator) == outcome(LIQUID, f"fix {integrator.id} {line}")


@pytest.mark.parametrize(("force", "line"), FORCES)
def test_thermostats_and_forces(force, line):
    assert outcome(LIQUID, fix.NVE(), force) == outcome(LIQUID, fix.NVE(), f"fix {force.id} {line}")


@pytest.mark.filterwarnings("ignore:there are bonds but no")
@pytest.mark.parametrize(("potential", "lines"), LINKS)
def test_links(potential, lines):
    with ls.Simulation() as chain:
        places = [[1, 1, 1], [2, 1.2, 1], [2.3, 2.1, 1.2], [3.2, 2.2, 1.8]]
        chain.load_arrays(
            places,
            9,
            bonds={1: [[0, 1], [2, 3]], 2: [[1, 2]]},
            angles=[[0, 1, 2]],
            dihedrals=[[0, 1, 2, 3]],
            impropers=[[0, 1, 2, 3]],
        )
        chain.command("write_data", "chain.data")
    start = "atom_style molecular\nread_data chain.data\npair_style soft 2.5\npair_coeff * * 1\nfix 1 all nve"
    start += "".join(f"\n{kind}_style zero\n{kind}_coeff *" for kind in ("bond", "angle", "dihedral", "improper"))
    script = potential_lines(*lines.split(" ", 1)) + "\nspecial_bonds lj 0 0.5 1"
    assert outcome(start, potential, bond.Special(0, 0.5, 1)) == outcome(start, script)


def test_floats_arrive_with_all_their_bits():
    generator = random.Random(1)
    simulation = ls.Simulation()
    numbers = [struct.unpack("d", generator.randbytes(8))[0] for _ in range(200)]
    for number in [*filter(math.isfinite, numbers), 5e-324, 0.1 + 0.2, np.float32(0.1), np.float64(1 / 3)]:
        simulation.command("variable", "x", "internal", number)
        assert simulation.evaluate("v_x").hex() == float(number).hex()


def test_any_text_stays_one_plain_word():
    generator = random.Random(2)
    driver = ls.Simulation(variables={"a": "expanded"})
    driver.load_arrays([[0, 0, 0]], 3)
    pieces = [" ", "'", '"', "#", "$a", "${a}", "$(1+1)", "&", ";", "\\", "é", "x", "''", '""', "quit"]
    written = set()
    for _ in range(300):
        name = "".join(generator.choices(pieces, k=generator.randint(1, 6)))
        try:
            driver.command("write_data", name)
            written.add(name)
        except ValueError:
            assert "'" in name
            assert '"' in name
    assert len(written) > 200
    assert {path.name for path in Path().iterdir()} == written


@pytest.mark.parametrize("text", ["a\nprint x file made", "a\rprint x file made", "a\0"])
def test_a_line_break_makes_no_second_command(crystal, text):
    simulation = crystal()
    for attempt in (lambda: simulation.command("write_data", text), lambda: simulation.add(fix.NVE(group=text))):
        with pytest.raises(ValueError, match="control character"):
            attempt()
    assert not list(Path().iterdir())


def test_a_string_cannot_add_keywords(crystal):
    with pytest.raises(ls.Error, match=r"`0\.5 drag 3`"):
        crystal().add(fix.NVT(temperature=1, damping="0.5 drag 3"))


def test_the_log_is_a_script_of_what_was_done(melt, hash_of):
    with melt(log="melt.log") as simulation:
        simulation.run(20)
        expected = simulation.state_hash
    log = Path("melt.log").read_text()
    commands = "units dimension lattice region create_box create_atoms mass velocity pair_style pair_coeff fix run"
    assert log.endswith(f"State hash: {expected}\n")
    assert hash_of("\n".join(line for line in log.splitlines() if line.split(" ")[0] in commands.split())) == expected


def test_nothing_is_replaced_unasked(melt):
    simulation = melt()
    with pytest.raises(ls.Error, match="Overlay"):
        simulation.add(pair.Soft(a=1, cutoff=1))
    with pytest.raises(ls.Error, match="fix `nve` already"):
        simulation.add(fix.NVE())
    with pytest.raises(AttributeError):
        simulation.timestepp = 0.1
    with pytest.raises(AttributeError, match="cannot be changed"):
        fix.NVT(temperature=1, damping=1).temperature = 2


def test_removal_undoes(crystal):
    plain, changed = crystal(), crystal()
    extras = [pair.LJ(epsilon=2, sigma=1, cutoff=2, shift=True), fix.AddForce(1, 0, 0), compute.MSD()]
    extras += [output.Thermo("pe", every=1), output.Dump("gone.dump", every=1), output.Callback(pytest.fail, every=1)]
    for extra in extras:
        changed.remove(changed.add(extra))
    for simulation in (plain, changed):
        simulation.add(pair.LJ(epsilon=1, sigma=1, cutoff=2.5))
        simulation.add(fix.NVE())
        simulation.run(5)
    assert changed.state_hash == plain.state_hash
    np.testing.assert_equal(changed.thermo, plain.thermo)
    assert not Path("gone.dump").exists()
    with pytest.raises(ValueError, match="not in this simulation"):
        changed.remove(extras[1])


@pytest.mark.parametrize(
    ("potential", "message"),
    [
        (pair.LJ(epsilon={(1, 1): 1, (1, 2): 1}, sigma={(1, 1): 1}, cutoff=2), r"`sigma` has no value for \(1, 2\)"),
        (pair.LJ(epsilon={(2, 1): 1, (1, 2): 2}, sigma=1, cutoff=2), "two values"),
        (pair.LJ(epsilon={("A", "A"): 1}, sigma=1, cutoff=2), "no atom type 'A'"),
        (pair.LJ(epsilon={1: 1}, sigma=1, cutoff=2), "two types"),
    ],
)
def test_faulty_tables(crystal, potential, message):
    with pytest.raises(ValueError, match=message):
        crystal().add(potential)
