import numpy as np
import pytest
from network_model import Model, lattice_ties, warm_lattice
from network_program import attempt, contents, energies, network, table, write_start

# Over 100 steps. float32 forces are good to about 1e-6 of their size, and collisions amplify that.
TOLERANCE = {"double": 1e-10, "mixed": 1e-4}


def check_against_model(folder, model, rows, precision="double", first_step=0):
    last_step = first_step + 100
    options = ["--precision", precision, "--cutoff", str(model.cutoff)]
    size = {"dim": model.dim, "N": len(rows), "num_nn": model.ties.shape[1], "box": model.box}
    steps = {"dt": model.dt, "Noffset": first_step, "Nsim": last_step, "Nout": 1000, "Nadjust": model.adjust_every}
    log = network(folder, *options, T=model.temperature, k=model.k, **size, **steps)

    x, v, expected_energies = model.run(rows, first_step, last_step)
    result, dim, tolerance = table(folder, last_step), model.dim, TOLERANCE[precision]
    assert np.abs(model.nearest(result[:, :dim] - x)).max() < tolerance
    assert np.abs(result[:, 3 : 3 + dim] - v).max() < tolerance
    assert energies(log)[last_step] == pytest.approx(expected_energies, rel=tolerance)
    assert energies(log)[first_step] == pytest.approx(model.run(rows, 0, 0)[2], rel=tolerance)
    assert ((result[:, :dim] >= 0) & (result[:, :dim] < model.box)).all()
    assert dim == 3 or not result[:, [2, 5]].any()


def model_of(dim, ties, box, **changes):
    return Model(
        **{"temperature": 0.5, "k": 0.3, "dt": 0.004, "adjust_every": 25, **changes}, dim=dim, ties=ties, box=box
    )


@pytest.mark.parametrize("precision", TOLERANCE)
@pytest.mark.parametrize(("dim", "side"), [(2, 9), (3, 5)])
def test_a_lattice_follows_the_model(tmp_path, dim, side, precision):
    rows = write_start(tmp_path, warm_lattice(side, dim, 1.5))
    check_against_model(tmp_path, model_of(dim, lattice_ties(side, dim), 1.5 * side), rows, precision)


@pytest.mark.parametrize("changes", [{"adjust_every": 0}, {"cutoff": 1.3}, {"k": 0}, {"k": 40, "temperature": 2}])
def test_each_parameter_has_its_meaning(tmp_path, changes):
    check_against_model(tmp_path, model_of(3, lattice_ties(4, 3), 6, **changes), write_start(tmp_path))


def test_adjustments_follow_the_step_number_and_not_the_start(tmp_path):
    check_against_model(tmp_path, model_of(3, lattice_ties(4, 3), 6), write_start(tmp_path), first_step=5_000_000_013)


@pytest.mark.parametrize(("dim", "side", "spacing"), [(2, 1, 2), (3, 1, 8), (2, 2, 1.6), (3, 2, 3), (3, 3, 1.4)])
def test_tiny_lattices_and_boxes_under_two_cutoffs(tmp_path, dim, side, spacing):
    """At side 1 a bead is its own neighbour, and at side 2 both neighbours on an axis are the same bead."""
    rows = write_start(tmp_path, warm_lattice(side, dim, spacing))
    check_against_model(tmp_path, model_of(dim, lattice_ties(side, dim), side * spacing, adjust_every=0), rows)


def test_listed_ties_of_any_length_with_gaps_repeats_and_self_ties(tmp_path):
    random = np.random.default_rng(3)
    ties = np.full((125, 5), -1)
    for column in range(3):
        first, second = random.permutation(125)[:100].reshape(2, -1)
        ties[first, column], ties[second, column] = second, first
    ties[:, 3] = ties[:, 0]
    ties[::7, 4] = np.arange(125)[::7]
    rows = write_start(tmp_path, warm_lattice(5, 3, 2), ties)
    check_against_model(tmp_path, model_of(3, ties, 10), rows)
    assert (table(tmp_path, 100)[:, 6:] == ties).all()


def test_positions_outside_the_box_are_their_images(tmp_path):
    rows = warm_lattice(4, 3, 1.5)
    rows[:, :3] += 6 * np.random.default_rng(2).integers(-3, 4, (64, 3))
    check_against_model(tmp_path, model_of(3, lattice_ties(4, 3), 6), write_start(tmp_path, rows))


def test_no_neighbours_means_no_springs(tmp_path):
    rows = write_start(tmp_path, warm_lattice(4, 3, 1.5)[:50])
    check_against_model(tmp_path, model_of(3, np.zeros((50, 0), int), 6), rows)


def test_tables_and_energies_are_taken_after_the_adjustment(tmp_path):
    write_start(tmp_path)
    log = network(tmp_path, T=0.8, Nadjust=10)
    velocities = table(tmp_path, 10)[:, 3:]
    assert np.abs(velocities.sum(axis=0)).max() < 1e-13
    assert (velocities**2).sum() == pytest.approx(3 * 64 * 0.8, rel=1e-14)
    assert energies(log)[10][0] == pytest.approx(3 * 64 * 0.8 / 2, rel=1e-14)


def test_tables_fall_on_multiples_of_nout_and_on_the_end(tmp_path):
    write_start(tmp_path)
    log = network(tmp_path, Noffset=7, Nsim=33)
    assert sorted(contents(tmp_path)) == [
        *(f"out00000000{n}.dat" for n in (10, 20, 30, 33)),
        "out_continue.sh",
        "start.dat",
    ]
    assert list(energies(log)) == [7, 10, 20, 30, 33]


def write_beads_at_rest(folder):
    write_start(folder, np.array([[1, 1, 1, 0, 0, 0], [5, 5, 5, 0, 0, 0]]))
    return {"N": 2, "num_nn": 0, "box": 10}


def test_beads_at_rest_cannot_be_rescaled(tmp_path):
    run = attempt(tmp_path, **write_beads_at_rest(tmp_path))
    assert run.returncode == 1
    assert "Nadjust cannot rescale a temperature of zero" in run.stderr
    assert not contents(tmp_path, "out*.dat")


def test_beads_at_rest_are_already_at_temperature_zero(tmp_path):
    network(tmp_path, T=0, **write_beads_at_rest(tmp_path))
    assert (table(tmp_path, 20) == np.loadtxt(tmp_path / "start.dat")).all()


def test_a_run_that_blows_up_stops_and_writes_no_bad_table(tmp_path):
    write_start(tmp_path)
    run = attempt(tmp_path, dt=0.5, Nadjust=0, Nsim=1000, Nout=100)
    assert run.returncode == 1
    assert "step" in run.stderr
    assert "atom 1 is the first row" in run.stderr
    assert "nan" not in run.stdout
    assert not contents(tmp_path, "out*.dat")
