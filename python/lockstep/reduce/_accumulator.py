import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _core
from ._memory import memory_of
from ._plan import ACCUMULATOR_WORDS, Finish, Plan, Terms


class Accumulator:
    """An exact running sum of real numbers and their products, which is rounded only when it is read.

    It lives on the host, so adding an array of a GPU waits for that array's stream. It can be pickled.
    """

    def __init__(self) -> None:
        self._words = np.zeros(ACCUMULATOR_WORDS, np.int64)

    def add(self, x: Any, *, threads: int = 1) -> None:
        """Adds a number, or every element of an array."""
        self._accumulate(Terms.VALUES, [x], threads)

    def add_products(self, x: Any, y: Any, *, threads: int = 1) -> None:
        """Adds every x[i] * y[i]."""
        self._accumulate(Terms.PRODUCTS, [x, y], threads)

    def add_squares(self, x: Any, *, threads: int = 1) -> None:
        """Adds every |x[i]|^2. Here the elements may be complex."""
        self._accumulate(Terms.SQUARES, [x], threads)

    def merge(self, other: "Accumulator") -> None:
        """Adds the sum of another."""
        words = other._words.copy()
        _core.merge(self._words.ctypes.data, words.ctypes.data)

    def round(self, dtype: DTypeLike = np.float64) -> float:
        """The sum, rounded once to float64 or float32."""
        return self._round(dtype, Finish.SUM)

    def round_mean(self, count: int, dtype: DTypeLike = np.float64) -> float:
        """The sum divided by `count`, rounded once."""
        if operator.index(count) < 0:
            raise ValueError(f"the count cannot be {count}")
        return self._round(dtype, Finish.MEAN, count)

    def round_sqrt(self, dtype: DTypeLike = np.float64) -> float:
        """The square root of the sum, rounded once."""
        return self._round(dtype, Finish.ROOT)

    def to_bytes(self) -> bytes:
        """The 548 bytes of a serialised `ProductAccumulator`. Equal sums give equal bytes on every machine."""
        return _core.serialise(self._words.ctypes.data)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Accumulator":
        """Raises ValueError unless `to_bytes` could have written them."""
        accumulator = cls()
        _core.deserialise(accumulator._words.ctypes.data, bytes(data))
        return accumulator

    def __reduce__(self) -> tuple[Any, ...]:
        return (self.from_bytes, (self.to_bytes(),))

    def _round(self, dtype: DTypeLike, finish: Finish, count: int = 0) -> float:
        if np.dtype(dtype) not in (np.float32, np.float64):
            raise TypeError(f"a sum is rounded to float32 or float64, not {np.dtype(dtype)}")
        return _core.round(self._words.ctypes.data, np.dtype(dtype).itemsize, finish, count)

    def _accumulate(self, terms: Terms, arrays: list[Any], threads: int) -> None:
        memory = memory_of(arrays, threads)
        plan = Plan(memory, terms, arrays, None)
        if plan.is_complex and terms != Terms.SQUARES:
            raise TypeError("an accumulator holds a real number; use one each for the real and imaginary parts")
        part = memory.zeros((ACCUMULATOR_WORDS,), "int64")
        plan.accumulate(memory.view(part).address)
        words = memory.to_host(part)
        _core.merge(self._words.ctypes.data, words.ctypes.data)
