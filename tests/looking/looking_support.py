"""Starts the program, and reads its pictures with Pillow."""

import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
LOCKSTEP = Path(os.environ.get("LOCKSTEP", ROOT / "build/bin/lockstep")).absolute()

LIQUID = """lattice fcc 0.8
region cell block 0 3 0 3 0 3
create_box 2 cell
create_atoms 1 box
set type 1 type/fraction 2 0.3 7
mass * 1.0
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
velocity all create 2.0 11
fix move all nve
"""


def lockstep(*arguments, script=None, status=0, env=None):
    """Returns all that it prints."""
    done = subprocess.run(
        [LOCKSTEP, *map(str, arguments)], input=script, capture_output=True, text=True, env=env, timeout=300
    )
    assert done.returncode == status or (status == "error" and 0 < done.returncode < 124), done.stdout + done.stderr
    return done.stdout + done.stderr


def run(script, *arguments, **options):
    return lockstep("--device", "cpu", *arguments, script=script, **options)


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)
