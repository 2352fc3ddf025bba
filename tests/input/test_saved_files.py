"""Files as people save them read like clean ones, and what is ambiguous is named."""

import re

import pytest
from small_scripts import output, refusal, sample, state_hash

READERS = {
    "in.liquid": "include in.liquid",
    "full.data": "include in.chains",
    "pair.table": "include in.chains\npair_style table spline 20\npair_coeff * * pair.table PAIR",
    "bond.table": "include in.chains\nbond_style table spline 20\nbond_coeff * bond.table BOND",
    "angle.table": "include in.chains\nangle_style table spline 20\nangle_coeff * angle.table ANGLE",
    "single.eam": "include in.chains\npair_style eam\npair_coeff * * single.eam",
    "alloy.eam": "include in.chains\npair_style eam/alloy\npair_coeff * * alloy.eam Aa Bb",
    "trimer.molecule": "include in.chains\nmolecule m trimer.molecule\ncreate_atoms 0 single 4 4 4 mol m 1",
    "native.dump": "include in.chains\nread_dump native.dump 0 x y z vx",
    "plain.xyz": "include in.chains\nread_dump plain.xyz 0 x y z box no format xyz",
    "values.txt": "include in.chains\nvariable w atomfile values.txt\nset group all vx v_w",
}


def untidy(text, ending):
    """The first four lines get no blank ones, since titles and comments are known by their places."""
    lines = re.sub(r"(\d)\.(\d)\b", r"\1\2.0D-1", text).replace(" ", " \t").splitlines()
    return "\ufeff" + ending.join(lines[:4] + [f" \t{ending}\t{line} " for line in lines[4:]])


@pytest.mark.parametrize("name", READERS)
def test_an_untidy_file_reads_like_a_clean_one(tmp_path, name):
    script = READERS[name] + "\nfix move all nve\nrun 2"
    clean = state_hash(tmp_path, script)
    for ending in ("\r\n", "\r"):
        assert state_hash(tmp_path, script, {name: untidy(sample(name), ending)}) == clean


def test_joined_files_may_each_have_a_byte_order_mark(tmp_path):
    assert "second" in output(tmp_path, "\ufeffprint first\n\ufeffprint second")


def test_formulas_take_fortran_exponents(tmp_path):
    assert "is 20.75" in output(tmp_path, "print 'is $(2.5D-1+0.2d+2+.5D0)'")
    script = "include in.liquid\npair_style formula {}*r-d 1.5\npair_coeff * * d=1\nfix move all nve\nrun 2"
    assert state_hash(tmp_path, script.format("2.5D-1")) == state_hash(tmp_path, script.format("0.25"))


def test_the_digits_count_towards_the_range_of_a_number(tmp_path):
    assert "must be a finite number" in refusal(tmp_path, "timestep 1" + "0" * 400 + "e-1")
    assert "is 0\n" in output(tmp_path, "print 'is $(0." + "0" * 400 + "1e1)'")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("print \u201ctwo words\u201d", 'a typographic quote; type `"`'),
        ("print $(3\u22122)", "a typographic minus; type `-`"),
        ("timestep \u20131", "a dash; type `-`"),
        ("un\ufb01x 1", "a ligature; type `fi`"),
        ("timestep\u200b 1", "an invisible space; delete it"),
        ("units lj\n\x1a", "the end-of-file mark of DOS"),
        ("timestep & # short\n0.005", "`&` continues a line only if no comment follows"),
        ("print $(0,005)", "use a point for decimals"),
    ],
)
def test_what_a_script_was_pasted_with_is_named(tmp_path, script, cause):
    assert cause in refusal(tmp_path, script)


def test_what_a_data_file_was_pasted_with_is_named(tmp_path):
    message = refusal(tmp_path, "include in.chains", {"full.data": sample("full.data").replace("-0.5", "\u22120.5")})
    assert re.search(r"full.data:\d+: the charge .* a typographic minus; type `-`", message)


def test_a_comment_may_hold_any_character(tmp_path):
    assert "typographic" not in refusal(tmp_path, "timestep x # \u201cshort\u201d")
