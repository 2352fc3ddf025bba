"""The bar chart of the gpu table beside the peers. Only this module needs matplotlib."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from engine_speed.figures import Figures
from engine_speed.peers import CARD, PEERS
from engine_speed.program import BenchmarkError
from engine_speed.workloads import ROWS, Row

# The background is clear, so every colour is a middle tone that shows on white and on black.
INK = "#747c86"
OUR_COLOURS = {"mixed": "#1f78e0", "double": "#7fb2f0"}
PEER_COLOURS = ("#d9962b", "#3fa58a", "#a98bb8")

WORKLOAD_TITLES = {"melt": "Lennard-Jones melt", "chain": "Polymer melt", "network": "Spring network"}

# Between groups of bars, in bars.
GAP = 0.9


@dataclass(frozen=True)
class Series:
    label: str
    colour: str
    speeds: dict[str, float]
    is_ours: bool


def draw_groups(axes: Axes, rows: list[Row], all_series: list[Series]) -> float:
    """Returns the height that they take."""
    top = 0.0
    middles = []
    for row in rows:
        present = [series for series in all_series if row.name in series.speeds]
        for place, series in enumerate(present):
            speed = series.speeds[row.name]
            bar = axes.barh(top + place, speed, height=0.86, color=series.colour)
            weight = "bold" if series.is_ours else "normal"
            axes.bar_label(bar, [f"{speed:,.0f}"], padding=3, fontsize=9, fontweight=weight)
        middles.append(top + (len(present) - 1) / 2)
        top += len(present) + GAP
    axes.set_yticks(middles, [f"{WORKLOAD_TITLES[row.workload]}\n{row.atoms:,} atoms" for row in rows])
    axes.tick_params(length=0, labelcolor=INK, pad=6)
    axes.set_xticks([])
    for side, spine in axes.spines.items():
        spine.set(visible=side == "left", color=INK)
    return top - GAP


def caption(cards: str) -> str:
    card = "the same kind of card" if CARD in cards and " and " not in cards else f"another kind of card, an {CARD}"
    return (
        f"HOOMD-blue and OpenMM were taken earlier on {card}. Their polymers and networks are close to ours, "
        f"not identical.\nLAMMPS Kokkos is as published for an {CARD}, in float64 and with unchecked neighbour lists."
    )


def draw(ours: list[Series], cards: str) -> Figure:
    peers = [
        Series(f"{peer.name} ({peer.origin})", colour, peer.speeds, is_ours=False)
        for peer, colour in zip(PEERS, PEER_COLOURS, strict=True)
    ]
    rows = [row for row in ROWS if all(any(row.name in series.speeds for series in side) for side in (ours, peers))]
    if not rows:
        raise BenchmarkError("the chart needs a row of the gpu table that a peer has too")
    all_series = ours + peers
    panels = [[row for row in rows if (row.workload == "melt") == is_melt] for is_melt in (True, False)]
    panels = [panel for panel in panels if panel]
    longest = max(series.speeds.get(row.name, 0) for series in all_series for row in rows)

    figure = Figure(figsize=(10, 5.4))
    figure.subplots_adjust(left=0.155, right=0.99, top=0.85, bottom=0.1, wspace=0.42)
    all_axes = [figure.add_subplot(1, len(panels), number + 1) for number in range(len(panels))]
    heights = [draw_groups(axes, panel, all_series) for axes, panel in zip(all_axes, panels, strict=True)]
    for axes, height in zip(all_axes, heights, strict=True):
        axes.set(xlim=(0, 1.16 * longest), ylim=(max(heights) - 0.4, -0.6))
        axes.spines["left"].set_bounds(-0.6, height - 0.4)
    figure.text(0.01, 0.95, f"Million atom-steps a second on {cards}", fontsize=13, fontweight="bold")
    keys = [Patch(color=series.colour, label=series.label) for series in all_series]
    figure.legend(
        handles=keys,
        loc="upper left",
        bbox_to_anchor=(0, 0.935),
        ncol=len(keys),
        frameon=False,
        fontsize=9,
        handlelength=1,
        handletextpad=0.5,
        columnspacing=1.4,
    )
    figure.text(0.01, 0.02, caption(cards), fontsize=9)
    return figure


def save_chart(figures: Figures, path: Path) -> None:
    ours = [
        Series(f"lockstep, {precision}", colour, speeds, is_ours=True)
        for precision, colour in OUR_COLOURS.items()
        if (speeds := figures.gpu_speeds(precision))
    ]
    # With a fixed salt and no date, the same figures give the same file.
    with matplotlib.rc_context({"text.color": INK, "svg.hashsalt": "lockstep"}):
        draw(ours, figures.cards()).savefig(path, transparent=True, dpi=130, metadata={"Date": None})
