"""Kills a run again and again, resumes it, and compares what it leaves with what an unbroken run leaves.

LOCKSTEP names the program. LOCKSTEP_KILL_DEVICES, such as `cpu,gpu`, lists the devices from which each part of a run
draws its own; the unbroken run is always on one CPU thread. LOCKSTEP_KILL_SEED chooses other moments.
"""

import collections
import contextlib
import itertools
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOCKSTEP = Path(os.environ.get("LOCKSTEP", ROOT / "build/bin/lockstep")).absolute()
DEVICES = os.environ.get("LOCKSTEP_KILL_DEVICES", "cpu").split(",")
SEED = os.environ.get("LOCKSTEP_KILL_SEED", "1")
CHECKPOINT = "run.checkpoint"
STOPPED = 75
PATIENCE = 120  # seconds


def lockstep(folder, *arguments):
    command = [LOCKSTEP, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=PATIENCE)


def lay_out(folder, case):
    for name, text in {**case.files, "in.test": case.script}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def sizes(folder):
    """Of the files that are not the checkpoint's, by path. A live run may remove some meanwhile."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(CHECKPOINT)]
        for path in (Path(parent, name) for name in names if not name.startswith(CHECKPOINT)):
            with contextlib.suppress(FileNotFoundError):
                found[path] = path.stat().st_size
    return found


def results_in(log):
    """The rest of a log tells of times, threads and resumptions."""
    return b"\n".join(re.findall(rb"^(?:[-+.e\d ]+|  - \[.*|Step .*|State hash: .*)$", log, re.MULTILINE))


def contents(folder):
    paths = sizes(folder)
    return {
        str(path.relative_to(folder)): results_in(path.read_bytes())
        if path.name.startswith("log.")
        else path.read_bytes()
        for path in paths
    }


def first_difference(found, expected):
    """Nothing if two results of contents() are the same."""
    if found.keys() != expected.keys():
        return f"only one run has {sorted(found.keys() ^ expected.keys())}"
    for name, text in sorted(expected.items()):
        if found[name] != text:
            place = next(at for at in itertools.count() if found[name][at : at + 1] != text[at : at + 1])
            near = slice(max(place - 60, 0), place + 60)
            return f"{name} differs at byte {place}: {found[name][near]!r} for {text[near]!r}"
    return None


class Ordeal:
    """One run, from its start through many kills to its end."""

    def __init__(self, folder, start, flags, random):
        self.folder = folder
        self.start = [
            *start,
            *flags,
            "--checkpoint",
            CHECKPOINT,
            "--checkpoint-every",
            str(random.choice([3, 7, 10, 23])),
        ]
        self.flags = [flag for flag in flags if flag == "--allow-shell"]  # the checkpoint has the others
        self.random = random
        self.kills = collections.Counter()
        self.story = [" ".join(self.start)]
        self.is_over = False

    def go_through(self, total_bytes, kills):
        """A moment is an amount of output, so that the kills spread over the run on a machine of any speed."""
        for mark in sorted(self.random.uniform(0, total_bytes) for _ in range(kills)):
            self.random.choice([self.kill_at, self.kill_at, self.stop_at, self.tear_at, self.kill_early])(mark)
            if self.is_over:
                return
        self.end(self.launch(), "the last part", [])

    def stop_at_every_moment(self):
        """Each part gets as far as the next command or step."""
        self.flags = [*self.flags, "--max-time", "1e-9s"]
        while not self.is_over:
            self.end(self.launch(), "--max-time", [STOPPED])

    def kill_at(self, mark):
        self.signal_at(mark, signal.SIGKILL, [-signal.SIGKILL])

    def stop_at(self, mark):
        # The signal may come before the program has a handler.
        self.signal_at(mark, signal.SIGTERM, [STOPPED, -signal.SIGTERM])

    def kill_early(self, _mark):
        """While it reads the checkpoint and puts the files back."""
        process = self.launch()
        time.sleep(self.random.uniform(0, 0.03))
        process.kill()
        self.end(process, "SIGKILL", [-signal.SIGKILL])

    def tear_at(self, _mark):
        """A limit on the size of files cuts a write short. The program then dies in it, or meets a full disk."""
        growth = self.random.randrange(4096, 20000)
        limit = growth + self.random.choice([0, *sizes(self.folder).values(), *[max(sizes(self.folder).values())] * 8])
        self.end(self.launch(limit), "torn write", [-signal.SIGXFSZ], f"at {limit} bytes")

    def signal_at(self, mark, number, statuses):
        delay = self.random.uniform(0, 0.004)
        left_over = sum(sizes(self.folder).values())
        process = self.launch()
        deadline = time.monotonic() + PATIENCE
        while process.poll() is None and time.monotonic() < deadline:
            written = sum(sizes(self.folder).values())
            if written >= mark and written != left_over:
                break
            time.sleep(0.001)
        time.sleep(delay)
        process.send_signal(number)
        self.end(process, number.name, statuses)

    def launch(self, size_limit=None):
        def limit():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit))

        words = ["resume", CHECKPOINT] if (self.folder / CHECKPOINT).exists() else [*self.start, "--resume"]
        machine = ["--device", self.random.choice(DEVICES), "--threads", str(self.random.randint(1, 3))]
        self.story.append(" ".join(words[:1] + machine))
        return subprocess.Popen(
            [LOCKSTEP, *words, *machine, *self.flags],
            cwd=self.folder,
            stdout=subprocess.PIPE if size_limit else subprocess.DEVNULL,
            stderr=subprocess.STDOUT if size_limit else subprocess.PIPE,
            text=True,
            preexec_fn=limit if size_limit else None,
        )

    def end(self, process, cause, statuses, detail=""):
        said = "".join(text or "" for text in process.communicate(timeout=PATIENCE))
        self.story[-1] += f": {cause} {detail} -> {process.returncode}"
        self.is_over = process.returncode == 0
        if self.is_over:
            return
        is_disk_full = cause == "torn write" and process.returncode > 0 and "File too large" in said
        assert process.returncode in statuses or is_disk_full, "\n".join([*self.story, said[-2000:]])
        self.kills[cause] += 1
