"""The atoms and the outputs of a simulation, as arrays."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Floats, Integers
from ._box import Box, Triple
from ._interpreter import Interpreter, index_among
from ._operation import Named
from .compute import Compute
from .fix import Fix


def _reference(source: Compute | Fix | str) -> str:
    return f"{source._kind[0]}_{source.id}" if isinstance(source, Named) else source


class State:
    """The part of `Simulation` that reads and sets.

    Arrays have a row for each atom in the order of the ids. They are read-only copies; assign a whole one to change
    the atoms. Reading changes no bit of a run.
    """

    __slots__ = ("_interpreter",)
    _interpreter: Interpreter

    def evaluate(self, formula: str) -> float:
        """The value of a thermo keyword or an equal-style formula, such as "pe" or "c_msd[4]/time"."""
        return self._interpreter.engine.evaluate(formula)

    def scalar(self, source: Compute | Fix | str) -> float:
        """The scalar of a compute or a fix, or of a reference such as "c_ID", "f_ID" or "v_name"."""
        return self.evaluate(_reference(source))

    def vector(self, source: Compute | Fix | str) -> Floats:
        """Likewise a global vector."""
        return self._interpreter.engine.vector(_reference(source))

    def array(self, source: Compute | Fix | str) -> Floats:
        """Likewise a global array."""
        return self._interpreter.engine.array(_reference(source))

    def per_atom(self, source: Compute | Fix | str) -> Floats:
        """Likewise a value or a row for each atom. A property of dumps, such as "xs", is also a source."""
        return self._interpreter.engine.per_atom(_reference(source), "all")

    def links(self, kind: Literal["bond", "angle", "dihedral", "improper"] = "bond") -> dict[int, Integers]:
        """For each type, a row for each link with the indices of its atoms, as `load_arrays` takes them."""
        rows = self._interpreter.engine.links(index_among("the kind", kind, list(_arrays.ATOMS_IN_LINK)))
        indices = np.searchsorted(self.ids, rows[:, 1:])
        return {int(type_): indices[rows[:, 0] == type_] for type_ in np.unique(rows[:, 0])}

    @property
    def atom_count(self) -> int:
        """The number of atoms."""
        return int(self.evaluate("atoms"))

    @property
    def dimension(self) -> int:
        """2 or 3."""
        return int(self.evaluate("extract_setting(dimension)"))

    @property
    def units(self) -> str:
        """Such as "lj" or "metal"."""
        return self._interpreter.engine.setting()[0]

    @property
    def box(self) -> Box:
        """The box as it is now. The command `change_box` changes it."""

        def triple(x: str, y: str, z: str) -> Triple:
            return (self.evaluate(x), self.evaluate(y), self.evaluate(z))

        x, y, z = self._interpreter.engine.setting()[2:]
        return Box(triple("xlo", "ylo", "zlo"), triple("xhi", "yhi", "zhi"), triple("xy", "xz", "yz"), (x, y, z))

    @property
    def state_hash(self) -> str:
        """The digest of every id, position, image count and velocity with which the log ends."""
        return f"{self._interpreter.engine.state_hash():016x}"

    @property
    def ids(self) -> Integers:
        """The atoms' ids, ascending."""
        return self._integers("id")

    @property
    def masses(self) -> Floats:
        """Each atom's mass. The command `mass` changes that of a type."""
        return self._floats("mass")

    @property
    def forces(self) -> Floats:
        """With what the fixes add. Every step computes them anew, so it takes `fix.SetForce` to set them."""
        return self._floats("fx", "fy", "fz")

    @property
    def unwrapped_positions(self) -> Floats:
        """The positions as if no atom had been wrapped into the box."""
        return self._floats("xu", "yu", "zu")

    @property
    def positions(self) -> Floats:
        """Inside the box. Those that are set outside it are wrapped, which counts in `images`."""
        return self._floats("x", "y", "z")

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self._set("positions", values)

    @property
    def velocities(self) -> Floats:
        """Three for each atom, in two dimensions too."""
        return self._floats("vx", "vy", "vz")

    @velocities.setter
    def velocities(self, values: ArrayLike) -> None:
        self._set("velocities", values)

    @property
    def images(self) -> Integers:
        """How often each atom has been wrapped along each axis."""
        return self._integers("ix", "iy", "iz")

    @images.setter
    def images(self, values: ArrayLike) -> None:
        self._set("images", values)

    @property
    def types(self) -> Integers:
        """The numbers of the atoms' types, from 1."""
        return self._integers("type")

    @types.setter
    def types(self, values: ArrayLike) -> None:
        self._set("types", values)

    @property
    def charges(self) -> Floats:
        """They can be set only if the atom style has charges."""
        return self._floats("q")

    @charges.setter
    def charges(self, values: ArrayLike) -> None:
        self._set("charges", values)

    @property
    def molecules(self) -> Integers:
        """The numbers of the atoms' molecules. They can be set only if the atom style has molecules."""
        return self._integers("mol")

    @molecules.setter
    def molecules(self, values: ArrayLike) -> None:
        self._set("molecules", values)

    def _floats(self, *names: str) -> Floats:
        columns = [self.per_atom(name) for name in names]
        values = columns[0] if len(columns) == 1 else np.stack(columns, axis=1)
        # Writing to a copy would look like a change of the atoms, and be none.
        values.flags.writeable = False
        return values

    def _integers(self, *names: str) -> Integers:
        values = self._floats(*names).astype(np.int64)
        values.flags.writeable = False
        return values

    def _set(self, name: str, values: ArrayLike) -> None:
        names = _arrays.PROPERTIES[name]
        rows = _arrays.per_atom(name, values, self.atom_count, len(names), self.dimension)
        self._interpreter.engine.set_properties(names, rows)
