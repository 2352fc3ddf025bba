"""Starts ranks with Open MPI. LOCKSTEP_TEST_DEVICE=gpu puts them on a card; the runs on one rank stay on the CPU."""

import os
import re
import shutil
import subprocess

from killing import LOCKSTEP, PATIENCE, contents, first_difference, lay_out, lockstep

MPIRUN = shutil.which("mpirun")
MODULE = LOCKSTEP.parents[1] / "lib/lockstep/liblockstep_mpi.so"
DEVICE = os.environ.get("LOCKSTEP_TEST_DEVICE", "cpu")
COLLECTED = "first rank has collected"
IS_LONG = os.environ.get("LOCKSTEP_LONG_TESTS") == "1"

# Naming the transport spares a search for network cards, which takes longer than most of these runs.
ENVIRONMENT = {
    "OMPI_MCA_pml": "ob1",
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}


def start(folder, *words):
    command = [MPIRUN, "--oversubscribe", "--bind-to", "none", *map(str, words)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, text=True, stdin=pipe, stdout=pipe, stderr=pipe)


def finish(process, script=""):
    try:
        out, errors = process.communicate(script, timeout=PATIENCE)
    finally:
        process.terminate()
    return subprocess.CompletedProcess(process.args, process.returncode, out, errors)


def on_ranks(count, folder, *arguments):
    return finish(start(folder, "-n", count, LOCKSTEP, *arguments))


def succeeded(run):
    assert run.returncode == 0, run.stdout[-2000:] + run.stderr
    return run.stdout


def errors_in(run):
    assert run.returncode == 1, run.stdout[-2000:] + run.stderr
    return re.findall(r"^ERROR.*(?:\n  .*)*", run.stderr, re.MULTILINE)


def files_of_one_rank(folder, case):
    succeeded(lockstep(lay_out(folder, case), "-in", "in.test", "--device", "cpu", *case.flags))
    return contents(folder)


def expect_files(expected, count, folder, case, *flags):
    """Returns the screen."""
    arguments = ["-in", "in.test", "--device", DEVICE, *case.flags, *flags]
    screen = succeeded(on_ranks(count, lay_out(folder, case), *arguments))
    assert first_difference(contents(folder), expected) is None, f"on {count} ranks"
    return screen
