"""Pair potentials. docs/force-fields.md has their formulas and their rules of mixing.

A coefficient or a cutoff is one number for every pair of types, or a mapping such as `{(1, 1): 1.0, (1, 2): 1.5}`.
Types may also go by their names, if they have any.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from ._interpreter import Path
from ._operation import Potential, Type, TypeNames, assignments, number_of, rows_of
from ._words import Line, Word

__all__ = [
    "DPD",
    "EAM",
    "LJ",
    "Buckingham",
    "Coulomb",
    "ExpandedLJ",
    "ForceShiftedLJ",
    "Formula",
    "Gauss",
    "Mie",
    "Morse",
    "Overlay",
    "Pair",
    "PerPair",
    "Soft",
    "Yukawa",
]

PerPair: TypeAlias = float | Mapping[tuple[int, int], float] | Mapping[tuple[str, str], float]
_Mixing: TypeAlias = Literal["geometric", "arithmetic", "sixthpower"]


def _by_numbers(value: PerPair, names: TypeNames) -> Word | dict[tuple[Type, ...], Word]:
    if not isinstance(value, Mapping):
        return value
    table: dict[tuple[Type, ...], Word] = {}
    for types, number in value.items():
        if not isinstance(types, tuple) or len(types) != 2:
            raise ValueError(f"the key of a pair coefficient is two types, such as (1, 2), not {types!r}")
        key = tuple(sorted(number_of("atom", type_, names) for type_ in types))
        if table.setdefault(key, number) != number:
            raise ValueError(f"the pair {types} has two values")
    return table


def _largest(cutoff: PerPair) -> float:
    return max(cutoff.values()) if isinstance(cutoff, Mapping) else cutoff


class Pair(Potential):
    """The base of the pair potentials. A simulation has one; `Overlay` adds several up."""

    _kind = "pair"

    def __init__(
        self, style: Line, cutoff: PerPair | None, coefficients: Mapping[str, PerPair], **changes: Word
    ) -> None:
        self._style = style
        self._coefficients = {**coefficients, "cutoff": cutoff} if isinstance(cutoff, Mapping) else coefficients
        self._changes = [word for name, value in changes.items() if value for word in (name, value)]

    def _words(self, row: dict[str, Word]) -> Line:
        """The end of a `pair_coeff` line."""
        return list(row.values())

    def _coefficient_lines(self, names: TypeNames, label: Line = ()) -> list[Line]:
        tables = {name: _by_numbers(value, names) for name, value in self._coefficients.items()}
        every_pair: tuple[Type, ...] = ("*", "*")
        lines: list[Line] = [
            ("pair_coeff", *types, *label, *self._words(row)) for types, row in rows_of(tables, every_pair)
        ]
        if self._changes:
            lines.append(("pair_modify", *(("pair", *label) if label else ()), *self._changes))
        return lines

    def _commands(self, names: TypeNames) -> list[Line]:
        # Naming the present style again would keep its coefficients.
        return [*self._removal(), ("pair_style", *self._style), *self._coefficient_lines(names)]


class LJ(Pair):
    """`lj/cut`: 4 epsilon ((sigma/r)^12 - (sigma/r)^6).

    `shift` makes the energy 0 at the cutoff, and `tail` adds the long-range corrections. Pairs of unlike types that
    have no coefficients get them by the rule `mix`, which is geometric unless given.
    """

    def __init__(
        self,
        *,
        epsilon: PerPair,
        sigma: PerPair,
        cutoff: PerPair,
        shift: bool = False,
        tail: bool = False,
        mix: _Mixing | None = None,
    ) -> None:
        coefficients = {"epsilon": epsilon, "sigma": sigma}
        super().__init__(("lj/cut", _largest(cutoff)), cutoff, coefficients, shift=shift, tail=tail, mix=mix)


class ForceShiftedLJ(Pair):
    """`lj/smooth/linear`: Lennard-Jones, with an energy and a force of 0 at the cutoff."""

    def __init__(self, *, epsilon: PerPair, sigma: PerPair, cutoff: PerPair) -> None:
        super().__init__(("lj/smooth/linear", _largest(cutoff)), cutoff, {"epsilon": epsilon, "sigma": sigma})


class ExpandedLJ(Pair):
    """`lj/expand`: Lennard-Jones of r - delta, up to cutoff + delta."""

    def __init__(
        self, *, epsilon: PerPair, sigma: PerPair, delta: PerPair, cutoff: PerPair, shift: bool = False
    ) -> None:
        coefficients = {"epsilon": epsilon, "sigma": sigma, "delta": delta}
        super().__init__(("lj/expand", _largest(cutoff)), cutoff, coefficients, shift=shift)


class Mie(Pair):
    """`mie/cut`: C epsilon ((sigma/r)^n - (sigma/r)^m), with the C that makes the well epsilon deep."""

    def __init__(
        self, *, epsilon: PerPair, sigma: PerPair, n: PerPair, m: PerPair, cutoff: PerPair, shift: bool = False
    ) -> None:
        coefficients = {"epsilon": epsilon, "sigma": sigma, "n": n, "m": m}
        super().__init__(("mie/cut", _largest(cutoff)), cutoff, coefficients, shift=shift)


class Morse(Pair):
    """`morse`: d0 (e^2 - 2e), with e = exp(-alpha (r - r0))."""

    def __init__(self, *, d0: PerPair, alpha: PerPair, r0: PerPair, cutoff: PerPair, shift: bool = False) -> None:
        super().__init__(("morse", _largest(cutoff)), cutoff, {"d0": d0, "alpha": alpha, "r0": r0}, shift=shift)


class Buckingham(Pair):
    """`buck`: a exp(-r/rho) - c / r^6."""

    def __init__(self, *, a: PerPair, rho: PerPair, c: PerPair, cutoff: PerPair, shift: bool = False) -> None:
        super().__init__(("buck", _largest(cutoff)), cutoff, {"a": a, "rho": rho, "c": c}, shift=shift)


class Yukawa(Pair):
    """`yukawa`: a exp(-kappa r) / r."""

    def __init__(self, *, a: PerPair, kappa: float, cutoff: PerPair, shift: bool = False) -> None:
        super().__init__(("yukawa", kappa, _largest(cutoff)), cutoff, {"a": a}, shift=shift)


class Gauss(Pair):
    """`gauss`: -a exp(-b r^2)."""

    def __init__(self, *, a: PerPair, b: PerPair, cutoff: PerPair, shift: bool = False) -> None:
        super().__init__(("gauss", _largest(cutoff)), cutoff, {"a": a, "b": b}, shift=shift)


class Soft(Pair):
    """`soft`: a (1 + cos(pi r / cutoff)), which pushes overlapping atoms apart."""

    def __init__(self, *, a: PerPair, cutoff: PerPair) -> None:
        super().__init__(("soft", _largest(cutoff)), cutoff, {"a": a})


class Coulomb(Pair):
    """`coul/cut` between the atoms' charges, or `coul/debye` if the inverse screening length `kappa` is given."""

    def __init__(self, *, cutoff: PerPair, kappa: float | None = None) -> None:
        style: Line = ("coul/cut",) if kappa is None else ("coul/debye", kappa)
        super().__init__((*style, _largest(cutoff)), cutoff, {})


