"""The tables: one GPU, a sweep, other workloads against the melt, one core against lmp, threads, and ranks."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from engine_speed.method import Method, fastest, median_ratio, median_speed
from engine_speed.program import BenchmarkError, Program, Timing
from engine_speed.report import Report
from engine_speed.workloads import Row

# First guesses in million atom-steps a second. They are low, because a run that is too short costs little.
GUESSED_SPEED = {"gpu": 20.0, "cpu": 2.0}

# A sweep of 64 runs holds as many atoms as one system that is four times as wide.
SWEEP_WIDTH = 4

# The runs of a sweep start one after another, which weighs less on a longer measurement.
SWEEP_LENGTHENING = 3

# Pairs are counted once for each workload, in its smaller size.
COUNTED_CELLS = 20
COUNTED_STEPS = 1000


@dataclass
class Bench:
    lockstep: Program
    lmp: Program
    lmp_skins: list[float]
    thread_counts: list[int]
    sweep_device: str
    pairs_device: str
    method: Method
    report: Report
    pair_counts: dict[str, float] = field(default_factory=dict)
    melt_speeds: dict[int, float] = field(default_factory=dict)
    latest_speeds: dict[tuple[str, str], float] = field(default_factory=dict)

    def gpu_row(self, row: Row) -> None:
        program = self.lockstep.given("--device", "gpu")
        self.report.add(row, self._repeated(program, row, "gpu"))

    def sweep_row(self, row: Row) -> None:
        device, runs, large = self.sweep_device, SWEEP_WIDTH**3, row.widened(SWEEP_WIDTH)
        program = self.lockstep.given("--device", device)
        one_system = self.report.speed_of(device, large) or median_speed(self._repeated(program, large, device))
        timer = partial(program.time_sweep, row, runs)
        method = replace(self.method, seconds=SWEEP_LENGTHENING * self.method.seconds)
        timings = method.repeated(timer, method.first_long_run(timer, large.atoms, one_system))
        share = median_speed(timings) / one_system
        remark = f"{runs} runs on the {device}: {share:.0%} of {large.name}, which gives {one_system:,.1f}"
        self.report.add(row, timings, remark, device=device, runs=runs, one_system_speed=one_system, share=share)

    def pairs_row(self, row: Row) -> None:
        device, melt = self.pairs_device, replace(row, workload="melt")
        program = self.lockstep.given("--device", device)
        pairs, melt_pairs = self._pairs(program, row), self._pairs(program, melt)
        if row.size not in self.melt_speeds:
            known = self.report.speed_of(device, melt)
            self.melt_speeds[row.size] = known or median_speed(self._repeated(program, melt, device))
        timings = self._repeated(program, row, device)
        share = median_speed(timings) * pairs / (self.melt_speeds[row.size] * melt_pairs)
        remark = f"{pairs:.1f} pairs an atom on the {device}: {share:.0%} of the pairs a second of {melt.name}"
        self.report.add(row, timings, remark, device=device, pairs=pairs, share=share)

    def _pairs(self, program: Program, row: Row) -> float:
        if row.workload not in self.pair_counts:
            small = Row(row.workload, 4 * COUNTED_CELLS**3, row.size_variable, COUNTED_CELLS)
            self.pair_counts[row.workload] = program.count_pairs(small, self.method.fixed_steps or COUNTED_STEPS)
        return self.pair_counts[row.workload]

    def lmp_row(self, row: Row) -> None:
        self._against_lmp(row, self._on_cpu(threads=1), self.lmp)

    def two_ranks_row(self, row: Row) -> None:
        self._against_lmp(row, self._on_cpu(threads=1).on_ranks(2), self.lmp.on_ranks(2))

    def _against_lmp(self, row: Row, ours: Program, lmp: Program) -> None:
        steps = self.method.fixed_steps or self._first_long_run(ours, row, "cpu").steps
        peers = {skin: partial(lmp.given("-var", "skin", str(skin)).time, row) for skin in self.lmp_skins}
        skin = fastest(peers, steps)
        timings, peer_timings = self.method.in_turn(partial(ours.time, row), peers[skin], steps)
        ratio = median_ratio(timings, peer_timings)
        peer_speed = median_speed(peer_timings)
        remark = f"{ratio:.2f} times lmp, which gives {peer_speed:.2f} with skin {skin}"
        self.report.add(row, timings, remark, times_lmp=ratio, lmp_speed=peer_speed, lmp_skin=skin)

    def threads_row(self, row: Row) -> None:
        alone = None
        for threads in sorted({1, *self.thread_counts}):
            timings = self._repeated(self._on_cpu(threads), row, "cpu")
            alone = alone or median_speed(timings)
            gain = median_speed(timings) / alone
            remark = f"--threads {threads}: {gain:.2f} times one thread"
            self.report.add(row, timings, remark, threads=threads, times_one_thread=gain)

    def ranks_row(self, row: Row) -> None:
        alone = None
        for ranks in sorted({1, *self.thread_counts}):
            timings = self._repeated(self._on_cpu(threads=1).on_ranks(ranks), row, "cpu")
            alone = alone or median_speed(timings)
            efficiency = median_speed(timings) / alone / ranks
            remark = f"{ranks} ranks: {efficiency:.0%} of as many times one"
            self.report.add(row, timings, remark, threads=ranks, efficiency=efficiency)

    def _on_cpu(self, threads: int) -> Program:
        return self.lockstep.given("--device", "cpu", "--threads", str(threads))

    def _repeated(self, program: Program, row: Row, device: str) -> list[Timing]:
        return self.method.repeated(partial(program.time, row), self._first_long_run(program, row, device))

    def _first_long_run(self, program: Program, row: Row, device: str) -> Timing:
        # The last size's speed is a close guess for large systems, whose set-up makes a second attempt dear.
        expected = self.latest_speeds.get((device, row.workload), GUESSED_SPEED[device])
        timing = self.method.first_long_run(partial(program.time, row), row.atoms, expected)
        self.latest_speeds[device, row.workload] = timing.speed
        return timing


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    default_rows: str
    measure: Callable[[Bench, Row], None]

    def fill(self, bench: Bench, rows: list[Row]) -> None:
        bench.report.begin(self.name, self.title)
        for row in rows:
            try:
                self.measure(bench, row)
            except BenchmarkError as error:
                bench.report.add_failure(row, str(error))


TABLES = {
    table.name: table
    for table in (
        Table("gpu", "One GPU", "melt,chain,network", Bench.gpu_row),
        Table("sweep", "A sweep, from the first timed run's start to the last one's end", "melt-4k", Bench.sweep_row),
        Table("pairs", "Fixes, against the melt", "flow,glass,npt,shear", Bench.pairs_row),
        Table("lmp", "One core, in turn with lmp -sf opt", "melt-32k,chain-32k,network-4k", Bench.lmp_row),
        Table("threads", "CPU threads", "melt-1M", Bench.threads_row),
        Table("ranks", "MPI ranks of one thread each", "melt-1M", Bench.ranks_row),
        Table("two-ranks", "Two ranks, in turn with two of lmp -sf opt", "melt-32k,chain-32k", Bench.two_ranks_row),
    )
}
