"""`lockstep sweep` as users run it."""

import csv
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LOCKSTEP = Path(os.environ.get("LOCKSTEP", ROOT / "build/bin/lockstep")).absolute()

CRYSTAL = """lattice fcc 0.8
region cell block 0 5 0 5 0 5
create_box 1 cell
create_atoms 1 box
mass 1 1.0
"""

FORCES = """pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
fix move all nve
"""

# Every command that opens a file. The run overwrites its input, then reads that and a script of its own back.
EVERY_FILE = """read_data state.data
include parts/forces
velocity all create ${T} ${seed}
fix bath all langevin ${T} ${T} 1.0 ${seed}
dump all all custom 20 all.dump id x y z vx
dump each all atom 20 frames/*.dump
run ${steps}
write_data state.data nocoeff
write_dump all atom last.dump
print "variable energy equal $(pe)" file energy.in
clear
include energy.in
read_data ./state.data
jump parts/end
"""

END = """include parts/forces
run 10
print "${energy} $(pe)" append energies.txt
log second.log
"""


def lockstep(folder, *arguments):
    command = [LOCKSTEP, *arguments, "--device", "cpu"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=300)


def sweep(folder, script, *arguments):
    (folder / "in.test").write_text(script)
    return lockstep(folder, "sweep", "-in", "in.test", *arguments)


def summary(folder):
    lines = (folder / "summary.tsv").read_text().splitlines()
    return list(csv.DictReader(lines[:-1], delimiter="\t", quoting=csv.QUOTE_NONE))


def files_in(folder):
    """The bytes of each file, without the wall time at the end of a log."""
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): re.sub(rb"Total wall time: .*", b"", path.read_bytes()) for path in paths}


def prepare_inputs(folder):
    (folder / "parts").mkdir(parents=True)
    (folder / "frames").mkdir()
    (folder / "parts/forces").write_text(FORCES)
    (folder / "parts/end").write_text(END)
    (folder / "in.test").write_text(CRYSTAL + "write_data state.data\n")
    assert lockstep(folder, "-in", "in.test", "-log", "none").returncode == 0
    (folder / "in.test").write_text(EVERY_FILE)
    return files_in(folder)


@pytest.mark.parametrize("precision", ["mixed", "double"])
def test_each_run_gives_the_bits_and_files_of_that_run_alone(tmp_path, precision):
    inputs = prepare_inputs(tmp_path / "together")
    common = ["-in", "in.test", "-var", "steps", "40", "--precision", precision]
    varied = ["--vary", "T=0.5,0.7", "--vary", "seed=1..3", "--out", "../star*"]
    run = lockstep(tmp_path / "together", "sweep", *common, *varied)
    assert run.returncode == 0, run.stdout + run.stderr
    assert files_in(tmp_path / "together") == inputs
    assert f"6 of 6 runs ok, 0 failed: {6 * 500 * 50} atom-steps" in run.stdout

    rows = summary(tmp_path / "star*")
    assert [row["folder"] for row in rows] == [f"T={t}_seed={seed}" for t in (0.5, 0.7) for seed in (1, 2, 3)]
    assert len({row["hash"] for row in rows}) == 6
    for row in rows:
        folder = tmp_path / row["folder"]
        prepare_inputs(folder)
        alone = lockstep(folder, *common, "-var", "T", row["v_T"], "-var", "seed", row["v_seed"])
        assert alone.stdout.endswith(f"State hash: {row['hash']}\n")
        assert row["hash"] in run.stdout
        expected = {name: text for name, text in files_in(folder).items() if inputs.get(name) != text}
        written = files_in(tmp_path / "star*" / row["folder"])
        # The first log holds timings.
        assert written.pop("log.lammps").count(b"Loop time") == expected.pop("log.lammps").count(b"Loop time") == 2
        assert len(written) == 9
        assert written == expected


def test_failed_runs_leave_the_others_alone(tmp_path):
    script = CRYSTAL + FORCES + 'velocity all create ${T} 1\nif "${T} == 3" then "quit 7"\nrun 10\n'
    run = sweep(tmp_path, script, "--vary", "T=1,warm,3,2")
    assert run.returncode == 1
    rows = summary(tmp_path / "sweep")
    assert [row["status"] for row in rows] == ["ok", "failed", "failed", "ok"]
    assert rows[1]["error"].startswith("in.test:9:")
    assert "status 7" in rows[2]["error"]
    assert "FAILED  T=warm: in.test:9:" in run.stdout
    assert "ERROR: in.test:9:" in (tmp_path / "sweep/T=warm/log.lammps").read_text()


def test_any_text_gives_a_folder_of_its_own_inside_the_sweep(tmp_path):
    values = ["../up", "..", "a/b", "a%2Fb", "a b", "a_b=1", "é", "x" * 300 + "1", "x" * 300 + "2"]
    run = sweep(tmp_path, 'print "${text}" file value\n', "--vary", "text=" + ",".join(values))
    assert run.returncode == 0, run.stdout + run.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.test", "sweep"]
    rows = summary(tmp_path / "sweep")
    assert {row["folder"] for row in rows} == {path.name for path in (tmp_path / "sweep").iterdir() if path.is_dir()}
    assert [(tmp_path / "sweep" / row["folder"] / "value").read_text() for row in rows] == [v + "\n" for v in values]


