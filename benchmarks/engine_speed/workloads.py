"""The rows of the tables: an input and a size."""

from dataclasses import dataclass, replace
from pathlib import Path

OWN_INPUTS = Path(__file__).resolve().parents[1] / "inputs"

# For each atom type that is counted: the type of its partners, and their cutoff.
CUTOFFS = {
    "melt": (("*", "*", 2.5),),
    "flow": (("*", "*", 2.5),),
    "npt": (("*", "*", 2.5),),
    "shear": (("*", "*", 2.5),),
    "glass": (("1", "1", 2.5), ("1", "2", 2.0), ("2", "1", 2.0), ("2", "2", 2.2)),
}


@dataclass(frozen=True)
class Row:
    workload: str
    atoms: int
    size_variable: str
    size: int

    @property
    def name(self) -> str:
        size = f"{self.atoms // 10**6}M" if self.atoms >= 10**6 else f"{self.atoms // 1000}k"
        return f"{self.workload}-{size}"

    @property
    def input_name(self) -> str:
        return f"in.{self.workload}"

    def input_in(self, folder: Path) -> Path:
        own = OWN_INPUTS / self.input_name
        return own if own.is_file() else folder / self.input_name

    def widened(self, factor: int) -> "Row":
        """The same workload, longer by this factor along each axis."""
        return replace(self, atoms=self.atoms * factor**3, size=self.size * factor)


ROWS = (
    *(Row("melt", 4 * cells**3, "cells", cells) for cells in (10, 20, 40, 64, 100)),
    *(Row("chain", 32_000 * copies**3, "copies", copies) for copies in (1, 3)),
    *(Row("network", side**3, "side", side) for side in (16, 40, 100)),
    *(
        Row(workload, 4 * cells**3, "cells", cells)
        for workload in ("flow", "glass", "npt", "shear", "dpd", "eam")
        for cells in (20, 64)
    ),
)


def rows_named(names: str) -> list[Row]:
    """The rows for a list such as "melt-32k,chain", in which a workload stands for all of its sizes."""
    rows: list[Row] = []
    for name in names.split(","):
        matches = [row for row in ROWS if name.strip().lower() in (row.name.lower(), row.workload)]
        if not matches:
            raise ValueError(f"there is no row {name!r}; choose from {', '.join(row.name for row in ROWS)}")
        rows += matches
    return rows
