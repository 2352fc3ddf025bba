"""Scripts that between them use every fix, compute, variable style and output format, and write all that these find."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Case:
    script: str
    files: dict = field(default_factory=dict)
    flags: tuple = ()


def crystal(cells=(4, 4, 4), boundary="p p p", headroom=0):
    """Two kinds of atoms. From 1,024 on, a second thread has work."""
    x, y, z = cells
    return f"""boundary {boundary}
lattice fcc 0.8
region cell block 0 {x} 0 {y} {-1 if headroom else 0} {z + headroom}
create_box 2 cell
region filled block INF INF INF INF -0.1 {z - 0.4}
region half block 1.1 INF INF INF INF INF
create_atoms 1 region filled basis 2 2
mass 1 1.0
mass 2 2.5
velocity all create 1.3 4711 loop geom
pair_style lj/cut 2.0
pair_coeff * * 1.0 1.0
group heavy type 2
group light subtract all heavy
variable rising equal ramp(0.5,1.5)
variable wave equal 0.3*sin(step/7)
variable centre equal -0.02*xcm(heavy,z)
variable field atom 0.4*sin(x)*mass+v_wave*exp(-z*z)
"""


def shown(columns="", every=9):
    """Thermo output with every digit, and a trajectory."""
    return f"""thermo_style custom step elapsed time atoms temp pe press pxz vol density econserve hash {columns}
