"""Python values as the words of a command."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

Word: TypeAlias = str | float | os.PathLike[str] | None
Line: TypeAlias = Sequence[Word]

_NEEDS_NO_QUOTES = re.compile(r"[\w.+\-*/\[\]=]+", re.ASCII)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")


def text_of(word: Word) -> str:
    """A float gets the digits that read back as the same bits."""
    if word is None:
        return "NULL"
    if isinstance(word, bool | np.bool_):
        return "yes" if word else "no"
    if isinstance(word, int | np.integer):
        return str(int(word))
    if isinstance(word, float | np.floating):
        return repr(float(word))
    if isinstance(word, str | os.PathLike):
        return os.fspath(word)
    raise TypeError(f"an argument of a command is a number, a string or a path, not {type(word).__name__}")


def quoted(word: Word) -> str:
    """One word whatever it holds: quotes shield blanks, `#`, `$` and `&`."""
    text = text_of(word)
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    if _CONTROL_CHARACTER.search(text):
        raise ValueError(f"{text!r} has a line break or another control character")
    for quote in ('"', "'", '"""'):
        if (text + quote).find(quote) == len(text):
            return quote + text + quote
    raise ValueError(f"{text!r} has every kind of quote, so that no command can hold it")


def script_of(lines: Iterable[Line]) -> str:
    return "\n".join(" ".join(map(quoted, line)) for line in lines)
