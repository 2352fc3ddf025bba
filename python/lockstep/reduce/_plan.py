"""A reduction over any axes of any view, as calls of the library on strided vectors."""

import math
import operator
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .. import _core
from ._memory import Host, View

Axis: TypeAlias = int | Sequence[int] | None

REAL_OF = {"float32": "float32", "float64": "float64", "complex64": "float32", "complex128": "float64"}
REAL_BYTES = {"float32": 4, "float64": 8, "complex64": 4, "complex128": 8}
MOST_COMPONENTS = 4
ACCUMULATOR_WORDS = _core.accumulator_bytes // 8

# Fewer terms than this take less room packed than their accumulator does.
_LEAST_TERMS_TO_ACCUMULATE = 512


class Terms(IntEnum):
    """This and `Finish` are in the order of reduce/detail/request.hpp."""

    VALUES = 0
    SQUARES = 1
    PRODUCTS = 2
    CONJUGATE_PRODUCTS = 3


class Finish(IntEnum):
    SUM = 0
    MEAN = 1
    ROOT = 2
    ADD_TO_RESULT = 3
    INTO_ACCUMULATOR = 5


class Loop(NamedTuple):
    """An axis, with the bytes by which each array moves along it."""

    length: int
    x: int
    y: int
    result: int = 0


def _merged(loops: list[Loop]) -> list[Loop]:
    """Neighbours that one stride can walk become one."""
    merged: list[Loop] = []
    for loop in loops:
        if merged and merged[-1][1:] == tuple(loop.length * stride for stride in loop[1:]):
            merged[-1] = loop._replace(length=merged[-1].length * loop.length)
        elif loop.length != 1:
            merged.append(loop)
    return merged


def _axes_of(axis: Axis, dimensions: int) -> list[int]:
    if axis is None:
        return list(range(dimensions))
    given = [operator.index(one) for one in (axis if isinstance(axis, Sequence) else [axis])]
    if not all(-dimensions <= one < dimensions for one in given):
        raise ValueError(f"axis {axis} is out of bounds for an array of {dimensions} dimensions")
    if len({one % dimensions for one in given}) < len(given):
        raise ValueError(f"axis {axis} names an axis twice")
    return [one % dimensions for one in given]


def adopted(memory: Host, arrays: Sequence[Any]) -> tuple[list[Any], str]:
    """The arrays and their one type of element."""
    ready = [memory.adopt(array) for array in arrays]
    for index, given in enumerate(arrays):
        is_list_of_integers = not hasattr(given, "dtype") and ready[index].dtype.kind in "iub"
        if is_list_of_integers and (abs(ready[index].astype(float)) < 2**53).all():
            ready[index] = ready[index].astype(float)
    dtype, *others = (memory.type_of(array) for array in ready)
    if dtype not in REAL_OF:
        raise TypeError(f"the elements must be {', '.join(REAL_OF)}, not {dtype}")
    if any(other != dtype for other in others):
        raise TypeError(f"the arrays must have one type of element, not {' and '.join([dtype, *others])}")
    return ready, dtype


