"""Fixes: integrators, thermostats and forces. They act in the order in which they were added.

docs/fixes.md has their details. A temperature or a pressure is a number, or a pair `(first, last)` that ramps over each
run. `damping` is a time.
"""

from typing import Literal, TypeAlias

from ._operation import Named
from ._words import Line

__all__ = ["CSVR", "NPT", "NVE", "NVT", "AddForce", "Brownian", "Fix", "Langevin", "SetForce", "Target"]

Target: TypeAlias = float | tuple[float, float]


def _ends(target: Target) -> Line:
    if not isinstance(target, tuple):
        return (target, target)
    first, last = target
    return (first, last)


class Fix(Named):
    """Any fix, with the arguments that a script gives it, as in `Fix("wall/lj93", "zlo", "EDGE", 1.0, 1.0, 2.5)`."""

    _kind = "fix"


class NVE(Fix):
    """`nve`: velocity Verlet. With `limit`, no atom moves further than that in a step."""

    def __init__(self, *, limit: float | None = None, group: str = "all", id: str | None = None) -> None:
        if limit is None:
            super().__init__("nve", group=group, id=id)
        else:
            super().__init__("nve/limit", limit, group=group, id=id)


class NVT(Fix):
    """`nvt`: an integrator with a Nosé-Hoover chain."""

    def __init__(self, *, temperature: Target, damping: float, group: str = "all", id: str | None = None) -> None:
        super().__init__("nvt", "temp", *_ends(temperature), damping, group=group, id=id)


class NPT(Fix):
    """`npt`: an integrator with a Nosé-Hoover thermostat and barostat.

    The box keeps its shape under `iso`. Its lengths move freely under `aniso`, and its tilts too under `tri`.
    """

    def __init__(
        self,
        *,
        temperature: Target,
        damping: float,
        pressure: Target,
        pressure_damping: float,
        mode: Literal["iso", "aniso", "tri"] = "iso",
        group: str = "all",
        id: str | None = None,
    ) -> None:
        barostat = (mode, *_ends(pressure), pressure_damping)
        super().__init__("npt", "temp", *_ends(temperature), damping, *barostat, group=group, id=id)


class Langevin(Fix):
    """`langevin`: friction and noise. It does not move the atoms, so add `NVE` too."""

    def __init__(
        self, *, temperature: Target, damping: float, seed: int, group: str = "all", id: str | None = None
    ) -> None:
        super().__init__("langevin", *_ends(temperature), damping, seed, group=group, id=id)


class CSVR(Fix):
    """`temp/csvr`: Bussi's stochastic rescaling of the velocities. It does not move the atoms, so add `NVE` too."""

    def __init__(
        self, *, temperature: Target, damping: float, seed: int, group: str = "all", id: str | None = None
    ) -> None:
        super().__init__("temp/csvr", *_ends(temperature), damping, seed, group=group, id=id)


class Brownian(Fix):
    """`brownian`: an integrator of overdamped motion."""

    def __init__(
        self, *, temperature: float, friction: float, seed: int, group: str = "all", id: str | None = None
    ) -> None:
        super().__init__("brownian", temperature, seed, "gamma_t", friction, group=group, id=id)


class AddForce(Fix):
    """`addforce`: each component is a number, or a variable such as "v_push"."""

    def __init__(
        self, x: float | str, y: float | str, z: float | str, *, group: str = "all", id: str | None = None
    ) -> None:
        super().__init__("addforce", x, y, z, group=group, id=id)


class SetForce(Fix):
    """`setforce`: each component is a number, a variable such as "v_push", or None to leave it as it is."""

    def __init__(
        self,
        x: float | str | None,
        y: float | str | None,
        z: float | str | None,
        *,
        group: str = "all",
        id: str | None = None,
    ) -> None:
        super().__init__("setforce", x, y, z, group=group, id=id)
