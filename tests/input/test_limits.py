"""Past each limit of docs/errors.md comes a quick refusal, also with little memory."""

import resource

import pytest
from small_scripts import QUICK, output, refusal, sample

LITTLE_MEMORY = {**QUICK, resource.RLIMIT_AS: 400_000_000}
LIQUID = "include in.liquid\n"
READ_DATA = "atom_style full\ninclude in.styles\nread_data full.data"


def crystal(cells, cutoff=2.5):
    return f"""lattice fcc 0.8
region cell block 0 {cells} 0 {cells} 0 {cells}
create_box 1 cell
create_atoms 1 box
mass 1 1
velocity all create 1 1
pair_style lj/cut {cutoff}
pair_coeff * * 1 1
fix move all nve
"""


def chain_of_variables(length):
    lines = [f"variable a{link + 1} equal v_a{link}" for link in range(length)]
    return "\n".join(["variable a0 equal 1", *lines, f"print ${{a{length}}}"])


SCRIPTS = {
    "ids": (crystal(1000), "the limit is 2147483647"),
    "lattice": (crystal(100), "`ulimit -v` allows 0.40 GB"),
    "random": (LIQUID + "create_atoms 1 random 100000000 1 NULL", "`ulimit -v` allows"),
    "replicate": (LIQUID + "replicate 100 100 100", "32000000 atoms need at least"),
    "overflow": (LIQUID + "replicate 2147483647 2147483647 2147483647", "the limit is 2147483647"),
    "lists": (crystal(20, 16) + "run 0", "neighbours each need at least"),
    "types": ("region b block 0 1 0 1 0 1\ncreate_box 1001 b", "1000"),
    "groups": (LIQUID + "".join(f"group g{n} type 1\n" for n in range(31)), "32"),
    "line": ("print " + "x" * 2**20, "longer than 1048576"),
    "joined lines": (("x" * 1000 + "&\n") * 1100, "longer than 1048576"),
    "doubling": ("variable s string ab\nlabel l\nvariable s string $s$s\njump SELF l", "does not come to an end"),
    "include": ("include in", "more than 64 deep"),
    "brackets": ("print $(" + "(" * 100_000 + "1" + ")" * 100_001, "deeper than 200"),
    "signs": ("print $(" + "-" * 100_000 + "1)", "deeper than 200"),
    "condition": ('if "' + "(" * 100_000 + '1" then quit', "deeper than 200"),
    "potential": ("pair_style formula " + "(" * 100_000 + "r 2", "nest"),
    "cycle": ("variable a equal v_b\nvariable b equal v_a\nprint $a", "depends on itself"),
    "cycle of texts": ("variable a index '$b'\nvariable b index '$a'\nprint $a", "does not come to an end"),
    "chain": (chain_of_variables(300), "more than 200 deep"),
    "loop": ("variable i loop 2147483648", "to 2147483647"),
    "steps": (LIQUID + "run 9007199254740993", "to 9007199254740992"),
    "rdf": (LIQUID + "compute g all rdf 20000001", "to 20000000"),
    "bins": (LIQUID + "compute c all chunk/atom bin/1d x 0 1e-9\nfix a all ave/chunk 1 1 1 c vx\nrun 0", "20000000"),
    "histogram": (LIQUID + "fix h all ave/histo 1 1 1 0 1 20000001 c_thermo_pe", "to 20000000"),
    "lags": (LIQUID + "fix c all ave/correlate 1 20000001 1 c_thermo_pe ave running", "20000000 sums"),
    "levels": (LIQUID + "fix c all ave/correlate/long 1 1 c_thermo_pe ncorr 64 nlen 2000000000", "20000000 sums"),
    "table": ("pair_style table linear 1000001", "to 1000000"),
    "allocation": (LIQUID + "fix c all ave/correlate 1 20000000 1 c_thermo_pe ave running", "not enough memory"),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_past_a_limit_is_refused(tmp_path, name):
    script, cause = SCRIPTS[name]
    assert cause in refusal(tmp_path, script, limits=LITTLE_MEMORY)


@pytest.mark.parametrize(
    ("name", "count", "script", "cause"),
    [
        ("full.data", "{} atoms|6", READ_DATA, "cannot hold 2000000000 atoms"),
        ("full.data", "{} bonds|4", READ_DATA, "cannot hold 2000000000 bonds"),
        ("full.data", "{} atom types|2", READ_DATA, "to 1000,"),
        ("full.data", "{} bond types|2", READ_DATA, "to 1000000,"),
        ("trimer.molecule", "{} atoms|3", "include in.chains\nmolecule m trimer.molecule", "too short"),
        ("native.dump", "ATOMS\n{}|2", "include in.chains\nread_dump native.dump 0 x", "ends after 2 of its"),
        ("pair.table", "N {} R|4", LIQUID + "pair_style table linear 9\npair_coeff * * pair.table PAIR", "100000000,"),
        ("single.eam", "{} 1 5|5", LIQUID + "pair_style eam\npair_coeff * * single.eam", "to 1000000,"),
    ],
)
def test_a_false_count_in_a_header_takes_no_memory(tmp_path, name, count, script, cause):
    line, true_count = count.split("|")
    text = sample(name).replace(line.format(true_count), line.format(2_000_000_000), 1)
    message = refusal(tmp_path, script, {name: text}, LITTLE_MEMORY)
    assert f"{name}:" in message
    assert cause in message


def test_the_limit_on_data_is_named(tmp_path):
    assert "`ulimit -d` allows" in refusal(tmp_path, crystal(100), limits={**QUICK, resource.RLIMIT_DATA: 400_000_000})


def test_the_longest_loop_takes_no_memory(tmp_path):
    script = "variable i loop 2147483647\nnext i\nprint 'at $i'"
    assert "at 2" in output(tmp_path, script, limits=LITTLE_MEMORY)


# A thread's stack is as large as `ulimit -s`, so none fits.
NO_THREADS = {resource.RLIMIT_AS: 1 << 30, resource.RLIMIT_STACK: 1 << 30}

WITH_THREADS = """compute order all orientorder/atom
dump d all custom 2 out.dump id x y z c_order[1]
restart 2 out.restart
run 2
undump d
rerun out.dump dump x y z
"""


@pytest.mark.skipif(
    0 <= resource.getrlimit(resource.RLIMIT_STACK)[1] < 1 << 30, reason="the limit on the stack cannot be raised"
)
@pytest.mark.parametrize("command", [(), ("sweep", "--vary", "a=1,2")])
def test_a_run_needs_no_thread_to_start(tmp_path, command):
    def files_after(folder, limits):
        arguments = (*command, "--device", "cpu", "--threads", "2")
        output(
            folder, "variable a index 1\n" + crystal(7) + WITH_THREADS + "print $a", limits=limits, arguments=arguments
        )
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("out.*")}

    usual = files_after(tmp_path / "usual", {})
    assert len(usual) >= 2
    assert files_after(tmp_path / "limited", NO_THREADS) == usual
