"""Callbacks, interruptions, threads and errors."""

import gc
import os
import signal
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import lockstep as ls
from lockstep.output import Callback

FOR_EVER = 10**9


@pytest.mark.parametrize(
    "lines",
    [
        "",
        "variable kick equal random(-1,1,5)\nfix kick all addforce v_kick 0 0",
        "fix squeeze all deform 1 x scale 0.95 xy final 0",
        "unfix nve\nunfix langevin\nfix 1 all npt temp 1 2 0.5 iso 1 2 1",
        "pair_style dpd/tstat 1 2 1.5 8\npair_coeff * * 4",
    ],
)
def test_callbacks_leave_the_trajectory_alone(melt, lines):
    plain, watched = melt(), melt()
    seen = []

    def look(simulation):
        seen.append((simulation.step, simulation.state_hash, simulation.forces, simulation.evaluate("pe+press")))
        simulation.evaluate("random(0,1,5)")

    watched.add(Callback(look, every=7))
    watched.add(Callback(lambda simulation: seen.append((-simulation.thermo["step"][-1],)), every=20))
    for simulation in (plain, watched):
        simulation.script(f"change_box all triclinic\nthermo 10\n{lines}\nrun 21")
        middle = simulation.state_hash
        simulation.run(19)
    assert [row[0] for row in seen] == [7, 14, -20, 21, 28, 35, -40]
    assert seen[3][1] == middle
    assert watched.state_hash == plain.state_hash
    np.testing.assert_equal(watched.thermo, plain.thermo)


def test_a_callback_ends_the_script_at_its_step(melt):
    plain, stopped = melt(), melt()
    plain.run(50)

    def fail(simulation):
        raise LookupError(simulation.step)

    failing = stopped.add(Callback(fail, every=13))
    with pytest.raises(LookupError, match="13"):
        stopped.script("run 50\nprint late file late.txt")
    stopped.remove(failing)
    stopped.add(Callback(ls.Simulation.stop, every=30))
    stopped.script("run 50 upto start 0\nprint late file late.txt")
    assert stopped.step == 30
    stopped.run(20, ramp=(0, 50))
    assert stopped.state_hash == plain.state_hash
    assert not Path("late.txt").exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda simulation: simulation.run(1),
        lambda simulation: simulation.script("clear"),
        lambda simulation: simulation.close(),
        lambda simulation: simulation.add(Callback(print, every=1)),
        lambda simulation: setattr(simulation, "velocities", 0.0),
    ],
)
def test_a_callback_cannot_change_the_simulation(melt, change):
    simulation = melt()
    callback = simulation.add(Callback(change, every=2))
    with pytest.raises(ls.Error, match="a callback may read the simulation, but not change"):
        simulation.run(10)
    simulation.remove(callback)
    simulation.run(3)
    assert simulation.step == 5


def interrupt(work):
    """Gives the seconds from the signal to the exception."""
    sent = []
    timer = threading.Timer(0.15, lambda: (sent.append(time.monotonic()), os.kill(os.getpid(), signal.SIGINT)))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.join()
        signal.signal(signal.SIGINT, before)
    return time.monotonic() - sent[0]


