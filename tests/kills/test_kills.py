"""Whatever ends a run, and whenever, resuming it gives the files of an unbroken one."""

import collections
import os
import random
import re
import shutil

import pytest
from kill_cases import CASES
from killing import CHECKPOINT, SEED, Ordeal, contents, first_difference, lay_out, lockstep, sizes

IS_LONG = os.environ.get("LOCKSTEP_LONG_TESTS") == "1"
KILLS_OF_A_CASE = 100 if IS_LONG else 8
KILLS_OF_A_RUN = 25 if IS_LONG else 10
ONE_RUN = ["-in", "in.test"]


def run_unbroken(tmp_path, case, start):
    folder = lay_out(tmp_path / "unbroken", case)
    # A movie's frames stay only where there are checkpoints, so those are not left out of its unbroken run.
    if " movie " in case.script:
        start = [*start, "--checkpoint", CHECKPOINT]
    result = lockstep(folder, *start, "--device", "cpu", "--threads", "1", *case.flags)
    assert result.returncode == 0, result.stderr
    return folder


def kill_and_compare(tmp_path, name, start, read=contents):
    case = CASES[name]
    unbroken = run_unbroken(tmp_path, case, start)
    expected = read(unbroken)
    dice = random.Random(f"{SEED} {start} {name}")
    kills = collections.Counter()
    while kills.total() < KILLS_OF_A_CASE:
        ordeal = Ordeal(lay_out(tmp_path / "killed", case), start, case.flags, dice)
        ordeal.go_through(sum(sizes(unbroken).values()), KILLS_OF_A_RUN)
        difference = first_difference(read(ordeal.folder), expected)
        assert difference is None, "\n".join([difference, *ordeal.story])
        kills += ordeal.kills
        shutil.rmtree(ordeal.folder)
    print(f"\n{name} survived {kills.total()} kills: {dict(kills)}")


@pytest.mark.parametrize("name", CASES)
def test_killed_run_ends_as_an_unbroken_one(tmp_path, name):
    kill_and_compare(tmp_path, name, ONE_RUN)


@pytest.mark.skipif(not IS_LONG, reason="needs LOCKSTEP_LONG_TESTS=1")
@pytest.mark.parametrize("name", CASES)
def test_run_that_stops_at_every_command_and_step_ends_as_an_unbroken_one(tmp_path, name):
    case = CASES[name]
    ordeal = Ordeal(lay_out(tmp_path / "stopped", case), ONE_RUN, case.flags, random.Random(SEED))
    ordeal.stop_at_every_moment()
    assert first_difference(contents(ordeal.folder), contents(run_unbroken(tmp_path, case, ONE_RUN))) is None
    assert ordeal.kills.total() > 90
    print(f"\n{name} survived {ordeal.kills.total()} stops")


def test_killed_sweep_ends_as_an_unbroken_one(tmp_path):
    def without_times(folder):
        found = contents(folder)
        rows = [line.split(b"\t") for line in found["sweep/summary.tsv"].splitlines()[:-1]]
        kept = [column for column, title in enumerate(rows[0]) if not title.endswith((b"began", b"ended"))]
        found["sweep/summary.tsv"] = b"\n".join(b"\t".join(row[column] for column in kept) for row in rows)
        return found

    start = ["sweep", "-in", "in.test", "--vary", "seed=1..4", "--jobs", "2"]
    kill_and_compare(tmp_path, "gel", start, without_times)


def styles_in(listing, heading):
    section = listing.split(f"### {heading}\n")[1].split("###")[0]
    return set(re.findall(r"^- `([^ `]+)", section, re.MULTILINE))


def choices_after(listing, command, words_before):
    """The styles in a syntax such as `dump ID GROUP atom|xyz N FILE | ID GROUP custom ...`."""
    syntax = re.search(rf"^- `{command} (.*)`$", listing, re.MULTILINE)[1]
    forms = [re.sub(rf"^{words_before} ", "", form) for form in syntax.split(" | ")]
    return {style for form in forms for style in form.split()[0].split("|")}


def test_every_style_is_in_a_case(tmp_path):
    listing = lockstep(tmp_path, "commands").stdout
    scripts = "\n".join(case.script for case in CASES.values())
    registered = {
        r"fix \S+ \S+": styles_in(listing, "Fix styles"),
        r"compute \S+ \S+": styles_in(listing, "Compute styles"),
        r"dump \S+ \S+": choices_after(listing, "dump", "ID GROUP"),
        r"variable \S+": choices_after(listing, "variable", "NAME"),
    }
    for start, styles in registered.items():
        assert len(styles) > 2
        assert styles - set(re.findall(rf"^{start} (\S+)", scripts, re.MULTILINE)) == set()
