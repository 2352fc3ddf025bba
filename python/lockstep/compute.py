"""Computes. `Simulation.scalar`, `vector`, `array` and `per_atom` read them; docs/analysis.md has their details."""

from ._operation import Named

__all__ = ["MSD", "RDF", "Compute"]


class Compute(Named):
    """Any compute, with the arguments that a script gives it, as in `Compute("pe/atom")`."""

    _kind = "compute"


class RDF(Compute):
    """`rdf`: an array with a row for each bin, of r, g(r) and the coordination number.

    It reaches as far as the pair potential does, unless `cutoff` is given.
    """

    def __init__(self, bins: int, *, cutoff: float | None = None, group: str = "all", id: str | None = None) -> None:
        super().__init__("rdf", bins, *(() if cutoff is None else ("cutoff", cutoff)), group=group, id=id)


class MSD(Compute):
    """`msd`: a vector of the mean squared displacement since it was added, along x, y and z and in all."""

    def __init__(self, *, remove_drift: bool = False, group: str = "all", id: str | None = None) -> None:
        super().__init__("msd", "com", remove_drift, group=group, id=id)
