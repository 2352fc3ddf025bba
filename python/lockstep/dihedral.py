"""Potentials of dihedrals. docs/molecules.md has their details.

A coefficient is one number for every dihedral type, or a mapping such as `{1: 30.0, 2: 60.0}`.
"""

from ._operation import LinkPotential, PerType

__all__ = ["OPLS", "Dihedral", "Harmonic"]


class Dihedral(LinkPotential):
    """The base of the potentials of dihedrals. A simulation has one."""

    _kind = "dihedral"


class Harmonic(Dihedral):
    """`harmonic`: k (1 + d cos(n phi)), where d is 1 or -1."""

    def __init__(self, *, k: PerType, d: PerType, n: PerType) -> None:
        super().__init__(("harmonic",), {"k": k, "d": d, "n": n})


class OPLS(Dihedral):
    """`opls`: (k1 (1 + cos phi) + k2 (1 - cos 2phi) + k3 (1 + cos 3phi) + k4 (1 - cos 4phi)) / 2."""

    def __init__(self, *, k1: PerType, k2: PerType, k3: PerType, k4: PerType) -> None:
        super().__init__(("opls",), {"k1": k1, "k2": k2, "k3": k3, "k4": k4})
