"""The atoms and the outputs of a simulation, as arrays."""

from collections.abc import Sequence
from typing import Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Floats, Integers
from ._box import Box, Triple, as_box
from ._interpreter import Interpreter, index_among
from ._operation import Named
from ._words import Line, Word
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
        """The box as it is now. A new one does not stretch the atoms with it, and wraps those that it leaves out."""

        def triple(x: str, y: str, z: str) -> Triple:
            return (self.evaluate(x), self.evaluate(y), self.evaluate(z))

        x, y, z = self._interpreter.engine.setting()[2:]
        return Box(triple("xlo", "ylo", "zlo"), triple("xhi", "yhi", "zhi"), triple("xy", "xz", "yz"), (x, y, z))

    @box.setter
    def box(self, value: Box | ArrayLike) -> None:
        dimension = self.dimension
        box = as_box(value, dimension)
        if dimension == 2 and any(box.tilt[1:]):
            raise ValueError("a two-dimensional box has no tilt but xy")
        words: list[Word] = []
        for axis in range(dimension):
            words += ["xyz"[axis], "final", box.lo[axis], box.hi[axis]]
        if any(box.tilt) or self.evaluate("extract_setting(triclinic)"):
            words.insert(0, "triclinic")
            for name, tilt in zip(("xy", "xz", "yz") if dimension == 3 else ("xy",), box.tilt, strict=False):
                words += [name, "final", tilt]
        if isinstance(value, Box):
            words += ["boundary", *box.boundary]
        self._commands([("change_box", "all", *words, "units", "box")])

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
        """Each atom's mass. The atoms of a type share theirs."""
        return self._floats("mass")

    @masses.setter
    def masses(self, values: ArrayLike) -> None:
        each = _arrays.per_atom("masses", values, self.atom_count)[:, 0]
        by_type = _arrays.masses_by_type(each, self._floats("type"), {}).items()
        if self._interpreter.engine.setting()[1] == "sphere":
            self._commands([("set", "type", type_, "mass", mass) for type_, mass in by_type])
        else:
            self._commands([("mass", type_, mass) for type_, mass in by_type])

    @property
    def forces(self) -> Floats:
        """With what the fixes add. Every step computes them anew, so it takes `fix.SetForce` to set them."""
        return self._floats("fx", "fy", "fz")

    @forces.setter
    def forces(self, values: NoReturn) -> None:
        raise AttributeError(
            "the next step would compute the forces anew, so a fix must set them: give each component to "
            '`set_variable`, and add `fix.SetForce("v_fx", "v_fy", "v_fz")` or `fix.AddForce`'
        )

    @property
    def unwrapped_positions(self) -> Floats:
        """The positions as if no atom had been wrapped into the box. Setting them sets `images` too."""
        return self._floats("xu", "yu", "zu")

    @unwrapped_positions.setter
    def unwrapped_positions(self, values: ArrayLike) -> None:
        rows = _arrays.per_atom("unwrapped_positions", values, self.atom_count, 3, self.dimension)
        names = _arrays.PROPERTIES["positions"] + _arrays.PROPERTIES["images"]
        self._interpreter.engine.set_properties(names, np.hstack([rows, np.zeros_like(rows)]))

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

    def _commands(self, lines: Sequence[Line]) -> None:
        raise NotImplementedError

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
