// Measuring and running in tilted boxes.
#include <cmath>

#include "leaning.hpp"
#include "lockstep/io/section_file.hpp"
#include "lockstep/io/system_sections.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

TEST_F(TiltedBoxesAndLmp, ThermoKeywordsAndSearchesAgree) {
  const std::string shape =
      "print '$(xy) $(xz) $(yz) $(cella) $(cellb) $(cellc) $(cellalpha) $(cellbeta) $(cellgamma) "
      "$(vol) $(xlo) $(yhi) $(atoms) $(bonds)' file ${out}";
  expect_same_files(each_on_leaning({"", "create_bonds many all some 1 0.9 1.3", "delete_atoms overlap 0.95 some all"}),
                    shape, 1e-12);
}

TEST_F(TiltedBoxesAndLmp, BinsLeanWithTheBox) {
  std::vector<std::string> cases;
  for (const std::string bins : {"bin/1d x lower 0.2", "bin/2d y center 0.3 z upper 0.25",
                                 "bin/3d x lower 0.5 y lower 0.5 z 0.1 0.4 bound z 0.2 0.7"}) {
    cases.push_back(kLeaning + "compute c all chunk/atom " + bins + " units reduced\n");
  }
  expect_same_files(cases,
                    "fix a all ave/chunk 1 1 1 c vx density/number file ${out} format ' %.15g'\nrun 0 post no\nunfix a",
                    1e-12);
}

/// Tries every image of every pair.
double pairs_within(const System& system, double cutoff) {
  constexpr int kPeriods = 4;
  double pairs = 0;
  for (const Atom& a : system.atoms) {
    for (const Atom& b : system.atoms) {
      for (int image = 0; image < 9 * 9 * 9; ++image) {
        const Vec3<double> other =
            system.box.unwrapped(b.position, {image % 9 - kPeriods, image / 9 % 9 - kPeriods, image / 81 - kPeriods});
        const double apart = std::hypot(a.position[0] - other[0], a.position[1] - other[1], a.position[2] - other[2]);
        pairs += apart > 0 && apart < cutoff ? 1 : 0;
      }
    }
  }
  return pairs;
}

TEST_F(TiltedBoxes, SearchesFindEveryImageAtAnyTilt) {
  for (const std::string tilts : {"xy final 1 xz final -1 yz final 1", "xy final -5 xz final 2 yz final 3.5"}) {
    script::Interpreter interpreter(on_cpu());
    interpreter.run_text(
        "region cell block 0 4 0 3 0 3\ncreate_box 1 cell\ncreate_atoms 1 random 20 7 NULL\nmass 1 1\n"
        "change_box all triclinic " +
        tilts +
        " remap\npair_style zero 1\npair_coeff * *\n"
        "compute near all rdf 1 cutoff 2.2\nrun 0");
    EXPECT_EQ(std::round(20 * interpreter.evaluate("c_near[1][3]")),
              pairs_within(interpreter.simulation().system(), 2.2));
  }
}

/// Some atoms go to an image outside the box, as under `fix deform`.
void loosen(const std::string& path) {
  io::Sections sections = io::read_sections(path);
  System system = io::get_system(sections);
  system.box.is_loose = true;
  for (Atom& atom : system.atoms) {
    for (int axis = 0; axis < 3; ++axis) {
      if (system.box.upright(atom.position)[axis] > system.box.lo[axis] + 0.4) continue;
      Vec3<std::int32_t> period{};
      period[axis] = 1;
      atom.position = system.box.unwrapped(atom.position, period);
      --atom.image[axis];
    }
  }
  io::put_system(system, sections);
  io::write_sections(path, sections);
}

TEST_F(TiltedBoxes, AtomsOutsideALooseBoxStayThereAndAreMeasuredInside) {
  const std::string measuring = R"(
compute near all rdf 4 cutoff 1.8
compute layers all chunk/atom bin/3d x lower 0.25 y lower 0.25 z lower 0.25 units reduced
compute balls all chunk/atom bin/sphere 0.4 0.5 0.5 0 0.5 5 units reduced
variable weighted atom id*(c_layers+100*c_balls)
compute sum all reduce sum v_weighted
set group all type 1
create_bonds many all all 1 0 1.2
print '$(bonds) $(c_near[3][3]) $(c_near[4][3]) $(c_sum)'
write_dump all custom wrapped id x y z ix iy iz modify pbc yes format float %.17g
)";
  const std::string outside = "variable beyond atom z>zhi\ncompute out all reduce sum v_beyond\nprint $(c_out)";
  for (const std::string tilts : {"", "change_box all xy final 0 xz final 0 yz final 0 remap ortho\n"}) {
    screen_of(kLeaning + tilts + "write_restart r");
    const Table tight = numeric_rows(screen_of("read_restart r" + measuring + outside));
    const Table places = numeric_rows(read_file("wrapped"));
    loosen("r");
    const Table loose = numeric_rows(screen_of("read_restart r" + measuring + outside));
    EXPECT_EQ(loose.at(0), tight.at(0));
    EXPECT_EQ(tight.at(1).at(0), 0);
    EXPECT_GT(loose.at(1).at(0), 0);
    expect_near(numeric_rows(read_file("wrapped")), places, 1e-13);
  }
}

