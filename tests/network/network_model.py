"""The spring network in float64, written from its definition and sharing nothing with the engine.

Every pair is computed, and each bead is pulled by the springs in its own row.
"""

import itertools
from dataclasses import dataclass

import numpy as np


def lattice_ties(side, dim):
    sites = np.arange(side**dim).reshape((side,) * dim)
    return np.stack([np.roll(sites, shift, axis).ravel() for axis in range(dim) for shift in (1, -1)], axis=1)


def warm_lattice(side, dim, spacing, seed=1):
    """Rows of x y z vx vy vz, off their sites and with a drift."""
    random = np.random.default_rng(seed)
    sites = np.array(list(itertools.product(range(side), repeat=dim)))
    rows = np.zeros((len(sites), 6))
    rows[:, :dim] = (sites + 0.1) * spacing + random.uniform(-0.1, 0.1, sites.shape)
    rows[:, 3 : 3 + dim] = random.normal(0.2, 0.7, sites.shape)
    return rows


@dataclass
class Model:
    dim: int
    ties: np.ndarray
    temperature: float
    k: float
    box: float
    dt: float
    adjust_every: int
    cutoff: float = 2.5

    def nearest(self, separation):
        return separation - self.box * np.round(separation / self.box)

    def springs(self, x):
        """Forces and energy."""
        d = self.nearest(x[:, None] - x[self.ties]) * (self.ties >= 0)[..., None]
        return -self.k * d.sum(axis=1), self.k * (d**2).sum() / 4

    def lennard_jones(self, x):
        """Forces and energy, with every image inside the cutoff."""
        reach = int(self.cutoff / self.box + 0.5)
        nearest = self.nearest(x[:, None] - x[None])
        force, energy = np.zeros_like(x), 0.0
        for image in itertools.product(range(-reach, reach + 1), repeat=self.dim):
            d = nearest + self.box * np.array(image)
            r2 = (d**2).sum(axis=-1)
            r2[(r2 == 0) | (r2 >= self.cutoff**2)] = np.inf
            r6 = r2**-3
            force += ((48 * r6**2 - 24 * r6)[..., None] / r2[..., None] * d).sum(axis=1)
            energy += 2 * (r6**2 - r6).sum()
        return force, energy

    def forces(self, x):
        return self.springs(x)[0] + self.lennard_jones(x)[0]

    def run(self, rows, first_step, last_step):
        """Positions, velocities, and the kinetic, spring and Lennard-Jones energies at the last step."""
        x, v = rows[:, : self.dim].copy(), rows[:, 3 : 3 + self.dim].copy()
        force = self.forces(x)
        for step in range(first_step + 1, last_step + 1):
            v += self.dt / 2 * force
            x += self.dt * v
            force = self.forces(x)
            v += self.dt / 2 * force
            if self.adjust_every and step % self.adjust_every == 0:
                v -= v.mean(axis=0)
                v *= np.sqrt(v.size * self.temperature / (v**2).sum())
        return x, v, [(v**2).sum() / 2, self.springs(x)[1], self.lennard_jones(x)[1]]
