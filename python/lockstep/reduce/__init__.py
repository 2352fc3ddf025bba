"""Sums, dot products and norms whose answer is the exact result, rounded once.

It is therefore the same on every CPU and GPU, for any `threads` and in any order of the data. Arrays are NumPy's, or
CuPy's or PyTorch's on a GPU, of any strides. Their elements are float32, float64, complex64 or complex128, and a
result has the same precision. `axis` is as in NumPy: one axis, several, or None for all.

On a GPU the work is queued on the library's current stream, and the result is an array of that library on that card.
"""

from typing import Any

from ._accumulator import Accumulator
from ._components import masked_means, masked_set, masked_sums, phasor_sums
from ._memory import memory_of
from ._plan import Axis, Finish, Plan, Terms

__all__ = [
    "Accumulator",
    "add_column_sums",
    "dot",
    "dotc",
    "masked_means",
    "masked_set",
    "masked_sums",
    "mean",
    "nrm2",
    "phasor_sums",
    "sum",
    "sum_squares",
]


def _reduce(terms: Terms, finish: Finish, arrays: list[Any], axis: Axis, threads: int) -> Any:
    return Plan(memory_of(arrays, threads), terms, arrays, axis).evaluate(finish)


def sum(x: Any, axis: Axis = None, *, threads: int = 1) -> Any:
    """The sum of the elements."""
    return _reduce(Terms.VALUES, Finish.SUM, [x], axis, threads)


def mean(x: Any, axis: Axis = None, *, threads: int = 1) -> Any:
    """The mean of the elements, which is NaN if there are none."""
    return _reduce(Terms.VALUES, Finish.MEAN, [x], axis, threads)


def dot(x: Any, y: Any, axis: Axis = None, *, threads: int = 1) -> Any:
    """The sum of `x * y`, for arrays of one shape. It is never a product of matrices."""
    return _reduce(Terms.PRODUCTS, Finish.SUM, [x, y], axis, threads)


def dotc(x: Any, y: Any, axis: Axis = None, *, threads: int = 1) -> Any:
    """The sum of `conj(x) * y`."""
    return _reduce(Terms.CONJUGATE_PRODUCTS, Finish.SUM, [x, y], axis, threads)


def sum_squares(x: Any, axis: Axis = None, *, threads: int = 1) -> Any:
    """The sum of `abs(x)**2`."""
    return _reduce(Terms.SQUARES, Finish.SUM, [x], axis, threads)


def nrm2(x: Any, axis: Axis = None, *, threads: int = 1) -> Any:
    """The Euclidean norm. Nothing overflows or underflows on the way."""
    return _reduce(Terms.SQUARES, Finish.ROOT, [x], axis, threads)


def add_column_sums(matrix: Any, totals: Any, *, threads: int = 1) -> None:
    """Does `totals += matrix.sum(axis=0)` with one rounding in all. `totals` is contiguous, and no part of `matrix`."""
    memory = memory_of([matrix, totals], threads)
    plan = Plan(memory, Terms.VALUES, [matrix], 0)
    totals = memory.adopt(totals, in_place=True)
    if memory.type_of(totals) != plan.dtype:
        raise TypeError(f"`totals` must be {plan.dtype} like the matrix, not {memory.type_of(totals)}")
    address, shape, strides = memory.view(totals)
    if len(shape) != 1 or list(shape) != plan.result_shape:
        raise ValueError(f"`totals` must have one entry for each column of a matrix, not the shape {shape}")
    if shape[0] > 1 and strides[0] != plan.real_bytes * (2 if plan.is_complex else 1):
        raise ValueError("`totals` must be contiguous")
    plan.write(Finish.ADD_TO_RESULT, address)
