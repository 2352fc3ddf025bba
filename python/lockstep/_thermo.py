from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats

Block = tuple[list[str], list[int], Floats]


def table_of(blocks: list[Block]) -> dict[str, NDArray[Any]]:
    """One table of rows whose columns may differ. Where a row lacks a column, it has NaN."""

    def column(name: str, block: Block) -> NDArray[Any]:
        names, holds_integers, rows = block
        if name not in names:
            return np.full(len(rows), np.nan)
        index = names.index(name)
        return rows[:, index].astype(np.int64) if holds_integers[index] else rows[:, index]

    every_name = dict.fromkeys(name for names, _, _ in blocks for name in names)
    return {name: np.concatenate([column(name, block) for block in blocks]) for name in every_name}


def joined(blocks: list[Block]) -> list[Block]:
    """So that reading the table after each of many runs stays quick."""
    result: list[Block] = []
    for names, holds_integers, rows in blocks:
        if result and result[-1][0] == names:
            rows = np.concatenate([result.pop()[2], rows])
        result.append((names, holds_integers, rows))
    return result
