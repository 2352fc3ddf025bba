"""What the fuzzers have found."""

import math
import struct
import subprocess
import zlib

import pytest
from small_scripts import LOCKSTEP, output, refusal

CORRELATION = """include in.liquid
fix move all nve
fix c all ave/correlate 1 3 4 c_thermo_pe file out.txt
run 4
"""


def resume_with(folder, field, kind, value):
    """The log of a whole run, and the result of resuming it with one saved number changed."""
    keeping = ("--device", "cpu", "--checkpoint", "saved", "--checkpoint-every", "2", "--keep-checkpoints")
    whole = output(folder, CORRELATION, arguments=keeping)
    kept = next(folder.glob("saved.*-step-2"))
    data = kept.read_bytes()[:-4]
    label = struct.pack("<Q", len(field)) + field + kind
    at = data.rindex(label) + len(label) + 8
    data = data[:at] + value + data[at + 8 :]
    kept.write_bytes(data + struct.pack("<I", zlib.crc32(data)))
    command = [LOCKSTEP, "resume", kept, "--out", "branch", "--device", "cpu"]
    return whole, subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("field", "kind", "value", "named"),
    [
        (b"next_row", b"i", struct.pack("<q", -(2**63)), "next_row"),
        (b"next_row", b"i", struct.pack("<q", 1), "next_row"),
        (b"fix c", b"i", struct.pack("<q", -(2**63)), "c"),
        (b"counts", b"f", struct.pack("<d", math.nan), "counts"),
    ],
    ids=["row overflows", "row has passed", "turn overflows", "count is no number"],
)
def test_a_checkpoint_with_an_impossible_value_is_refused(tmp_path, field, kind, value, named):
    _, result = resume_with(tmp_path, field, kind, value)
    assert result.returncode == 1
    assert f"has a faulty `{named}`" in result.stderr


def test_a_turn_for_a_fix_that_takes_none_changes_nothing(tmp_path):
    whole, result = resume_with(tmp_path, b"fix move", b"i", struct.pack("<q", 3))
    assert result.returncode == 0, result.stderr
    assert whole[whole.index("State hash:") :] in result.stdout


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("pair_coeff * * 1 1 5e-324\nrun 0", "too small to compute with"),
    ],
)
def test_an_extreme_number_is_refused(tmp_path, lines, cause):
    assert cause in refusal(tmp_path, f"include in.liquid\n{lines}")