def test_ctrl_c_leaves_a_run_that_goes_on_with_the_same_bits(melt):
    plain, broken = melt(), melt()
    broken.add(ls.output.Dump("melt.dump", every=100))
    assert interrupt(lambda: broken.run(FOR_EVER)) < 5
    assert Path("melt.dump").read_text().count("\n") == (broken.step // 100 + 1) * (9 + 256)
    broken.run(10, ramp=(0, FOR_EVER))
    plain.run(broken.step, ramp=(0, FOR_EVER))
    assert broken.state_hash == plain.state_hash


@pytest.mark.parametrize(
    "lines",
    [
        f"min_style fire\nmin_modify dmax 1e-9 vdfmax {FOR_EVER}\nminimize 0 0 {FOR_EVER} {FOR_EVER}",
        f"variable i loop {FOR_EVER}\nlabel again\nnext i\njump SELF again",
    ],
)
def test_ctrl_c_ends_other_long_work(melt, lines):
    simulation = melt()
    simulation.run(20)
    assert interrupt(lambda: simulation.script(lines)) < 5
    step = simulation.step
    simulation.run(2)
    assert simulation.step == step + 2


def test_other_threads_go_on_and_are_kept_out(melt):
    simulation = melt()
    has_begun, may_go_on = threading.Event(), threading.Event()
    simulation.add(Callback(lambda _: (has_begun.set(), may_go_on.wait(30)), every=FOR_EVER - 10))
    simulation.step = FOR_EVER - 11
    with ThreadPoolExecutor() as pool:
        running = pool.submit(simulation.run, FOR_EVER)
        try:
            assert has_begun.wait(30)
            for _ in ("in the callback", "in the run"):
                for attempt in (lambda: simulation.positions, lambda: simulation.run(1), simulation.close):
                    with pytest.raises(ls.Error, match="another thread"):
                        attempt()
                may_go_on.set()
                time.sleep(0.02)
            # Were the GIL free only in the pauses, of which there are at most 20 a second, this would take 25 s.
            began = time.monotonic()
            for _ in range(500):
                time.sleep(1e-5)
            assert time.monotonic() - began < 15
        finally:
            may_go_on.set()
            simulation.stop()
        running.result(30)
    simulation.run(1)


def test_simulations_on_several_threads(melt):
    def run(precision):
        simulation = melt(precision=precision)
        simulation.run(50)
        return simulation.state_hash

    with ThreadPoolExecutor() as pool:
        hashes = list(pool.map(run, ["mixed", "double"] * 2))
    assert hashes == [run("mixed"), run("double")] * 2
    assert hashes[0] != hashes[1]


def test_a_simulation_that_its_callback_holds_is_freed(melt):
    simulation = melt()
    simulation.add(Callback(lambda _, held=simulation: held.step, every=1))
    simulation.run(2)
    alive = weakref.ref(simulation)
    del simulation
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("line", ["fix 1 all langevn 1 1 1 1", "run 10", "read_data missing.data", "timestep 0,005"])
def test_errors_have_the_messages_of_the_program(program, line):
    Path("in.bad").write_text(f"units lj\n{line}\n")
    with pytest.raises(ls.Error, match=r"in\.bad:2") as raised:
        ls.Simulation().script_file(Path("in.bad"))
    assert f"ERROR: {raised.value}\n" in program("", "-in", "in.bad", check=False)


def test_an_error_may_quote_any_bytes():
    Path("in.bad").write_bytes(b"units \xff\n")
    with pytest.raises(ls.Error, match=r"in\.bad:1"):
        ls.Simulation().script_file("in.bad")


def test_a_run_can_follow_a_blow_up(melt):
    simulation = melt()
    positions, velocities = simulation.positions, simulation.velocities
    simulation.timestep = 1.0
    with pytest.raises(ls.Error, match="blew up"):
        simulation.run(100)
    simulation.positions, simulation.velocities, simulation.timestep = positions, velocities, 0.005
    simulation.run(10)
    assert 0.3 < simulation.evaluate("temp") < 2


def test_warnings_name_the_line_of_the_caller(crystal):
    with pytest.warns(ls.SimulationWarning) as caught:
        crystal().script("fix 1 all nve\nfix 2 all nve\nrun 1")
    assert caught[0].filename == __file__


def test_quit_ends_only_its_script(melt):
    simulation = melt()
    simulation.script("run 2\nquit\nrun 100")
    with pytest.raises(ls.Error, match="status 3"):
        simulation.script("run 2\nquit 3")
    simulation.close()
    simulation.close()
    assert simulation.thermo["step"][-1] == 4
    with pytest.raises(ls.Error, match="closed"):
        simulation.run(1)


def test_minimize(melt):
    simulation = melt()
    simulation.run(5)
    simulation.minimize(force_tolerance=1e-4)
    assert np.linalg.norm(simulation.forces) < 1e-4


@pytest.mark.parametrize("options", [{"device": "tpu"}, {"threads": 0}, {"precision": "single"}, {"log": "a\0b"}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=r"must be|null"):
        ls.Simulation(**options)
