"""Runs lockstep or lmp on one input and reads its log."""

import os
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from engine_speed.workloads import Row

LOOP_LINE = re.compile(r"^Loop time of (\S+) on \d+ procs for (\d+) steps with (\d+) atoms", re.MULTILINE)
MEMORY_LINE = re.compile(r"^Per MPI rank memory allocation .* (\S+) Mbytes", re.MULTILINE)


class BenchmarkError(Exception):
    """A fault that the user can mend."""


@dataclass(frozen=True)
class Timing:
    """The second run of an input."""

    seconds: float
    steps: int
    atoms: int
    memory_bytes: float

    @property
    def speed(self) -> float:
        """In million atom-steps a second."""
        return self.atoms * self.steps / self.seconds / 1e6


def read_timing(log: str) -> Timing:
    loops = LOOP_LINE.findall(log)
    memory = MEMORY_LINE.findall(log)
    if len(loops) != 2 or len(memory) != 2:
        raise BenchmarkError(f"the log has {len(loops)} `Loop time` and {len(memory)} memory lines, not two of each")
    seconds, steps, atoms = loops[1]
    return Timing(float(seconds), int(steps), int(atoms), float(memory[1]) * 2**20)


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    inputs: Path
    chain_data: Path

    def given(self, *arguments: str) -> "Program":
        return replace(self, command=self.command + arguments)

    def time(self, row: Row, steps: int) -> Timing:
        script = self.inputs / row.input_name
        variables = ("-var", row.size_variable, str(row.size), "-var", "steps", str(steps))
        timing = read_timing(self.given("-log", "none", "-in", str(script), *variables).output())
        if (timing.atoms, timing.steps) != (row.atoms, steps):
            raise BenchmarkError(f"{script} ran {timing.atoms} atoms {timing.steps} steps, not {row.atoms} and {steps}")
        return timing

    def output(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            # Under the name that in.chain expects: a script would split a path with spaces.
            Path(folder, "data.chain").symlink_to(self.chain_data)
            run = subprocess.run(
                self.command,
                cwd=folder,
                env={name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
        if run.returncode != 0:
            last_lines = "\n".join(run.stdout.splitlines()[-5:])
            raise BenchmarkError(f"{shlex.join(self.command)} ended with status {run.returncode}:\n{last_lines}")
        return run.stdout
