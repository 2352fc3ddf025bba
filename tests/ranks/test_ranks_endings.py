"""Errors, kills and checkpoints."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from kill_cases import Case
from killing import CHECKPOINT, LOCKSTEP, PATIENCE, STOPPED, contents, first_difference, lay_out, lockstep
from launching import DEVICE, errors_in, files_of_one_rank, finish, on_ranks, start, succeeded
from rank_cases import CASES, COPPER, LENNARD_JONES, lattice

SAVING = ["--checkpoint", CHECKPOINT, "--checkpoint-every", "50"]


def ranks_of(launcher):
    """Their process ids, by rank."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if f"PPid:\t{launcher.pid}\n" in (folder / "status").read_text():
                rank = re.search(rb"OMPI_COMM_WORLD_RANK=(\d+)", (folder / "environ").read_bytes())
                found[int(rank[1]) if rank else None] = int(folder.name)
        except OSError:
            continue
    return found


def wait_for(path, launcher):
    deadline = time.monotonic() + PATIENCE
    while not path.exists():
        assert launcher.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.mark.parametrize(
    "ending",
    [
        "fix move all nve\nrun 10\nfix bath all langevn 1 1 1 1\n",
        "fix move all nve\nrun 30\ntimestep 0.05\nrun 1000\n",
        "fix move all nve\nchange_box all boundary p p f\nrun 500\n",
        "variable f atom exp(40*step*(id==900))\nfix push all addforce v_f 0 0\nfix move all nve\nrun 100\n",
    ],
    ids=["typo", "blow-up", "lost atom", "bad force"],
)
def test_an_error_is_that_of_one_rank_and_is_said_once(tmp_path, ending):
    case = Case(lattice(0.8, (4, 4, 16)) + LENNARD_JONES + ending)
    alone = errors_in(lockstep(lay_out(tmp_path / "one", case), "-in", "in.test", "--device", "cpu"))
    together = errors_in(on_ranks(3, lay_out(tmp_path / "three", case), "-in", "in.test", "--device", DEVICE))
    assert len(alone) == 1
    assert together == alone
    assert first_difference(contents(tmp_path / "three"), contents(tmp_path / "one")) is None


HUBS = """atom_style molecular
read_data hubs.data
mass 1 1
angle_style cosine
angle_coeff 1 1
dihedral_style harmonic
dihedral_coeff 1 1 1 1
run 0
"""


def hubs():
    """Each of the two is below the limit of pulls, and they lie in different domains."""
    atoms = "".join(f"{at} 1 1 {at % 2} {at % 3} {at if at < 4 else 80 + at}\n" for at in range(1, 8))
    angles, dihedrals = ("".join(f"{at} 1 {ends}\n" for at in range(1, 17001)) for ends in ("1 2 3", "4 5 6 7"))
    counts = "7 atoms\n1 atom types\n17000 angles\n1 angle types\n17000 dihedrals\n1 dihedral types\n"
    box = "0 9 xlo xhi\n0 9 ylo yhi\n0 99 zlo zhi\n"
    return f"hubs\n\n{counts}{box}\nAtoms\n\n{atoms}\nAngles\n\n{angles}\nDihedrals\n\n{dihedrals}"


WEIGHTED_METAL = "atom_style bond\n" + CASES["eam"].script.replace("1 cell", "1 cell bond/types 1").replace(
    "fix move",
    "bond_style zero\nbond_coeff 1\ncreate_bonds single/bond 1 1000 1001\nspecial_bonds lj 0.5 1 1\nfix move",
)


@pytest.mark.parametrize(
    ("case", "cause"),
    [(Case(HUBS, {"hubs.data": hubs()}), "65535 pulls"), (Case(WEIGHTED_METAL), "bonded atoms under eam")],
    ids=["hubs", "metal"],
)
def test_links_that_one_rank_refuses_are_refused_alike(tmp_path, case, cause):
    if "eam" in cause and not COPPER.exists():
        pytest.skip(f"needs {COPPER}")
    (alone,) = errors_in(lockstep(lay_out(tmp_path, case), "-in", "in.test"))
    together = on_ranks(2, tmp_path, "-in", "in.test", "--no-tune")
    assert cause in alone
    assert errors_in(together) == [alone]
    assert "MPI_ABORT" not in together.stderr


