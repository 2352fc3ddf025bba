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


def resume_changed(folder, script, change):
    """The log of a whole run, and the result of resuming it from a changed checkpoint."""
    keeping = ("--device", "cpu", "--checkpoint", "saved", "--checkpoint-every", "2", "--keep-checkpoints")
    whole = output(folder, script, arguments=keeping)
    kept = next(folder.glob("saved.*-step-2"))
    data = change(kept.read_bytes()[:-4])
    kept.write_bytes(data + struct.pack("<I", zlib.crc32(data)))
    command = [LOCKSTEP, "resume", kept, "--out", "branch", "--device", "cpu"]
    return whole, subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)


def resume_with(folder, field, kind, value):
    def change_number(data):
        label = struct.pack("<Q", len(field)) + field + kind
        at = data.rindex(label) + len(label) + 8
        return data[:at] + value + data[at + 8 :]

    return resume_changed(folder, CORRELATION, change_number)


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


def test_a_checkpoint_that_lacks_a_variables_record_is_refused(tmp_path):
    def hide_record(data):
        at = data.rindex(b"second", 0, data.rindex(b"its_value"))
        return data[:at] + b"hidden" + data[at + 6 :]

    _, result = resume_changed(tmp_path, f"variable word index its_value\n{CORRELATION}print ${{word}}", hide_record)
    assert result.returncode == 1
    assert "variable `word` has no value" in result.stderr


def test_a_cutoff_near_zero_is_refused(tmp_path):
    assert "too small to compute with" in refusal(tmp_path, "include in.liquid\npair_coeff * * 1 1 5e-324\nrun 0")
