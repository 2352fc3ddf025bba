"""`lockstep verify`, `replay` and `resume --out`."""

import re
import shutil

import pytest
from checkpoint_program import BATH, LIQUID, START, frames, kept, last_hash, lockstep, prepare

DETAIL = ("compute energy all pe/atom", "dump close all custom 1 close.dump id x vx c_energy")
SCRIPT = f"""{LIQUID}{BATH}
dump each all atom 10 each.*.dump
dump_modify each maxfiles 2
${{first}}
${{second}}
run 50
print $(pe) file ${{outside}}
write_data middle.data
shell rm old.txt
clear
pair_style lj/cut 2.5
read_data middle.data
fix move all nve
reset_timestep 50
run 20
"""


def run(folder, lines, *arguments):
    prepare(folder, SCRIPT, {"old.txt": ""})
    variables = {"first": lines[0], "second": lines[1], "outside": folder.parent / f"{folder.name}.txt"}
    lockstep(folder, *arguments, *(word for item in variables.items() for word in ("-var", *item)))
    (folder / "old.txt").touch()
    return folder


def stamps(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """No test may change its files, those outside its folder included."""
    top = tmp_path_factory.mktemp("original")
    folder = run(top / "run", ("label a", "label b"), *START, "--checkpoint-every", "20", "--keep-checkpoints")
    before = stamps(top)
    yield folder
    assert stamps(top) == before


def test_verify_agrees_on_another_back_end(original):
    screen = lockstep(original.parent, "verify", "run/run.ckpt", "--device", "reference").stdout
    assert re.findall(r"Steps (\d+ to \d+).*agree", screen) == ["0 to 0", "0 to 20", "20 to 40", "40 to 60", "60 to 70"]
    assert "1 of 1 stretches" in lockstep(original, "verify", kept(original, 20)).stdout
    assert "2 of 2 stretches" in lockstep(original, "verify", "run.ckpt", "--from", "20", "--to", "60").stdout


def test_verify_finds_a_checkpoint_of_another_run(original, tmp_path):
    copy = shutil.copytree(original, tmp_path / "copy")
    lockstep(copy, "resume", kept(copy, 20), "--reseed", "1", "--out", "other")
    shutil.copy(copy / "other" / kept(copy / "other", 40), copy / kept(copy, 40))
    assert re.search("20 to 40.*DIFFER\n  atoms/position", lockstep(copy, "verify", kept(copy, 20), status=1).stdout)


def test_replay_gives_the_frames_that_the_run_would_have_written(original, tmp_path):
    detailed = frames(run(tmp_path / "detailed", DETAIL, "-in", "in.test") / "close.dump")
    adding = [word for line in DETAIL for word in ("--add", line)]
    lockstep(tmp_path, "replay", original / "run.ckpt", "--from", "25", "--to", "43", *adding)
    assert frames(tmp_path / "replay/close.dump") == {step: detailed[step] for step in range(25, 44)}
    assert frames(tmp_path / "replay/frames.dump") == {
        step: frames(original / "frames.dump")[step] for step in (30, 40)
    }

    (tmp_path / "extra.in").write_text("\n".join(DETAIL))
    lockstep(tmp_path, "replay", original / "run.ckpt", "--to", "55", "-in", "extra.in", "--out", "second")
    assert frames(tmp_path / "second/close.dump") == {step: detailed[step] for step in range(40, 51)}


def test_replay_finds_steps_from_before_a_reset(tmp_path):
    stages = "".join(f"reset_timestep 0\nrun {steps}\n" for steps in (50, 25, 20))
    prepare(tmp_path, f"{LIQUID}dump all all atom 1 all.dump\n{stages}")
    lockstep(tmp_path, *START, "--checkpoint-every", "20", "--keep-checkpoints")
    lockstep(tmp_path, "replay", "run.ckpt", "--from", "43", "--to", "45")
    assert frames(tmp_path / "replay/all.dump") == {step: frames(tmp_path / "all.dump")[step] for step in (44, 45)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--to", "30", "--add", "fix more all viscous 1"), "would change the run"),
        (("--to", "30", "--add", "velocity all set 0 0 0"), "could change the run"),
        (("--to", "30", "--add", "fix bath all print 1 a"), "has its own fix `bath`"),
        (("--to", "99"), "ended at step 70"),
        ((), "--to"),
    ],
)
def test_replay_refusals(original, tmp_path, arguments, message):
    assert message in lockstep(tmp_path, "replay", original / "run.ckpt", *arguments, status=1).stderr


def test_branches(original, tmp_path):
    def branch(name, step, *seed):
        lockstep(tmp_path, "resume", original / kept(original, step), "--out", name, *seed)
        return last_hash(tmp_path / name / "log.lammps")

    def velocities(name):
        return [float(line.split()[-1]) for line in frames(tmp_path / name / "frames.dump")[50].splitlines()[8:]]

    assert branch("same", 20) == last_hash(original / "log.lammps")
    assert branch("one", 20, "--reseed", "1") == branch("again", 20, "--reseed", "1")
    branch("two", 20, "--reseed", "2")
    for other in ("same", "two"):
        # Far more than the change of the velocities could have grown to.
        assert max(abs(a - b) for a, b in zip(velocities("one"), velocities(other), strict=True)) > 0.1
    assert branch("without_noise", 60, "--reseed", "1") != last_hash(original / "log.lammps")
    assert "earlier checkpoint" in lockstep(original, "resume", kept(original, 20), status=1).stderr


def test_a_branch_resumes_after_a_move(original, tmp_path):
    origin = ("resume", original / kept(original, 20), "--reseed", "1", "--out")
    lockstep(tmp_path, *origin, "whole")
    lockstep(tmp_path, *origin, "broken", "--max-time", "1e-9s", status=75)
    moved = (tmp_path / "broken").rename(tmp_path / "moved")
    lockstep(moved, "resume", "run.ckpt")
    for name in ("frames.dump", "mean.txt", "middle.data"):
        assert (moved / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert not (tmp_path / "broken").exists()