def test_ranges_and_lists_mix(tmp_path):
    assert sweep(tmp_path, "print $n\n", "--vary", "n=-1..1,08..10,2.5").returncode == 0
    assert [row["v_n"] for row in summary(tmp_path / "sweep")] == ["-1", "0", "1", "08", "09", "10", "2.5"]


@pytest.mark.parametrize("path", ["{top}/shared", "../shared"])
def test_a_file_outside_belongs_to_the_first_run_that_writes_it(tmp_path, path):
    (tmp_path / "here").mkdir()
    path = path.format(top=tmp_path)
    script = f"print $n file /dev/null\nprint $n file {path}.$n\nprint $n append {path}\nprint $n append {path}\n"
    assert sweep(tmp_path / "here", script, "--vary", "n=1..4").returncode == 1
    rows = summary(tmp_path / "here/sweep")
    (first,) = [row for row in rows if row["status"] == "ok"]
    assert (tmp_path / "shared").read_text() == 2 * f"{first['v_n']}\n"
    assert all(f"the run {first['folder']} writes" in row["error"] for row in rows if row is not first)
    assert [(tmp_path / f"shared.{n}").read_text() for n in range(1, 5)] == ["1\n", "2\n", "3\n", "4\n"]


def test_a_run_cannot_write_into_the_folder_of_another(tmp_path):
    assert sweep(tmp_path, f"print $n file {tmp_path}/sweep/n=2/value\n", "--vary", "n=1,2").returncode == 1
    assert [row["status"] for row in summary(tmp_path / "sweep")] == ["failed", "ok"]


def test_an_earlier_sweep_is_kept(tmp_path):
    assert sweep(tmp_path, "print $n\n", "--vary", "n=1,2").returncode == 0
    before = files_in(tmp_path)
    again = sweep(tmp_path, "print $n\n", "--vary", "n=3")
    assert again.returncode == 1
    assert "--out" in again.stderr
    assert files_in(tmp_path) == before


def test_the_summary_of_a_killed_sweep_says_which_runs_ended(tmp_path):
    (tmp_path / "in.test").write_text(CRYSTAL + FORCES + "run ${steps}\n")
    command = [LOCKSTEP, "sweep", "-in", "in.test", "--vary", "steps=1,1000000000", "--jobs", "1", "--device", "cpu"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        deadline = time.monotonic() + 30
        path = tmp_path / "sweep/summary.tsv"
        while time.monotonic() < deadline and not (path.exists() and "\tok\t" in path.read_text()):
            time.sleep(0.02)
        process.kill()
    assert [row["status"] for row in summary(tmp_path / "sweep")] == ["ok", "unfinished"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "something to vary"),
        ("--vary seed", "a name and its values"),
        ("--vary =1", "letters, digits"),
        ("--vary seed=", "empty"),
        ("--vary seed=1,,2", "empty"),
        ("--vary seed=9..1", "write 1..9"),
        ("--vary seed=1..", "whole number"),
        ("--vary T=0.5..0.7", "whole number"),
        ("--vary seed=1..3,2", "`2` comes twice"),
        ("--vary seed=1 --vary seed=2", "`seed` twice"),
        ("--vary seed=1 -var seed 2", "both -var and --vary"),
        ("--vary seed=1..999999999999", "at most 10000"),
        ("--vary seed=1..101 --vary T=1..100", "at most 10000"),
        ("--vary seeds=1,2", "did you mean `seed`"),
        ("--vary noted=1,2", "no variable `noted`"),
        ("--vary fixed=1,2", "in.test:2: .* style index"),
        ("--vary T=1,2", "in.test:3: .*`seed`"),
        ("--vary seed=1 --jobs 0", "--jobs"),
        ("--vary seed=1 --out in.test", "cannot make the folder"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(tmp_path, arguments, cause):
    script = "variable T index 1 # ${noted}\nvariable fixed equal 2\nprint ${seed}\n"
    run = sweep(tmp_path, script, *arguments.split())
    assert run.returncode == 1
    assert re.search(cause, run.stderr), run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.test"]


@pytest.mark.parametrize(
    "script",
    [
        "print $(v_seed)",
        "include part",
        'if "1 == 1" then "include part"',
        "variable file string part\ninclude ${file}",
    ],
)
def test_a_variable_may_be_used_out_of_sight(tmp_path, script):
    (tmp_path / "part").write_text("print ${seed}\n")
    run = sweep(tmp_path, script, "--vary", "seed=4711")
    assert run.returncode == 0, run.stdout + run.stderr
    assert "\n4711\n" in (tmp_path / "sweep/seed=4711/log.lammps").read_text()
