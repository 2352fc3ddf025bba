"""ASE's `Atoms` as the arguments of `Simulation.load_arrays`."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import Floats
from ._box import Box

if TYPE_CHECKING:
    from ase import Atoms

_FEMTOSECONDS_IN_UNIT = {"metal": 1000.0, "real": 1.0}


def _unit(vector: Floats) -> Floats:
    """Here and below LAPACK is avoided, because its roundings differ between machines."""
    return vector / math.sqrt(np.sum(vector * vector))


def _complete(cell: Floats, open_axes: list[int]) -> None:
    """Gives the open directions unit vectors at right angles to the rest, along the axes where that is possible."""
    for axis in open_axes:
        after, before = cell[(axis + 1) % 3], cell[(axis + 2) % 3]
        normal = np.cross(after, before)
        for guess in np.roll(np.eye(3), -axis, axis=0):
            if not normal.any():
                known = after + before
                normal = np.cross(np.cross(known, guess), known) if known.any() else guess
        cell[axis] = _unit(normal)


def _rotation(cell: Floats) -> Floats:
    """What turns the first edge onto x and the second into the plane of x and y."""
    if not np.triu(cell, 1).any() and (np.diag(cell) > 0).all():
        return np.eye(3)
    if np.linalg.det(cell) <= 0:
        raise ValueError("the cell is left-handed or flat; swap two of its vectors")
    along, normal = _unit(cell[0]), _unit(np.cross(cell[0], cell[1]))
    return np.array([along, np.cross(normal, along), normal])


def _turned(vectors: Floats, axes: Floats) -> Floats:
    return vectors[:, 0:1] * axes[:, 0] + vectors[:, 1:2] * axes[:, 1] + vectors[:, 2:3] * axes[:, 2]


def arrays_of(atoms: "Atoms", units: str) -> dict[str, Any]:
    from ase.units import fs

    if units not in _FEMTOSECONDS_IN_UNIT:
        raise ValueError(
            f'ASE measures in ångströms and daltons, so the units must be "metal" or "real", not {units!r}'
        )
    if atoms.constraints:
        raise ValueError("ASE's constraints are not supported; remove them, and hold atoms with a group and SetForce")
    if any(periodic and not edge.any() for periodic, edge in zip(atoms.pbc, atoms.cell, strict=True)):
        raise ValueError("a periodic direction has no cell vector")
    cell = np.where(atoms.pbc[:, None], atoms.cell[:], 0.0)
    _complete(cell, list(np.flatnonzero(~atoms.pbc)))
    axes = _rotation(cell)
    edges = _turned(cell, axes)
    tilts = np.where(np.outer(atoms.pbc, atoms.pbc), edges, 0.0)
    x, y, z = ("p" if periodic else "s" for periodic in atoms.pbc)
    return {
        "positions": _turned(atoms.positions, axes),
        "box": Box((0, 0, 0), tuple(np.diag(edges)), (tilts[1, 0], tilts[2, 0], tilts[2, 1]), (x, y, z)),
        "types": atoms.get_chemical_symbols(),
        "masses": atoms.get_masses(),
        "velocities": _turned(atoms.get_velocities(), axes) * (fs * _FEMTOSECONDS_IN_UNIT[units]),
        "charges": atoms.get_initial_charges() if atoms.has("initial_charges") else None,
    }