class Plan:
    def __init__(self, memory: Host, terms: Terms, arrays: Sequence[Any], axis: Axis) -> None:
        self.memory = memory
        self.terms = terms
        self.arrays, self.dtype = adopted(memory, arrays)
        self.real_bytes = REAL_BYTES[self.dtype]
        self.is_complex = self.dtype != REAL_OF[self.dtype]
        self.result_type = REAL_OF[self.dtype] if terms == Terms.SQUARES else self.dtype

        x, y = self._views()
        if x.shape != y.shape:
            raise ValueError(f"the arrays must have one shape, not {x.shape} and {y.shape}")
        self.summed_axes = _axes_of(axis, len(x.shape))
        self.kept_axes = [axis for axis in range(len(x.shape)) if axis not in self.summed_axes]
        self.result_shape = [x.shape[axis] for axis in self.kept_axes]
        self.term_count = math.prod(x.shape[axis] for axis in self.summed_axes)
        self._find_loops(x, y)

    def evaluate(self, finish: Finish) -> Any:
        if len(self.summed) > 1:
            # No accumulator takes a complex product.
            is_complex_product = self.is_complex and len(self.arrays) == 2
            if is_complex_product or (self.kept_axes and self.term_count < _LEAST_TERMS_TO_ACCUMULATE):
                return self._packed().evaluate(finish)
            return self.memory.result(self._by_accumulators(finish))
        result = self.memory.empty(self.result_shape, self.result_type)
        self.write(finish, self.memory.view(result).address)
        return self.memory.result(result)

    def write(self, finish: Finish, address: int) -> None:
        """For summed axes that one stride walks. The results are contiguous."""
        if 0 in self.result_shape:
            return
        (vector,) = self.summed
        loops = self._kept_loops(np.dtype(self.result_type).itemsize)
        offsets = self._parts()
        is_real_sum = self.terms == Terms.VALUES and not self.is_complex
        if is_real_sum and loops and loops[-1].length <= MOST_COMPONENTS and abs(loops[-1].x) < vector.x:
            # Such as x, y and z, which one pass then sums together.
            components = loops.pop()
            offsets = [index * components.x for index in range(components.length)]
        batch = (1, 0)
        if loops and loops[-1].x >= 0 and loops[-1].x == loops[-1].y:
            batch = (loops[-1].length, loops.pop().x // self.real_bytes)
        self._call(finish, vector, offsets, address, batch, loops)

    def accumulate(self, address: int) -> None:
        """Adds to one accumulator for each result, or two for a complex one."""
        *rows, vector = sorted(self.summed)
        parts = [[offset] for offset in self._parts()] if self.terms == Terms.VALUES else [self._parts()]
        loops = self._kept_loops(len(parts) * _core.accumulator_bytes) + rows
        for index, offsets in enumerate(parts):
            self._call(
                Finish.INTO_ACCUMULATOR, vector, offsets, address + index * _core.accumulator_bytes, (1, 0), loops
            )

    def _views(self) -> tuple[View, View]:
        views = [self.memory.view(array) for array in self.arrays]
        return views[0], views[-1]

    def _find_loops(self, x: View, y: View) -> None:
        """The order of the terms cannot matter, so they are taken in that of the memory."""
        self.addresses = [x.address, y.address]
        is_empty = 0 in x.shape
        loops = [
            Loop(n, 0, 0) if is_empty else Loop(n, *both)
            for n, *both in zip(x.shape, x.strides, y.strides, strict=True)
        ]
        self.kept = [loops[axis] for axis in self.kept_axes]
        summed = []
        for loop in (loops[axis] for axis in self.summed_axes):
            if loop.x < 0:
                self.addresses[0] += (loop.length - 1) * loop.x
                self.addresses[1] += (loop.length - 1) * loop.y
                loop = Loop(loop.length, -loop.x, -loop.y)
            summed.append(loop)
        self.summed = _merged(sorted(summed, key=lambda loop: -loop.x)) or [Loop(1, 0, 0)]

    def _kept_loops(self, result_bytes: int) -> list[Loop]:
        steps = [result_bytes * math.prod(self.result_shape[index + 1 :]) for index in range(len(self.kept))]
        return _merged([loop._replace(result=step) for loop, step in zip(self.kept, steps, strict=True)])

    def _parts(self) -> list[int]:
        return [0, self.real_bytes] if self.is_complex else [0]

    def _call(
        self, finish: Finish, vector: Loop, offsets: list[int], result: int, batch: tuple[int, int], loops: list[Loop]
    ) -> None:
        x, y = (
            [vector.length, stride // self.real_bytes, *(address + offset for offset in offsets)]
            for address, stride in zip(self.addresses, (vector.x, vector.y), strict=True)
        )
        factor = y if len(self.arrays) == 2 else []
        self.memory.site.reduce(self.real_bytes, self.terms, finish, x, factor, result, batch, loops)

    def _packed(self) -> "Plan":
        order = self.kept_axes + self.summed_axes
        arrays = [self.memory.packed(array, order) for array in self.arrays]
        return Plan(self.memory, self.terms, arrays, range(len(self.kept_axes), len(order)))

    def _by_accumulators(self, finish: Finish) -> Any:
        result = np.empty(math.prod(self.result_shape), self.result_type)
        reals = result.view(REAL_OF[self.dtype])
        sums = self.memory.zeros((len(reals), ACCUMULATOR_WORDS), "int64")
        self.accumulate(self.memory.view(sums).address)
        for index, words in enumerate(self.memory.to_host(sums)):
            reals[index] = _core.round(words.ctypes.data, self.real_bytes, finish, self.term_count)
        return self.memory.contiguous(result.reshape(self.result_shape), self.result_type)
