#pragma once

// One small script for each fix and keyword. Both lmp and the reference back end are asked about them.

#include <string>
#include <vector>

namespace lockstep::test {

struct FixCase {
  std::string commands;
  std::string columns = {};  ///< of thermo output
};

/// About 200 atoms of two masses, away from the faces along z.
inline std::string slab(const std::string& boundary = "p p f") {
  return "boundary " + boundary + R"(
lattice fcc 0.8
region cell block 0 4 0 4 -1 4
create_box 2 cell
region filled block INF INF INF INF -0.1 2.6
region half block 1.1 INF INF INF INF INF
create_atoms 1 region filled basis 2 2
mass 1 1.0
mass 2 2.5
velocity all create 1.3 4711 loop geom
displace_atoms all random 0.04 0.04 0.04 91
pair_style lj/cut 2.2
pair_coeff * * 1.0 1.0
neigh_modify every 1 delay 0 check no
group heavy type 2
group light subtract all heavy
variable rising equal ramp(0.5,1.5)
variable wave equal 0.3*sin(step/7)
variable centre equal -0.2*xcm(heavy,z)
variable field atom 0.4*sin(x)*mass+v_wave*exp(-z*z)
)";
}

inline std::string ending(const FixCase& one) {
  return one.commands + "\nthermo_style custom step temp pe press pxz vol " + one.columns +
         "\nthermo_modify format float %.17g\nthermo 10\n";
}

inline const std::string kMoving = "fix move all nve\nfix f ";
inline const std::string kThree = "f_f[1] f_f[2] f_f[3]";
inline const std::string kFour = "f_f " + kThree;
inline const std::string kCounted = "\nfix_modify f energy yes";
inline const std::string kBothCounted = kCounted + " virial yes";

inline const std::vector<FixCase> kIntegratorCases{
    {"fix f all nve/limit 0.008", "f_f"},
    {"fix f all nvt temp 1.0 1.0 0.1", "f_f f_f[1] f_f[3] f_f[4] f_f[6] f_f[7] f_f[9] f_f[10] f_f[12]"},
    {"fix f all nvt temp 2.0 0.7 0.08 tchain 1", "f_f"},
    {"fix f heavy nvt temp 0.5 0.9 0.1 tchain 5 tloop 3 drag 0.7\nfix g light nve", "f_f c_f_temp"},
    {"compute t all temp/partial 1 0 1\nfix f all nvt temp 1.0 1.0 0.1\nfix_modify f temp t", "f_f c_t"},
    {"velocity all set 1 0 0 sum yes\ncompute t all temp/com\nfix f all nvt temp 1 1 0.1\nfix_modify f temp t", "f_f"},
    {"fix move light nve\nfix f heavy move linear 0.3 NULL -0.1"},
    {"fix move light nve\nfix f heavy move wiggle 0.05 0.02 NULL 0.3 units box"},
    {"fix move light nve\nfix f heavy move rotate 2 2 1 0.1 0.2 1 90"},
    {"variable d equal 0.1*sin(step/20)\nvariable s atom 0.1*z\nfix move light nve\nfix f heavy move variable v_d NULL "
     "NULL v_wave v_s NULL"},
};

inline const std::vector<FixCase> kThermostatCases{
    {kMoving + "all temp/berendsen 1.0 2.0 0.1", "f_f"},
    {kMoving + "heavy temp/berendsen v_rising 1 0.05", "f_f"},
    {kMoving + "all temp/rescale 2 v_rising 1 0.01 0.5", "f_f"},
    {"compute t all temp/region half\n" + kMoving + "all temp/rescale 5 2 2 0.01 0.9\nfix_modify f temp t", "f_f"},
    {"compute t light temp\ncompute_modify t extra/dof 0\n" + kMoving +
     "light temp/rescale 5 2 2 0 1\nfix_modify f temp t"},
    {kMoving + "heavy momentum 3 linear 1 0 1 rescale"},
    {kMoving + "heavy momentum 7 linear 1 1 1 angular"},
    {kMoving + "heavy momentum 2 angular rescale"},
    {"velocity heavy set 0.5 0.2 0.3 sum yes\n" + kMoving + "heavy recenter INIT NULL 1.3", kFour},
    {kMoving + "all recenter -0.3 0 NULL"},
    {"velocity all set 0.5 0.2 0.3 sum yes\n" + kMoving + "heavy recenter 0.5 INIT INIT shift all units fraction",
     kFour},
};

