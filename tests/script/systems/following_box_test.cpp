// What reads the box must follow it while a fix changes it.
#include "leaning.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

const std::string kPressed = "fix move all npt temp 1 1 0.5 iso 8 8 0.5\n";
const std::string kUpright = "change_box all xy final 0 xz final 0 yz final 0 remap\nchange_box all ortho\n";
const std::string kSheared = "fix move all nve\nfix shear all deform 1 xy erate 1.5 y scale 1.05 remap x\n";

const std::string kLayers = R"(
compute c all chunk/atom bin/1d y center 1.1 units box
fix mean all ave/chunk 2 3 10 c density/number
)";

const std::string kFollowed = R"(
thermo_style custom step pe ke lx xy v_read
thermo_modify format float %.17g
)";

std::vector<std::string> followers() {
  const std::string pull = R"(
variable pull atom vx*ylo/ly+xy/ly+vol/1000+cellgamma/90
fix pull some addforce v_pull 0 0
variable read equal xcm(some,x)
)";
  const std::string ball = "fix ball all indent 10 sphere -0.7 0.1 0.6 0.8\nvariable read equal f_ball\n";
  const std::string centre = "fix hold all recenter 0.4 0.5 NULL units fraction\nvariable read equal xcm(all,x)\n";
  const std::string pairs =
      "compute near all rdf 4\nfix mean all ave/time 10 1 10 c_near[*] mode vector\nvariable read equal "
      "f_mean[3][2]\n";
  const std::string unwrapped = "set group all image 0 0 0\n";
  std::vector<std::string> cases{"fix move all nve\n" + ball,
                                 kPressed + ball,
                                 kSheared + ball,
                                 kUpright + kPressed + ball,
                                 unwrapped + "fix move all nve\n" + centre,
                                 unwrapped + kPressed + centre,
                                 kPressed + pairs,
                                 kPressed + pull,
                                 kSheared + pull};
  for (const std::string norm : {"all", "sample"}) {
    cases.push_back(kUpright + kPressed + "compute c all chunk/atom bin/1d y lower 0.25 units reduced\n" +
                    "fix mean all ave/chunk 2 3 10 c vx density/number norm " + norm +
                    "\nvariable read equal f_mean[2][1]+f_mean[2][3]+f_mean[3][4]\n");
  }
  cases.push_back(kUpright + kPressed + kLayers + "variable read equal f_mean[2][1]+f_mean[2][2]\n");
  for (std::string& text : cases) text = kLeaning + text + kFollowed;
  return cases;
}

TEST_F(TiltedBoxesAndLmp, FixesKeywordsAndBinsFollowABoxThatMoves) { expect_same_runs(followers()); }

/// `lmp` keeps the cross-section that the box had when the layers were laid out.
TEST_F(TiltedBoxes, TheDensityOfALayerTakesThePresentCrossSection) {
  const std::string report = "run 20\nprint '$(f_mean[3][3]) $(f_mean[3][2]/(1.1*lx*lz)) $(lx)'";
  const std::vector<double> row = numeric_rows(screen_of(kLeaning + kUpright + kPressed + kLayers + report)).back();
  EXPECT_NEAR(row.at(0), row.at(1), 1e-14);
  EXPECT_GT(row.at(0), 0.5);
  EXPECT_LT(row.at(2), 6.6);
}

TEST_P(SameBits, FixesThatFollowABox) {
  const std::vector<std::string> cases = followers();
  for (const int index : {2, 5, 6, 8, 9}) expect_bits_of_reference(cases[index] + "thermo 10\nrun 20");
  EXPECT_EQ(hash_after(cases[5] + "run 10\nrun 10", GetParam().options),
            hash_after(cases[5] + "run 20", GetParam().options));
}

}  // namespace
}  // namespace lockstep::test
