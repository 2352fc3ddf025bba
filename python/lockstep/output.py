"""What a run reports: thermo rows, trajectories and calls of your own functions."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ._interpreter import Path
from ._operation import Named, Operation, TypeNames
from ._words import Line, text_of

if TYPE_CHECKING:
    from ._simulation import Simulation

__all__ = ["Callback", "Dump", "Thermo"]

_DUMP_STYLES = {
    "gsd": "gsd",
    "dcd": "dcd",
    **dict.fromkeys(("xyz", "extxyz"), "extxyz"),
    **dict.fromkeys(("png", "jpg", "jpeg", "ppm"), "image"),
    **dict.fromkeys(("mp4", "avi", "gif", "mkv", "mov", "webm"), "movie"),
}
_DEFAULT_PROPERTIES = {
    "custom": ("id", "type", "x", "y", "z", "ix", "iy", "iz"),
    "image": ("type", "type"),
    "movie": ("type", "type"),
}


class Thermo(Operation):
    """The rows of `Simulation.thermo` and of the log: the step, and keywords such as "temp" or "c_msd[4]".

    In `lj` units energies are per atom, unless `normalise` is False. Adding another takes the place of this one.
    """

    _kind = "thermo"

    def __init__(self, *keywords: str, every: int, normalise: bool | None = None) -> None:
        self._lines: list[Line] = [
            ("thermo_style", "custom", *dict.fromkeys(("step", *keywords))) if keywords else ("thermo_style", "one"),
            ("thermo", every),
        ]
        if normalise is not None:
            self._lines.append(("thermo_modify", "norm", normalise))

    def _commands(self, names: TypeNames) -> list[Line]:
        return self._lines

    def _removal(self) -> list[Line]:
        return [("thermo_style", "one"), ("thermo", 0)]


class Dump(Named):
    """A trajectory. A path that ends in `.gsd`, `.dcd`, `.xyz` or `.extxyz` gets that format, and any other LAMMPS's.

    `properties` are the columns of LAMMPS's format, such as "xu" or "c_pe_atom". docs/files.md has the details.

    A path such as "melt.*.png" or "melt.mp4" gets pictures or a movie. `properties` then say what gives an atom its
    colour and its diameter, by default "type" and "type". docs/pictures.md has the details.
    """

    _kind = "dump"

    def __init__(
        self, path: Path, *, every: int, properties: Sequence[str] = (), group: str = "all", id: str | None = None
    ) -> None:
        ending = re.sub(r"\.(gz|zst)$", "", text_of(path)).rpartition(".")
        self._style = _DUMP_STYLES.get(ending[2], "custom") if ending[1] else "custom"
        properties = properties or _DEFAULT_PROPERTIES.get(self._style, ())
        super().__init__(self._style, every, path, *properties, group=group, id=id)

    def _commands(self, names: TypeNames) -> list[Line]:
        if self._style == "dcd" or not names.get("atom"):
            return [self._line]
        return [self._line, ("dump_modify", self.id, "element", *names["atom"])]


class Callback(Operation):
    """Calls `function(simulation)` at the end of each step of a run whose number is a multiple of `every`.

    The function may read anything, and call `Simulation.stop`. It cannot change the simulation, so the trajectory is
    the same with and without it. An exception ends the run at that step, and goes on to the caller of the run.
    """

    _kind = "callback"

    def __init__(self, function: Callable[["Simulation"], object], *, every: int) -> None:
        if not callable(function):
            raise TypeError(f"a callback needs a function, not {type(function).__name__}")
        if not 1 <= operator.index(every) < 2**62:
            raise ValueError(f"`every` must be a number of steps from 1 on, not {every}")
        self._function = function
        self._every = operator.index(every)

    def _commands(self, names: TypeNames) -> list[Line]:
        return []

    def _removal(self) -> list[Line]:
        return []
