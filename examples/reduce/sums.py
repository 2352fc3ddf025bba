"""Sums numbers that nearly cancel, in many orders, with NumPy and with lockstep.reduce."""

import math
import random
from pathlib import Path

import numpy as np

from lockstep import reduce

# Pairs of opposite forces over twelve orders of magnitude, and one that is left over.
random.seed(1)
forces = [math.ldexp(random.random(), random.randrange(40)) for _ in range(5000)]
terms = [*forces, *(-force for force in forces), 0.1]

plain, exact = [], []
for _ in range(40):
    random.shuffle(terms)
    plain.append(float(np.sum(terms)))
    exact.append(float(reduce.sum(np.array(terms))))

for name, sums in (("numpy.sum", plain), ("lockstep.reduce.sum", exact)):
    Path(name).write_text("# order sum\n" + "".join(f"{order} {total}\n" for order, total in enumerate(sums, 1)))
print(f"least sum: {min(exact)}")
print(f"largest sum: {max(exact)}")
