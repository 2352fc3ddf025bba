"""The command line of ``lockstep plot``."""

from __future__ import annotations

import argparse
import math
import os
import sys
from pathlib import Path

from .figure import Chart, Curve, save
from .tables import Data, PlotError, Table, read


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="lockstep plot",
        description="Draw the columns of a log, or of a file from fix ave/* or print. Several files share the panels.",
        epilog="A column goes by its heading, its thermo keyword or its number from 1.",
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("-x", metavar="COLUMN", help="the horizontal axis (default: the step, the lag or the bin)")
    parser.add_argument("-y", nargs="+", metavar="COLUMN", help="a panel for each (default: all the others)")
    parser.add_argument("-o", "--out", type=Path, metavar="FILE", help="a .png, .svg or .pdf (default: FILE.png)")
    parser.add_argument("--run", type=int, metavar="N", help="one run of a log, from 1 or from -1 (default: all)")
    parser.add_argument("--step", type=int, help="the result of a fix at this step (default: the last)")
    parser.add_argument("--log", choices=["x", "y", "xy"], default="", help="the axes that are logarithmic")
    parser.add_argument("--title", help="the title (default: the file's name)")
    parser.add_argument("--xlabel", metavar="TEXT", help="in place of the column's name")
    parser.add_argument("--ylabel", nargs="+", default=[], metavar="TEXT", help="likewise, for the panels in turn")
    return parser.parse_args()


def chosen_tables(data: Data, run: int | None, step: int | None) -> list[Table]:
    tables = data.tables
    if step is not None:
        tables = [table for table in tables if table.step == step]
        if not tables:
            steps = [table.step for table in data.tables if table.step is not None]
            hint = f"; its results go from step {steps[0]} to {steps[-1]}" if steps else ""
            raise PlotError(f"{data.path} has no result at step {step}{hint}")
    if run is None:
        return tables if tables[-1].step is None else tables[-1:]
    if not 1 <= abs(run) <= len(tables):
        raise PlotError(f"{data.path} has no run {run}; it has {len(tables)}")
    return [tables[run - 1 if run > 0 else run]]


def curve_of(label: str, tables: list[Table], x: str, y: str) -> Curve:
    curve = Curve(label, [], [])
    for table in tables:
        if x in table.names and y in table.names:
            # A gap, so that no line runs back after `reset_timestep`.
            if curve.x and table.column(x)[0] != curve.x[-1]:
                curve.x.append(math.nan)
                curve.y.append(math.nan)
            curve.x += table.column(x)
            curve.y += table.column(y)
    return curve


def labels_of(paths: list[Path]) -> list[str]:
    """What tells the files apart: in a sweep, their folders."""
    if len(paths) > 1 and len({path.name for path in paths}) == 1:
        return [
            os.path.relpath(path.parent, os.path.commonpath([p.absolute().parent for p in paths])) for path in paths
        ]
    return [str(path) for path in paths]


def make_chart(options: argparse.Namespace) -> Chart:
    chart = Chart({}, options.xlabel, options.ylabel, options.title, options.log)
    for path, label in zip(options.files, labels_of(options.files), strict=True):
        data = read(path)
        tables = chosen_tables(data, options.run, options.step)
        x = data.resolve(options.x) if options.x else data.x
        wanted = [data.resolve(name) for name in options.y] if options.y else [name for name in data.y if name != x]
        curves = {y: curve for y in wanted if (curve := curve_of(label, tables, x, y)).x}
        if not curves or (options.y and set(curves) != set(wanted)):
            raise PlotError(f"{path} has no table with the columns {', '.join([x, *wanted])} there")
        for y, curve in curves.items():
            chart.panels.setdefault(y, []).append(curve)
        chart.x_label = chart.x_label or x
        if chart.title is None:
            step = "" if tables[-1].step is None else f", step {tables[-1].step}"
            chart.title = path.name + step if len(options.files) == 1 else ""
    return chart


def main() -> int:
    options = parse_arguments()
    out = options.out or Path(options.files[0].name + ".png")
    try:
        chart = make_chart(options)
        if out.exists() and any(out.samefile(path) for path in options.files):
            raise PlotError(f"{out} is both read and written; name another file with -o")
        save(chart, out)
    except PlotError as error:
        print(f"ERROR: {error}", file=sys.stderr)
        return 1
    print(f"Wrote {out}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
