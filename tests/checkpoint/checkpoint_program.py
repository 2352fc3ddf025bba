"""Runs `lockstep` as users do, and compares what it writes."""

import os
import re
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOCKSTEP = Path(os.environ.get("LOCKSTEP", ROOT / "build/bin/lockstep")).absolute()
DEVICE = os.environ.get("LOCKSTEP_TEST_DEVICE", "cpu")
STOPPED = 75

START = ("-in", "in.test", "--checkpoint", "run.ckpt")
# It stops at the first chance, which is the next command or step.
AT_ONCE = ("--max-time", "1e-9s")

LIQUID = """lattice fcc 0.8
region cell block 0 4 0 4 0 4
create_box 2 cell
create_atoms 1 box
mass * 1.0
velocity all create 1.2 77
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
fix move all nve
"""

BATH = """fix bath all langevin 1.0 1.0 1.0 5
dump frames all custom 10 frames.dump id x y z vx
dump_modify frames format float %.17g
fix mean all ave/time 2 5 10 c_thermo_temp ave running file mean.txt
thermo 10
"""


def command(*arguments):
    return [LOCKSTEP, *arguments, *([] if "--device" in arguments else ["--device", DEVICE])]


def lockstep(folder, *arguments, status=0, **options):
    """Checks the exit status unless that is None."""
    result = subprocess.run(
        command(*arguments), cwd=folder, capture_output=True, text=True, check=False, timeout=300, **options
    )
    assert status is None or result.returncode == status, result.stdout + result.stderr
    return result


def prepare(folder, script, files=None):
    folder.mkdir(exist_ok=True)
    for name, text in {"in.test": script, **(files or {})}.items():
        (folder / name).write_text(text)
    return folder


def unbroken(folder, script, files=None):
    lockstep(prepare(folder, script, files), "-in", "in.test", "--device", "cpu")
    return outputs(folder)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def without_machinery(log):
    timings = r"^(Loop time|Performance|Per MPI|Neighbor list|Total wall|  Back end|.*\|).*\n|.* CPU = .*\n|^-+\n"
    return re.sub(timings, "", log.decode(), flags=re.MULTILINE)


def outputs(folder):
    files = {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".ckpt" not in str(path.relative_to(folder))
    }
    return {name: without_machinery(data) if "log" in name else data for name, data in files.items()}


def last_hash(log_file):
    return re.findall(r"State hash: (\w+)", log_file.read_text())[-1]


def frames(dump_file):
    """By step."""
    return {int(text.split()[0]): text for text in dump_file.read_text().split("ITEM: TIMESTEP\n")[1:]}


def kept(folder, step):
    return min(folder.glob(f"run.ckpt.*-step-{step}")).name
