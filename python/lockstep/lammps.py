"""The commonly used part of LAMMPS's Python module, so that a driver changes only its import:

    from lockstep.lammps import lammps, LMP_STYLE_GLOBAL, LMP_TYPE_SCALAR

Arrays are copies, in the order of the ids. Faults raise `lockstep.Error`.
"""

import ctypes
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from ._arrays import PROPERTIES, Floats
from ._core import Error
from ._interpreter import Interpreter, Path, Settings

LMP_STYLE_GLOBAL, LMP_STYLE_ATOM, LMP_STYLE_LOCAL = range(3)
LMP_TYPE_SCALAR, LMP_TYPE_VECTOR, LMP_TYPE_ARRAY, LMP_SIZE_VECTOR, LMP_SIZE_ROWS, LMP_SIZE_COLS = range(6)
LMP_VAR_EQUAL, LMP_VAR_ATOM, LMP_VAR_VECTOR, LMP_VAR_STRING = range(4)

_Self = TypeVar("_Self", bound="lammps")

_PROPERTIES = {
    "x": PROPERTIES["positions"],
    "v": PROPERTIES["velocities"],
    "f": ("fx", "fy", "fz"),
    "image": PROPERTIES["images"],
    "id": ("id",),
    "type": ("type",),
    "molecule": ("mol",),
    "q": ("q",),
    "rmass": ("mass",),
    "radius": ("radius",),
}
_WHOLE_PROPERTIES = ("image", "id", "type", "molecule")
_WHOLE_GLOBALS = {"ntimestep": "step", "natoms": "atoms", "nlocal": "atoms", "nbonds": "bonds"}
_WHOLE_GLOBALS |= {name: f"extract_setting({name})" for name in ("ntypes", "triclinic")}
_REAL_GLOBALS = {name: name for name in ("dt", "xy", "xz", "yz")}
_REAL_GLOBALS |= {f"box{axis}{side}": axis + side for axis in "xyz" for side in ("lo", "hi")}
_FLAGS = {"-l": "-log", "-sc": "-screen", "-e": "-echo", "-v": "-var"}
_HINTS = ("-sf", "-suffix", "-pk", "-package", "-k", "-kokkos", "-nocite", "-nc")


def _settings_from(arguments: Sequence[str]) -> Settings:
    flags: list[list[str]] = []
    for word in arguments:
        if not flags or re.match(r"--?[A-Za-z]", word):
            flags.append([])
        flags[-1].append(word)
    settings = Settings(log="log.lammps", screen=True)
    for flag, *values in flags:
        match _FLAGS.get(flag, flag), values:
            case "-log", [path]:
                settings.log = None if path == "none" else path
            case "-screen", [path]:
                settings.screen = False if path == "none" else path
            case "-var", [name, _, *_]:
                settings.variables.append((name, values[1:]))
            case (("-echo" | "--device" | "--precision"), [value]):
                setattr(settings, _FLAGS.get(flag, flag).lstrip("-"), value)
            case "--threads", [count]:
                settings.threads = int(count)
            case "--allow-shell", []:
                settings.allow_shell = True
            case _ if flag not in _HINTS:
                raise ValueError(f"`{' '.join([flag, *values])}` is not supported in `cmdargs`")
    return settings


def _as_ctypes(values: Any) -> Any:
    return np.ctypeslib.as_ctypes(np.array(values, order="C")) if isinstance(values, np.ndarray) else values


def _columns_of(name: str, count: int) -> Sequence[str]:
    if name not in _PROPERTIES:
        raise Error(f"`{name}` is not a supported property of atoms; there are {', '.join(_PROPERTIES)}")
    if count != len(_PROPERTIES[name]):
        raise Error(f"`{name}` has {len(_PROPERTIES[name])} values for each atom, not {count}")
    return _PROPERTIES[name]


def _element_of(name: str, dtype: int) -> type[ctypes.c_int] | type[ctypes.c_double]:
    if dtype == 0 and name not in _WHOLE_PROPERTIES:
        raise Error(f"`{name}` holds real numbers, so its type is 1, not 0")
    return ctypes.c_int if dtype == 0 else ctypes.c_double


