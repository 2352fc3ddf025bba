"""Scripts that are stopped at each command and step end as if they never were."""

import pytest
from checkpoint_program import AT_ONCE, LIQUID, START, STOPPED, lockstep, outputs, prepare, unbroken

CONTROL_FLOW = """variable part index first second
variable i loop 2
atom_style bond
print "begun" append notes.txt
include liquid.in
thermo_style custom step elapsed elaplong time temp pe
thermo 2
fix bath all langevin 0.5 2.0 1.0 5
label again
if "$i == 1" then "run 5 start 0 stop 20 every 2 'print $(random(0,1,3)) append notes.txt'" else "include ${part}.in"
next i
jump in.test again
minimize 0 0 3 10
print "$(pe) $(step)" append notes.txt
shell mkdir inner
shell cd inner
log second.log
reset_timestep 0
dump all all atom 2 all.dump
run 3
write_restart end.restart
clear
read_restart end.restart
fix move all nve
fix bath all langevin 1 1 1 5
run 2
unfix bath
rerun all.dump dump x y z
quit 0
print never append notes.txt
"""

# Each definition has seen something that is gone or different at the end.
DEFINITIONS = """boundary p p f
lattice fcc 0.8
region cell block 0 4 0 4 -1 4
region lower block INF INF INF INF 0 2.9
create_box 2 cell
create_atoms 1 region lower
mass * 1.0
velocity all create 1.2 77
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
fix move all nve/limit 0.01
fix wall all wall/harmonic zlo EDGE 1 1 2 zhi 3.5 1 1 2
lattice sc 2.0
change_box all z delta -1 1 units box
compute old all temp/region lower
compute p all pressure old
uncompute old
compute old all temp/partial 1 1 0
compute_modify old extra/dof 7
compute v all com
fix mean all ave/time 1 2 2 c_v[*] c_p file mean.txt
uncompute v
compute v all vacf
group moving dynamic all region lower every 2
fix push moving addforce 0.1 0 0
fix bath all langevin 1 1 1 5 tally yes
fix push moving addforce 0.2 0 0
fix_modify push energy yes
molecule one one.mol
thermo_style custom step temp pe press f_move f_bath c_v[*]
thermo_modify temp old norm no format float %.15g
thermo 1
dump all all custom 2 all.dump id x fx
dump_modify all thresh x > 1 thresh y > 1 format float %.17g
dump_modify all thresh x > 1 thresh y > 1 format float %.17g
restart 3 a.restart b.restart
min_style fire
run 4
region lower delete
region lower block EDGE EDGE EDGE EDGE 0 3
run 2
fix add all deposit 2 1 2 9 region lower mol one near 0.5 attempt 200
run 4
minimize 0 0 3 10
"""

# The forces and sums that a run leaves are read by fixes and commands.
CHANGING_BOX = f"""{LIQUID}
variable pull equal 0.01*temp+random(0,0.1,4)
fix pull all addforce v_pull 0 0
variable both vector 2*c_thermo_press
thermo_style custom step v_both[*]
change_box all x scale 1.2 remap
fix squeeze all deform 1 x erate -0.1
fix middle all recenter NULL 0.5 NULL units fraction
fix note all print 1 "$(press:%.17g) $(f_pull[1]:%.17g)" file notes.txt screen no
run 3
print "$(press:%.17g)" append between.txt
run 2
unfix squeeze
unfix move
fix move all npt temp 1 1 0.5 iso 1 1 2
variable depth equal ramp(1,0.9)
fix soften all adapt 1 pair lj/cut epsilon * * v_depth reset yes
run 3
print "$(press:%.17g) $(f_move:%.17g)" append between.txt
run 2
unfix soften
pair_style dpd 1 1.5 3
pair_coeff * * 5 4.5
run 2
run 2
"""

# An atom is lost, a face follows the others, and the timer skips a run.
OPEN_BOX = """dimension 2
boundary f s p
atom_style sphere
pair_style lj/cut 2.5
lattice hex 0.9
region cell block -0.05 6 0 4 -0.1 0.1
create_box 1 cell
create_atoms 1 box
pair_coeff * * 1.0 1.0
velocity all create 1.2 77
set atom 1 vx -9
thermo_style custom step atoms pe press ly density
thermo_modify lost warn format float %.17g
variable next equal step+2
thermo v_next
fix move all nve
shell putenv WORD=kept
variable word getenv WORD
minimize 0 0 2 10
print $(pe)
run 0
variable late equal step>=8
fix end all halt 1 v_late > 0
run 20
run 5
timer timeout off
unfix end
echo both
run 2 post no
print ${word}
"""

# A restart file brings the states of its fixes, which the set-up of a run may change.
NEW_FIXES_AFTER_RESTART = """include liquid.in
write_restart plain.restart
clear
read_restart plain.restart
fix move all npt temp 1 1 0.1 iso 1 1 1
run 2
write_restart pressed.restart
clear
read_restart pressed.restart
fix move all npt temp 2 2 0.1 iso 1 1 1
pair_coeff * * 1.1 1.0
run 0
run 2
"""

FILES = {
    "liquid.in": LIQUID,
    "first.in": "run 9 upto start 0 stop 20\n",
    "one.mol": "An atom\n\n1 atoms\n\nCoords\n\n1 0 0 0\n\nTypes\n\n1 1\n",
}


@pytest.mark.parametrize(
    "script",
    [CONTROL_FLOW, DEFINITIONS, CHANGING_BOX, OPEN_BOX, NEW_FIXES_AFTER_RESTART],
    ids=["flow", "definitions", "box", "open", "restart"],
)
def test_stopping_everywhere_changes_nothing(tmp_path, script):
    expected = unbroken(tmp_path / "whole", script, FILES)
    folder = prepare(tmp_path / "broken", script, FILES)
    machines = [("--threads", "1"), ("--device", "cpu", "--no-tune"), ("--device", "reference")]
    stops = 0
    while (result := lockstep(folder, *START, "--resume", *AT_ONCE, *machines[stops % 3], status=None)).returncode:
        assert result.returncode == STOPPED, result.stderr
        stops += 1
    assert stops > script.count("\n")
    assert outputs(folder) == expected


def test_a_loop_does_not_make_the_checkpoint_grow(tmp_path):
    script = f"""{LIQUID}
dump all all custom 1000 all.dump id
compute a all temp
compute b all pressure a
variable i loop ${{count}}
label again
compute t$i all temp
fix bath all temp/berendsen $i $i 1.0
fix_modify bath temp t$i
fix mean all ave/time 1 1 1 c_t$i
thermo_modify every $i format 2 %.3f
dump_modify all every $i thresh none
dump_modify all thresh x > $i
compute_modify a extra/dof $i
lattice sc $i
uncompute t$i
next i
jump SELF again
"""
    sizes = []
    for count in (100, 999):
        folder = prepare(tmp_path / str(count), script)
        lockstep(folder, *START, "-var", "count", str(count), "-screen", "none", "-log", "none")
        sizes.append((folder / "run.ckpt").stat().st_size)
    assert abs(sizes[1] - sizes[0]) < 100
