"""Molecular dynamics with the same bits on every CPU and GPU.

`Simulation` is the place to start. The modules `pair`, `bond`, `angle`, `dihedral`, `improper`, `fix`, `compute` and
`output` hold what can be added to one. `lammps` serves drivers written for LAMMPS, and `reduce` has exact sums.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Box",
    "Error",
    "Simulation",
    "SimulationWarning",
    "__version__",
    "angle",
    "bond",
    "compute",
    "dihedral",
    "fix",
    "has_gpu",
    "improper",
    "lammps",
    "output",
    "pair",
    "reduce",
]

if TYPE_CHECKING:
    from . import angle, bond, compute, dihedral, fix, improper, lammps, output, pair, reduce
    from ._box import Box
    from ._core import Error, __version__, has_gpu
    from ._interpreter import SimulationWarning
    from ._simulation import Simulation
else:
    _HOMES = {
        "Box": "_box",
        "Error": "_core",
        "Simulation": "_simulation",
        "SimulationWarning": "_interpreter",
        "__version__": "_core",
        "has_gpu": "_core",
    }

    # Nothing is loaded until it is used, so that `lockstep plot` also works in a build without the compiled module.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'lockstep' has no attribute {name!r}")
        module = import_module(f"{__name__}.{_HOMES.get(name, name)}")
        globals()[name] = getattr(module, name) if name in _HOMES else module
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