class NumpyWrapper:
    """`lammps.numpy`: the methods of the same names, with NumPy arrays."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._engine = interpreter.engine

    def extract_compute(self, cid: str, cstyle: int, ctype: int) -> Any:
        """A scalar, a vector, an array or a size of a compute. Nothing is divided by the number of atoms."""
        return self._extract(f"c_{cid}", cstyle, ctype)

    def extract_fix(self, fid: str, fstyle: int, ftype: int, nrow: int = 0, ncol: int = 0) -> Any:
        """Likewise for a fix, except that a global vector or array gives only the element at `nrow` and `ncol`."""
        values = self._extract(f"f_{fid}", fstyle, ftype)
        if fstyle != LMP_STYLE_GLOBAL or not isinstance(values, np.ndarray):
            return values
        return float(values[(nrow, ncol)[: values.ndim]])

    def extract_variable(self, name: str, group: str | None = None, vartype: int | None = None) -> Any:
        """A number, a value for each atom, a vector or a text. `vartype` follows the variable unless given."""
        if vartype is None:
            vartype = self._engine.variable_kind(name)
        if vartype == LMP_VAR_ATOM:
            return self._engine.per_atom(f"v_{name}", group or "all")
        if vartype == LMP_VAR_VECTOR:
            return self._engine.vector(f"v_{name}")
        return self._engine.variable_text(name) if vartype == LMP_VAR_STRING else self._engine.evaluate(f"v_{name}")

    def _extract(self, reference: str, style: int, shape: int) -> float | Floats:
        if style not in (LMP_STYLE_GLOBAL, LMP_STYLE_ATOM) or shape not in range(6):
            raise Error(f"the style {style} with the type {shape} is not supported; there are global and per-atom ones")
        if style == LMP_STYLE_ATOM:
            values = self._engine.per_atom(reference, "all")
            if shape == LMP_SIZE_COLS:
                return 0 if values.ndim == 1 else int(values.shape[1])
            if shape != values.ndim:
                raise Error(f"`{reference}` has {'a vector' if values.ndim == 1 else 'an array'} of per-atom values")
            return values
        if shape == LMP_TYPE_SCALAR:
            return self._engine.evaluate(reference)
        is_vector = shape in (LMP_TYPE_VECTOR, LMP_SIZE_VECTOR)
        values = self._engine.vector(reference) if is_vector else self._engine.array(reference)
        return values if shape <= LMP_TYPE_ARRAY else int(values.shape[1 if shape == LMP_SIZE_COLS else 0])


class lammps:  # noqa: N801 - the name that drivers import
    """A simulation that takes LAMMPS's commands.

    `cmdargs` may have `-log`, `-screen`, `-echo`, `-var`, `--device`, `--threads`, `--precision` and `--allow-shell`.
    `name` and the flags of accelerators are accepted, and have no effect. So is a `comm` of one rank.
    """

    def __init__(
        self, name: str = "", cmdargs: Sequence[str] | None = None, ptr: None = None, comm: Any = None
    ) -> None:
        if ptr is not None or (comm is not None and comm.Get_size() != 1):
            raise ValueError("`ptr`, and a `comm` of several ranks, are not supported")
        self._interpreter = Interpreter(_settings_from(cmdargs or ()), keeps_rows=False, warns=False)
        self._engine = self._interpreter.engine
        self.numpy = NumpyWrapper(self._interpreter)

    def command(self, cmd: str) -> None:
        """Runs one line of a script."""
        self._run(cmd, is_path=False)

    def commands_list(self, cmdlist: Iterable[str]) -> None:
        """Runs several lines."""
        self._run("\n".join(line.rstrip("\n") for line in cmdlist), is_path=False)

    def commands_string(self, multicmd: str) -> None:
        """Runs the lines of a text."""
        self._run(multicmd, is_path=False)

    def file(self, path: Path) -> None:
        """Runs a script."""
        self._run(path, is_path=True)

    def get_natoms(self) -> int:
        """The number of atoms."""
        return int(self._engine.evaluate("atoms"))

    def get_thermo(self, name: str) -> float:
        """The present value of a thermo keyword, as a thermo row would have it."""
        return self._engine.evaluate(name)

    def extract_setting(self, name: str) -> int:
        """Such as "dimension", "ntypes" or "world_rank"."""
        return int(self._engine.evaluate("atoms" if name == "nlocal" else f"extract_setting({name})"))

    def extract_global(self, name: str, dtype: int | None = None) -> Any:
        """Such as "dt", "ntimestep", "boxlo" or "units". The type follows the name, whatever `dtype` says."""
        if name in _WHOLE_GLOBALS:
            return int(self._engine.evaluate(_WHOLE_GLOBALS[name]))
        if name in _REAL_GLOBALS:
            return self._engine.evaluate(_REAL_GLOBALS[name])
        if name in ("boxlo", "boxhi"):
            return self.extract_box()[0 if name == "boxlo" else 1]
        if name == "units":
            return self._engine.setting()[0]
        known = ", ".join([*_WHOLE_GLOBALS, *_REAL_GLOBALS, "boxlo", "boxhi", "units"])
        raise Error(f"`{name}` is not a supported global; there are {known}")

    def extract_box(self) -> tuple[list[float], list[float], float, float, float, list[int], int]:
        """The lower and upper corners, xy, yz, xz, which axes are periodic, and whether the box can change."""
        value = self._engine.evaluate
        boundary = self._engine.setting()[2:]
        lo, hi = ([value(axis + side) for axis in "xyz"] for side in ("lo", "hi"))
        periodic = [int(faces == "p") for faces in boundary]
        return lo, hi, value("xy"), value("yz"), value("xz"), periodic, int(self._engine.box_changes())

    def extract_compute(self, cid: str, cstyle: int, ctype: int) -> Any:
        """A scalar, a vector, an array or a size of a compute. Nothing is divided by the number of atoms."""
        return _as_ctypes(self.numpy.extract_compute(cid, cstyle, ctype))

    def extract_fix(self, fid: str, fstyle: int, ftype: int, nrow: int = 0, ncol: int = 0) -> Any:
        """Likewise for a fix, except that a global vector or array gives only the element at `nrow` and `ncol`."""
        return _as_ctypes(self.numpy.extract_fix(fid, fstyle, ftype, nrow, ncol))

    def extract_variable(self, name: str, group: str | None = None, vartype: int | None = None) -> Any:
        """A number, a value for each atom, a vector or a text. `vartype` follows the variable unless given."""
        return _as_ctypes(self.numpy.extract_variable(name, group, vartype))

    def gather_atoms(self, name: str, dtype: int, count: int) -> "ctypes.Array[Any]":
        """A flat array with `count` values of a property for each atom: C ints if `dtype` is 0, or else doubles."""
        values = np.stack([self._engine.per_atom(column, "all") for column in _columns_of(name, count)], axis=1)
        element = _element_of(name, dtype)
        return (element * values.size).from_buffer_copy(values.astype(element).tobytes())

    def scatter_atoms(self, name: str, dtype: int, count: int, data: Any) -> None:
        """Sets a property from such an array, or from a pointer to one. Forces and ids cannot be set."""
        columns = _columns_of(name, count)
        size = self.get_natoms() * count
        # `array.ctypes` stands for an address, as `c_void_p` does.
        if isinstance(getattr(data, "_as_parameter_", data), ctypes.c_void_p):
            data = ctypes.cast(data, ctypes.POINTER(_element_of(name, dtype)))
        values = np.array(data[:size] if isinstance(data, ctypes._Pointer) else data, dtype=np.float64, order="C")
        if values.size != size:
            raise Error(f"`{name}` needs {size} values, not {values.size}")
        self._engine.set_properties(columns, values)

    def close(self) -> None:
        """Ends the log and closes all files."""
        self._engine.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self, source: Path, *, is_path: bool) -> None:
        status = self._interpreter.run(source, is_path=is_path)
        if status is not None:
            self.close()
            raise SystemExit(status)
