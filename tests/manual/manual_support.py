"""Finds the fenced code of a page, and runs it as a reader would."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOCKSTEP = Path(os.environ.get("LOCKSTEP", ROOT / "build/bin/lockstep")).absolute()
BUILD = LOCKSTEP.parents[1]
IS_LONG = os.environ.get("LOCKSTEP_LONG_TESTS") == "1"
SHARED = Path(os.environ.get("LOCKSTEP_SHARED", ROOT.parent / "shared"))

FENCE = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


@dataclass
class Block:
    language: str
    marker: str
    text: str
    line: int


def blocks_of(page):
    text = page.read_text()
    return [
        Block(*[*fence[1].split(), "", ""][:2], fence[2], text.count("\n", 0, fence.start()) + 1)
        for fence in FENCE.finditer(text)
    ]


def start(command, folder, script=""):
    path = os.pathsep.join([str(LOCKSTEP.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(BUILD / "python")}
    return subprocess.run(command, cwd=folder, env=environment, input=script, capture_output=True, text=True)


def output_of(command, folder, script="", what=""):
    done = start(command, folder, script)
    assert done.returncode == 0, f"{what} failed:\n{done.stdout[-1500:]}{done.stderr[-3000:]}"
    return done.stdout


def shell(lines):
    return ["bash", "-e", "-o", "pipefail", "-c", lines]
