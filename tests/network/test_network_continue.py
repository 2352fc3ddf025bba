import re
import shutil
import subprocess
import time

import pytest
from network_model import lattice_ties, warm_lattice
from network_program import (
    DEFAULTS,
    LOCKSTEP,
    attempt,
    contents,
    energies,
    execute,
    network,
    refusal,
    state_hash,
    succeeded,
    write_start,
)


def set_nsim(script, step):
    text, count = re.subn(rb"^Nsim=\d+$", b"Nsim=%d" % step, script.read_bytes(), flags=re.MULTILINE)
    assert count == 1
    script.write_bytes(text)


def go_on(script, step, cwd, command=None):
    set_nsim(script, step)
    return succeeded(execute(command or [script], cwd, env={"PATH": "/nowhere"}))


@pytest.mark.parametrize("precision", ["mixed", "double"])
@pytest.mark.parametrize(("dim", "side", "listed"), [(3, 5, False), (2, 11, True)])
def test_a_continued_run_has_the_bits_of_an_unbroken_one(tmp_path, dim, side, listed, precision):
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    options = ["--precision", precision, "--cutoff", "2.2", "--threads", "1"]
    # Values with no short decimal form show any rounding on the way through the script.
    system = {"dim": dim, "N": side**dim, "num_nn": 2 * dim, "box": side * 1.5 + 1 / 3, "T": 2 / 3, "k": 1 / 7}
    steps = {"dt": 0.01 / 3, "Nout": 500, "Nadjust": 70}
    for folder in (whole, parts):
        folder.mkdir()
        write_start(folder, warm_lattice(side, dim, 1.5), lattice_ties(side, dim) if listed else None)

    unbroken = network(whole, *options, **system, **steps, Nsim=3000)
    network(parts, *options, **system, **steps, Nsim=333)
    for step in (700, 1000, 3000):
        continued = go_on(parts / "out_continue.sh", step, tmp_path)

    assert len(contents(whole, "out*.dat")) == 6
    assert contents(whole, "*.dat").items() <= contents(parts).items()
    assert energies(continued).items() <= energies(unbroken).items()
    assert state_hash(continued) == state_hash(unbroken)


def test_the_script_has_a_commented_variable_for_each_argument_and_option(tmp_path):
    write_start(tmp_path)
    network(tmp_path, "--threads", "2", "--precision=double")
    variables = dict(re.findall(r"^# .+\n(\w+)=(.*)$", (tmp_path / "out_continue.sh").read_text(), re.MULTILINE))
    expected = {**DEFAULTS, "input": "out0000000020.dat", "Noffset": 20, "threads": 2, "precision": "double"}
    assert {name: str(value) for name, value in expected.items()}.items() <= variables.items()
    assert variables["lockstep"].strip("'") == str(LOCKSTEP)


@pytest.mark.parametrize(
    "name",
    ["a b", "it's", 'say "x"', "$(touch made)`touch made`;touch made", "two\nlines\n", "-n", "--show", "*\\~{}é", ""],
)
def test_any_name_survives_the_script(tmp_path, name):
    folder = tmp_path / f"{name}folder{name}"
    folder.mkdir()
    write_start(folder, name=f"{name}.in")
    unbroken = network(folder, "--", input=f"{name}.in", basename="../whole", Nsim=30)
    network(folder, "--", input=f"{name}.in", basename=name)
    relative = f"{folder.name}/{name}_continue.sh"
    continued = go_on(tmp_path / relative, 30, tmp_path, ["/bin/sh", "--", relative])
    assert state_hash(continued) == state_hash(unbroken)
    assert (folder / f"{name}0000000030.dat").read_bytes() == (tmp_path / "whole0000000030.dat").read_bytes()
    assert not list(tmp_path.rglob("made"))


@pytest.fixture
def finished(tmp_path):
    """The folder of a run whose input and working folder lay elsewhere."""
    (tmp_path / "results").mkdir()
    write_start(tmp_path)
    network(tmp_path, basename="results/out")
    return tmp_path / "results"


def test_a_copied_folder_goes_on_by_itself(finished, tmp_path):
    before = contents(finished)
    copy = shutil.copytree(finished, tmp_path / "copy")
    go_on(copy / "out_continue.sh", 30, tmp_path)
    assert (copy / "out0000000030.dat").exists()
    assert contents(finished) == before


def test_a_copy_of_the_script_alone_finds_the_files_as_in_a_batch_queue(finished, tmp_path):
    spooled = tmp_path / "job"
    shutil.copy(finished / "out_continue.sh", spooled)
    go_on(spooled, 30, tmp_path)
    assert (finished / "out0000000030.dat").exists()


def test_the_script_changes_nothing_until_nsim_is_raised(finished, tmp_path):
    before = contents(finished)
    assert "raise Nsim" in go_on(finished / "out_continue.sh", 20, tmp_path)
    assert contents(finished) == before


@pytest.mark.parametrize("name", ["out0000000010.dat", "out0000000025.dat", "out_continue.sh"])
def test_the_input_is_never_overwritten(tmp_path, name):
    write_start(tmp_path, name=name)
    (tmp_path / "link").symlink_to(name)
    for path in (name, tmp_path / name, "link"):
        assert "overwrite its input" in refusal(tmp_path, input=path, basename="./out", Nsim=25)


def test_a_killed_run_goes_on_from_its_last_table(tmp_path):
    write_start(tmp_path)
    endless = {**DEFAULTS, "Nsim": 10**9, "Nout": 1}
    command = [LOCKSTEP, "network", *map(str, endless.values())]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as run:
        while not (tmp_path / "out0000000005.dat").exists() and run.poll() is None:
            time.sleep(0.002)
        run.kill()
    tables = contents(tmp_path, "out*.dat")
    assert {text.count(b"\n") for text in tables.values()} == {64}
    end = len(tables) + 5
    continued = go_on(tmp_path / "out_continue.sh", end, tmp_path)
    assert state_hash(continued) == state_hash(network(tmp_path, basename="whole", Nsim=end))


def test_a_table_that_cannot_be_written_leaves_the_script_at_the_last_good_one(tmp_path):
    write_start(tmp_path)
    (tmp_path / "out0000000020.dat").mkdir()
    run = attempt(tmp_path)
    assert run.returncode == 1
    assert "cannot write `out0000000020.dat`" in run.stderr
    assert "\nNoffset=10\n" in (tmp_path / "out_continue.sh").read_text()
    assert sorted(contents(tmp_path)) == ["out0000000010.dat", "out_continue.sh", "start.dat"]
