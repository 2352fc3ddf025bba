"""Draws curves in panels, with no display."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from pathlib import Path

from .tables import PlotError

COLORS = ["#2a6fbb", "#e07b28", "#2f9e68", "#c8404d", "#7d5bbe", "#8c6d4f", "#d56bb0", "#5f6b73"]
MOST_POINTS_WITH_MARKERS = 40
STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 7),
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "svg.hashsalt": "lockstep",
    "text.parse_math": False,
}
NO_DATE = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


@dataclass
class Curve:
    label: str
    x: list[float]
    y: list[float]


@dataclass
class Chart:
    panels: dict[str, list[Curve]]
    x_label: str
    y_labels: list[str]  # of the first panels; the others keep their names
    title: str
    logarithmic: str  # the axes, as in "xy"


def save(chart: Chart, path: Path) -> None:
    try:
        import matplotlib
        from matplotlib.figure import Figure
        from matplotlib.ticker import FuncFormatter, NullFormatter
    except ImportError as error:
        raise PlotError(
            f"plotting needs matplotlib ({error}); install it with `{sys.executable} -m pip install matplotlib`"
        ) from error

    count = len(chart.panels)
    columns = 1 if count <= 3 else 2 if count <= 8 else 3
    rows = math.ceil(count / columns)
    size = (6.4, 1.9 + 1.7 * rows) if columns == 1 else (4.6 * columns, 0.8 + 2.1 * rows)
    labels = list(dict.fromkeys(curve.label for curves in chart.panels.values() for curve in curves))
    with matplotlib.rc_context({key: value for key, value in STYLE.items() if key in matplotlib.rcParams}):
        figure = Figure(figsize=size, dpi=110, constrained_layout=True)
        lines = {}
        for index, (name, curves) in enumerate(chart.panels.items()):
            axes = figure.add_subplot(rows, columns, index + 1, sharex=figure.axes[0] if index else None)
            for curve in curves:
                marker = "o" if len(curve.x) <= MOST_POINTS_WITH_MARKERS else ""
                color = COLORS[labels.index(curve.label) % len(COLORS)]
                (lines[curve.label],) = axes.plot(curve.x, curve.y, color=color, lw=1.4, marker=marker, markersize=3)
            for letter, axis, set_scale in (("x", axes.xaxis, axes.set_xscale), ("y", axes.yaxis, axes.set_yscale)):
                if letter in chart.logarithmic:
                    set_scale("log", nonpositive="mask")
                    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
                    axis.set_minor_formatter(NullFormatter())
            axes.set_ylabel(chart.y_labels[index] if index < len(chart.y_labels) else name)
            is_lowest = index + columns >= count
            axes.set_xlabel(chart.x_label if is_lowest else "")
            axes.tick_params(labelbottom=is_lowest)
        if len(lines) > 1:
            figure.axes[0].legend(lines.values(), lines.keys(), fontsize="small", ncol=math.ceil(len(lines) / 6))
        figure.suptitle(chart.title, fontsize="medium")
        figure.align_ylabels()
        try:
            figure.savefig(path, metadata=NO_DATE.get(path.suffix))
        except (OSError, ValueError) as error:
            raise PlotError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from error
