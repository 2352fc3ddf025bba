from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Triple: TypeAlias = tuple[float, float, float]


@dataclass(frozen=True)
class Box:
    """A box with the edges (lx, 0, 0), (xy, ly, 0) and (xz, yz, lz) from the corner `lo`.

    `tilt` is xy, xz and yz, as lengths. `boundary` is as in the command of that name: "p" is periodic, "f" fixed and
    "s" shrink-wrapped.
    """

    lo: Triple
    hi: Triple
    tilt: Triple = (0.0, 0.0, 0.0)
    boundary: tuple[str, str, str] = ("p", "p", "p")

    def __post_init__(self) -> None:
        for name in ("lo", "hi", "tilt", "boundary"):
            values = tuple(getattr(self, name))
            if len(values) != 3:
                raise ValueError(f"`{name}` must have three entries, not {len(values)}")
            object.__setattr__(self, name, values if name == "boundary" else tuple(map(float, values)))

    @property
    def lengths(self) -> Triple:
        """lx, ly and lz."""
        return (self.hi[0] - self.lo[0], self.hi[1] - self.lo[1], self.hi[2] - self.lo[2])


def as_box(box: Box | ArrayLike, dimension: int) -> Box:
    """Lengths mean a periodic box from the origin."""
    if isinstance(box, Box):
        return box
    lengths = np.asarray(box, dtype=float)
    if lengths.shape not in ((), (dimension,)):
        raise ValueError(f"the box is a Box, one length or {dimension} lengths, not an array of shape {lengths.shape}")
    edges = np.broadcast_to(lengths, dimension)
    if dimension == 2:
        return Box((0, 0, -0.5), (edges[0], edges[1], 0.5))
    return Box((0, 0, 0), (edges[0], edges[1], edges[2]))
