"""Archives, the thermo table as YAML and CSV, and resuming in every format."""

import gzip
import os
import random
import re
import shutil
import signal
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
import zstandard
from formats_program import LIQUID, LOCKSTEP, MOLECULES, lockstep, run

PACKERS = {"gz": gzip.compress, "zst": zstandard.compress}


def members(path):
    rest = Path(path).read_bytes()
    found = []
    while rest:
        unpacker = zlib.decompressobj(31) if rest[0] == 0x1F else zstandard.ZstdDecompressor().decompressobj()
        found.append(unpacker.decompress(rest))
        assert unpacker.eof
        rest = unpacker.unused_data
    return found


@pytest.mark.parametrize(("ending", "style"), [("gz", "gz"), ("zst", "zstd")])
def test_each_frame_is_a_member_of_the_archive(ending, style):
    script = LIQUID.format(7)
    for number, (kind, name) in enumerate([("custom", "plain"), ("custom", f"a.{ending}"), (f"custom/{style}", "b")]):
        script += f"dump {number} all {kind} 1 {name} id x y z vx vy vz\ndump_modify {number} format float %.17g\n"
    run(script + f"dump_modify 2 compression_level 1\nrun 2\nwrite_data state\nwrite_data state.{ending}")
    for name in [f"a.{ending}", "b"]:
        assert len(members(name)) == 3
        assert b"".join(members(name)) == Path("plain").read_bytes()
    assert Path("b").read_bytes() != Path(f"a.{ending}").read_bytes()
    assert members(f"state.{ending}") == [Path("state").read_bytes()]
    assert ending != "gz" or Path("a.gz").read_bytes()[4:8] == bytes(4)


@pytest.mark.parametrize("ending", PACKERS)
def test_archives_of_other_programs_are_read(ending):
    run(LIQUID.format(7) + "dump a all atom 1 frames\nrun 2\nwrite_data state")
    script = "pair_style lj/cut 2.5\nread_data state{0}\nrerun frames{0} dump x y z\nread_dump frames{0} 1 x y z"
    for name in ["state", "frames"]:
        text = Path(name).read_bytes()
        Path(f"{name}.{ending}").write_bytes(b"".join(map(PACKERS[ending], [text[:1001], b"", text[1001:]])))
    assert run(script.format("." + ending)).stdout.split()[-1] == run(script.format("")).stdout.split()[-1]


@pytest.mark.parametrize("ending", PACKERS)
def test_a_damaged_archive_is_an_error(ending):
    lockstep("convert", "chains.data", f"whole.data.{ending}")
    whole = Path(f"whole.data.{ending}").read_bytes()
    altered = whole[:-2] + bytes([whole[-2] ^ 1]) + whole[-1:]
    cases = [(whole[:size], "cut short") for size in [5, len(whole) // 2, len(whole) - 1]]
    for content, message in [*cases, (altered, "damaged"), (whole + b"and some more text", "damaged")]:
        Path("bad").write_bytes(content)
        assert re.search(
            rf"bad:\d+: the .*archive is {message}", run("atom_style full\nread_data bad", status=None).stderr
        )


def test_yaml_and_csv_hold_the_rows_of_the_log():
    script = """thermo_style yaml
thermo 2
run 4
thermo_style custom step pe c_thermo_press[1]
thermo_modify line yaml colname 2 "it's, E"
run 2
thermo_style yaml
minimize 0 0 1 10
thermo_style multi
run 0"""
    run(MOLECULES + script, "--thermo-csv", "t.csv")
    first, second, third = map(
        yaml.safe_load, re.findall(r"^---\n.*?^\.\.\.$", Path("log.lammps").read_text(), re.M | re.S)
    )
    assert first["keywords"][:4] == ["Step", "Temp", "KinEng", "PotEng"]
    assert second["keywords"] == ["Step", "it's, E", "c_thermo_press[1]"]
    for name, documents in [("t.csv", [first, third]), ("t.2.csv", [second])]:
        table = pd.read_csv(name)
        assert list(table.columns) == documents[0]["keywords"]
        rows = np.array([row for document in documents for row in document["data"]], dtype=float)
        np.testing.assert_allclose(table, rows, rtol=1e-13)
    assert list(pd.read_csv("t.3.csv")["Step"]) == [7]


EVERY_FORMAT = """compute b all property/local batom1 batom2
compute m all bond/local dist engpot
dump 1 all dcd 3 out/a.dcd
dump 2 all gsd 1 out/a.gsd
dump 3 all extxyz 4 out/a.xyz.gz
dump 4 all local/zstd 5 out/a.zst c_b[*] c_m[*]
dump_modify 4 compression_level 7 units yes
dump 5 all gsd 7 out/at.*.gsd
dump_modify 5 maxfiles 2
thermo 6
variable pass loop 3
label again
thermo_style yaml
run {0}
write_data out/state.data.gz
write_dump all atom out/ends.gz modify append yes
thermo_style custom step pe
run {0}
next pass
jump SELF again
"""


def written():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def test_killed_runs_end_with_the_bytes_of_an_unbroken_one():
    kills = 40 if os.environ.get("LOCKSTEP_LONG_TESTS") else 5
    script = MOLECULES + EVERY_FORMAT.format(15 * kills)
    Path("out").mkdir()
    run(script, "--thermo-csv", "out/t.csv")
    expected = written()
    shutil.rmtree("out")
    Path("out").mkdir()
    flags = ["--thermo-csv", "out/t.csv", "--checkpoint", "ckpt", "--checkpoint-every", "23", "--resume"]
    frames = Path("out/a.gsd")
    killed = 0
    for size in sorted(random.Random(3).sample(range(len(expected["a.gsd"]) * 3 // 4), kills)):
        command = [LOCKSTEP, "-in", "in.test", "--device", "cpu", "--precision", "double", *flags]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not (frames.exists() and frames.stat().st_size > size):
                time.sleep(0.0005)
            process.kill()
        assert process.returncode in (0, -signal.SIGKILL)
        killed += process.returncode != 0
    run(script, *flags)
    assert killed > 0
    assert written() == expected
