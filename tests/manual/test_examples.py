"""The studies in examples/, by the commands in their READMEs. They are shortened unless LOCKSTEP_LONG_TESTS=1."""

import csv
import re
import shutil

import pytest
from manual_support import IS_LONG, ROOT, SHARED, blocks_of, output_of, shell
from PIL import Image

STUDIES = sorted(page.parent for page in (ROOT / "examples").glob("*/README.md"))
SHORT_STEPS = {"liquid": 2000, "gel": 4000}
RESULT = re.compile(r"^([a-z][^:\n]*): (-?\d+\.\d+)$", re.MULTILINE)


def shorten(folder):
    steps = SHORT_STEPS.get(folder.name, 1000)
    for path in [*folder.glob("in.*"), folder / "README.md"]:
        path.write_text(re.sub(r"(variable steps index |^steps=)\d+", rf"\g<1>{steps}", path.read_text(), flags=re.M))


def promised(study):
    (block,) = (block for block in blocks_of(study / "README.md") if block.language == "text")
    return block.text


def results_in(text):
    return {name: float(value) for name, value in RESULT.findall(text)}


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.name)
def test_a_study_draws_its_picture_and_prints_its_numbers(study, tmp_path):
    folder = shutil.copytree(study, tmp_path / study.name, ignore=shutil.ignore_patterns("*.png"))
    if not IS_LONG:
        shorten(folder)
    commands = "".join(block.text for block in blocks_of(folder / "README.md") if block.language == "sh")
    printed = output_of(shell(commands), folder, what=study.name)

    for picture in re.findall(r"!\[.*\]\((.*)\)", (study / "README.md").read_text()):
        assert (study / picture).stat().st_size < 80_000
        assert Image.open(folder / picture).size == Image.open(study / picture).size
    expected = promised(study)
    if not IS_LONG and study.name != "reduce":
        expected, printed = (re.sub(r"-?\d+\.\d+", "NUMBER", text) for text in (expected, printed))
    assert set(expected.splitlines()) <= set(printed.splitlines())


def test_the_promised_numbers_are_near_the_exact_ones():
    for study, name, exact, error in [
        ("glass", "energy above it, over T", 1.5, 0.05),
        ("polymer", "bond length", 0.965, 0.002),
        ("network", "spring energy above that, over the kinetic", 1, 0.03),
        ("channel", "drag on the walls, over the push", 1, 0.05),
        ("gel", "life of a tie", 100, 5),
        ("reduce", "largest sum", 0.1, 0),
    ]:
        assert results_in(promised(ROOT / "examples" / study))[name] == pytest.approx(exact, abs=error), study


def test_the_promised_liquids_are_those_of_nist():
    table = SHARED / "reference/nist-state-points.csv"
    if not table.exists():
        pytest.skip(f"{table} is not there")
    nist = {(float(row["T"]), float(row["rho"])): row for row in csv.DictReader(table.read_text().splitlines())}
    liquid = results_in(promised(ROOT / "examples/liquid"))
    points = [(0.85, 0.86, liquid["energy per atom"], liquid["pressure"])]
    points += re.findall(r"T=(\S+) rho=(\S+) energy (\S+) pressure (\S+)", promised(ROOT / "examples/sweep"))
    assert len(points) == 7
    for temperature, density, energy, pressure in (map(float, point) for point in points):
        assert energy == pytest.approx(float(nist[temperature, density]["U_per_atom"]), abs=0.01)
        assert pressure == pytest.approx(float(nist[temperature, density]["P"]), abs=0.05)
