"""The code in the README and the docs. docs/architecture.md has the markers."""

import re
import shutil

import pytest
from manual_support import BUILD, LOCKSTEP, ROOT, blocks_of, output_of, shell, start

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILE_NAME = re.compile(r"(?:#|//) (in\.\w+|\w+\.\w+)\n")
UNKNOWN_WORDS = re.compile(r".*(?:is not a supported|the form is).*")
MAKES_BOX = re.compile(r"^(create_box|read_data|read_restart|include) ", re.MULTILINE)
LIQUID = """lattice fcc 0.8
region cell block 0 4 0 4 0 4
create_box 2 cell
create_atoms 1 box
set type 1 type/fraction 2 0.2 1
mass * 1.0
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
velocity all create 1.0 1
fix liquid all nve
"""

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "build").mkdir()
    for part in ("bin", "python"):
        (tmp_path / "build" / part).symlink_to(BUILD / part)
    return tmp_path


def whole_script(text):
    return text if MAKES_BOX.search(text) else f"{LIQUID}{text}run 20\n"


def run_cpp(block, folder, where):
    includes = "".join(re.findall(r"^#include.*\n", block.text, re.MULTILINE))
    (folder / "page.cpp").write_text(f"{includes}int main() {{\n{block.text}}}\n")
    library = next(BUILD.glob("src/lockstep/reduce/*.a"))
    output_of(["g++", "-std=c++20", f"-I{ROOT}/src", "page.cpp", library, "-fopenmp"], folder, what=where)
    output_of(["./a.out"], folder, what=where)


def run_blocks(page, folder):
    """Returns all that they print."""
    printed = ""
    blocks = [block for block in blocks_of(page) if not block.marker]
    python = [block for block in blocks if block.language == "python" and not FILE_NAME.match(block.text)]
    for block in blocks:
        where = f"{page.name}:{block.line}"
        if name := FILE_NAME.match(block.text):
            (folder / name[1]).write_text(block.text)
        elif block.language == "lammps":
            printed += output_of([LOCKSTEP], folder, whole_script(block.text), where)
        elif block.language == "sh":
            printed += output_of(shell(block.text), folder, what=where)
        elif block.language == "cpp":
            run_cpp(block, folder, where)
        elif python and block is python[-1]:
            # Each keeps its line numbers, for a traceback.
            source = ""
            for one in python:
                source += "\n" * (one.line - source.count("\n")) + one.text
            printed += output_of(["python3", "-"], folder, source, page.name)
    return printed


@each_page
def test_the_code_runs_and_prints_the_hashes_that_the_page_shows(page, folder):
    assert {block.marker for block in blocks_of(page)} <= {"", "fragment", "manual"}
    printed = run_blocks(page, folder)
    assert set(re.findall(r"State hash: [0-9a-f]{16}", page.read_text())) <= set(printed.splitlines())


@each_page
def test_what_is_not_run_is_spelled_right(page, folder):
    for block in blocks_of(page):
        where = f"{page.name}:{block.line}"
        if block.marker and block.language == "lammps":
            (folder / "in.fragment").write_text(block.text.replace("...\n", ""))
            done = start([LOCKSTEP, "check", "-in", "in.fragment"], folder)
            assert not UNKNOWN_WORDS.findall(done.stdout + done.stderr), where
        elif block.marker and block.language == "python":
            compile(block.text, where, "exec")
        elif block.marker and block.language == "sh":
            output_of(["bash", "-n"], folder, block.text, where)


@pytest.mark.parametrize("page", [*PAGES, *sorted((ROOT / "examples").rglob("README.md"))], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, section in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if section:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert section in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], target
