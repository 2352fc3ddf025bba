"""`dump image`, `dump movie` and `lockstep render`."""

import hashlib
import os
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from looking_support import LIQUID, lockstep, pixels, run
from PIL import Image

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
needs_lmp = pytest.mark.skipif(not shutil.which("lmp"), reason="lmp is not installed")

CHAIN = """atom_style bond
region cell prism 0 8 0 6 0 5 1 0 0
create_box 3 cell bond/types 2 extra/bond/per/atom 3 extra/special/per/atom 9
mass * 1.0
pair_style zero 3.0
pair_coeff * *
bond_style zero
bond_coeff *
create_atoms 1 single 1.2 1 1
create_atoms 2 single 3 2.5 2
create_atoms 3 single 5 2 3.5
create_atoms 1 single 7.4 1 2
create_bonds single/bond 1 1 2
create_bonds single/bond 2 2 3
create_bonds single/bond 1 4 1
set atom 2 vx 1
set atom 3 vx 2.5
set atom 4 vx 4
"""

FLAT = """dimension 2
lattice hex 0.5
region cell block 0 5 0 2 -0.1 0.1
create_box 1 cell
create_atoms 1 box
mass 1 1.0
"""


def hues(path):
    """Which of red, green and blue each pixel has much of, whatever the lighting."""
    image = pixels(path)
    return (image > 0.5 * image.max(axis=2, keepdims=True)) & (image > 8)


