"""Potentials of impropers. docs/molecules.md has their details.

A coefficient is one number for every improper type, or a mapping such as `{1: 30.0, 2: 60.0}`.
"""

from ._operation import LinkPotential, PerType

__all__ = ["CVFF", "Harmonic", "Improper"]


class Improper(LinkPotential):
    """The base of the potentials of impropers. A simulation has one."""

    _kind = "improper"


class Harmonic(Improper):
    """`harmonic`: k (|phi| - chi0)^2, with chi0 in degrees and k per square radian."""

    def __init__(self, *, k: PerType, chi0: PerType) -> None:
        super().__init__(("harmonic",), {"k": k, "chi0": chi0})


class CVFF(Improper):
    """`cvff`: k (1 + d cos(n phi)), where d is 1 or -1."""

    def __init__(self, *, k: PerType, d: PerType, n: PerType) -> None:
        super().__init__(("cvff",), {"k": k, "d": d, "n": n})
