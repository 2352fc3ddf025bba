"""A seed that no longer runs would keep the fuzzer out of the commands after its fault."""

from small_scripts import TESTS, output


def test_each_script_runs(tmp_path):
    for number, script in enumerate((TESTS / "fuzz/scripts.txt").read_text().split("\n\n")):
        assert "Total wall time" in output(tmp_path / str(number), script)