thermo_modify format float %.17g
thermo {every}
dump path all custom 11 path.dump id type x y z ix vx fz
dump_modify path format float %.17g
"""


def slices(count):
    """Groups s0, s1, ... that share the atoms out."""
    return "".join(f"group s{index} id {index + 1}:100000:{count}\n" for index in range(count))


END = "write_restart end.restart\nwrite_data end.data\n"
EXACT = 'format " %.17g"'

AVERAGED = "f_running[2] f_window[1] f_shape[6][2] f_layers[2][3] f_speeds[*] f_even[2][3] f_long[5][3] f_series[*]"
AVERAGES = f"""{crystal()}
fix move all nve
fix bath all langevin 1 2 0.5 7 zero yes tally yes
compute ke all ke/atom
compute kinetic all ke
compute msd all msd com yes
compute drift heavy msd average yes
compute vacf all vacf
compute moved all displace/atom
compute rdf all rdf 8 1 2
compute layers all chunk/atom bin/1d z lower 0.25 units reduced ids nfreq
compute first all chunk/atom bin/2d x lower 2 y center 2 ids once
compute shells all chunk/atom bin/sphere 2 2 2 0 2 3 compress yes discard yes nchunk once
compute kinds all chunk/atom type
compute where all com/chunk first
compute flow all vcm/chunk kinds
compute spread all msd/chunk first
compute size all gyration/chunk kinds
compute counts all property/chunk shells count id coord1
variable noise equal normal(0,1,77)
variable jitter atom random(0,1,78)
variable pair vector 2*c_vacf
run 7
fix running all ave/time 3 4 15 c_thermo_temp c_msd[*] c_drift[4] c_vacf[4] v_noise ave running file running.txt {EXACT}
fix window all ave/time 2 3 8 c_kinetic f_bath ave window 4 off 2 start 30 append window.txt {EXACT}
fix shape all ave/time 5 3 20 c_rdf[*] mode vector ave running overwrite file rdf.txt {EXACT}
fix chunks all ave/time 4 4 16 c_where[*] c_spread[*] mode vector file chunks.txt {EXACT}
fix sizes all ave/time 4 4 16 c_flow[1] c_size mode vector file sizes.txt {EXACT}
fix filling all ave/time 4 4 16 c_counts[*] mode vector file filling.txt {EXACT}
fix layers all ave/chunk 3 6 18 layers vx temp density/mass v_jitter file layers.txt {EXACT}
fix shells all ave/chunk 2 4 10 shells c_ke norm sample ave window 3 file shells.txt {EXACT}
fix speeds all ave/histo 3 4 12 -2 2 9 vx vy mode vector ave window 3 beyond extra file speeds.txt
fix weights all ave/histo/weight 2 5 14 0 7 6 x c_ke mode vector ave running overwrite file weights.txt
fix means all ave/atom 2 5 12 vx c_ke
fix start all store/state 0 xu c_ke com yes
fix lately all store/state 25 vz v_jitter
fix even all ave/correlate 2 6 20 c_thermo_press v_wave type full file even.txt
fix summed all ave/correlate 3 9 18 c_thermo_temp ave running overwrite file summed.txt
fix long all ave/correlate/long 2 26 c_thermo_press v_noise type auto/upper ncorr 5 nlen 4 file long.txt
fix ladder all ave/msd 2 22 points 4 levels 5 com yes file ladder.txt {EXACT}
fix rows all vector 6 c_thermo_temp v_noise nmax 12
fix series all vector 4 c_thermo_pe
run 9
variable halves vector 0.5*f_series
fix early all ave/time 5 2 10 f_series[*] v_halves[*] file early.txt {EXACT}
fix idle all balance 10 0.9 shift x 5 1.1
variable integral equal trap(f_series)+slope(f_rows[1])+sum(f_rows[2])
variable soon equal logfreq(4,3,4)
fix note all print 13 "$(step) ${{integral}} $(v_pair[4]:%.17g)" file note.txt screen no
fix sparse all print v_soon "$(step) $(hash)" append sparse.txt screen no
fix patient all halt 10 tlimit > 3000
{shown(AVERAGED)}
dump kept all custom 11 kept.dump id c_moved[4] f_means[*] f_start[*] f_lately[*] c_layers c_first c_shells
dump_modify kept format float %.17g
run 130 start 0 stop 300
run 110 start 0 stop 300
{END}"""

MEASURES = f"""{crystal((7, 7, 6))}
fix move all nvt temp 1.0 1.5 0.2 tchain 4
compute still all temp/com
compute part all temp/partial 1 0 1
compute right all temp/region half
compute ramp all temp/ramp vx 0 1 z 0 6
compute profile all temp/profile 1 0 0 z 3
compute light light temp
compute_modify light extra/dof 0
compute pairs all pe pair
compute press all pressure light
compute_modify press temp still
compute ke all ke/atom
compute pe all pe/atom
compute stress all stress/atom NULL virial
compute own all property/atom xu vz
compute flux all heat/flux ke pe stress
compute centre heavy com
compute size heavy gyration
compute fastest all reduce max c_ke c_own[2]
compute inside all reduce/region half sum c_pe
compute near all coord/atom cutoff 1.4
compute clusters heavy cluster/atom 1.5
compute across heavy group/group light
compute order heavy orientorder/atom degrees 1 6
compute waves heavy structure/factor 3 2
{
    shown(
        "c_still c_part c_right c_ramp c_profile c_light c_pairs c_press c_flux[1] c_centre[1] c_size c_fastest[*] "
        "c_inside c_across c_waves[3][4] f_move",
        15,
    )
}
dump local heavy custom 25 local.dump id c_near c_clusters c_order[1]
run 90
{END}"""

THERMOSTATS = f"""{crystal((7, 7, 6))}{slices(12)}
timestep 0.002
group plain union s0 s1 s2 s3 s4
fix plain plain nve
fix csvr s0 temp/csvr 1 2 0.1 5
fix rescale s1 temp/rescale 7 v_rising 1 0.01 0.5
fix berendsen s2 temp/berendsen 1 2 0.1
compute sideways s2 temp/partial 1 1 0
fix_modify berendsen temp sideways
fix bath s3 langevin v_rising 1 0.5 7 tally yes
fix still s4 momentum 6 linear 1 1 0 rescale
fix limit s5 nve/limit 0.003
fix chain s6 nvt temp 2 0.7 0.08 tloop 2 drag 0.3
fix gjf s7 gjf 1 1.5 0.5 11
fix walk s8 brownian 0.1 7 gamma_t 40 rng gaussian
fix wiggle s9 move wiggle 0.05 0.02 NULL 0.3 units box
variable shift equal 0.1*sin(elapsed/20)
fix steer s10 move variable v_shift NULL NULL v_wave v_field NULL
fix last s11 nve
fix place s11 recenter INIT NULL INIT
{shown("f_csvr f_rescale f_berendsen f_bath f_limit f_chain f_chain[2] f_place f_place[3]")}
run 80
unfix gjf
fix more s7 nve
fix gjf s7 langevin 1 1 0.5 3 gjf vhalf
run 80
{END}"""

FORCES = f"""{crystal(boundary="p p f", headroom=1)}{slices(4)}
fix move all nve
variable drag equal -0.5*vcm(heavy,x)*temp
variable kick equal random(-1,1,5)
variable floor equal ramp(-1.4,-1.1)
variable width equal 1+0.02*v_wave
fix set s0 setforce v_field NULL v_wave region half
fix add s1 addforce v_drag v_rising v_kick
fix pulse s1 addforce 0.7 0.1 0 every 3
fix_modify pulse energy yes virial yes
fix mean s2 aveforce v_wave NULL v_centre
fix fall all gravity v_rising chute 20
fix thick s3 viscous 0.6 scale 2 3.5
fix tether heavy spring tether 40 3 NULL 2.5 0.2
fix home s3 spring/self 12
fix low all wall/lj93 zlo -0.9 1.2 0.9 2.5
fix lift light wall/lj126 zlo v_floor v_rising 1 2 units box
fix lid all wall/harmonic zhi 4.9 8 1 2.5
fix mirror all wall/reflect zlo -0.05 zhi 3.58
region slab block INF INF INF INF -0.8 4.5
fix slab all wall/region slab lj93 1 1 2.5
fix dent all indent 5 sphere 0.2 3.9 v_rising 0.5
fix change all adapt 7 pair lj/cut sigma * * v_width pair lj/cut epsilon 2 2 v_rising scale yes reset yes
{shown("f_set[1] f_add[*] f_pulse f_mean[3] f_fall f_tether f_home f_low[1] f_lift f_lid f_slab f_dent")}
run 110
fix change all adapt 1 pair lj/cut epsilon 1 * v_rising
run 110
{END}"""

BOXES = f"""{crystal()}
change_box all triclinic
compute layers all chunk/atom bin/1d y lower 0.25 units reduced
fix layers all ave/chunk 5 4 20 layers vx density/number ave running file layers.txt {EXACT}
{shown("lx xy")}
fix box all box/relax tri 0 vmax 0.001
minimize 0 0 8 100
unfix box
fix box all npt temp 1 1.2 0.2 tri 1 2 1 nreset 25
run 60
unfix box
fix box all nph aniso 2 1 1 ptemp 1
run 60
unfix box
change_box all xy final 0 xz final 0 yz final 0 remap ortho
fix move all nve
fix box all press/berendsen iso 1 1 2
run 50
unfix box
variable stretch equal 0.02*sin(elapsed/9)
variable rate equal 0.02*cos(elapsed/9)/9/dt
fix box all deform 3 x erate 0.1 y volume z variable v_stretch v_rate units box
run 60
unfix move
change_box all triclinic
fix box all deform 1 xy erate 1.5 remap v
compute sheared all temp/deform
fix move all nvt/sllod temp 1 1 0.1
fix heat all ave/time 2 5 10 c_sheared file heat.txt {EXACT}
run 100
{END}"""

TRANSPORT = f"""{crystal((4, 4, 6))}
region hot block INF INF INF INF 0 1.5
region cold block INF INF INF INF 3 4.5
fix move all nve
fix in all heat 4 v_rising region hot
fix out all ehex 1 -1 region cold
fix energy all thermal/conductivity 7 z 6
fix momentum all viscosity 5 x z 6 swap 2
{shown("f_in f_out f_energy f_momentum")}
run 110
pair_style hybrid/overlay lj/cut 2.0 dpd/tstat 1 1.5 1.5 99
pair_coeff * * lj/cut 1 1
pair_coeff * * dpd/tstat 2
comm_modify vel yes
unfix in
unfix out
thermo_style custom step temp press hash f_energy f_momentum
thermo_modify format float %.17g
run 110
{END}"""

PARTICLES = f"""{crystal((4, 4, 2), "p p f", headroom=4)}
region sky block 0 4 0 4 3 4.5
region pit block 0 2 0 2 INF 1
group added empty
group right dynamic all region half every 7
variable fast atom vx>0.5
group fast dynamic light var fast every 10
fix move all nve
fix floor all wall/lj93 zlo EDGE 1 1 2.5
fix rain added deposit 18 2 9 4321 region sky near 1.1 gaussian 2 2 4 2 vz -3 -1 vx -1 1 id next rate 0.2
fix dry light evaporate 17 2 pit 55
fix push right addforce 0.3 0 0
fix cool fast viscous 0.5
compute msd all msd
compute moved all displace/atom
compute right right temp
fix means all ave/atom 3 4 12 vx
fix ladder light ave/msd 3 30 points 4 levels 4 file ladder.txt {EXACT}
variable height atom floor(z)
{shown("f_rain f_dry c_msd[4] c_right")}
thermo_modify lost ignore
dump changed all custom 8 changed.dump id z c_moved[4] f_means
dump_modify changed thresh v_height != LAST
group runner id 120
velocity runner set 0 0 14 units box
run 130
run 110
{END}"""

DIMER = """dimer