def test_the_ranks_of_a_machine_share_its_memory(tmp_path):
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    cells = round((1.3 * memory / 224 / 4) ** (1 / 3))
    if 4 * cells**3 >= 2**31:
        pytest.skip("this machine has room for the most atoms")
    lay_out(tmp_path, Case(lattice(0.8, [cells] * 3)))
    (message,) = errors_in(on_ranks(2, tmp_path, "-in", "in.test"))
    assert "GB of memory on this machine" in message


def test_a_rank_that_runs_out_of_memory_ends_all_with_one_message(tmp_path):
    crowded_above = lattice(0.8, (20, 20, 60), filled="region low").replace("0.4 12.0", "25 55")
    lay_out(tmp_path, Case(crowded_above + "pair_style lj/cut 12\npair_coeff * * 1 1\nrun 10\n"))
    ours = [LOCKSTEP, "-in", "in.test", "--device", "cpu", "--threads", "1", "--no-tune"]
    limited = ["sh", "-c", 'ulimit -d 150000 && exec "$@"', "sh", *ours]
    (message,) = errors_in(finish(start(tmp_path, "-n", 1, *ours, ":", "-n", 2, *limited)))
    assert re.search(r"in.test:\d+: on rank [12]: out of memory", message)


def test_lists_that_cannot_fit_are_refused_before_they_are_built(tmp_path):
    lay_out(tmp_path, Case(lattice(0.8, (40, 40, 40)) + "pair_style lj/cut 30\npair_coeff * * 1 1\nrun 10\n"))
    limited = ["sh", "-c", 'ulimit -d 400000 && exec "$@"', "sh", LOCKSTEP, "-in", "in.test", "--device", "cpu"]
    (message,) = errors_in(finish(start(tmp_path, "-n", 2, *limited)))
    assert "GB of memory on one rank, and `ulimit -d`" in message


@pytest.mark.parametrize(("name", "victim"), [("liquid", 2), ("dpd", 0)])
def test_a_killed_rank_leaves_a_checkpoint_that_resumes_on_other_ranks(tmp_path, name, victim):
    case = Case(CASES[name].script.replace("run 200", "run 800"))
    expected = files_of_one_rank(tmp_path / "one", case)
    folder = lay_out(tmp_path / "killed", case)
    launcher = start(folder, "-n", 3, LOCKSTEP, "-in", "in.test", "--device", DEVICE, *SAVING)
    wait_for(folder / CHECKPOINT, launcher)
    ranks = ranks_of(launcher)
    os.kill(ranks[victim], signal.SIGKILL)
    assert finish(launcher).returncode not in (0, STOPPED)
    alone = shutil.copytree(folder, tmp_path / "alone")
    assert "Loop time" in succeeded(on_ranks(2, folder, "resume", CHECKPOINT, "--device", DEVICE))
    succeeded(lockstep(alone, "resume", CHECKPOINT, "--device", "cpu"))
    for resumed in (folder, alone):
        assert first_difference(contents(resumed), expected) is None


def test_a_signal_to_every_rank_saves_a_checkpoint(tmp_path):
    case = Case(CASES["rings"].script.replace("run 200", "run 1000"), CASES["rings"].files)
    expected = files_of_one_rank(tmp_path / "one", case)
    folder = lay_out(tmp_path / "stopped", case)
    launcher = start(folder, "-n", 2, LOCKSTEP, "-in", "in.test", "--device", DEVICE, *SAVING)
    wait_for(folder / CHECKPOINT, launcher)
    for process in ranks_of(launcher).values():
        os.kill(process, signal.SIGTERM)
    assert finish(launcher).returncode == STOPPED
    succeeded(on_ranks(4, folder, "resume", CHECKPOINT, "--device", DEVICE))
    assert first_difference(contents(folder), expected) is None


def test_a_sweep_is_refused(tmp_path):
    lay_out(tmp_path, Case("variable a index 1\n"))
    (message,) = errors_in(on_ranks(2, tmp_path, "sweep", "-in", "in.test", "--vary", "a=1..2"))
    assert "without mpirun" in message
    assert not (tmp_path / "sweep").exists()


def test_only_a_launcher_loads_mpi(tmp_path):
    lay_out(tmp_path, Case("print alone\n"))
    program = shutil.copy(LOCKSTEP, tmp_path)
    assert "libmpi" not in subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout

    def run(**variables):
        command = [program, "-in", "in.test"]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, check=False)

    assert "alone" in succeeded(run())
    assert "MPI cannot be loaded" in errors_in(run(OMPI_COMM_WORLD_SIZE="2"))[0]
    assert "alone" in succeeded(run(OMPI_COMM_WORLD_SIZE="2", LOCKSTEP_MPI="0"))
