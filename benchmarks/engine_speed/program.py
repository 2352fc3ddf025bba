"""Runs lockstep or lmp on one input and reads its log."""

import csv
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from engine_speed.workloads import CUTOFFS, Row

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


def read_row_timing(log: str, row: Row, steps: int) -> Timing:
    timing = read_timing(log)
    if (timing.atoms, timing.steps) != (row.atoms, steps):
        raise BenchmarkError(
            f"{row.input_name} ran {timing.atoms} atoms {timing.steps} steps, not {row.atoms} and {steps}"
        )
    return timing


def read_sweep_timing(folder: Path, row: Row, steps: int) -> Timing:
    """All the second runs as one, from the start of the first of them to the end of the last."""
    lines = [line for line in (folder / "summary.tsv").read_text().splitlines() if not line.startswith("#")]
    runs = list(csv.DictReader(lines, delimiter="\t"))
    if len({run["hash"] for run in runs}) != 1:
        raise BenchmarkError("copies of one run ended with different state hashes")
    timings = [read_row_timing((folder / run["folder"] / "log.lammps").read_text(), row, steps) for run in runs]
    seconds = max(float(run["last_run_ended"]) for run in runs) - min(float(run["last_run_began"]) for run in runs)
    return Timing(seconds, steps, row.atoms * len(runs), sum(timing.memory_bytes for timing in timings))


def variables_of(row: Row, steps: int) -> tuple[str, ...]:
    return ("-var", row.size_variable, str(row.size), "-var", "steps", str(steps))


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    inputs: Path
    chain_data: Path
    timeout: float | None = None

    def given(self, *arguments: str) -> "Program":
        return replace(self, command=self.command + arguments)

    def on_ranks(self, count: int) -> "Program":
        # Open MPI counts only whole cores unless it is told otherwise, and refuses to run as root.
        launcher = ("mpirun", "--use-hwthread-cpus", "--allow-run-as-root", "-n", str(count))
        return replace(self, command=launcher + self.command)

    def time(self, row: Row, steps: int) -> Timing:
        script = row.input_in(self.inputs)
        log = self.given("-log", "none", "-in", str(script), *variables_of(row, steps)).output()
        return read_row_timing(log, row, steps)

    def count_pairs(self, row: Row, steps: int) -> float:
        """Within the cutoff, for each atom, at the end of a run."""
        if row.workload not in CUTOFFS:
            raise BenchmarkError(f"the pairs of {row.workload} are not counted; choose from {', '.join(CUTOFFS)}")
        lines = [row.input_in(self.inputs).read_text()]
        for number, (own, other, cutoff) in enumerate(CUTOFFS[row.workload]):
            lines += [
                f"group counted{number} " + ("union all" if own == "*" else f"type {own}"),
                f"compute near{number} counted{number} coord/atom cutoff {cutoff} {other}",
                f"compute total{number} counted{number} reduce sum c_near{number}",
                f'print "PAIRS $(c_total{number}/atoms/2)"',
            ]
        with self._folder() as folder:
            (folder / "in.count").write_text("\n".join(lines))
            log = self.given("-log", "none", "-in", "in.count", *variables_of(row, steps))._output_in(folder)
        return sum(float(count) for count in re.findall(r"^PAIRS (\S+)$", log, re.MULTILINE))

    def time_sweep(self, row: Row, copies: int, steps: int) -> Timing:
        binary, *options = self.command
        sweep = replace(self, command=(binary, "sweep", *options, "-in", "in.copy", "--vary", f"copy=1..{copies}"))
        with self._folder() as folder:
            # The inputs have no seed to vary.
            (folder / "in.copy").write_text("variable copy index 1\n" + row.input_in(self.inputs).read_text())
            sweep.given(*variables_of(row, steps))._output_in(folder)
            return read_sweep_timing(folder / "sweep", row, steps)

    def output(self) -> str:
        with self._folder() as folder:
            return self._output_in(folder)

    @contextmanager
    def _folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as folder:
            # Under the name that in.chain expects: a script would split a path with spaces.
            Path(folder, "data.chain").symlink_to(self.chain_data)
            yield Path(folder)

    def _output_in(self, folder: Path) -> str:
        try:
            run = subprocess.run(
                self.command,
                cwd=folder,
                env={name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
                timeout=self.timeout,
            )
        except subprocess.TimeoutExpired as error:
            raise BenchmarkError(f"{shlex.join(self.command)} was stopped after {error.timeout:g} seconds") from error
        if run.returncode != 0:
            last_lines = "\n".join(run.stdout.splitlines()[-5:])
            raise BenchmarkError(f"{shlex.join(self.command)} ended with status {run.returncode}:\n{last_lines}")
        return run.stdout
