"""How long to run, how often, and how two programs are compared."""

import math
import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from engine_speed.program import Timing

Timer = Callable[[int], Timing]

# The inputs print or adjust this often, so whole periods hold their fair share of that work.
PERIOD = 100

# Aiming this far above the least duration spares most second attempts.
MARGIN = 1.25


def steps_lasting(seconds: float, atoms: int, speed: float) -> int:
    return PERIOD * math.ceil(MARGIN * seconds * speed * 1e6 / atoms / PERIOD)


def median_speed(timings: list[Timing]) -> float:
    return statistics.median(timing.speed for timing in timings)


def median_ratio(ours: list[Timing], theirs: list[Timing]) -> float:
    """Over runs taken in turn: a shared machine changes its speed, but little between neighbours in time."""
    return statistics.median(mine.speed / other.speed for mine, other in zip(ours, theirs, strict=True))


def fastest(timers: Mapping[float, Timer], steps: int) -> float:
    return max(timers, key=lambda key: timers[key](steps).speed) if len(timers) > 1 else next(iter(timers))


@dataclass(frozen=True)
class Method:
    seconds: float
    repeats: int
    fixed_steps: int | None = None

    def first_long_run(self, timer: Timer, atoms: int, expected_speed: float) -> Timing:
        """Lengthens the run until it lasts long enough. A good guess of the speed makes that the first attempt."""
        if self.fixed_steps is not None:
            return timer(self.fixed_steps)
        timing = timer(steps_lasting(self.seconds, atoms, expected_speed))
        while timing.seconds < self.seconds:
            timing = timer(steps_lasting(self.seconds, atoms, timing.speed))
        return timing

    def repeated(self, timer: Timer, first: Timing) -> list[Timing]:
        return [first, *(timer(first.steps) for _ in range(self.repeats - 1))]

    def in_turn(self, ours: Timer, theirs: Timer, steps: int) -> tuple[list[Timing], list[Timing]]:
        """Both take the same steps, since the network slows down as it collapses."""
        turns = [(ours(steps), theirs(steps)) for _ in range(self.repeats)]
        return [mine for mine, _ in turns], [other for _, other in turns]
