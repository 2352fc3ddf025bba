"""What can be added to a simulation. Each object is a value that stands for some commands."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, TypeAlias, TypeVar

from ._words import Line, Word, script_of, text_of

Type: TypeAlias = int | str
"""A type's number, from 1, or its name."""

TypeNames: TypeAlias = Mapping[str, Sequence[str]]
"""The names of the types of "atom", "bond" and so on, where they have any."""

PerType: TypeAlias = float | Mapping[int, float] | Mapping[str, float]
"""One value for every type, or a value for each."""

_Key = TypeVar("_Key")


def number_of(kind: str, type_: Type, names: TypeNames) -> int:
    if not isinstance(type_, str):
        return type_
    known = names.get(kind, ())
    if type_ not in known:
        listed = f"the names are {', '.join(known)}" if known else "these types have only numbers, from 1"
        raise ValueError(f"there is no {kind} type {type_!r}; {listed}")
    return known.index(type_) + 1


def rows_of(
    coefficients: Mapping[str, Word | dict[_Key, Word]], every_type: _Key
) -> Iterator[tuple[_Key, dict[str, Word]]]:
    """All coefficients for each type that some coefficient names. A plain value holds for each of those."""
    tables = [table for table in coefficients.values() if isinstance(table, dict)]
    for key in dict.fromkeys(key for table in tables for key in table) if tables else [every_type]:
        for name, value in coefficients.items():
            if isinstance(value, dict) and key not in value:
                raise ValueError(f"`{name}` has no value for {key}, though another coefficient has")
        yield key, {name: value[key] if isinstance(value, dict) else value for name, value in coefficients.items()}


class Operation:
    """A potential, a fix, a compute or an output, for `Simulation.add`."""

    _kind: ClassVar[str]

    def _commands(self, names: TypeNames) -> list[Line]:
        raise NotImplementedError

    def _removal(self) -> list[Line]:
        raise NotImplementedError

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError("this object cannot be changed; remove it from the simulation and add a new one")
        super().__setattr__(name, value)


class Named(Operation):
    """An operation that scripts know by its id."""

    def __init__(self, style: str, *arguments: Word, group: str = "all", id: str | None = None) -> None:
        default = re.sub(r"\W", "_", style if group == "all" else f"{style}_{group}", flags=re.ASCII)
        self._id = default if id is None else id
        self._line: Line = (self._kind, self._id, group, style, *arguments)

    @property
    def id(self) -> str:
        """Its name in scripts and formulas, on which a thermostat's noise depends too.

        Unless given, it is the style, and then the group if that is not `all`: "nve", or "temp_csvr_mobile".
        """
        return self._id

    def _commands(self, names: TypeNames) -> list[Line]:
        return [self._line]

    def _removal(self) -> list[Line]:
        return [(f"un{self._kind}", self._id)]

    def __repr__(self) -> str:
        return f"<{script_of([self._line])}>"


class Potential(Operation):
    """A simulation has at most one of each kind."""

    def _removal(self) -> list[Line]:
        return [(f"{self._kind}_style", "none")]


class LinkPotential(Potential):
    """That of the bonds, the angles, the dihedrals or the impropers."""

    def __init__(self, style: Line, coefficients: Mapping[str, PerType], *, names_them: bool = False) -> None:
        self._style = style
        self._coefficients = coefficients
        self._names_them = names_them

    def _commands(self, names: TypeNames) -> list[Line]:
        by_number: dict[str, Word | dict[Type, Word]] = {
            name: {number_of(self._kind, type_, names): one for type_, one in value.items()}
            if isinstance(value, Mapping)
            else value
            for name, value in self._coefficients.items()
        }
        lines: list[Line] = [(f"{self._kind}_style", *self._style)]
        for type_, row in rows_of(by_number, "*"):
            lines.append((f"{self._kind}_coeff", type_, *(assignments(row) if self._names_them else row.values())))
        return lines


def assignments(values: Mapping[str, Word]) -> list[Word]:
    """As the formula styles take their coefficients."""
    return [f"{name}={text_of(value)}" for name, value in values.items()]
