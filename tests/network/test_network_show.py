import re

import numpy as np
from network_model import Model, lattice_ties
from network_program import network, state_hash, table, write_start


def shown(log, name, step):
    (rows,) = re.findall(rf"^# {name} at step {step},.*\n((?:\d+:.*\n)+)", log, re.MULTILINE)
    return [[float(word) for word in row.split()[1:]] for row in rows.splitlines()]


def test_every_table_agrees_with_the_model(tmp_path):
    write_start(tmp_path)
    log = network(tmp_path, "--precision", "double", "--show", "positions,velocities,forces,springs,neighbours")
    x, v = np.hsplit(table(tmp_path, 20), 2)
    model = Model(dim=3, ties=lattice_ties(4, 3), temperature=0.5, k=0.3, box=6, dt=0.004, adjust_every=7)
    distances = np.linalg.norm(model.nearest(x[:, None] - x[None]), axis=-1)
    near = [np.flatnonzero((row > 0) & (row < 2.5)).tolist() for row in distances]

    assert shown(log, "positions", 20) == x.tolist()
    assert shown(log, "velocities", 20) == v.tolist()
    assert np.abs(shown(log, "forces", 20) - model.forces(x)).max() < 1e-11
    assert shown(log, "springs", 20) == np.sort(model.ties).tolist()
    assert shown(log, "neighbours", 20) == near
    assert re.findall(r"longest neighbour list: (\d+)", log)[-1] == str(max(map(len, near)))


def test_only_the_named_tables_are_shown_and_they_change_nothing(tmp_path):
    write_start(tmp_path)
    log = network(tmp_path, "--show", "forces")
    assert set(re.findall(r"^# (\w+)", log, re.MULTILINE)) == {"forces"}
    assert state_hash(log) == state_hash(network(tmp_path))
