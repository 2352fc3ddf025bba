"""Any number of ranks writes the files of one."""

import itertools
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import kill_cases
import pytest
from killing import LOCKSTEP, contents, first_difference, lay_out, lockstep
from launching import COLLECTED, DEVICE, IS_LONG, expect_files, files_of_one_rank, finish, on_ranks, start, succeeded
from rank_cases import CASES, COPPER, GROWING_BOX, random_case


def number_after(words, screen):
    return int(re.search(rf"{words} (\d+)", screen)[1])


@pytest.mark.parametrize("name", CASES)
def test_two_three_and_four_ranks_give_the_files_of_one(tmp_path, name):
    if name == "eam" and not COPPER.exists():
        pytest.skip(f"needs {COPPER}")
    case = CASES[name]
    expected = files_of_one_rank(tmp_path / "one", case)
    expect_files(expected, 2, tmp_path / "two", case, "--no-tune", "--threads", "2")
    expect_files(expected, 3, tmp_path / "three", case)
    screen = expect_files(expected, 4, tmp_path / "four", case, "--no-tune", "--threads", "1")
    atoms = number_after("steps with", screen)
    most = number_after(r"of \d+ to", screen)
    assert most + number_after("atoms and at most", screen) < atoms or name == "slab"
    # Each reaction deals the atoms out anew.
    assert sum(map(int, re.findall(r"Migrations = (\d+)", screen))) > 0 or name == "gel"
    assert (number_after(", of", screen) == 0) == (name == "slab")
    assert (COLLECTED in screen) == (name == "gel")


@pytest.mark.parametrize("seed", range(int(os.environ.get("LOCKSTEP_RANDOM_SYSTEMS", 4))))
def test_random_systems_give_the_files_of_one_rank(tmp_path, seed):
    dice = random.Random(seed)
    case = random_case(dice)
    flags = dice.choice([(), ("--no-tune", "--threads", "1"), ("--no-tune", "--threads", "3")])
    expect_files(files_of_one_rank(tmp_path / "one", case), dice.randint(2, 6), tmp_path / "many", case, *flags)


def test_no_pair_is_missed_in_a_growing_box(tmp_path):
    expect_files(files_of_one_rank(tmp_path / "one", GROWING_BOX), 4, tmp_path / "four", GROWING_BOX, "--no-tune")


def smallest_share(tmp_path, script):
    case = kill_cases.Case(script)
    screen = expect_files(files_of_one_rank(tmp_path / "one", case), 2, tmp_path / "two", case)
    return number_after(", of", screen) / number_after("steps with", screen)


def test_the_first_cuts_share_out_a_slab(tmp_path):
    assert smallest_share(tmp_path, CASES["slab"].script.replace("run 200", "run 0")) > 0.4


@pytest.mark.skipif(not IS_LONG, reason="depends on timings, so it needs LOCKSTEP_LONG_TESTS=1")
def test_the_cuts_follow_a_rod_that_flies_out_of_its_domain(tmp_path):
    script = CASES["slab"].script.replace("0 5 0 5 0 30", "0 8 0 8 0 200").replace("0.4 6.0", "0.4 30")
    assert smallest_share(tmp_path, script.replace("run 200", "run 2500")) > 0.3


@pytest.mark.parametrize("name", kill_cases.CASES)
def test_every_style_gives_the_files_of_one_rank(tmp_path, name):
    case = kill_cases.CASES[name]
    expected = files_of_one_rank(tmp_path / "one", case)
    for count in (2, 3, 4, 8) if IS_LONG else (3,):
        screen = expect_files(expected, count, tmp_path / str(count), case)
        assert COLLECTED not in screen or name not in ("thermostats", "forces", "boxes", "transport")


@pytest.mark.skipif(not IS_LONG or os.geteuid() != 0, reason="needs LOCKSTEP_LONG_TESTS=1, and root")
@pytest.mark.parametrize("name", ["liquid", "rings"])
def test_ranks_in_two_network_namespaces(tmp_path, name):
    expected = files_of_one_rank(tmp_path / "one", CASES[name])
    folder = lay_out(tmp_path / "four", CASES[name])
    command = [Path(__file__).with_name("across_namespaces.sh"), "-in", "in.test", "--device", "cpu"]
    variables = {**os.environ, "LOCKSTEP": LOCKSTEP}
    run = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, timeout=120, check=False)
    assert number_after("wire:", succeeded(run)) > 200 * number_after("messages and", run.stdout) / 4
    assert first_difference(contents(folder), expected) is None


def test_the_spring_network_gives_the_files_of_one_rank(tmp_path):
    rows = itertools.product(range(12), repeat=3)
    table = "".join(f"{1.5 * x} {1.5 * y} {1.5 * z} {x % 3 - 1} {z % 5 - 2} {y % 2 - 0.5}\n" for x, y, z in rows)
    arguments = ["network", "start.dat", "out", 3, 1728, 6, 0.5, 0.3, 18, 0.004, 0, 300, 100, 7]
    found = []
    for count in (1, 2, 3, 4):
        folder = tmp_path / "run"
        folder.mkdir()
        (folder / "start.dat").write_text(table)
        screen = succeeded(on_ranks(count, folder, *arguments, "0" if DEVICE == "gpu" and count > 1 else "-1"))
        found.append(
            (
                {name: text for name, text in contents(folder).items() if name.endswith(".dat")},
                re.search("State hash.*", screen)[0],
            )
        )
        shutil.rmtree(folder)
    assert len(found[0][0]) > 3
    assert found[1:] == found[:1] * 3


def test_more_ranks_than_atoms_and_a_script_from_standard_input(tmp_path):
    script = """region cell block 0 9 0 9 0 9
create_box 1 cell
create_atoms 1 single 4 4 4
create_atoms 1 single 4 4 5.2
mass 1 1
pair_style lj/cut 2.5
pair_coeff * * 1 1
velocity all set 0 1 9
fix move all nve
run 300
"""
    (tmp_path / "in.test").write_text(script)
    alone = succeeded(lockstep(tmp_path, "-in", "in.test"))
    screen = succeeded(finish(start(tmp_path, "-n", 3, LOCKSTEP, "--device", DEVICE), script))
    assert screen.count("Loop time") == 1
    assert re.findall("State hash.*", screen) == [re.search("State hash.*", alone)[0]]


@pytest.mark.parametrize(
    ("program", "chosen", "count"),
    [
        ("engine_tests", "Cpu/*" if IS_LONG else "Cpu/GoldenHashes*avx2*:Cpu/*Random*avx2_mixed", 3),
        ("script_tests", "Cpu/SameBits*" if IS_LONG else "Cpu/SameBits.*Random*mixed", 2),
    ],
)
def test_the_suites_of_one_rank_pass_on_several(tmp_path, program, chosen, count):
    tests = LOCKSTEP.parent / program
    if not tests.exists():
        pytest.skip(f"needs {program}")
    screen = succeeded(finish(start(tmp_path, "-n", count, tests, "--gtest_color=no", f"--gtest_filter={chosen}")))
    assert number_after(r"PASSED  \]", screen) > 0
