"""lockstep.reduce against exact fractions. Each test also runs on CuPy's and PyTorch's arrays, where there is a GPU."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lockstep import _core, reduce

TYPES = ["float64", "float32", "complex128", "complex64"]


def samples(generator, shape, dtype):
    """They cancel and span many exponents, so that a plain sum is wrong."""
    parts = generator.normal(size=(2, *shape)) * 2.0 ** generator.integers(-20, 20, (2, *shape))
    return np.asarray(parts[0] + 1j * parts[1] if "complex" in dtype else parts[0], dtype)


def nearest(is_below, guess):
    """The float that is nearest to a number, given a test of whether a fraction lies below it."""
    for _ in range(3):
        for direction in (np.inf, -np.inf):
            other = np.nextafter(guess, guess.dtype.type(direction))
            middle = (Fraction(float(guess)) + Fraction(float(other))) / 2
            order = is_below(middle) * (1 if direction > 0 else -1)
            is_odd = guess.view(f"u{guess.itemsize}") % 2 == 1
            guess = other if order > 0 or (order == 0 and is_odd) else guess
    return guess


def rounded(exact, real, *, root=False):
    if exact == 0:
        return real(0)

    def is_below(value):
        difference = exact - (value * value if root else value)
        return (difference > 0) - (difference < 0)

    return nearest(is_below, real(math.sqrt(exact) if root else exact))


def expected(name, x, y, axis):
    scale = 2**100
    whole = np.frompyfunc(lambda value: int(float(value) * scale), 1, 1)
    a, b, c, d = (np.asarray(whole(part), object) for part in (x.real, x.imag, y.real, y.imag))
    parts = {
        "sum": (a * scale, b * scale),
        "mean": (a * scale, b * scale),
        "dot": (a * c - b * d, a * d + b * c),
        "dotc": (a * c + b * d, a * d - b * c),
    }.get(name, (a * a + b * b,))
    sums = [np.asarray(np.asarray(part, object).sum(axis), object) for part in parts]
    divisor = scale**2 * (x.size // sums[0].size if name == "mean" else 1)
    real = x.real.dtype.type
    once = np.vectorize(lambda total: rounded(Fraction(total, divisor), real, root=name == "nrm2"), [real])
    if len(sums) == 2 and np.iscomplexobj(x):
        return (once(sums[0]) + 1j * once(sums[1])).astype(x.dtype)
    return once(sums[0])


def random_view(generator, library, shape, dtype):
    """The same values in NumPy and in the library, with random gaps, directions and order of the axes."""
    order = generator.permutation(len(shape))
    steps = generator.choice([1, 1, 2, -1] if library.name != "torch" else [1, 1, 2], len(shape))
    margins = generator.integers(0, 2, len(shape))
    base = samples(generator, [shape[axis] * abs(steps[axis]) + margins[axis] for axis in order], dtype)

    def view(array):
        array = library.transposed(array, np.argsort(order).tolist())
        array = array[(*(slice(int(margin), None) for margin in margins), ...)]
        return array[(*(slice(None, None, int(step)) for step in steps), ...)]

    return view(base), view(library.put(base))


def check(name, library, first, second, axis, threads=1):
    arrays = (first[1], second[1]) if name.startswith("dot") else (first[1],)
    result = library.get(getattr(reduce, name)(*arrays, axis=axis, threads=threads))
    assert_array_equal(result, expected(name, first[0], second[0], axis), strict=True)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("name", ["sum", "mean", "dot", "dotc", "sum_squares", "nrm2"])
def test_any_strides_and_axes(library, name, dtype):
    generator = np.random.default_rng([TYPES.index(dtype), *name.encode()])
    for _ in range(12):
        shape = generator.integers(1, 7, generator.integers(0, 4)).tolist()
        axes = tuple(axis - len(shape) for axis in range(len(shape)) if generator.random() < 0.5)
        axis = None if not axes else axes[0] if len(axes) == 1 else axes
        views = [random_view(generator, library, shape, dtype) for _ in range(2)]
        check(name, library, *views, axis)
    for shape, axis in [((40, 2, 30), (0, 2)), ((600, 3), 0), ((5, 600), 1)]:
        views = [random_view(generator, library, shape, dtype) for _ in range(2)]
        check(name, library, *views, axis, threads=2)
    # Rows of two arrays with one pitch go as one batch.
    pair = [samples(generator, (5, 1100), dtype) for _ in range(2)]
    check(name, library, *((one[:, 3:], library.put(one)[:, 3:]) for one in pair), 1)


def test_edges(library):
    def on(name, values, **options):
        return library.get(getattr(reduce, name)(library.put(np.array(values, float)), **options))

    assert on("sum", [1e300, 0.25, -1e300]) == 0.25
    assert on("nrm2", [3 * 2.0**1000, 4 * 2.0**1000]) == 5 * 2.0**1000
    assert np.signbit(on("sum", [-0.0, -0.0]))
    assert np.isnan(on("sum", [np.inf, -np.inf]))
    assert np.isnan(on("mean", []))
    assert on("sum", np.zeros((0, 7)), axis=0).tolist() == [0] * 7
    assert on("sum", np.zeros((0, 7)), axis=1).shape == (0,)
    assert on("sum", np.zeros((2, 0, 2))) == 0
    assert on("sum", [[1, 2]], axis=()).tolist() == [[1, 2]]


def test_odd_numpy_arrays():
    records = np.zeros(5, [("flag", "u1"), ("value", "f8")])
    records["value"] = [1e300, 1, 2, 3, -1e300]
    assert reduce.sum(records["value"]) == reduce.sum(records["value"].astype(">f8")) == reduce.sum([1, 2, 3]) == 6
    assert reduce.sum(np.broadcast_to(0.1, (1000, 100))) == float(Fraction(0.1) * 100_000)
    assert isinstance(reduce.sum(np.ones(3, np.float32)), np.float32)


def test_a_dlpack_capsule_is_described():
    array = np.zeros((4, 6), np.complex64)[1:, ::2]
    assert _core.describe_tensor(array.__dlpack__()) == (array.ctypes.data, [6, 2])


def test_column_sums_round_once(library):
    totals = library.put(np.array([-1e300, 1.0]))
    reduce.add_column_sums(library.put(np.array([[1e300, 2.0**-53], [0.25, 2.0**-53]])), totals)
    assert library.get(totals).tolist() == [0.25, 1 + 2.0**-52]


@pytest.mark.parametrize("dtype", TYPES[:2])
def test_masks(library, dtype):
    generator = np.random.default_rng(3)
    x, there = random_view(generator, library, (300, 3), dtype)
    words = generator.integers(-(2**31), 2**31, 300, np.int32)
    for mask, options, selected in [(words, {"bits": 1 << 31}, words < 0), (words % 3 == 0, {}, words % 3 == 0)]:
        for name in ("sum", "mean"):
            values, count = getattr(reduce, f"masked_{name}s")(there, library.put(mask), **options)
            assert_array_equal(library.get(values), expected(name, x[selected], x[selected], 0), strict=True)
            assert library.get(count) == selected.sum()
    changed = x.copy()
    changed[selected, ::2] = library.get(values)[::2]
    reduce.masked_set(there, library.put(mask), values, chosen=[True, False, True])
    assert_array_equal(library.get(there), changed)


def test_phasors(library):
    generator = np.random.default_rng(4)
    (positions, directions), weights = generator.normal(size=(2, 50, 3)), generator.normal(size=50)
    terms = weights * np.exp(1j * directions @ positions.T)
    arrays = (library.put(positions), library.put(directions))
    sines, cosines = map(library.get, reduce.phasor_sums(*arrays, offsets=[0, 20, 50], weights=weights))
    assert_allclose(cosines + 1j * sines, np.add.reduceat(terms, [0, 20], axis=1), rtol=0, atol=1e-12)
    assert_array_equal(library.get(reduce.phasor_sums(*arrays)[0]), reduce.phasor_sums(positions[::-1], directions)[0])


def test_accumulators(library):
    x, there = random_view(np.random.default_rng(6), library, (30, 20), "float64")
    whole, parts = reduce.Accumulator(), reduce.Accumulator()
    whole.add_squares(there)
    for row in there:
        part = reduce.Accumulator()
        part.add_products(row, row)
        parts.merge(pickle.loads(pickle.dumps(part)))
    assert parts.to_bytes() == whole.to_bytes()
    assert whole.round_sqrt() == expected("nrm2", x, x, None)
    total = reduce.Accumulator()
    total.add(there)
    total.merge(total)
    assert total.round_mean(1200) == expected("mean", x, x, None)
    total = reduce.Accumulator()
    total.add([1, 2.0**-24, 2.0**-80])
    assert (total.round(), total.round(np.float32)) == (1 + 2.0**-24, 1 + 2.0**-23)


ROWS = np.ones((4, 3))
ALL = np.ones(4, bool)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: reduce.sum(np.arange(3)), "not int64"),
        (lambda: reduce.sum([2**60 + 1]), "not int64"),
        (lambda: reduce.sum(np.ma.masked_less(ROWS, 2)), "mask"),
        (lambda: reduce.sum(ROWS, 2), "out of bounds"),
        (lambda: reduce.sum(ROWS, (0, -2)), "twice"),
        (lambda: reduce.sum(ROWS, threads=0), "thread"),
        (lambda: reduce.dot(ROWS, ROWS.T), "one shape"),
        (lambda: reduce.dot(ROWS, ROWS.astype("f4")), "one type"),
        (lambda: reduce.add_column_sums(ROWS, np.zeros(4)), "each column"),
        (lambda: reduce.add_column_sums(ROWS, np.zeros(6)[::2]), "contiguous"),
        (lambda: reduce.add_column_sums(ROWS, [0.0, 0.0, 0.0]), "writable"),
        (lambda: reduce.masked_sums(ROWS, ALL[1:]), "shape"),
        (lambda: reduce.masked_sums(np.ones((4, 5)), ALL), "rows of"),
        (lambda: reduce.masked_set(np.broadcast_to(1.0, (4, 3)), ALL, [1, 2, 3]), "writable"),
        (lambda: reduce.masked_set(ROWS, ALL, [1, 2]), "shape"),
        (lambda: reduce.phasor_sums(ROWS, ROWS, offsets=[0, 9]), "offset"),
        (lambda: reduce.phasor_sums(ROWS, ROWS, weights=[1]), "shape"),
        (lambda: reduce.Accumulator().add(1j), "real"),
        (lambda: reduce.Accumulator.from_bytes(b"LR"), "serialised"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises((TypeError, ValueError), match=message):
        attempt()