2 atoms
1 bonds

Coords

1 0 0 0
2 1 0 0

Types

1 1
2 1

Bonds

1 1 1 2
"""

GEL = f"""variable seed index 9
atom_style molecular
lattice sc 0.15
region cell block 0 5 0 5 0 5
create_box 2 cell bond/types 2 angle/types 1 extra/bond/per/atom 3 extra/angle/per/atom 4 extra/special/per/atom 20
molecule dimer dimer.mol
create_atoms 0 box mol dimer 17
mass * 1
pair_style soft 1.1
pair_coeff * * 15
bond_style harmonic
bond_coeff * 20 1
angle_style cosine
angle_coeff 1 1
special_bonds lj 0 1 1
velocity all create 1 5
fix move all nve
fix bath all langevin 1 1 1 ${{seed}}
fix join all bond/create 7 1 1 1.2 2 iparam 1 2 jparam 1 2 prob 0.5 3 atype 1
fix part all bond/break 11 2 1.15 prob 0.6 4
fix more all deposit 6 0 23 99 region cell mol dimer near 0.8
compute molecules all chunk/atom molecule limit 20 max
compute size all gyration/chunk molecules
fix size all ave/time 5 4 20 c_size mode vector file size.txt {EXACT}
{shown("bonds angles emol f_join[*] f_part[*] f_more")}
compute ends all property/local btype batom1 batom2
compute bonds all bond/local dist engpot
dump bonds all local 20 bonds.dump index c_ends[*] c_bonds[*]
dump gsd all gsd 15 gel.gsd
run 220
{END}"""

FLAT = f"""dimension 2
boundary p s p
lattice hex 0.85
region cell block 0 8 0 5 -0.1 0.1
create_box 1 cell
create_atoms 1 box
mass 1 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
velocity all create 0.4 3
fix move all nve
fix flat all enforce2d
compute order all hexorder/atom
compute rows all chunk/atom bin/1d y lower 1 nchunk once discard no
fix rows all ave/chunk 4 5 20 rows c_order[1] density/number file rows.txt {EXACT}
{shown("ly")}
run 300
{END}"""

FORMATS = f"""{crystal()}
fix move all nve
variable soon equal stagger(20,3)
variable odd equal step%3==1
dump atom all atom 7 atom.dump
dump_modify atom units yes time yes image yes
dump xyz heavy xyz 10 heavy.xyz
dump_modify xyz element Ar Kr every/time 0.032
dump frames all custom 9 frames/*.dump id x
dump_modify frames maxfiles 3 pad 5
dump uneven light custom 1 uneven.dump id vx
dump_modify uneven every v_soon first yes append yes skip v_odd delay 12
dump picture all image 25 picture.*.png type type size 24 24
dump_modify picture maxfiles 3
dump dcd all dcd 6 path.dcd
dump gsd all gsd 4 path.gsd
dump extxyz heavy extxyz 14 path.extxyz
dump gz all custom 8 path.dump.gz id x vx
dump zstd all atom 12 path.dump.zst
dump each heavy xyz 40 frames/*.xyz.gz
thermo_style yaml
restart 30 series.*.restart
restart 13 a.restart b.restart
thermo v_soon
run 100
undump xyz
undump dcd
undump gsd
write_data half.data.zst
reset_timestep 0
run 60
{END}"""

MOVIE = f"""{crystal((3, 3, 3))}
fix move all nve
dump film all movie 10 film.mp4 vx type size 24 24
{shown()}
run 100
{END}"""

LANGUAGE = f"""variable round loop 2 pad
variable heat index 1.0 1.4 1.8 2.2 2.6 3.0 3.4
variable seed file seeds.txt
variable spare universe a b c d e f g
variable other uloop 7
variable part world only
variable name string liquid
variable home getenv KILL_CASE
variable level internal 3
variable dice equal random(0,1,321)
variable short format dice %.6f
variable clock timer
variable clock delete
shell putenv KILL_CASE=one
label again
clear
{crystal((3, 3, 3))}
variable pull atomfile pulls.txt
fix move all nve
{shown()}
variable inner loop 3
label inner
include part.in
next inner
jump SELF inner
shell mkdir round${{round}}
shell cd round${{round}}
log log.round
run 24 every 8 "print '$(step) ${{short}}' append parts.txt screen no" "velocity all scale ${{heat}}"
write_dump all custom last.dump id x y z
shell cd ..
log log.main append
undump path
shell mv path.dump round${{round}}
shell echo round ${{round}} ${{home}} >> programs.txt
shell putenv KILL_CASE=two
shell cp energy.in energy.${{round}}
shell rm energy.in
min_style fire
minimize 0 0 6 100
rerun round${{round}}/path.dump dump x y z
next round
jump SELF again
variable limit equal step>=250
fix stop all halt 5 v_limit == 1 error continue
fix note all print 3 "$(step) $(temp) ${{name}} ${{part}} ${{level}}" file note.txt screen no
run 10000
{END}"""

PART = """velocity all create ${heat} ${seed}
set group all vx v_pull
fix mean all ave/time 2 3 6 c_thermo_temp v_dice file mean.txt ave running
run 17
if "${inner} == 2" then "next pull" "shell mv mean.txt mean.${round}" else "print 'plain ${spare}' append plain.txt"
print "variable energy equal $(pe)" file energy.in
include energy.in
print "${round} ${inner} ${other} ${energy} ${short} ${home}" append results.txt
next heat seed spare other
"""

CASES = {
    "averages": Case(AVERAGES),
    "measures": Case(MEASURES),
    "thermostats": Case(THERMOSTATS),
    "forces": Case(FORCES),
    "boxes": Case(BOXES),
    "transport": Case(TRANSPORT),
    "particles": Case(PARTICLES),
    "gel": Case(GEL, {"dimer.mol": DIMER}),
    "flat": Case(FLAT, flags=("--precision", "double")),
    "formats": Case(
        FORMATS, {"uneven.dump": "an earlier run's frames\n", "frames/keep": ""}, ("--thermo-csv", "thermo.csv")
    ),
    "movie": Case(MOVIE),
    "language": Case(
        LANGUAGE,
        {
            "part.in": PART,
            "seeds.txt": "".join(f"{seed}\n" for seed in range(11, 19)),
            "pulls.txt": "2\n1 0.5\n7 -0.5\n1\n3 1.5\n",
            "plain.txt": "from an earlier run\n",
        },
        ("--allow-shell",),
    ),
}
