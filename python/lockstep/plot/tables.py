"""Reads the tables in a log, in the file of an averaging fix, and in plain columns of numbers."""

from __future__ import annotations

import difflib
import gzip
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


class PlotError(Exception):
    """A fault that the user can mend."""


@dataclass
class Table:
    """One run of a log, or one result of a fix."""

    names: list[str]
    rows: list[list[float]] = field(default_factory=list)
    step: int | None = None

    def column(self, name: str) -> list[float]:
        index = self.names.index(name)
        return [row[index] for row in self.rows]


@dataclass
class Data:
    """The tables of one file, and the columns that are drawn unless others are asked for."""

    path: Path
    tables: list[Table]
    x: str
    y: list[str]

    def resolve(self, wanted: str) -> str:
        """The column with this name in any case, this thermo keyword, or this number from 1."""
        names = list(dict.fromkeys(name for table in self.tables for name in table.names))
        if wanted in names:
            return wanted
        by_lower_case = {name.lower(): name for name in names}
        for spelling in (wanted.lower(), THERMO_HEADINGS.get(wanted, "")):
            if spelling in by_lower_case:
                return by_lower_case[spelling]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return names[int(wanted) - 1]
        close = difflib.get_close_matches(wanted.lower(), by_lower_case, n=1)
        hint = f"did you mean `{by_lower_case[close[0]]}`? " if close else ""
        raise PlotError(f"{self.path} has no column `{wanted}`; {hint}its columns are {', '.join(names)}")


THERMO_HEADINGS = {"pe": "poteng", "ke": "kineng", "etotal": "toteng", "vol": "volume"} | {
    f"e{term}": f"e_{term}" for term in ("pair", "bond", "angle", "dihed", "mol", "vdwl", "coul", "long", "tail")
}

# Columns that count rows or samples, which no one wants to see by default.
COUNTERS = {"Row", "Index", "Bin", "Chunk", "OrigID", "Ncount", "Count", "Origins"}

STEP_STAMP = re.compile(r"# Timestep: (\d+)\s*")
MULTI_LINE_HEADING = re.compile(r"-+ Step\s+(\d+) -+ CPU")
MULTI_LINE_VALUE = re.compile(r"(\S+)\s*=\s*(\S+)")


def numbers_in(line: str) -> list[float] | None:
    try:
        return [float(word) for word in words_in(line)] or None
    except ValueError:
        return None


def words_in(line: str) -> list[str]:
    return line.replace(",", " ").split()


def thermo_lines(lines: list[str]) -> Iterator[list[str]]:
    """The lines of each run, which may be unfinished."""
    run: list[str] | None = None
    for line in lines:
        if line.startswith(("Per MPI rank memory", "Memory usage per processor", "Loop time of")):
            if run:
                yield run
            run = None if line.startswith("Loop") else []
        elif run is not None:
            run.append(line)
    if run:
        yield run


def multi_line_table(lines: list[str]) -> Table:
    records: list[dict[str, float]] = []
    for line in lines:
        if heading := MULTI_LINE_HEADING.match(line):
            records.append({"Step": float(heading[1])})
        elif records:
            records[-1] |= {name: float(text) for name, text in MULTI_LINE_VALUE.findall(line) if numbers_in(text)}
    names = list(records[0])
    return Table(names, [[record[name] for name in names] for record in records if set(names) <= set(record)])


def thermo_table(lines: list[str]) -> Table:
    if any(MULTI_LINE_HEADING.match(line) for line in lines):
        return multi_line_table(lines)
    lines = [line for line in lines if not line.startswith(("WARNING", "---"))] or [""]
    if lines[0].startswith("keywords:"):
        lines = [re.sub(r"^keywords: \[|^\s*- \[|\]\s*$|'", "", line) for line in lines]
    names = words_in(lines[0])
    return Table(names, [row for row in map(numbers_in, lines[1:]) if row and len(row) == len(names)])


def read_log(path: Path, runs: list[list[str]]) -> Data:
    tables = [table for table in map(thermo_table, runs) if table.rows]
    if not tables:
        raise PlotError(f"{path} has no thermo rows")
    names = max(reversed(tables), key=lambda table: len(table.rows) > 1).names
    x = next((name for name in ("Step", "Time") if name in names), names[0])
    others = [name for name in names if name not in (x, "Time")] or names
    varying = [
        name
        for name in others
        if len({value for table in tables if name in table.names for value in table.column(name)}) > 1
    ]
    return Data(path, tables, x, varying or others)


def table_of(rows: list[list[float]], headings: list[list[str]], step: int | None = None) -> Table:
    """Its names are the last heading with one word for each column, or else numbers."""
    width = len(rows[0])
    fitting = [words for words in headings if len(set(words)) == len(words) == width]
    names = fitting[-1] if fitting else [str(number + 1) for number in range(width)]
    return Table(names, [row for row in rows if len(row) == width], step)


def split_into_results(rows: list[list[float]], headings: list[list[str]]) -> list[Table]:
    """Each result is a line with its step and its count of rows, and then those rows. Empty for other files."""
    tables = []
    start = 0
    while start < len(rows):
        opening = rows[start]
        if len(opening) < 2 or not (opening[0].is_integer() and opening[1].is_integer() and opening[1] >= 0):
            break
        body = rows[start + 1 : start + 1 + int(opening[1])]
        if len(body) < opening[1] or any(len(row) != len(body[0]) or row[0] != n + 1 for n, row in enumerate(body)):
            break
        if body:
            tables.append(table_of(body, headings, int(opening[0])))
        start += 1 + len(body)
    return tables


def read_columns(path: Path, lines: list[str]) -> Data:
    headings: list[list[str]] = []
    rows: list[list[float]] = []
    stamps = []
    for line in lines:
        if row := numbers_in(line):
            rows.append(row)
        elif stamp := STEP_STAMP.fullmatch(line):
            stamps.append((int(stamp[1]), len(rows)))
        elif not rows and line.strip():
            headings.append(words_in(line.lstrip("# ")))
    if not rows:
        raise PlotError(f"{path} has no rows of numbers")
    is_series = len(headings) == 2 and len(headings[1]) == len(rows[0])
    results = [] if is_series or stamps else split_into_results(rows, headings)
    for (step, start), (_, end) in itertools.pairwise([*stamps, (0, len(rows))]):
        if end > start:
            results.append(table_of(rows[start:end], headings, step))
    tables = results or [table_of(rows, headings)]
    names = tables[-1].names
    if results and not stamps and len(names) > 1 and names[0] not in COUNTERS:
        names = names[1:]
    shown = [name for name in names if name not in COUNTERS]
    if len(shown) < 2:
        return Data(path, tables, tables[-1].names[0], names[-1:])
    return Data(path, tables, shown[0], shown[1:])


def read(path: Path) -> Data:
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (OSError, EOFError) as error:
        raise PlotError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    if b"\0" in content:
        raise PlotError(f"{path} is not a text file")
    lines = content.decode("utf-8-sig", errors="replace").splitlines()
    if lines and lines[0].startswith("ITEM:"):
        raise PlotError(f"{path} is a dump; `lockstep render` draws those")
    runs = list(thermo_lines(lines))
    return read_log(path, runs) if runs else read_columns(path, lines)
