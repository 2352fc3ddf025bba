import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _ase, _thermo
from ._arrays import Links
from ._box import Box, as_box
from ._core import Error
from ._interpreter import Interpreter, Path, Settings, encoded
from ._operation import Named, Operation, PerType, Potential
from ._state import State
from ._words import Line, Word, script_of, text_of
from .output import Callback

if TYPE_CHECKING:
    from ase import Atoms

_Added = TypeVar("_Added", bound=Operation)
_Self = TypeVar("_Self", bound="Simulation")


class Simulation(State):
    """A system of atoms with its potentials, fixes and outputs.

    Load atoms, add objects, and run. Every method stands for commands of a script and gives the same bits, so the two
    can be mixed. A fault raises `Error`, and leaves the simulation usable. One thread may use it at a time.

    Args:
        units: as in the command `units`.
        dimension: 2 or 3.
        device: "auto", "cpu", "gpu", "gpu:N" for one card, or "reference".
        threads: the most CPU threads to use; every core, unless given.
        precision: the only one of these choices of machinery that changes a result.
        log: a file for the log, which also gets each command.
        screen: whether the log goes to standard output. If not, its warnings become `SimulationWarning`.
        variables: index variables, as from `-var`.
        allow_shell: whether the command `shell` may start programs.
    """

    __slots__ = ("__weakref__", "_added", "_thermo", "_type_names")

    def __init__(
        self,
        *,
        units: str = "lj",
        dimension: Literal[2, 3] = 3,
        device: str = "auto",
        threads: int | None = None,
        precision: Literal["mixed", "double"] = "mixed",
        log: Path | None = None,
        screen: bool = False,
        variables: Mapping[str, Word] | None = None,
        allow_shell: bool = False,
    ) -> None:
        given = [(name, [text_of(value)]) for name, value in (variables or {}).items()]
        settings = Settings(device, threads, precision, log, bool(screen), allow_shell=allow_shell, variables=given)
        self._interpreter = Interpreter(settings, keeps_rows=True, warns=not screen)
        self._added: list[Operation] = []
        self._thermo: list[_thermo.Block] = []
        self._type_names: dict[str, Sequence[str]] = {}
        self._commands([("units", units), ("dimension", dimension)])

    def load_lattice(self, style: str, scale: float, cells: int | Sequence[int], *, mass: float = 1.0) -> None:
        """Fills a periodic box with a crystal of one type, such as "fcc", that has `cells` unit cells along each axis.

        `scale` is the number density in `lj` units, and the lattice constant in the others.
        """
        counts = np.ravel(cells).tolist() * (self.dimension if np.ndim(cells) == 0 else 1)
        if len(counts) != self.dimension:
            raise ValueError(f"`cells` is one number or {self.dimension}, not {len(counts)}")
        bounds: list[Word] = [bound for count in counts for bound in (0, operator.index(count))]
        self._commands(
            [
                ("lattice", style, scale),
                ("region", "lockstep_crystal", "block", *[*bounds, -0.5, 0.5][:6]),
                ("create_box", 1, "lockstep_crystal"),
                ("region", "lockstep_crystal", "delete"),
                ("create_atoms", 1, "box"),
                ("mass", 1, mass),
            ]
        )
        self._begin_system({})

    def load_arrays(
        self,
        positions: ArrayLike,
        box: Box | ArrayLike,
        *,
        types: ArrayLike = 1,
        masses: PerType | ArrayLike = 1.0,
        velocities: ArrayLike | None = None,
        images: ArrayLike | None = None,
        charges: ArrayLike | None = None,
        molecules: ArrayLike | None = None,
        bonds: Links | None = None,
        angles: Links | None = None,
        dihedrals: Links | None = None,
        impropers: Links | None = None,
    ) -> None:
        """Makes the box and the atoms. Row i becomes the atom with the id i + 1.

        Args:
            positions: of shape (atoms, 3), or (atoms, 2) in two dimensions.
            box: a `Box`, or the lengths of a periodic box from the origin.
            types: numbers from 1, or names, which get their numbers in alphabetical order.
            masses: one for all, a mapping by type, or one for each atom. The atoms of a type share their mass.
            bonds: a row for each, with the indices of its atoms from 0; or a mapping from bond types to such arrays.
                `angles`, `dihedrals` and `impropers` are alike.
        """
        if np.ndim(positions) != 2:
            raise ValueError(f"`positions` must have a row for each atom, not the shape {np.shape(positions)}")
        count, dimension = np.shape(positions)[0], self.dimension
        box = as_box(box, dimension)
        names: dict[str, Sequence[str]] = {}
        types, names["atom"] = _arrays.numbered(types)
        given = {"types": types, "positions": positions, "velocities": velocities, "images": images}
        given |= {"charges": charges, "molecules": molecules}
        columns = {
            _arrays.PROPERTIES[name]: _arrays.per_atom(name, values, count, len(_arrays.PROPERTIES[name]), dimension)
            for name, values in given.items()
            if values is not None
        }
        numbers = columns[("type",)][:, 0]
        if not np.isfinite(numbers).all():
            raise ValueError("`types` must be whole numbers")
        mass_table = _arrays.masses_by_type(masses, numbers, names)
        atom_types = max([int(numbers.max(initial=1)), *(type_ for type_ in mass_table if not isinstance(type_, str))])

        rows, link_types = {}, {}
        for kind, links in zip(_arrays.ATOMS_IN_LINK, (bonds, angles, dihedrals, impropers), strict=True):
            rows[kind], link_types[kind], names[kind] = _arrays.link_rows(kind, links)
        style = _arrays.least_atom_style(
            has_charges=charges is not None, has_molecules=molecules is not None, links=link_types
        )
        self._commands([("atom_style", style), ("boundary", *box.boundary)])
        self._interpreter.engine.create(
            [*box.lo, *box.hi, *box.tilt],
            [atom_types, *link_types.values()],
            [name for group in columns for name in group],
            np.hstack(list(columns.values())),
            list(rows.values()),
        )
        self._begin_system(names)
        self._commands([("mass", type_, mass) for type_, mass in mass_table.items()])

    def load_file(self, path: Path, *, frame: int = -1, atom_style: str | None = None) -> None:
        """Takes the box, the atoms and their links from a data file, a GSD file, extended XYZ or a dump.

        The step becomes that of the frame, except for a data file. A data file's coefficients are not read, and its
        boundaries are periodic unless the command `boundary` came first.

        Args:
            frame: counts from 0, or from the end if negative.
            atom_style: the least that holds what the file has, unless given.
        """
        self._commands([] if atom_style is None else [("atom_style", atom_style)])
        names = self._interpreter.engine.load(encoded(path), operator.index(frame), atom_style is not None)
        self._begin_system(dict(zip(("atom", *_arrays.ATOMS_IN_LINK), names, strict=True)))
        self._interpreter.raise_warnings()

    def load_ase(self, atoms: "Atoms") -> None:
        """Takes the cell, elements, masses, positions, velocities and initial charges of ASE's `Atoms`.

        The units must be "metal" or "real". All is rotated so that the first edge lies along x and the second in the
        plane of x and y. A direction that is not periodic is shrink-wrapped.
        """
        self.load_arrays(**_ase.arrays_of(atoms, self.units))

    @property
    def type_names(self) -> tuple[str, ...]:
        """The names of the atom types 1, 2 and so on, if they were loaded with any."""
        return tuple(self._type_names.get("atom", ()))

    def set_group(self, name: str, is_member: ArrayLike) -> None:
        """Makes a group of the atoms for which a boolean array is true, or gives a group these members instead."""
        if np.asarray(is_member).dtype != bool:
            raise TypeError("a group needs a boolean for each atom, such as `simulation.types == 2`")
        members = _arrays.per_atom("is_member", is_member, self.atom_count)
        self._commands([("group", name, "empty"), ("group", name, "clear")])
        self._interpreter.engine.add_to_group(name, members)

    def set_variable(self, name: str, value: ArrayLike) -> None:
        """Gives a variable a number, or a number for each atom. Fixes and formulas know it as `v_name`."""
        values = _arrays.as_floats(name, value)
        if not np.isfinite(values).all():
            raise ValueError(f"`{name}` must be finite")
        if values.ndim == 0:
            self._commands([("variable", name, "delete"), ("variable", name, "internal", values.item())])
            return
        # Other fixes can read each atom's value at every step only from a fix that keeps it beside the atom.
        rows, kept = _arrays.per_atom(name, values, self.atom_count), f"{name}_values"
        self._commands([("variable", name, "delete"), ("variable", name, "atom", f"f_{kept}")])
        self.command("fix", kept, "all", "store/state", 0, "id")
        self._interpreter.engine.store_in_fix(kept, rows)

    def thermalize(self, temperature: float, *, seed: int, group: str = "all") -> None:
        """Draws Gaussian velocities that have this temperature exactly, and no total momentum."""
        self.command("velocity", group, "create", temperature, seed, "dist", "gaussian")

    def add(self, operation: _Added) -> _Added:
        """Adds a potential, a fix, a compute or an output, and gives it back. The atoms must have been loaded."""
        if not isinstance(operation, Operation):
            raise TypeError(f"only a potential, fix, compute or output can be added, not {operation!r}")
        kind = operation._kind
        if isinstance(operation, Named):
            if self._defines(operation):
                raise Error(f"there is a {kind} `{operation.id}` already; remove it, or give this one another `id`")
        elif isinstance(operation, Potential) and any(other._kind == kind for other in self._added):
            advice = ", or add both as a `pair.Overlay`" if kind == "pair" else ""
            raise Error(f"there is a {kind} potential already; remove it first{advice}")
        self._commands(operation._commands(self._type_names))
        self._added.append(operation)
        return operation

    def remove(self, operation: Operation) -> None:
        """Undoes `add`. A dump's file is then complete."""
        if operation not in self._added:
            raise ValueError(f"{operation!r} is not in this simulation")
        self._commands(operation._removal())
        self._added.remove(operation)

    @property
    def timestep(self) -> float:
        """The length of a step."""
        return self.evaluate("dt")

    @timestep.setter
    def timestep(self, value: float) -> None:
        self.command("timestep", value)

    @property
    def step(self) -> int:
        """The number of the present step."""
        return int(self.evaluate("step"))

    @step.setter
    def step(self, value: int) -> None:
        self.command("reset_timestep", value)

    def run(self, steps: int, *, ramp: tuple[int, int] | None = None) -> None:
        """Takes steps, without the GIL. After Ctrl-C the simulation stands at a whole step, and can go on.

        Ramped targets span this run, or the steps from `ramp[0]` to `ramp[1]` if it is a part of a longer one.
        """
        self.command("run", steps, *(() if ramp is None else ("start", ramp[0], "stop", ramp[1])))

    def minimize(
        self,
        *,
        force_tolerance: float = 1e-8,
        energy_tolerance: float = 0.0,
        iterations: int = 10_000,
        style: Literal["cg", "sd", "fire"] = "cg",
    ) -> None:
        """Moves the atoms until the norm of all forces or the relative change of the energy is below its tolerance.

        It also ends after so many iterations, so look at `evaluate("fnorm")`.
        """
        limits = (iterations, 10 * operator.index(iterations))
        self._commands([("min_style", style), ("minimize", energy_tolerance, force_tolerance, *limits)])

    def stop(self) -> None:
        """Ends the present run or script, if there is one.

        From a callback it ends at that step. From another thread or a signal's handler it ends within about 0.1 s.
        """
        self._interpreter.stop()

    @property
    def thermo(self) -> dict[str, NDArray[Any]]:
        """The thermo rows of all runs so far, at full precision: a column for each keyword, as pandas takes them."""
        self._thermo = _thermo.joined(self._thermo + self._interpreter.engine.take_thermo())
        return _thermo.table_of(self._thermo)

    def clear_thermo(self) -> None:
        """Forgets the rows so far."""
        self._interpreter.engine.take_thermo()
        self._thermo = []

    def script(self, text: str) -> None:
        """Runs lines of a LAMMPS script. They are all checked before the first one runs."""
        self._run(text, is_path=False)

    def script_file(self, path: Path) -> None:
        """Likewise for a file."""
        self._run(path, is_path=True)

    def command(self, name: str, *arguments: Word) -> None:
        """Runs one command, as in `command("write_data", path)`.

        Each argument is one word, in which blanks, quotes, `#` and `$` are plain characters. A float keeps all its
        bits, a boolean becomes `yes` or `no`, and None becomes `NULL`.
        """
        if len(name.split()) != 1:
            raise ValueError(f"{name!r} is not the name of a command; `script` takes whole lines")
        self._commands([(name, *arguments)])

    def close(self) -> None:
        """Ends the log and closes all files, which tells whether their last writes succeeded. Only `thermo` stays."""
        self._interpreter.engine.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _begin_system(self, names: dict[str, Sequence[str]]) -> None:
        """`clear` may have discarded an earlier system, with its potentials."""
        self._type_names = names
        self._added = [operation for operation in self._added if not isinstance(operation, Potential)]

    def _defines(self, operation: Named) -> bool:
        name = operation.id
        return (
            name.isascii() and f"_{name}".isidentifier() and self.evaluate(f"is_defined({operation._kind},{name})") != 0
        )

    def _commands(self, lines: Sequence[Line]) -> None:
        self._run(script_of(lines), is_path=False)

    def _run(self, source: Path, *, is_path: bool) -> None:
        callbacks = [operation for operation in self._added if isinstance(operation, Callback)]

        def at_step(step: int) -> None:
            for callback in callbacks:
                if step % callback._every == 0:
                    callback._function(self)

        intervals = [callback._every for callback in callbacks]
        status = self._interpreter.run(source, is_path=is_path, intervals=intervals, at_step=at_step)
        if status:
            raise Error(f"the script has quit with the status {status}")
