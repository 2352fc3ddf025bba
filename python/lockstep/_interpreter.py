"""The compiled interpreter, with what both `Simulation` and `lammps.lammps` need around it."""

import inspect
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from . import _core

Path: TypeAlias = str | os.PathLike[str]

_DEVICES = ("auto", "cpu", "gpu", "reference")
_ECHOES = ("none", "screen", "log", "both")
_MOST_THREADS = 4096


class SimulationWarning(UserWarning):
    """What the program would print after `WARNING:`."""


@dataclass
class Settings:
    device: str = "auto"
    threads: int | None = None
    precision: str = "mixed"
    log: Path | None = None
    screen: Path | bool = False
    echo: str = "log"
    allow_shell: bool = False
    variables: list[tuple[str, list[str]]] = field(default_factory=list)


def index_among(what: str, word: str, choices: Sequence[str]) -> int:
    if word not in choices:
        raise ValueError(f"{what} must be one of {', '.join(choices)}, not {word!r}")
    return choices.index(word)


def encoded(text: Path) -> bytes:
    data = os.fsencode(text)
    if b"\0" in data:
        raise ValueError("embedded null byte")
    return data


def _level_of_caller() -> int:
    """The `stacklevel` of the user's own line."""
    level = 0
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    return level


class Interpreter:
    def __init__(self, settings: Settings, *, keeps_rows: bool, warns: bool) -> None:
        card = re.fullmatch(r"gpu:(\d{1,3})", settings.device)
        if settings.threads is not None and not 1 <= settings.threads <= _MOST_THREADS:
            raise ValueError(f"threads must be from 1 to {_MOST_THREADS}, not {settings.threads}")
        self._prints = settings.screen is True
        self._warns = warns
        self._stop_signals: list[threading.Event] = []
        self._flush_own_output()
        self.engine = _core.Engine(
            index_among("the device", "gpu" if card else settings.device, _DEVICES),
            int(card[1]) if card else 0,
            settings.threads or 0,
            index_among("the precision", settings.precision, ("mixed", "double")) == 1,
            encoded(settings.log or ""),
            b"" if isinstance(settings.screen, bool) else encoded(settings.screen),
            self._prints,
            index_among("echo", settings.echo, _ECHOES),
            settings.allow_shell,
            settings.variables,
            keeps_rows,
        )

    def run(
        self,
        source: Path,
        *,
        is_path: bool = False,
        intervals: Sequence[int] = (),
        at_step: Callable[[int], None] | None = None,
    ) -> int | None:
        """Runs a script, and gives the status of its `quit` if it reaches one."""
        stop_signal = threading.Event()

        # Python runs the handlers of signals on its way in here, which is how Ctrl-C arrives.
        def pause(step: int | None) -> bool:
            self.raise_warnings()
            if step is not None and at_step is not None:
                at_step(step)
            return stop_signal.is_set()

        self._flush_own_output()
        self._stop_signals.append(stop_signal)
        try:
            return self.engine.run(encoded(source), is_path, intervals, pause)
        finally:
            self._stop_signals.remove(stop_signal)
            self.raise_warnings()

    def stop(self) -> None:
        for signal in tuple(self._stop_signals):
            signal.set()

    def _flush_own_output(self) -> None:
        """The engine writes to the same descriptor, through another buffer."""
        if self._prints and sys.stdout is not None:
            sys.stdout.flush()

    def raise_warnings(self) -> None:
        for message in self.engine.take_warnings():
            if self._warns:
                warnings.warn(message, SimulationWarning, stacklevel=_level_of_caller())
