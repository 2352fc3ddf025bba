"""Prints each figure, and keeps the JSON file current, as soon as the figure is known."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine_speed.method import median_speed
from engine_speed.program import Timing
from engine_speed.workloads import Row

HEADER = (
    f"{'row':<12}{'atoms':>10}{'steps':>9}{'seconds':>9}{'speed':>10}{'lowest':>10}{'highest':>10}{'bytes/atom':>12}"
)


@dataclass
class Report:
    json_path: Path | None
    about: dict[str, object]
    figures: list[dict[str, Any]] = field(default_factory=list)
    table: str = ""

    def begin(self, table: str, title: str) -> None:
        self.table = table
        print(f"\n{title}\n{HEADER}", flush=True)

    def add(self, row: Row, timings: list[Timing], remark: str = "", **details: object) -> None:
        speed = median_speed(timings)
        speeds = sorted(timing.speed for timing in timings)
        seconds = [timing.seconds for timing in timings]
        steps = timings[0].steps
        bytes_per_atom = max(timing.memory_bytes / timing.atoms for timing in timings)
        line = (
            f"{row.name:<12}{row.atoms:>10,}{steps:>9,}{min(seconds):>9.2f}"
            f"{speed:>10,.1f}{speeds[0]:>10,.1f}{speeds[-1]:>10,.1f}{bytes_per_atom:>12,.0f}  {remark}"
        )
        print(line.rstrip(), flush=True)
        self._keep(row, steps=steps, seconds=seconds, speed=speed, bytes_per_atom=bytes_per_atom, **details)

    def add_failure(self, row: Row, cause: str) -> None:
        print(f"{row.name:<12}failed: {cause}", flush=True)
        self._keep(row, error=cause)

    @property
    def failed(self) -> bool:
        return any("error" in figure for figure in self.figures)

    def speed_of(self, table: str, row: Row) -> float | None:
        same = (figure for figure in self.figures if (figure["table"], figure["row"]) == (table, row.name))
        return next((figure.get("speed") for figure in same), None)

    def contents(self) -> dict[str, object]:
        return {**self.about, "figures": self.figures}

    def save(self) -> None:
        if self.json_path is not None:
            self.json_path.write_text(json.dumps(self.contents(), indent=2) + "\n")

    def _keep(self, row: Row, **values: object) -> None:
        self.figures.append({"table": self.table, "row": row.name, "atoms": row.atoms, **values})
        self.save()
