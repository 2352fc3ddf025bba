"""Potentials of angles. docs/molecules.md has their details.

A coefficient is one number for every angle type, or a mapping such as `{1: 30.0, 2: 60.0}`.
"""

from ._operation import LinkPotential, PerType

__all__ = ["Angle", "Cosine", "CosineSquared", "Formula", "Harmonic"]


class Angle(LinkPotential):
    """The base of the potentials of angles. A simulation has one."""

    _kind = "angle"


class Harmonic(Angle):
    """`harmonic`: k (theta - theta0)^2, with theta0 in degrees and k per square radian. There is no factor 1/2."""

    def __init__(self, *, k: PerType, theta0: PerType) -> None:
        super().__init__(("harmonic",), {"k": k, "theta0": theta0})


class Cosine(Angle):
    """`cosine`: k (1 + cos theta)."""

    def __init__(self, *, k: PerType) -> None:
        super().__init__(("cosine",), {"k": k})


class CosineSquared(Angle):
    """`cosine/squared`: k (cos theta - cos theta0)^2, with theta0 in degrees."""

    def __init__(self, *, k: PerType, theta0: PerType) -> None:
        super().__init__(("cosine/squared",), {"k": k, "theta0": theta0})


class Formula(Angle):
    """`formula`: an energy in `theta` and named coefficients, as in `Formula("k*(1+cos(theta))^2", k=2)`."""

    def __init__(self, energy: str, /, **coefficients: PerType) -> None:
        super().__init__(("formula", energy), coefficients, names_them=True)
