"""The compiled module. It is private: only the package calls it, with arguments that it has checked."""

from collections.abc import Callable, Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray

__version__: str
accumulator_bytes: int

class Error(RuntimeError):
    """A fault of the input or of a run, with the message that the program prints."""

def has_gpu() -> bool:
    """Whether this build has CUDA and finds a card."""

class Engine:
    """An interpreter. Every method releases the GIL, and raises Error if another is under way."""

    def __init__(
        self,
        device: int,
        gpu: int,
        threads: int,
        is_double: bool,
        log: bytes,
        screen: bytes,
        prints: bool,
        echo: int,
        allows_programs: bool,
        variables: Sequence[tuple[str, Sequence[str]]],
        keeps_rows: bool,
        /,
    ) -> None: ...
    def run(
        self, source: bytes, is_path: bool, intervals: Sequence[int], pause: Callable[[int | None], bool], /
    ) -> int | None:
        """Gives the status of a `quit`. `pause` gets each multiple of an interval, and None now and then."""

    def close(self) -> None: ...
    def take_warnings(self) -> list[str]: ...
    def take_thermo(self) -> list[tuple[list[str], list[int], NDArray[np.float64]]]:
        """For each set of columns: their names, which of them hold integers, and the rows."""

    def setting(self) -> list[str]:
        """The units, the atom style and the boundary of each axis."""

    def evaluate(self, formula: str, /) -> float: ...
    def variable_text(self, name: str, /) -> str: ...
    def variable_kind(self, name: str, /) -> int: ...
    def box_changes(self) -> bool: ...
    def state_hash(self) -> int: ...
    def per_atom(self, word: str, group: str, /) -> NDArray[np.float64]: ...
    def vector(self, word: str, /) -> NDArray[np.float64]: ...
    def array(self, word: str, /) -> NDArray[np.float64]: ...
    def links(self, kind: int, /) -> NDArray[np.float64]: ...
    def set_properties(self, names: Sequence[str], values: NDArray[np.float64], /) -> None: ...
    def add_to_group(self, name: str, is_member: NDArray[np.float64], /) -> None: ...
    def store_in_fix(self, id: str, values: NDArray[np.float64], /) -> None: ...
    def load(self, path: bytes, frame: int, keeps_atom_style: bool, /) -> list[list[str]]:
        """Gives the names of the types of the atoms, and of each kind of link."""

    def create(
        self,
        box: Sequence[float],
        types: Sequence[int],
        names: Sequence[str],
        atoms: NDArray[np.float64],
        links: Sequence[NDArray[np.float64]],
        /,
    ) -> None: ...

class Site:
    """Where reductions run. A vector is its length, its stride in reals, and the address of each component."""

    @overload
    def __init__(self, threads: int, /) -> None: ...
    @overload
    def __init__(self, card: int, stream: int, /) -> None: ...
    def reduce(
        self,
        real_bytes: int,
        terms: int,
        finish: int,
        x: Sequence[int],
        y: Sequence[int],
        result: int,
        count_and_pitch: tuple[int, int],
        loops: Sequence[Sequence[int]],
        /,
    ) -> None: ...
    def masked(
        self, real_bytes: int, finish: int, x: Sequence[int], mask: int, bits: int, result: int, count: int, /
    ) -> None: ...
    def masked_set(
        self, real_bytes: int, x: Sequence[int], mask: int, bits: int, values: int, chosen: int, /
    ) -> None: ...
    def phasors(
        self,
        real_bytes: int,
        positions: Sequence[int],
        directions: Sequence[int],
        offsets: int,
        groups: int,
        weights: int,
        result: int,
        /,
    ) -> None: ...

def describe_tensor(capsule: object, /) -> tuple[int, list[int]]:
    """The address and the strides, in elements, of a DLPack capsule."""

def merge(accumulator: int, other: int, /) -> None: ...
def round(accumulator: int, real_bytes: int, finish: int, count: int, /) -> float: ...
def serialise(accumulator: int, /) -> bytes: ...
def deserialise(accumulator: int, data: bytes, /) -> None: ...
