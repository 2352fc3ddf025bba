"""The figures of one or more reports, from which the Markdown tables and the chart are made."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine_speed.program import BenchmarkError

Figure = dict[str, Any]

CARD_LINE = re.compile(r"^gpu:0: (.*) \(sm_\d+\)$", re.MULTILINE)


@dataclass
class Figures:
    _latest: dict[tuple[object, ...], Figure] = field(default_factory=dict)

    def add(self, report: dict[str, Any]) -> None:
        """A figure replaces an earlier one of the same measurement. Failed rows are left out."""
        card = CARD_LINE.search(report.get("machine", ""))
        for figure in report["figures"]:
            if "error" not in figure:
                key = (figure["table"], figure["row"], report["precision"], figure.get("threads"), figure.get("device"))
                self._latest[key] = {**figure, "precision": report["precision"], "card": card[1] if card else "a GPU"}

    def add_file(self, path: Path) -> None:
        try:
            self.add(json.loads(path.read_text()))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise BenchmarkError(f"{path} is not a file that --json wrote") from error

    def of_table(self, table: str) -> list[Figure]:
        return [figure for figure in self._latest.values() if figure["table"] == table]

    def gpu_speeds(self, precision: str) -> dict[str, float]:
        return {figure["row"]: figure["speed"] for figure in self.of_table("gpu") if figure["precision"] == precision}

    def cards(self) -> str:
        return " and ".join(sorted({figure["card"] for figure in self.of_table("gpu")}))