TEST_P(SameBits, MeasurementsInATiltedBox) {
  const std::string measuring = R"(
compute near all rdf 4 cutoff 2.9
compute share all pe/atom
compute layers all chunk/atom bin/2d x lower 0.25 y lower 0.25 units reduced
variable weighted atom c_share*c_layers
compute sum all reduce sum v_weighted
thermo_style custom step pe c_near[2][3] c_near[4][3] c_sum
thermo_modify format float %.17g
run 0
)";
  screen_of(kLeaning + "create_bonds many some some 1 0 1.1\nwrite_restart r", on_cpu(GetParam().options.precision));
  expect_bits_of_reference("read_restart r" + measuring);
  loosen("r");
  expect_bits_of_reference("read_restart r" + measuring);
}

const std::string kLeaningInMotion = R"(
fix move all nve
compute far all msd
thermo_style custom step pe ke press pxy pxz pyz ebond c_far[4]
thermo_modify format float %.17g
)";

const std::string kInAPrism = R"(
lattice fcc 0.8
region cell block -2 6 -2 6 -2 6
create_box 1 cell
region inner prism 0.4 2.6 0.4 2.6 0.4 2.6 0.7 -0.5 0.6
region vessel prism -0.2 3.2 -0.1 3.1 0 3 1 -0.7 0.8
create_atoms 1 region inner
mass 1 1
velocity all create 1 5 loop geom
fix move all nve
fix wall all wall/region vessel lj93 1 1 2.5
pair_style lj/cut 2
pair_coeff 1 1 1 1
neigh_modify every 1 delay 0 check yes
thermo_style custom step pe ke pxy
thermo_modify format float %.17g
)";

/// With bonds; with tilts beyond the box's length; with open faces; in two dimensions; in a prism with walls.
std::vector<std::string> leaning_runs() {
  std::vector<std::string> cases = each_on_leaning({
      "create_bonds many all some 1 0 1.1",
      "change_box all xy final 4.9 xz final -7.8 yz final 3.6",
      "change_box all y delta -3 3 boundary p f p",
  });
  cases.push_back(replaced(replaced(replaced("dimension 2" + kLeaning, "fcc", "hex"), "0 3 0.5 3.5", "0 13 -0.5 0.5"),
                           " xz final -0.7 yz final 0.6", ""));
  cases.back() = replaced(replaced(cases.back(), "0.07 17", "0 17"), "image 1 -2 3", "image 1 -2 0");
  for (std::string& text : cases) text = "box tilt large\n" + text + kLeaningInMotion;
  cases.push_back(kInAPrism);
  return cases;
}

TEST_F(TiltedBoxesAndLmp, RunsAgree) { expect_same_runs(leaning_runs()); }

TEST_P(SameBits, RunsInATiltedBox) {
  for (const std::string& start : leaning_runs()) expect_bits_of_reference(start + "run 30");
  const std::string start = leaning_runs().front();
  EXPECT_EQ(hash_after(start + "run 11\nwrite_restart r\nclear\nread_restart r\nfix move all nve\nrun 19",
                       GetParam().options),
            hash_after(start + "run 30", GetParam().options));
}

TEST_F(TiltedBoxes, AnAtomIsLostAtTheSlantedFace) {
  const std::string flight = R"(
boundary f p p
region cell prism 0 6 0 6 0 6 3 0 0
create_box 1 cell
create_atoms 1 single 3.0025 4 1
mass 1 1
velocity all set -1 0 0
fix move all nve
run 300
)";
  EXPECT_TRUE(contains(error_of(flight), "atom 1 is lost at step 201"));
  EXPECT_TRUE(contains(error_of(flight), "the fixed face xlo"));
}

}  // namespace
}  // namespace lockstep::test
