"""Measures lockstep's speed in million atom-steps a second, over the second run of each benchmark input."""

import argparse
import importlib.util
import math
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from engine_speed.figures import Figures
from engine_speed.markdown import as_markdown
from engine_speed.method import Method
from engine_speed.program import BenchmarkError, Program
from engine_speed.report import Report
from engine_speed.tables import TABLES, Bench
from engine_speed.workloads import ROWS, Row, rows_named

ROOT = Path(__file__).resolve().parents[2]
CHAIN_DATA = Path("/usr/share/lammps/examples/COUPLE/multiple/data.chain")
UNDER_MPI = ("ranks", "two-ranks")

Number = TypeVar("Number", int, float)


def positive(kind: type[Number]) -> Callable[[str], Number]:
    def positive_number(word: str) -> Number:
        if not 0 < kind(word) < math.inf:
            raise ValueError(word)
        return kind(word)

    return positive_number


def list_of_positive(kind: type[Number]) -> Callable[[str], list[Number]]:
    def positive_numbers(words: str) -> list[Number]:
        return [positive(kind)(word) for word in words.split(",")]

    return positive_numbers


def doubling_thread_counts() -> list[int]:
    cores = len(os.sched_getaffinity(0))
    return sorted({cores, *(2**power for power in range(cores.bit_length()))})


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description=__doc__,
        epilog=f"Arguments after -- go to lockstep. The rows are {', '.join(row.name for row in ROWS)}.",
    )
    add = parser.add_argument
    add("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(TABLES)}; by default all that can run without MPI")
    add("--rows", help="rows or whole workloads, such as melt-32k,chain; by default each table's own")
    add("--repeats", type=positive(int), default=3, help="runs to take the median of (default 3)")
    add("--seconds", type=positive(float), default=1.0, help="the least duration of a run (default 1)")
    add("--steps", type=positive(int), help="take exactly this many steps instead")
    add("--precision", choices=("mixed", "double"), default="mixed")
    add("--threads", type=list_of_positive(int), default=doubling_thread_counts(), help="or ranks, such as 1,4,16")
    add("--sweep-device", choices=("gpu", "cpu"), default="gpu", help="for the sweep table (default gpu)")
    add("--pairs-device", choices=("gpu", "cpu"), default="gpu", help="for the pairs table (default gpu)")
    add("--timeout", type=positive(float), metavar="SECONDS", help="fail a row if one process takes longer")
    add("--binary", default=str(ROOT / "build/bin/lockstep"), help="default build/bin/lockstep")
    add("--lmp", default="lmp", help="the LAMMPS program (default lmp)")
    add("--lmp-skins", type=list_of_positive(float), default="0.3,0.4,0.5,0.6,0.8", help="default %(default)s")
    add("--inputs", type=Path, default=ROOT.parent / "shared/benchmarks", help="default ../shared/benchmarks")
    add("--chain-data", type=Path, default=CHAIN_DATA, help="default %(default)s")
    add("--json", type=Path, metavar="FILE", help="also write the figures here")
    add("--markdown", action="store_true", help="end by printing the tables as Markdown")
    add("--chart", type=Path, metavar="FILE", help="draw the gpu table beside the peers, as .svg or .png")
    add("--from", dest="saved", nargs="+", type=Path, metavar="FILE", help="take --json files instead of measuring")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_intermixed_args(arguments[:split])
    options.extra = arguments[split + 1 :]
    if options.saved and (options.tables or options.rows or options.json):
        parser.error("--from measures nothing, so it takes no tables, --rows or --json")
    if options.chart and options.chart.suffix not in (".svg", ".png"):
        parser.error("the name of the chart must end in .svg or .png")
    if options.chart and importlib.util.find_spec("matplotlib") is None:
        parser.error("--chart needs matplotlib; install it, or save the figures with --json and draw them with --from")
    for table in options.tables:
        if table not in TABLES:
            parser.error(f"there is no table {table!r}; choose from {', '.join(TABLES)}")
    try:
        options.rows = None if options.rows is None else rows_named(options.rows)
    except ValueError as error:
        parser.error(str(error))
    return options


def find_program(name: str, remedy: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise BenchmarkError(f"there is no program {name}; {remedy}")
    return str(Path(path).absolute())


def check_files(rows: list[Row], options: argparse.Namespace) -> None:
    for row in rows:
        if not row.input_in(options.inputs).is_file():
            raise BenchmarkError(
                f"there is no {row.input_name} in {options.inputs}. The benchmark inputs are not part of this "
                "repository; name their folder with --inputs"
            )
        if row.workload == "chain" and not options.chain_data.is_file():
            raise BenchmarkError(f"there is no {options.chain_data}; install lammps-examples, or give --chain-data")


def tables_that_can_run(lockstep: Program, lmp: str) -> list[str]:
    tables = [name for name in TABLES if name not in UNDER_MPI]
    try:
        lockstep.given("--device", "gpu", "-in", str(ROOT / "examples/melt/in.melt"), "-var", "steps", "0").output()
    except BenchmarkError:
        print("Leaving out the gpu, sweep and pairs tables: lockstep cannot run on a GPU here.")
        tables.remove("gpu")
        tables.remove("sweep")
        tables.remove("pairs")
    if shutil.which(lmp) is None:
        print(f"Leaving out the lmp table: there is no program {lmp}.")
        tables.remove("lmp")
    return tables


def measure(options: argparse.Namespace) -> Report:
    def program(*command: str) -> Program:
        return Program(command, options.inputs.resolve(), options.chain_data.resolve(), options.timeout)

    binary = find_program(options.binary, "build it with scripts/quickstart, or give --binary")
    lockstep = program(binary, "--precision", options.precision, *options.extra)
    tables = [TABLES[name] for name in options.tables or tables_that_can_run(lockstep, options.lmp)]
    plan = {table: options.rows or rows_named(table.default_rows) for table in tables}
    check_files([row for rows in plan.values() for row in rows], options)
    names = {table.name for table in plan}
    lmp = find_program(options.lmp, "install lammps, or give --lmp") if names & {"lmp", "two-ranks"} else options.lmp
    if names.intersection(UNDER_MPI):
        find_program("mpirun", "install openmpi-bin")

    report = Report(options.json, {"precision": options.precision, "arguments": options.extra})
    report.about["machine"] = program(binary, "info").output()
    report.save()
    method = Method(options.seconds, options.repeats, options.steps)
    bench = Bench(
        lockstep,
        program(lmp, "-sf", "opt"),
        options.lmp_skins,
        options.threads,
        options.sweep_device,
        options.pairs_device,
        method,
        report,
    )
    print(
        f"Speeds are in million atom-steps a second, in {options.precision} precision: the median of {method.repeats}."
    )
    for table, rows in plan.items():
        table.fill(bench, rows)
    return report


def present(figures: Figures, options: argparse.Namespace) -> None:
    if options.markdown or (options.saved and not options.chart):
        print(f"\n{as_markdown(figures)}", end="")
    if options.chart:
        from engine_speed.chart import save_chart

        save_chart(figures, options.chart)


def main(arguments: list[str]) -> int:
    options = parse_options(arguments)
    figures = Figures()
    failed = False
    try:
        for path in options.saved or []:
            figures.add_file(path)
        if not options.saved:
            report = measure(options)
            figures.add(report.contents())
            failed = report.failed
        present(figures, options)
        return 1 if failed else 0
    except (BenchmarkError, OSError) as error:
        print(f"benchmark: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
