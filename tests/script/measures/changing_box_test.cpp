// The measurements in boxes that change at every step.

#include "measure_cases.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

using MovingBoxes = InScratchFolder;

/// It flips in the 5th step.
const std::string kShearedMixture = kMixture + R"(
change_box all triclinic xy final 3.3 remap units box
neigh_modify check no
fix shear all deform 1 xy vel 2.4 units box remap v
)";

const std::string kStretchedMixture = kMixture + "fix stretch all deform 1 x erate 0.3 z erate -0.2\n";

const std::string kSqueezedMixture = kLeaningMixture + "unfix move\nfix move all npt temp 1 1 0.5 aniso 5 5 1\n";

const std::string kAllMeasures =
    with_columns(kFlux + weighted_sums("all orientorder/atom degrees 2 4 6 cutoff 1.8", 2), "c_j[*] c_r[*]");

TEST_F(WithLmp, MeasuresInChangingBoxes) {
  // Within a run lmp takes the shares before `deform` changes the box, and at a flip it leaves velocities as they are.
  const std::string without_flip = replaced(kShearedMixture, "final 3.3", "final 1");
  expect_same_files({without_flip, kStretchedMixture, kSqueezedMixture},
                    "run 20 post no" + kAllMeasures + "log ${out}\nrun 0 post no\nlog none", 1e-9);
}

TEST_P(SameBits, MeasuresInChangingBoxes) {
  const std::string more = "compute sq all structure/factor 2 6 vectors 20\nfix m all ave/msd 1 8 points 2 levels 3\n";
  for (const std::string& system : {kShearedMixture, kStretchedMixture, kSqueezedMixture}) {
    expect_bits_of_reference(replaced(system + more + kAllMeasures, "step c_j", "step c_sq[2][4] f_m[4][5] c_j") +
                             "thermo 5\nrun 8\n");
  }
}

TEST_F(MovingBoxes, TheFluxIsTheSameAfterARestart) {
  const std::string box = "fix move all npt temp 1 1 0.5 aniso 5 5 1\n";
  const Table whole = numeric_rows(
      screen_of(kSqueezedMixture + kAllMeasures + "run 5\nwrite_restart half\nrun 5", on_cpu(Precision::mixed)));
  const Table rest =
      numeric_rows(screen_of("read_restart half\n" + box + kAllMeasures + "run 5", on_cpu(Precision::mixed)));
  expect_near(rest, {whole.end() - 2, whole.end()}, 0);
}

}  // namespace
}  // namespace lockstep::test
