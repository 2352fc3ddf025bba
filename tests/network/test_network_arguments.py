import pytest
from network_program import LOCKSTEP, execute, refusal, write_start


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"input": "absent.dat"}, "cannot read `absent.dat`"),
        ({"input": "."}, "it is a folder"),
        ({"basename": "absent/out"}, "cannot use the folder `absent`"),
        ({"dim": 4}, "dim must be from 2 to 3"),
        ({"N": 0}, "N must be from 1"),
        ({"N": "64.5"}, "N must be a whole number"),
        ({"N": 2_000_000_000}, "ends after 64 rows"),
        ({"N": 1}, "single bead"),
        ({"num_nn": -1}, "num_nn must be from 0"),
        ({"num_nn": 2_000_000_000}, "num_nn is 6"),
        ({"T": -1}, "T must be 0 or more"),
        ({"k": "nan"}, "k must be a finite number"),
        ({"box": 0}, "box must be more than 0"),
        ({"dt": "0,004"}, "use a point"),
        ({"Noffset": 30}, "Nsim (20) is less than Noffset (30)"),
        ({"Nsim": 10**10}, "Nsim must be from 0 to 9999999999"),
        ({"Nout": 0}, "Nout must be from 1"),
        ({"Nadjust": -5}, "Nadjust must be from 0"),
        ({"gpuDevNo": -2}, "gpuDevNo must be from -1"),
        ({"gpuDevNo": 99}, "there is no GPU 99; give gpuDevNo -1 to run on the CPU. Cards found:"),
    ],
)
def test_a_bad_argument_is_named(tmp_path, arguments, cause):
    write_start(tmp_path)
    assert cause in refusal(tmp_path, **arguments)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cutoff", "-1"], "--cutoff must be more than 0"),
        (["--precision", "single"], "mixed or double"),
        (["--threads=many"], "--threads must be a whole number"),
        (["--show", "positions,torques"], "no table `torques`"),
        (["--fast"], "unknown option `--fast`"),
        (["extra"], "15 arguments where 14 are needed"),
    ],
)
def test_a_bad_option_is_named(tmp_path, options, cause):
    write_start(tmp_path)
    assert cause in refusal(tmp_path, *options)


def test_an_option_at_the_end_needs_its_value(tmp_path):
    run = execute([LOCKSTEP, "network", "--show"], tmp_path)
    assert run.returncode == 1
    assert "--show needs a value" in run.stderr