class DPD(Pair):
    """`dpd`: the repulsion `a`, with the friction `gamma` and its noise."""

    def __init__(self, *, a: PerPair, gamma: PerPair, temperature: float, cutoff: PerPair, seed: int) -> None:
        super().__init__(("dpd", temperature, _largest(cutoff), seed), cutoff, {"a": a, "gamma": gamma})


class EAM(Pair):
    """`eam/alloy` or `eam/fs` from a file, with the element of each atom type in turn. It sets the masses too."""

    def __init__(self, path: Path, elements: Sequence[str], *, style: Literal["alloy", "fs"] = "alloy") -> None:
        super().__init__((f"eam/{style}",), None, {})
        self._file_and_elements: Line = (path, *([elements] if isinstance(elements, str) else elements))

    def _words(self, row: dict[str, Word]) -> Line:
        return self._file_and_elements


class Formula(Pair):
    """`formula`: an energy in `r` and named coefficients, as in `Formula("a*exp(-r/b)", cutoff=3, a=2, b=0.5)`."""

    def __init__(self, energy: str, /, *, cutoff: PerPair, shift: bool = False, **coefficients: PerPair) -> None:
        super().__init__(("formula", energy, _largest(cutoff)), cutoff, coefficients, shift=shift)

    def _words(self, row: dict[str, Word]) -> Line:
        own_cutoff = [row.pop("cutoff")] if "cutoff" in row else []
        return [*assignments(row), *own_cutoff]


class Overlay(Pair):
    """`hybrid/overlay`: the sum of several potentials. Each acts on the pairs of types that its coefficients name."""

    def __init__(self, *parts: Pair) -> None:
        super().__init__(("hybrid/overlay", *(word for part in parts for word in part._style)), None, {})
        self._parts = parts

    def _coefficient_lines(self, names: TypeNames, label: Line = ()) -> list[Line]:
        styles = [part._style[0] for part in self._parts]
        lines: list[Line] = []
        for index, (style, part) in enumerate(zip(styles, self._parts, strict=True)):
            repeat = [styles[: index + 1].count(style)] if styles.count(style) > 1 else []
            lines += part._coefficient_lines(names, [style, *repeat])
        return lines