inline const std::vector<FixCase> kForceCases{
    {kMoving + "heavy setforce 0.5 NULL v_wave", kThree},
    {kMoving + "heavy setforce v_field 0 NULL region half", kThree},
    {kMoving + "heavy aveforce v_wave NULL v_centre", kThree},
    {kMoving + "heavy aveforce 1 -2 NULL region half", kThree},
    {kMoving + "heavy addforce 0.7 0 -0.2" + kBothCounted, kFour},
    {kMoving + "all addforce 0.7 0.1 0 region half every 2", kFour},
    {"variable e atom 0.1*z\n" + kMoving + "all addforce v_field v_rising v_centre energy v_e" + kCounted, kFour},
    {kMoving + "all gravity 0.4 vector 1 2 -2" + kCounted, "f_f"},
    {kMoving + "heavy gravity v_rising chute 20", "f_f"},
    {kMoving + "heavy gravity 0.5 spherical 30 v_rising", "f_f"},
    {kMoving + "all adapt 1 pair lj/cut epsilon 1 * v_rising", "epair"},
    {"variable s equal 1+0.1*v_wave\n" + kMoving +
     "all adapt 7 pair lj/cut sigma * * v_s pair lj/cut epsilon 2 2 v_rising scale yes reset yes"},
    {"pair_modify tail yes\nvariable depth equal 0.8\n" + kMoving + "all adapt 0 pair lj/cut epsilon * * v_depth"},
    {"variable drag equal -0.5*vcm(heavy,x)*temp\n" + kMoving + "heavy addforce v_drag 0 0"},
    {kMoving + "all viscous 0.6"},
    {kMoving + "all viscous 0.6 scale 2 3.5"},
    {kMoving + "heavy spring tether 40 3 NULL 2.5 0.2" + kCounted, kFour + " f_f[4]"},
    {kMoving + "heavy spring couple light 25 0.1 0.2 0.3 1.5", kFour + " f_f[4]"},
    {kMoving + "heavy spring/self 12" + kCounted, "f_f"},
    {kMoving + "all spring/self 7 xz", "f_f"},
};

inline const std::vector<FixCase> kWallCases{
    {kMoving + "all wall/lj93 zlo -0.6 1.2 0.9 2.5 zhi EDGE 1 1 3" + kBothCounted, "f_f f_f[1] f_f[2]"},
    {"variable w equal ramp(-1.4,-1.1)\n" + kMoving + "light wall/lj126 zlo v_w v_rising 1 2 units box", "f_f f_f[1]"},
    {kMoving + "all wall/harmonic zhi 3 8 1 1.5" + kBothCounted, "f_f f_f[1]"},
    {"variable w equal ramp(2.58,2.52)\n" + kMoving + "all wall/reflect zlo -0.05 zhi v_w"},
    {kMoving + "all indent 5 sphere 0.2 3.9 3 1.1" + kCounted, kFour},
    {kMoving + "heavy indent 2 cylinder y 2 v_rising 2.5 side in units box", kFour},
    {kMoving + "all indent 3 plane z v_rising lo\nfix g all indent 4 plane z 2.2 hi", kFour + " f_g f_g[3]"},
};

inline const std::vector<FixCase> kRegionWallCases{
    {"region r block INF INF INF INF -0.6 3.2\n" + kMoving + "all wall/region r lj93 1 1 2.5" + kBothCounted, kFour},
    {"region r sphere 2 2 1 3.9\n" + kMoving + "all wall/region r harmonic 2 1 2" + kCounted, kFour},
    {"region r cylinder z 2 2 3.5 -0.7 3.3\n" + kMoving + "all wall/region r lj126 1 1 2" + kBothCounted, kFour},
    {"region r sphere 2 2 4 0.9 side out\n" + kMoving + "all wall/region r lj93 1 1 2.5", kFour},
    {"region r block 1 2 1 3 3.1 4 side out\n" + kMoving + "all wall/region r lj93 1 1 2.5", kFour},
    {"region r cylinder x 2 3.8 0.7 1 3 side out\n" + kMoving + "all wall/region r lj93 1 1 2.5", kFour},
    {"region a plane 0 0 -0.8 0.03 0 1\nregion b sphere 2 2 1 4.1\nregion r intersect 2 a b\n" + kMoving +
         "all wall/region r harmonic 2 1 2.5",
     kFour},
    {"region a sphere 1.6 2 3.9 0.8 side out\nregion b sphere 2.4 2 3.9 0.8 side out\nregion r intersect 2 a b\n" +
         kMoving + "all wall/region r lj93 1 1 2.5",
     kFour},
    {"region a sphere 2 2 1 3.9\nregion b cylinder z 2 2 3.6 -0.6 3.3\nregion r union 2 a b\n" + kMoving +
         "all wall/region r harmonic 2 1 2",
     kFour},
};

/// lmp draws other noise, so these are compared between back ends alone.
inline const std::vector<FixCase> kNoiseCases{
    {kMoving + "all langevin 1 2 0.5 7"},
    {kMoving + "all langevin 1 2 0.5 7 zero yes tally yes scale 2 3", "f_f"},
    {"variable t atom 1+0.1*x\ncompute t all temp/com\n" + kMoving + "light langevin v_t 1 0.5 7\nfix_modify f temp t"},
    {"compute t all temp/partial 0 1 0\n" + kMoving + "all langevin 1 1 0.5 7\nfix_modify f temp t"},
    {"timestep 0.0005\nfix f all brownian 1 7 gamma_t 2"},
    {"timestep 0.0005\nfix f all brownian 1 7 gamma_t 2 rng gaussian"},
};

}  // namespace lockstep::test
