"""Reductions of short vectors: masked sums and phasors."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._memory import Host, memory_of
from ._plan import MOST_COMPONENTS, REAL_BYTES, REAL_OF, Finish, adopted


def _components(
    memory: Host, name: str, array: Any, widths: Sequence[int] = range(1, MOST_COMPONENTS + 1)
) -> list[int]:
    """The rows of a real array, as the compiled module takes them."""
    dtype = memory.type_of(array)
    if REAL_OF.get(dtype) != dtype:
        raise TypeError(f"`{name}` must be float32 or float64, not {dtype}")
    address, shape, strides = memory.view(array)
    width, step = (shape[1], strides[1]) if len(shape) == 2 else (1, 0)
    if len(shape) not in (1, 2) or width not in widths:
        raise ValueError(f"`{name}` must have rows of {' or '.join(map(str, widths))} values, not the shape {shape}")
    return [shape[0], strides[0] // REAL_BYTES[dtype], *(address + index * step for index in range(width))]


def _one_each(memory: Host, name: str, values: Any, dtype: str, count: int) -> Any:
    array = memory.contiguous(values, dtype)
    if tuple(array.shape) != (count,):
        raise ValueError(f"`{name}` must have the shape {(count,)}, not {tuple(array.shape)}")
    return array


def _mask_words(memory: Host, mask: Any, bits: int, count: int) -> tuple[Any, int]:
    mask = memory.adopt(mask)
    if memory.type_of(mask) not in ("bool", "int32"):
        raise TypeError(f"the mask must be bool or int32, not {memory.type_of(mask)}")
    if not -(2**31) <= operator.index(bits) < 2**32:
        raise ValueError(f"`bits` must fit in 32 bits, and is {bits}")
    return _one_each(memory, "mask", mask, "int32", count), (int(bits) + 2**31) % 2**32 - 2**31


def _masked(finish: Finish, x: Any, mask: Any, bits: int, threads: int) -> tuple[Any, Any]:
    memory = memory_of([x, mask], threads)
    (x,), dtype = adopted(memory, [x])
    rows = _components(memory, "x", x)
    words, bits = _mask_words(memory, mask, bits, rows[0])
    values, count = memory.empty(tuple(x.shape[1:]), dtype), memory.empty((), "int64")
    addresses = [memory.view(array).address for array in (words, values, count)]
    memory.site.masked(REAL_BYTES[dtype], finish, rows, addresses[0], bits, addresses[1], addresses[2])
    return memory.result(values), memory.result(count)


def masked_sums(x: Any, mask: Any, *, bits: int = -1, threads: int = 1) -> tuple[Any, Any]:
    """The sum of the selected rows of `x`, which have 1 to 4 real values, and the number of those rows.

    `mask` has a boolean for each row, or an int32 that selects it if it shares a bit with `bits`.
    """
    return _masked(Finish.SUM, x, mask, bits, threads)


def masked_means(x: Any, mask: Any, *, bits: int = -1, threads: int = 1) -> tuple[Any, Any]:
    """As `masked_sums`, divided by the number. It is NaN if no row is selected."""
    return _masked(Finish.MEAN, x, mask, bits, threads)


def masked_set(
    x: Any, mask: Any, values: Any, *, chosen: Sequence[bool] | None = None, bits: int = -1, threads: int = 1
) -> None:
    """Sets the selected rows of `x` to `values`, in place: in every column, or in those that are `chosen`."""
    memory = memory_of([x, mask], threads)
    x = memory.adopt(x, in_place=True)
    rows = _components(memory, "x", x)
    dtype, width = memory.type_of(x), len(rows) - 2
    if chosen is not None and len(chosen) != width:
        raise ValueError(f"`chosen` must have {width} entries, not {len(chosen)}")
    words, bits = _mask_words(memory, mask, bits, rows[0])
    values = _one_each(memory, "values", memory.contiguous(values, dtype).reshape(-1), dtype, width)
    columns = sum(1 << index for index in range(width) if chosen is None or chosen[index])
    memory.site.masked_set(
        REAL_BYTES[dtype], rows, memory.view(words).address, bits, memory.view(values).address, columns
    )


def phasor_sums(
    positions: Any, directions: Any, *, offsets: Any = None, weights: Any = None, threads: int = 1
) -> tuple[Any, Any]:
    """For each direction r, the sums of w sin(r . x) and of w cos(r . x) over the positions x. Both have rows of three.

    With `offsets`, group g is the positions from `offsets[g]` up to `offsets[g + 1]`, and the results have a column for
    each group. The bits are the same everywhere, but these sums are not exact: docs/reduce.md has their bound.
    """
    memory = memory_of([positions, directions], threads)
    (positions, directions), dtype = adopted(memory, [positions, directions])
    rows = _components(memory, "positions", positions, [3])
    beams = _components(memory, "directions", directions, [3])
    if weights is not None:
        weights = _one_each(memory, "weights", weights, dtype, rows[0])
    groups = 1
    if offsets is not None:
        kind = str(offsets.dtype if hasattr(offsets, "dtype") else np.asarray(offsets).dtype)
        if "int" not in kind or len(offsets) == 0:
            raise TypeError("`offsets` must be integers, and at least one")
        groups = len(offsets) - 1
        offsets = _one_each(memory, "offsets", offsets, "int64", groups + 1)
    result = memory.empty((beams[0], 2) if offsets is None else (beams[0], groups, 2), dtype)
    addresses = [0 if array is None else memory.view(array).address for array in (offsets, weights, result)]
    memory.site.phasors(REAL_BYTES[dtype], rows, beams, addresses[0], groups, addresses[1], addresses[2])
    return result[..., 0], result[..., 1]
