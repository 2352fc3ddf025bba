"""Users' arrays in the shapes that the engine takes."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._operation import PerType, TypeNames, number_of

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Links: TypeAlias = ArrayLike | Mapping[int, ArrayLike] | Mapping[str, ArrayLike]

ATOMS_IN_LINK = {"bond": 2, "angle": 3, "dihedral": 4, "improper": 4}
PROPERTIES = {
    "positions": ("x", "y", "z"),
    "velocities": ("vx", "vy", "vz"),
    "images": ("ix", "iy", "iz"),
    "types": ("type",),
    "charges": ("q",),
    "molecules": ("mol",),
}


def as_floats(name: str, values: ArrayLike) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or np.ma.is_masked(values):
        raise TypeError(f"`{name}` must be real numbers, all of them given")
    return array.astype(np.float64, order="C", copy=False)


def per_atom(name: str, values: ArrayLike, count: int, width: int = 1, dimension: int = 3) -> Floats:
    """A row for each atom. One value or one row stands for all, and a plane needs no z."""
    array = as_floats(name, values)
    if width == 3 and dimension == 2 and array.shape[-1:] == (2,):
        array = np.concatenate([array, np.zeros_like(array[..., :1])], axis=-1)
    row = () if width == 1 else (width,)
    if array.shape not in ((), row, (count, *row)):
        raise ValueError(f"`{name}` must have the shape {(count, *row)}, not {array.shape}")
    return np.ascontiguousarray(np.broadcast_to(array, (count, *row))).reshape(count, width)


def numbered(types: ArrayLike) -> tuple[NDArray[Any], list[str]]:
    """Names get their numbers in alphabetical order."""
    array = np.asarray(types)
    if array.dtype.kind not in "UO":
        return array, []
    if array.dtype.kind == "O" and not all(isinstance(name, str) for name in array.flat):
        raise TypeError("`types` must be all numbers or all names")
    names, indices = np.unique(array, return_inverse=True)
    return indices.reshape(array.shape) + 1, [str(name) for name in names]


def link_rows(kind: str, links: Links | None) -> tuple[Floats, int, list[str]]:
    """Rows of a type and ids, the number of types, and their names."""
    width = ATOMS_IN_LINK[kind]
    by_type: Mapping[Any, ArrayLike] = {} if links is None else links if isinstance(links, Mapping) else {1: links}
    names = sorted(type_ for type_ in by_type if isinstance(type_, str))
    if 0 < len(names) < len(by_type):
        raise TypeError(f"the types of `{kind}s` must be all numbers or all names")
    blocks = [np.empty((0, 1 + width))]
    numbers = [number_of(kind, type_, {kind: names}) for type_ in by_type]
    for number, given in zip(numbers, by_type.values(), strict=True):
        indices = as_floats(f"{kind}s", given)
        if indices.size > 0 and indices.shape[1:] != (width,):
            raise ValueError(f"`{kind}s` must have {width} atoms in each row, not the shape {indices.shape}")
        blocks.append(np.insert(indices.reshape(-1, width) + 1, 0, number, axis=1))
    return np.concatenate(blocks), max(1, *numbers) if numbers else 0, names


def _require_masses(masses: ArrayLike) -> None:
    values = as_floats("masses", masses)
    if not ((values > 0) & np.isfinite(values)).all():
        raise ValueError("`masses` must be finite and above 0")


def masses_by_type(masses: PerType | ArrayLike, types: Floats, names: TypeNames) -> dict[int | str, float]:
    if isinstance(masses, Mapping):
        _require_masses(list(masses.values()))
        return {number_of("atom", type_, names): mass for type_, mass in masses.items()}
    _require_masses(masses)
    if np.ndim(masses) == 0:
        return {"*": float(as_floats("masses", masses))}
    each = per_atom("masses", masses, len(types))[:, 0]
    numbers, firsts, indices = np.unique(types, return_index=True, return_inverse=True)
    differs = each != each[firsts][indices]
    if differs.any():
        raise ValueError(f"the atoms of type {types[differs.argmax()]:.0f} differ in mass; give them several types")
    return {int(number): float(mass) for number, mass in zip(numbers, each[firsts], strict=True)}


def least_atom_style(*, has_charges: bool, has_molecules: bool, links: Mapping[str, int]) -> str:
    if not has_molecules and not any(links.values()):
        return "charge" if has_charges else "atomic"
    if has_charges:
        return "full"
    return "molecular" if links["dihedral"] or links["improper"] else "angle" if links["angle"] else "bond"
