import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from engine_speed.method import Method, fastest, median_ratio
from engine_speed.program import BenchmarkError, Timing, read_sweep_timing, read_timing
from engine_speed.workloads import rows_named

ROOT = Path(__file__).resolve().parents[2]
LOCKSTEP = os.environ.get("LOCKSTEP", ROOT / "build/bin/lockstep")

LOG = """Per MPI rank memory allocation (min/avg/max) = 1.5 | 1.5 | 1.5 Mbytes
Loop time of 9 on 1 procs for 200 steps with 4000 atoms
Per MPI rank memory allocation (min/avg/max) = 2.000 | 2.000 | 2.000 Mbytes
Loop time of 2.5e-01 on 16 procs for 1000 steps with 4000 atoms
"""


class Machine:
    """A timer for 4,000 atoms at a steady speed, which records the steps that it is asked for."""

    def __init__(self, speed):
        self.speed = speed
        self.runs = []

    def __call__(self, steps):
        self.runs.append(steps)
        return Timing(4000 * steps / (self.speed * 1e6), steps, 4000, 0)


def test_the_second_run_is_the_one_timed():
    timing = read_timing(LOG)
    assert timing == Timing(seconds=0.25, steps=1000, atoms=4000, memory_bytes=2 * 1024 * 1024)
    assert timing.speed == 16


def test_a_log_with_one_run_is_refused():
    with pytest.raises(BenchmarkError, match="1 `Loop time`"):
        read_timing("".join(LOG.splitlines(keepends=True)[:2]))


def test_a_good_guess_costs_no_extra_run():
    machine, method = Machine(speed=110), Method(seconds=1, repeats=3)
    timings = method.repeated(machine, method.first_long_run(machine, 4000, expected_speed=100))
    assert machine.runs == [31300] * 3
    assert all(timing.seconds >= 1 for timing in timings)


def test_a_low_guess_costs_one_short_run():
    machine = Machine(speed=900)
    assert 1 <= Method(seconds=1, repeats=3).first_long_run(machine, 4000, expected_speed=20).seconds < 1.3
    assert len(machine.runs) == 2
    assert machine.runs[0] < machine.runs[1] / 40


def test_the_peer_gets_its_best_skin_and_our_steps():
    peers = {0.3: Machine(2), 0.4: Machine(3), 0.5: Machine(2.5)}
    assert fastest(peers, 500) == 0.4
    ours, peer = Machine(12), Machine(3)
    assert median_ratio(*Method(seconds=1, repeats=3).in_turn(ours, peer, 500)) == pytest.approx(4)
    assert ours.runs == peer.runs == [500] * 3


def test_rows_are_chosen_by_name_or_workload():
    assert [row.atoms for row in rows_named("melt-1m,chain")] == [1_048_576, 32_000, 864_000]
    with pytest.raises(ValueError, match="melt-32k"):
        rows_named("melt-33k")


def benchmark(*arguments):
    command = [ROOT / "scripts/benchmark", "--binary", LOCKSTEP, *arguments]
    # The command then finds the Python, and so the matplotlib, that these tests see.
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture
def inputs(tmp_path):
    """The example melt with a short first run, in a folder whose name needs quoting."""
    folder = tmp_path / "our inputs"
    folder.mkdir()
    melt = (ROOT / "examples/melt/in.melt").read_text()
    (folder / "in.melt").write_text(melt.replace("run ${steps}", "run 10\nrun ${steps}"))
    return folder


def test_the_command_times_the_engine(inputs, tmp_path):
    path = tmp_path / "figures.json"
    options = ["--rows", "melt-4k", "--threads", "2", "--seconds", "0.01", "--inputs", inputs, "--json", path]
    run = benchmark("threads", *options)
    assert run.returncode == 0, run.stdout + run.stderr
    one, two = json.loads(path.read_text())["figures"]
    assert (one["threads"], two["threads"]) == (1, 2)
    assert one["speed"] == pytest.approx(4000 * one["steps"] / sorted(one["seconds"])[1] / 1e6)
    assert two["times_one_thread"] == pytest.approx(two["speed"] / one["speed"])
    # Positions and velocities alone take 48 bytes.
    assert one["bytes_per_atom"] > 48
    assert run.stdout.count("melt-4k") == 2


def test_the_command_counts_the_pairs_of_its_own_inputs(inputs, tmp_path):
    path = tmp_path / "figures.json"
    options = ["--rows", "flow-32k,glass-32k", "--pairs-device", "cpu", "--steps", "1", "--repeats", "1"]
    run = benchmark("pairs", *options, "--inputs", inputs, "--json", path)
    assert run.returncode == 0, run.stdout + run.stderr
    flow, glass = json.loads(path.read_text())["figures"]
    # A uniform liquid has 27.6 pairs an atom, and the walls' outer faces lose a few.
    assert 24 < flow["pairs"] < 28 < glass["pairs"] < 40


