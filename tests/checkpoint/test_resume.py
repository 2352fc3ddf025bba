"""Stopping, resuming, and the care of the checkpoint's files."""

import os
import re
import resource
import signal
import struct
import subprocess
import zlib

import pytest
from checkpoint_program import (
    AT_ONCE,
    BATH,
    DEVICE,
    LIQUID,
    LOCKSTEP,
    ROOT,
    START,
    STOPPED,
    command,
    last_hash,
    lockstep,
    outputs,
    prepare,
    unbroken,
    wait_for,
)

# It ends with an error at step 25, unless there is a file `go`. So its checkpoints are of steps 10 and 20.
FAILING = f"""{LIQUID}{BATH}
variable waits equal step==25&&!is_file(go)
fix stop all halt 5 v_waits > 0 error hard
run 40
include end.in
"""
END = {"end.in": "print $(pe) file end.txt\n"}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return unbroken(tmp_path_factory.mktemp("whole"), FAILING, {**END, "go": ""})


@pytest.fixture
def interrupted(tmp_path):
    folder = prepare(tmp_path / "run", FAILING, END)
    lockstep(folder, *START, "--checkpoint-every", "10", status=1)
    (folder / "go").touch()
    return folder


def start_endless(folder, script=f"{LIQUID}run 1000000000\n"):
    prepare(folder, script)
    process = subprocess.Popen(command(*START), cwd=folder, stdout=subprocess.PIPE, text=True)
    wait_for((folder / "run.ckpt.previous").exists)
    return process


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_a_signal_saves_the_run(tmp_path, number):
    with start_endless(tmp_path) as process:
        process.send_signal(number)
        screen = process.communicate(timeout=60)[0]
    assert process.returncode == STOPPED
    step = re.search(rf"Stopped by {number.name}.* from step (\d+)", screen)[1]
    assert f"at step {step}\n" in lockstep(tmp_path, "resume", "run.ckpt", *AT_ONCE, status=STOPPED).stdout


def test_a_signal_ends_a_minimisation(tmp_path):
    script = f"{LIQUID}displace_atoms all random .1 .1 .1 1\nmin_style sd\nmin_modify dmax 1e-9\n"
    with start_endless(tmp_path, script + "minimize 0 0 1000000000 1000000000\n") as process:
        process.terminate()
        assert "goes on from step 0" in process.communicate(timeout=60)[0]
    assert process.returncode == STOPPED


def test_two_runs_cannot_share_a_checkpoint(tmp_path):
    with start_endless(tmp_path) as process:
        log = (tmp_path / "log.lammps").read_text()
        results = [lockstep(tmp_path, *arguments, status=None) for arguments in (START, ("resume", "run.ckpt"))]
        process.kill()
    assert all(result.returncode == 1 and "another run is using" in result.stderr for result in results)
    assert (tmp_path / "log.lammps").read_text().startswith(log)
    lockstep(tmp_path, "resume", "run.ckpt", *AT_ONCE, status=STOPPED)


def test_starting_again_is_refused(interrupted):
    before = outputs(interrupted)
    assert "lockstep resume run.ckpt" in lockstep(interrupted, *START, status=1).stderr
    assert outputs(interrupted) == before


def test_resumes_from_elsewhere_after_a_move_and_without_its_scripts(interrupted, expected, tmp_path):
    moved = interrupted.rename(tmp_path / "moved")
    (moved / "in.test").unlink()
    (moved / "end.in").write_text("quit 3\n")
    assert "`end.in` has changed" in lockstep(tmp_path, "resume", "moved/run.ckpt").stdout
    for name in ("frames.dump", "mean.txt", "end.txt"):
        assert (moved / name).read_bytes() == expected[name]


@pytest.mark.parametrize("precision", ["mixed", "double"])
def test_resumes_at_another_thread_count(tmp_path, precision):
    script = f"{LIQUID}replicate 2 2 2\n{BATH}variable late equal step==15&&!is_file(go)\n"
    script += "fix stop all halt 5 v_late > 0 error hard\nrun 30\n"
    whole, broken = prepare(tmp_path / "whole", script, {"go": ""}), prepare(tmp_path / "broken", script)
    lockstep(whole, "-in", "in.test", "--precision", precision, "--device", "cpu")
    lockstep(broken, *START, "--checkpoint-every", "7", "--precision", precision, "--threads", "1", status=1)
    (broken / "go").touch()
    assert "at step 14" in lockstep(broken, "resume", "run.ckpt", "--threads", "4").stdout
    assert outputs(broken) == outputs(whole)


