"""What the fuzzers have found."""

import math
import struct
import subprocess
import zlib

import pytest
from small_scripts import LOCKSTEP, output

CORRELATION = """include in.liquid
fix move all nve
fix c all ave/correlate 1 3 4 c_thermo_pe file out.txt
run 4
"""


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
    keeping = ("--device", "cpu", "--checkpoint", "saved", "--checkpoint-every", "2", "--keep-checkpoints")
    output(tmp_path, CORRELATION, arguments=keeping)
    kept = next(tmp_path.glob("saved.*-step-2"))

    def resume(folder):
        command = [LOCKSTEP, "resume", kept, "--out", folder, "--device", "cpu"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    assert resume("sound").returncode == 0
    data = kept.read_bytes()[:-4]
    label = struct.pack("<Q", len(field)) + field + kind
    at = data.index(label) + len(label) + 8
    data = data[:at] + value + data[at + 8 :]
    kept.write_bytes(data + struct.pack("<I", zlib.crc32(data)))
    result = resume("faulty")
    assert result.returncode == 1
    assert f"has a faulty `{named}`" in result.stderr
