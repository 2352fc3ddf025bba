"""Runs short scripts in a folder that holds the small files of tests/fuzz/files."""

import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
LOCKSTEP = Path(os.environ.get("LOCKSTEP", TESTS.parent / "build/bin/lockstep")).absolute()
FILES = TESTS / "fuzz/files"

# Processor time, which a busy machine does not stretch.
QUICK = {resource.RLIMIT_CPU: 5}


def sample(name):
    return (FILES / name).read_text()


def run(folder, script, files=None, limits=QUICK, arguments=("--device", "cpu")):
    shutil.copytree(FILES, folder, dirs_exist_ok=True)
    for name, text in {"in": script, **(files or {})}.items():
        (folder / name).write_bytes(text.encode())

    def set_limits():
        for which, value in limits.items():
            resource.setrlimit(which, (value, value))

    command = [LOCKSTEP, *arguments, "-in", "in"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", preexec_fn=set_limits)


def output(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def state_hash(*arguments, **options):
    return re.search(r"State hash: (\w+)", output(*arguments, **options))[1]


def refusal(*arguments, **options):
    """The message, which must name a line."""
    result = run(*arguments, **options)
    assert 1 <= result.returncode <= 123, (result.returncode, result.stderr)
    assert re.match(r"ERROR: \S+:\d+: ", result.stderr), result.stderr
    return result.stderr