def test_an_edited_script_is_named(interrupted):
    (interrupted / "in.test").write_text("quit 3\n")
    assert "`in.test` has changed" in lockstep(interrupted, *START, "--resume").stdout


def test_a_lost_output_is_named_and_another_folder_serves(interrupted, expected):
    (interrupted / "frames.dump").unlink()
    assert re.search("`frames.dump`.* missing.*--out", lockstep(interrupted, "resume", "run.ckpt", status=1).stderr)
    lockstep(interrupted, "resume", "run.ckpt", "--out", "rest")
    assert (interrupted / "rest/end.txt").read_bytes() == expected["end.txt"]


def test_read_restart_takes_a_checkpoint(interrupted, expected):
    second = (
        "read_restart run.ckpt\nfix move all nve\nfix bath all langevin 1.0 1.0 1.0 5\nrun 40 upto\ninclude end.in\n"
    )
    lockstep(prepare(interrupted, second), "-in", "in.test")
    assert (interrupted / "end.txt").read_bytes() == expected["end.txt"]


def test_checkpoints_come_by_the_clock(tmp_path):
    prepare(tmp_path, f"{LIQUID}run 1000000000\n")
    lockstep(tmp_path, *START, "--checkpoint-every", "0.1s", "--keep-checkpoints", "--max-time", "1", status=STOPPED)
    assert 3 <= len(list(tmp_path.glob("run.ckpt.*-step-*"))) <= 14


def test_needs_no_data_file(tmp_path):
    lockstep(prepare(tmp_path, f"{LIQUID}write_data start.data\n"), "-in", "in.test")
    prepare(tmp_path, "pair_style lj/cut 2.5\nread_data start.data\nfix move all nve\nrun 5\nread_dump later 0 x\n")
    (tmp_path / "later").touch()
    lockstep(tmp_path, *START, status=1)
    (tmp_path / "start.data").unlink()
    assert "for 5 steps" in lockstep(tmp_path, "resume", "run.ckpt", status=1).stdout


def test_resuming_a_finished_run_is_harmless(tmp_path):
    lockstep(prepare(tmp_path, f"{LIQUID}{BATH}run 10\nquit 7\n"), *START, status=7)
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    for arguments in (("resume", "run.ckpt"), (*START, "--resume")):
        assert "has finished already" in lockstep(tmp_path, *arguments, status=7).stdout
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before


@pytest.mark.parametrize(
    ("harm", "word"),
    [(lambda data: data[:-100], "torn"), (lambda data: data[:999] + b"?!" + data[1001:], "altered")],
    ids=["torn", "altered"],
)
def test_a_damaged_checkpoint_gives_way_to_the_previous(interrupted, expected, harm, word):
    latest = interrupted / "run.ckpt"
    latest.write_bytes(harm(latest.read_bytes()))
    screen = lockstep(interrupted, "resume", "run.ckpt").stdout
    assert re.search(rf"WARNING: `run.ckpt` .*{word}.* Using `run.ckpt.previous`, of step 10", screen)
    found = outputs(interrupted)
    found["log.lammps"] = re.sub(r"WARNING: `run.ckpt`.*\n", "", found["log.lammps"])
    assert found == expected


@pytest.mark.parametrize(
    "other_log", [None, "of another run\n", "of a long run\n" * 999], ids=["gone", "short", "long"]
)
def test_a_lost_log_does_not_lose_the_run(interrupted, expected, other_log):
    log = interrupted / "log.lammps"
    log.unlink()
    if other_log:
        log.write_text(other_log)
    assert "`log.lammps` was removed or overwritten" in lockstep(interrupted, "resume", "run.ckpt").stdout
    assert log.read_text().startswith(other_log or "lockstep")
    assert "\nStep " in log.read_text()
    assert last_hash(log) in expected["log.lammps"]
    assert {**outputs(interrupted), "log.lammps": ""} == {**expected, "log.lammps": ""}