@pytest.mark.skipif(shutil.which("lmp") is None, reason="needs lmp")
def test_the_command_reads_the_log_of_lmp(inputs, tmp_path):
    path = tmp_path / "figures.json"
    options = ["--rows", "melt-4k", "--steps", "20", "--repeats", "1", "--lmp-skins", "0.3"]
    run = benchmark("lmp", *options, "--inputs", inputs, "--json", path)
    assert run.returncode == 0, run.stdout + run.stderr
    (figure,) = json.loads(path.read_text())["figures"]
    assert figure["times_lmp"] == pytest.approx(figure["speed"] / figure["lmp_speed"])


def test_a_failed_row_gives_its_cause_and_a_failing_status(inputs):
    run = benchmark("threads", "--rows", "melt-4k", "--inputs", inputs, "--", "--no-such-option")
    assert run.returncode == 1
    assert "melt-4k     failed" in run.stdout
    assert "--no-such-option" in run.stdout


def test_missing_inputs_are_named(tmp_path):
    run = benchmark("threads", "--inputs", tmp_path / "absent")
    assert run.returncode == 1
    assert "in.melt" in run.stderr
    assert "--inputs" in run.stderr


def test_a_process_that_hangs_fails_its_row(inputs):
    run = benchmark("threads", "--rows", "melt-4k", "--inputs", inputs, "--steps", "1000000000", "--timeout", "1")
    assert run.returncode == 1
    assert "stopped after 1 seconds" in run.stdout


def test_a_sweep_is_timed_from_its_first_start_to_its_last_end(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "log.lammps").write_text(LOG)
    table = "folder\thash\tlast_run_began\tlast_run_ended\na\t1f\t9.25\t9.5\nb\t{}\t9.0\t9.25\n# totals\n"
    (row,) = rows_named("melt-4k")
    (tmp_path / "summary.tsv").write_text(table.format("1f"))
    assert read_sweep_timing(tmp_path, row, 1000) == Timing(0.5, 1000, 8000, 4 * 1024 * 1024)
    (tmp_path / "summary.tsv").write_text(table.format("2f"))
    with pytest.raises(BenchmarkError, match="different state hashes"):
        read_sweep_timing(tmp_path, row, 1000)


def test_the_command_compares_a_sweep_with_one_system_of_as_many_atoms(inputs, tmp_path):
    path = tmp_path / "figures.json"
    options = ["--sweep-device", "cpu", "--steps", "5", "--repeats", "1", "--inputs", inputs, "--json", path]
    run = benchmark("sweep", *options, "--markdown")
    assert run.returncode == 0, run.stdout + run.stderr
    (figure,) = json.loads(path.read_text())["figures"]
    assert figure["speed"] == pytest.approx(256_000 * 5 / figure["seconds"][0] / 1e6)
    assert figure["share"] == pytest.approx(figure["speed"] / figure["one_system_speed"])
    assert "of melt-256k" in run.stdout
    assert "| melt-4k | mixed | cpu | 64 |" in run.stdout


def saved(path, precision, speeds, card="NVIDIA H100"):
    figures = [{"table": "gpu", "row": row, "speed": speed} for row, speed in speeds.items()]
    path.write_text(json.dumps({"precision": precision, "machine": f"gpu:0: {card} (sm_90)\n", "figures": figures}))
    return path


def test_saved_figures_merge_and_the_later_file_wins(tmp_path):
    first = saved(tmp_path / "1.json", "mixed", {"melt-4k": 1, "chain-32k": 2})
    second = saved(tmp_path / "2.json", "mixed", {"melt-4k": 3000})
    double = saved(tmp_path / "3.json", "double", {"melt-4k": 4})
    run = benchmark("--from", first, second, double)
    assert "| melt | 4,000 | 3,000 | 4 | 91 | 62 | 53 |\n| chain | 32,000 | 2 |  | 551 |  |  |\n" in run.stdout
    first.write_text("[]")
    assert "1.json is not a file that --json wrote" in benchmark("--from", first).stderr


@pytest.mark.skipif(importlib.util.find_spec("matplotlib") is None, reason="needs matplotlib")
@pytest.mark.parametrize(("card", "remark"), [("NVIDIA H100", "the same kind"), ("NVIDIA H200", "another kind")])
def test_the_chart_shows_our_figures_and_says_where_the_others_come_from(tmp_path, card, remark):
    chart = tmp_path / "chart.svg"
    run = benchmark("--from", saved(tmp_path / "1.json", "mixed", {"melt-32k": 1234}, card), "--chart", chart)
    assert run.returncode == 0, run.stderr
    for text in ("<!-- 1,234 -->", "<!-- 494 -->", card, f"taken earlier on {remark} of card", "as published"):
        assert text in chart.read_text()