@needs_lmp
@pytest.mark.parametrize(
    ("system", "words"),
    [
        (CHAIN, "type type box yes 0.06"),
        (CHAIN, "type type view 110 -70 up 1 0 1 zoom 1.7 center s 0.4 0.6 0.5 box no 0 bond type 0.3"),
        (CHAIN, "type type atom no bond atom type box no 0 zoom 2 modify bdiam 2 1.0 acolor 1*2 blue/yellow"),
        (CHAIN, "vx x bond none none box no 0 modify amap 0 4 ca 0 3 min red 2.5 blue max lime thresh id < 4"),
        (CHAIN, "vx type adiam 2 box no 0 modify amap min max df 0 2 0.2 0.7 yellow min max blue"),
        (CHAIN, "vx type adiam 2 box no 0 modify color own 1 0 1 amap 0 9 sa 2 2 own aqua backcolor lime"),
        (FLAT, "type type zoom 1.8"),
    ],
)
def test_a_picture_shows_what_that_of_lmp_shows(system, words):
    words = (
        words.replace("modify", "size 240 180 shiny 0 modify") if "modify" in words else words + " size 240 180 shiny 0"
    )
    script = f"{system}write_dump all image NAME.ppm {words}\n"
    subprocess.run(["lmp", "-screen", "none"], input=script.replace("NAME", "theirs"), text=True, check=True)
    run(script.replace("NAME.ppm", "ours.ppm").replace("shiny 0", "shiny 0 fsaa no"))
    ours, theirs = hues("ours.ppm"), hues("theirs.ppm")
    drawn = (theirs != theirs[0, 0]).any(axis=2)
    # Outlines may differ by a pixel.
    near = [np.roll(theirs, (down, right), (0, 1)) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    unmatched = np.all([(ours != shifted).any(axis=2) for shifted in near], axis=0)
    assert unmatched.sum() < 0.02 * drawn.sum()
    assert (ours != ours[0, 0]).any(axis=2).sum() == pytest.approx(drawn.sum(), rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_the_nearest_ball_is_seen_at_every_pixel(seed):
    rng = random.Random(seed)
    balls = [([rng.uniform(0, 10) for _ in range(3)], rng.randrange(3)) for _ in range(300)]
    script = "region cell block 0 10 0 10 0 10\ncreate_box 3 cell\nmass * 1\n"
    script += "".join(f"create_atoms {kind + 1} single {x} {y} {z}\n" for (x, y, z), kind in balls)
    script += "write_dump all image top.png type type view 0 0 up 0 1 0 zoom 2 size 101 101 box no 0 fsaa no shiny 0"
    run(script + " modify adiam 1 1 adiam 2 2 adiam 3 3\n")
    x, y = np.meshgrid((np.arange(101) + 0.5) / 10.1, 10 - (np.arange(101) + 0.5) / 10.1)
    nearest, expected = np.full(x.shape, -np.inf), np.zeros((101, 101, 3), bool)
    for (at_x, at_y, at_z), kind in balls:
        rise = ((kind + 1) / 2) ** 2 - (x - at_x) ** 2 - (y - at_y) ** 2
        depth = np.where(rise > 0, at_z + np.sqrt(np.abs(rise)), -np.inf)
        expected[depth > nearest] = np.arange(3) == kind
        nearest = np.maximum(nearest, depth)
    assert np.array_equal(pixels("top.png") > 0, expected)


def test_the_bytes_are_the_same_everywhere_and_the_formats_agree():
    words = "type type size 97 64 zoom 1.6 axes yes 0.5 0.03"
    run(CHAIN + "".join(f"write_dump all image chain.{ending} {words}\n" for ending in ("png", "jpg", "ppm")))
    assert [Image.open(f"chain.{ending}").format for ending in ("png", "jpg", "ppm")] == ["PNG", "JPEG", "PPM"]
    assert np.array_equal(pixels("chain.png"), pixels("chain.ppm"))
    assert np.abs(pixels("chain.jpg") - pixels("chain.png")).mean() < 3
    digest = hashlib.sha256(Path("chain.png").read_bytes() + Path("chain.jpg").read_bytes())
    assert digest.hexdigest()[:16] == "9d3418eb28217c71"


def test_a_dump_follows_its_schedule_and_its_variables_and_changes_no_bit():
    dump = "variable z equal 0.5+step/40\ndump d all image 10 f.*.png c_k type zoom v_z size 48 48 box no 0\n"
    screen = run(f"{LIQUID}compute k all ke/atom\n{dump}dump_modify d pad 3 maxfiles 3\nrun 40\n")
    frames = sorted(Path().glob("f.*"))
    assert [frame.name for frame in frames] == ["f.020.png", "f.030.png", "f.040.png"]
    areas = [pixels(frame).any(axis=2).sum() for frame in frames]
    assert areas[2] / areas[0] == pytest.approx(1.5**2, rel=0.15)
    assert screen.splitlines()[-1] == run(LIQUID + "run 40\n").splitlines()[-1]


def test_what_only_changes_the_look_gets_a_warning():
    words = "element element subbox yes 0.01 size 8 8 modify element C Zz O boxtrans 0.5"
    warnings = [line for line in run(f"{CHAIN}write_dump all image a.png {words}\n").splitlines() if "WARNING" in line]
    assert [line.split("`")[1] for line in warnings] == ["subbox", "boxtrans", "Zz"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dump d all image 1 a.png type type", "needs a `*`"),
        ("dump d all movie 1 a.*.mp4 type type", "a movie is one file"),
        ("dump d all movie 1 no/a.mp4 type type\nrun 0", "no/a.mp4"),
        ("write_dump all image a.png type type zoon 2", "did you mean `zoom`"),
        ("write_dump all image a.png type type size 99999 5", "the width"),
        ("write_dump all image a.png type type zoom 0", "must be positive"),
        ("write_dump all image a.png type type up 0 0 0", "cannot be 0"),
        ("write_dump all image a.png type type modify backcolor whte", "did you mean `white`"),
        ("write_dump all image a.png type type modify acolor 4 red", "no atom type 4"),
        ("write_dump all image a.png vx type modify amap 0 1 ca 0 1 min red", "from `min` to `max`"),
        ("write_dump all atom a.dump modify adiam 1 2", "belongs to the dump styles image and movie"),
    ],
)
def test_faults_are_named(line, message):
    assert message in run(CHAIN + line + "\n", status="error")


def movie_script(name):
    return f'{LIQUID}dump m all movie 10 "{name}" type type size 33 32\ndump_modify m pad 3 framerate 10\nrun 40\n'


@needs_ffmpeg
@pytest.mark.parametrize("name", ["-a:b `touch x`;.mp4", "melt.gif"])
def test_a_movie_has_every_frame_and_leaves_no_other_file(name):
    assert "WARNING" not in run(movie_script(name), "-log", "none")
    assert [path.name for path in Path().iterdir()] == [name]
    decoded = subprocess.check_output(["ffmpeg", "-v", "error", "-i", f"file:{name}", "-f", "framecrc", "-"], text=True)
    assert len({line.split()[-1] for line in decoded.splitlines() if not line.startswith("#")}) == 5


@pytest.mark.parametrize("has_broken_ffmpeg", [False, True])
def test_without_ffmpeg_the_frames_are_kept_and_the_log_says_so(has_broken_ffmpeg):
    if has_broken_ffmpeg:
        Path("ffmpeg").symlink_to(shutil.which("false"))
    screen = run(movie_script("melt.mp4"), env=os.environ | {"PATH": str(Path.cwd())})
    assert "kept in `melt.mp4.frames`" in screen
    assert sorted(path.name for path in Path("melt.mp4.frames").iterdir()) == [f"00000{n}.png" for n in range(5)]


def test_pictures_and_movies_are_the_same_after_a_resume(monkeypatch):
    dumps = "dump i all image 10 f.*.png vx type size 32 32\ndump_modify i maxfiles 4 backcolor navy\n"
    script = movie_script("melt.avi").replace("run 40", f"{dumps}fix grow all deform 1 x scale 1.3\nrun 100")
    files = {}
    for folder in (Path("whole").absolute(), Path("resumed").absolute()):
        folder.mkdir()
        monkeypatch.chdir(folder)
        Path("in.test").write_text(script)
        run(None, "-in", "in.test", "--checkpoint", "saved", "--checkpoint-every", 35)
        if folder.name == "resumed":
            Path("saved.previous").replace("saved")
            assert "with 108 atoms" in lockstep("resume", "saved", "--device", "cpu")
        files[folder.name] = {
            path.relative_to(folder): path.read_bytes() for path in folder.rglob("[fm0]*.[pa][nv][gi]")
        }
    assert len(files["whole"]) >= 15
    assert files["resumed"] == files["whole"]


def test_every_format_of_one_state_gives_one_picture():
    state = CHAIN.replace("prism 0 8 0 6 0 5 1 0 0", "block -4 8 -4 8 -4 8").replace("7.4 1 2", "7.5 1 2")
    run(
        state.replace("1.2 1 1", "1.25 1 1")
        + "write_data a.data\nwrite_restart a.restart\nwrite_dump all custom a.dump id type x y z\n"
    )
    for name in ("a.gsd", "a.extxyz"):
        lockstep("convert", "a.data", name)
    for bonds, names in [("atom", ["a.restart", "a.gsd"]), ("none", ["a.dump", "a.extxyz"])]:
        for name in ["a.data", *names]:
            assert f"Wrote {name}.png: 4 atoms" in lockstep(
                "render", name, "--size", 90, 60, "--adiam", 2, "--bond", bonds, 1
            )
            assert np.abs(pixels(f"{name}.png") - pixels("a.data.png")).max() <= 1, name
    lockstep("render", "a.data", "--size", 90, 60, "--adiam", 2, "-o", "bonds.png")
    assert not np.array_equal(pixels("bonds.png"), pixels("a.data.png"))


@pytest.mark.parametrize("size", [(60, 100), (100, 40)])
def test_render_fits_the_box_into_the_picture(size):
    run(LIQUID + "write_data a.data\n")
    lockstep("render", "a.data", "--size", *size, "--adiam", 0.3)
    drawn = (pixels("a.data.png") < 255).any(axis=2)
    assert not any(edge.any() for edge in (drawn[0], drawn[-1], drawn[:, 0], drawn[:, -1]))
    assert max(drawn.any(axis=0).mean(), drawn.any(axis=1).mean()) > 0.9


def test_render_colours_a_frame_by_a_column_of_its_dump():
    dump = "variable side atom (x>2.5)==(step==0)\ndump d all custom 1 a.dump id type x y z v_side\nrun 1\n"
    run(LIQUID + dump + "undump d\n")
    look = ["--by", "v_side", "--view", 0, 0, "--up", 0, 1, 0, "--size", 40, 40, "--shiny", 0, "--backcolor", "black"]
    for frame, red_is_right in ((0, True), (-1, False)):
        lockstep(
            "render", "a.dump", "--frame", frame, *look, "--box", "no", 0, "--amap", 0, 1, "sa", 1, 2, "blue", "red"
        )
        columns = [np.nonzero(pixels("a.dump.png")[..., part])[1].mean() for part in (0, 2)]
        assert (columns[0] > columns[1]) == red_is_right


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.data", "missing.data"),
        ("a.data --zoon 2", "did you mean `zoom`"),
        ("a.data --view 10", "the azimuth is missing"),
        ("a.data -o a.data", "must end in .png"),
        ("a.data b.png", "-o b.png"),
        ("a.data --by sped", "did you mean `speed`"),
        ("a.data --zoom v_z", "needs a script"),
        ("log.lammps", "log.lammps"),
    ],
)
def test_render_names_its_faults(words, message):
    run(CHAIN + "write_data a.data\n")
    assert message in lockstep("render", *words.split(), status="error")