def test_a_full_disk_leaves_the_last_checkpoint_good(interrupted, expected):
    latest = (interrupted / "run.ckpt").read_bytes()

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(latest) // 2, resource.RLIM_INFINITY))

    result = lockstep(interrupted, "resume", "run.ckpt", *AT_ONCE, status=1, preexec_fn=limit_files)
    assert re.search("step 21 was not saved: .*`run.ckpt` is still good", result.stderr)
    assert (interrupted / "run.ckpt").read_bytes() == latest
    assert not list(interrupted.glob("*.partial"))
    lockstep(interrupted, "resume", "run.ckpt")
    assert outputs(interrupted) == expected


def with_number(data, field, value):
    """Changes the first integer field of that name, and mends the checksum."""
    at = data.index(struct.pack("<Q", len(field)) + field + b"i") + len(field) + 17
    changed = data[:at] + struct.pack("<q", value) + data[at + 8 : -4]
    return changed + struct.pack("<I", zlib.crc32(changed))


def test_other_versions(interrupted):
    latest = interrupted / "run.ckpt"
    data = latest.read_bytes()
    latest.write_bytes(with_number(data, b"version", 2))
    assert "use a newer lockstep" in lockstep(interrupted, "resume", "run.ckpt", status=1).stderr
    latest.write_bytes(with_number(data, b"numerics_version", 0))
    assert "the bits will differ" in lockstep(interrupted, "resume", "run.ckpt").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-in", "in.test", "--max-time", "1h"), "--max-time needs --checkpoint"),
        ((*START, "--checkpoint-every", "10x"), "takes a time such as"),
        ((*START, "--checkpoint-every", "0"), "--checkpoint-every"),
        (("-in", "in.test", "--checkpoint", "missing/run.ckpt"), "cannot write the checkpoint `missing/run.ckpt`"),
        (("-in", "in.test", "--checkpoint", "."), "no plain file"),
        (("-in", "in.test", "--checkpoint", "log.lammps"), "both the checkpoint and a log"),
        (("-in", "in.test", "--checkpoint", "in.test"), "`in.test` exists and cannot be read as a checkpoint"),
        (("resume", "run.ckpt"), "cannot read `run.ckpt`"),
        (("resume", "in.test"), "`in.test` is not"),
        (("resume", "run.ckpt", "--precision", "double"), "--precision cannot change"),
        (("resume", "run.ckpt", "--reseed", "1"), "--out"),
    ],
)
def test_refusals(tmp_path, arguments, message):
    assert message in lockstep(prepare(tmp_path, LIQUID), *arguments, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.test"]


@pytest.mark.parametrize("line", ["write_restart ./run.ckpt", "dump late all atom 1 run.ckpt", "restart 5 run.ckpt b"])
def test_the_script_may_not_write_over_its_checkpoint(tmp_path, line):
    result = lockstep(prepare(tmp_path, f"{LIQUID}\n{line}\nrun 10\n"), *START, status=1)
    assert "it is the file of --checkpoint" in result.stderr
    assert "Step" not in result.stdout


def test_the_manuals_queue_script_resumes_itself(tmp_path):
    """The queue is a mock: it sends the warning signal to the first job, and runs the script again when asked to."""
    page = (ROOT / "docs/checkpoints.md").read_text()
    mocks = prepare(
        tmp_path / "bin",
        "",
        {
            "scontrol": '#!/bin/sh\necho "$@" > requeued\n',
            "lockstep": f'#!/bin/sh\nexec "{LOCKSTEP}" "$@" --device {DEVICE}\n',
        },
    )
    for mock in mocks.iterdir():
        mock.chmod(0o755)
    script = f"{LIQUID}variable due equal is_file(end)\nfix end all halt 10 v_due > 0\nrun 1000000000\n"
    folder = prepare(tmp_path / "job", "", {"in.melt": script, "job.sh": re.search("```bash\n(.*?)```", page, re.S)[1]})
    options = {"cwd": folder, "env": {**os.environ, "PATH": f"{mocks}:{os.environ['PATH']}", "SLURM_JOB_ID": "42"}}
    with subprocess.Popen(["bash", "job.sh"], **options) as job:
        wait_for((folder / "run.ckpt.previous").exists)
        job.send_signal(signal.SIGUSR1)
        assert job.wait(timeout=60) == STOPPED
    assert (folder / "requeued").read_text() == "requeue 42\n"
    (folder / "requeued").rename(folder / "end")
    subprocess.run(["bash", "job.sh"], check=True, timeout=60, **options)
    assert not (folder / "requeued").exists()
    assert last_hash(folder / "log.lammps")
