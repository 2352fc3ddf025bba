"""Prints a table of 24 by 24 beads, 4 apart, with random velocities."""

import random

random.seed(1)
for row in range(24):
    for column in range(24):
        print(4 * row + 2, 4 * column + 2, 0, random.uniform(-1, 1), random.uniform(-1, 1), 0)
