"""Potentials of bonds. docs/molecules.md has their details.

A coefficient is one number for every bond type, or a mapping such as `{1: 30.0, 2: 60.0}`.
"""

from ._operation import LinkPotential, Operation, PerType, TypeNames
from ._words import Line

__all__ = ["FENE", "Bond", "Formula", "Harmonic", "Morse", "Special"]


class Bond(LinkPotential):
    """The base of the potentials of bonds. A simulation has one."""

    _kind = "bond"


class Harmonic(Bond):
    """`harmonic`: k (r - r0)^2. There is no factor 1/2."""

    def __init__(self, *, k: PerType, r0: PerType) -> None:
        super().__init__(("harmonic",), {"k": k, "r0": r0})


class FENE(Bond):
    """`fene`: -k r0^2 ln(1 - (r/r0)^2) / 2, plus the repulsive part of Lennard-Jones."""

    def __init__(self, *, k: PerType, r0: PerType, epsilon: PerType, sigma: PerType) -> None:
        super().__init__(("fene",), {"k": k, "r0": r0, "epsilon": epsilon, "sigma": sigma})


class Morse(Bond):
    """`morse`: d0 (1 - exp(-alpha (r - r0)))^2."""

    def __init__(self, *, d0: PerType, alpha: PerType, r0: PerType) -> None:
        super().__init__(("morse",), {"d0": d0, "alpha": alpha, "r0": r0})


class Formula(Bond):
    """`formula`: an energy in `r` and named coefficients, as in `Formula("k*(r-r0)^4", k=900, r0=1.1)`."""

    def __init__(self, energy: str, /, **coefficients: PerType) -> None:
        super().__init__(("formula", energy), coefficients, names_them=True)


class Special(Operation):
    """`special_bonds`: the weights of the pair potential between atoms that are one, two and three bonds apart.

    Without it they are all 0. `Special(0, 1, 1)` leaves out bonded atoms alone, as `FENE` expects.
    """

    _kind = "special_bonds"

    def __init__(self, one: float, two: float, three: float) -> None:
        self._weights = (one, two, three)

    def _commands(self, names: TypeNames) -> list[Line]:
        return [("special_bonds", "lj/coul", *self._weights)]

    def _removal(self) -> list[Line]:
        return [("special_bonds", "lj/coul", 0, 0, 0)]
