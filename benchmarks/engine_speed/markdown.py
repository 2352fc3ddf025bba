"""The tables as Markdown, for the docs."""

from engine_speed.figures import Figures
from engine_speed.peers import CARD, PEERS
from engine_speed.tables import TABLES
from engine_speed.workloads import ROWS

# The heading of each column, and its format over the fields of a figure.
COLUMNS = {
    "sweep": {
        "Device": "{device}",
        "Runs": "{runs}",
        "All together": "{speed:,.0f}",
        "One system of as many atoms": "{one_system_speed:,.0f}",
        "Share": "{share:.0%}",
    },
    "pairs": {"Device": "{device}", "Speed": "{speed:,.1f}", "Pairs an atom": "{pairs:.1f}", "Share": "{share:.0%}"},
    "lmp": {
        "lockstep": "{speed:,.1f}",
        "lmp": "{lmp_speed:,.2f}",
        "Its skin": "{lmp_skin}",
        "Times lmp": "{times_lmp:.1f}",
    },
    "threads": {"Threads": "{threads}", "Speed": "{speed:,.1f}", "Times one thread": "{times_one_thread:.1f}"},
    "ranks": {"Ranks": "{threads}", "Speed": "{speed:,.1f}", "Efficiency": "{efficiency:.0%}"},
}
COLUMNS["two-ranks"] = COLUMNS["lmp"]


def section(title: str, headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---", *["---:"] * (len(headings) - 1)], *rows]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def gpu_section(figures: Figures) -> str:
    ours = {f"lockstep, {precision}": figures.gpu_speeds(precision) for precision in ("mixed", "double")}
    columns = {heading: speeds for heading, speeds in ours.items() if speeds}
    measured = [row for row in ROWS if any(row.name in speeds for speeds in columns.values())]
    columns |= {f"{peer.name}, {CARD}, {peer.origin}": peer.speeds for peer in PEERS}
    rows = [
        [
            row.workload,
            f"{row.atoms:,}",
            *(f"{speeds[row.name]:,.0f}" if row.name in speeds else "" for speeds in columns.values()),
        ]
        for row in measured
    ]
    return section(f"{TABLES['gpu'].title}: {figures.cards()}", ["Workload", "Atoms", *columns], rows)


def as_markdown(figures: Figures) -> str:
    sections = ["Speeds are in million atom-steps a second.\n"]
    if figures.of_table("gpu"):
        sections.append(gpu_section(figures))
    for table, own_columns in COLUMNS.items():
        columns = {"Row": "{row}", "Precision": "{precision}", **own_columns}
        rows = [[cell.format(**figure) for cell in columns.values()] for figure in figures.of_table(table)]
        if rows:
            sections.append(section(TABLES[table].title, list(columns), rows))
    return "\n".join(sections)
