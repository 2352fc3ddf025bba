// What the commands that build a system promise, whatever `lmp` does.
#include <cmath>
#include <random>
#include <set>

#include "lockstep/model/delete_atoms.hpp"
#include "lockstep/model/matrix3.hpp"
#include "lockstep/model/near_pairs.hpp"
#include "lockstep/model/setup_random.hpp"
#include "lockstep/numerics/error.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

class BuildingRules : public InScratchFolder {};

const std::string kGas = R"(
region cell block 0 6 0 7 0 8
create_box 2 cell
create_atoms 1 random 200 5 NULL
mass * 1
velocity all create 1 3
group some id 1:200:3
)";

System system_after(const std::string& script) {
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text(script);
  return interpreter.simulation().system();
}

using Pairs = std::set<std::pair<std::size_t, std::size_t>>;

Pairs pairs_within(const System& system, double distance) {
  Pairs pairs;
  for (std::size_t j = 0; j < system.atoms.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      const Vec3<double> d = system.box.separation(system.atoms[i].position, system.atoms[j].position);
      if (dot(d, d) < distance * distance) pairs.emplace(i, j);
    }
  }
  return pairs;
}

TEST_F(BuildingRules, NearPairsRespectOpenAxes) {
  std::mt19937 random(17);
  for (const char* faces : {"p p p", "f p s", "m f f"}) {
    System system = system_after("boundary " + std::string(faces) + kGas + "displace_atoms some move 0 0.5 1");
    for (int trial = 0; trial < 5; ++trial) {
      const double distance = std::uniform_real_distribution(0.3, 4.0)(random);
      Pairs found;
      for_each_near_pair(system.box, system.atoms, distance, [&](auto i, auto j, double) { found.emplace(i, j); });
      EXPECT_EQ(found, pairs_within(system, distance)) << faces << ", " << distance;
    }
  }
}

TEST_F(BuildingRules, NoOverlapIsLeftOrMade) {
  EXPECT_FALSE(pairs_within(system_after(kGas), 0.8).empty());
  const System thinned = system_after(kGas + "delete_atoms overlap 0.8 all all");
  EXPECT_GT(thinned.atoms.size(), 80);
  EXPECT_TRUE(pairs_within(thinned, 0.8).empty());
  const System spaced = system_after(replaced(kGas, "NULL", "NULL overlap 0.8"));
  EXPECT_EQ(spaced.atoms.size(), 200);
  EXPECT_TRUE(pairs_within(spaced, 0.8).empty());
  EXPECT_TRUE(contains(screen_of(kGas + "create_atoms 2 random 50 1 NULL overlap 3 maxtry 5"), "only 0 of the 50"));
}

TEST_F(BuildingRules, BondedAtomsOverlapUnlessBothWeightsAreZero) {
  const std::string dimer = R"(
atom_style bond
region cell block 0 6 0 7 0 8
create_box 1 cell bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
create_atoms 1 single 1 1 1
create_atoms 1 single 2 1 1
mass 1 1
bond_style zero
bond_coeff *
create_bonds single/bond 1 1 2
)";
  const std::string thinning = "delete_atoms overlap 1.5 all all bond yes";
  EXPECT_EQ(system_after(dimer + thinning).atoms.size(), 2);
  EXPECT_EQ(system_after(dimer + "special_bonds coul 1 1 1\n" + thinning).atoms.size(), 1);
}

TEST_F(BuildingRules, SubsetsHaveExactlyTheirSize) {
  std::mt19937 random(23);
  for (std::int32_t seed = 1; seed < 60; ++seed) {
    const std::size_t count = random() % 300;
    const std::size_t wanted = seed % 10 == 0 ? count : random() % (count + 1);
    const std::vector<std::size_t> subset = random_subset(count, wanted, seed);
    EXPECT_EQ(std::set(subset.begin(), subset.end()).size(), wanted);
    EXPECT_TRUE(subset.empty() || subset.back() < count);
  }
  EXPECT_EQ(system_after(kGas + "delete_atoms random fraction 0.25 yes all NULL 4").atoms.size(), 150);
  EXPECT_EQ(system_after(kGas + "delete_atoms random count 99 no some NULL 4").atoms.size(), 133);
}

TEST_F(BuildingRules, ColumnsFollowRenumberedAtoms) {
  System system = system_after(kGas);
  for (const Atom& atom : system.atoms) system.columns["x"].push_back(atom.position[0]);
  std::vector<bool> is_deleted(system.atoms.size());
  for (std::size_t index = 0; index < is_deleted.size(); index += 7) is_deleted[index] = true;
  delete_atoms(system, is_deleted, NewIds::last_fill_gaps);
  ASSERT_EQ(system.atoms.size(), 171);
  for (std::size_t index = 0; index < system.atoms.size(); ++index) {
    EXPECT_EQ(system.atoms[index].id, index + 1);
    EXPECT_EQ(system.atoms[index].position[0], system.columns["x"][index]);
  }
}

TEST_F(BuildingRules, DataFilesOfEveryStyleReadBackTheSame) {
  for (const std::string style : {"atomic", "charge", "bond", "angle", "molecular", "full"}) {
    const bool has_bonds = style != "atomic" && style != "charge";
    const bool has_angles = has_bonds && style != "bond";
    std::string start = "units real\nboundary p f p\natom_style " + style + "\npair_style lj/cut 2\n";
    std::string types = "create_box 2 cell";
    std::string rest = "pair_coeff * * 0.1 0.7\ndisplace_atoms all move 9.1 0 -20\nvariable q atom x/7\n";
    if (style == "charge" || style == "full") rest += "set group all charge v_q\n";
    if (has_bonds) {
      start += "bond_style harmonic\n";
      types += " bond/types 1";
      rest += "set group some mol 4\ncreate_bonds many all all 1 0 0.7\nbond_coeff 1 3 0.1\n";
    }
    if (has_angles) {
      start += "angle_style harmonic\n";
      types += " angle/types 1";
      rest += "create_bonds single/angle 1 5 3 9\nangle_coeff 1 0.3 109.47\n";
    }
    const System built =
        system_after(start + replaced(kGas, "create_box 2 cell", types) + rest + "write_data a pair ij");
    const System read = system_after(start + "read_data a\nwrite_data b pair ij");
    EXPECT_EQ(state_hash(read), state_hash(built)) << style;
    EXPECT_EQ(read.atoms.back().charge, built.atoms.back().charge);
    EXPECT_EQ(read.force_field.angle.coefficients, built.force_field.angle.coefficients);
    EXPECT_EQ(read_file("a"), read_file("b"));
  }
}

TEST_F(BuildingRules, DeleteBondsTakesRangesOfTypes) {
  const std::string joined = "atom_style bond" + replaced(kGas, "2 cell", "2 cell bond/types 3") +
                             "create_bonds single/bond 1 1 2\ncreate_bonds single/bond 2 2 3\n"
                             "create_bonds single/bond 3 3 4\ndelete_bonds all bond ";
  for (const auto& [range, left] : {std::pair{"0", 3}, {"0*1", 2}, {"2*", 1}, {"*", 0}}) {
    EXPECT_EQ(system_after(joined + range).bonds.size(), left) << range;
  }
}

TEST_F(BuildingRules, AFaultSaysWhyAndChangesNothing) {
  write_file("more", "title\n\n1 atoms\n1 atom types\n0 9 xlo xhi\n\nAtoms\n\n7 1 1 0 0\n");
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text("boundary p f p" + kGas +
                       "group one id 1\nfix m some nve\ncompute t one temp\nvariable h atom id/2");
  const System before = interpreter.simulation().system();
  for (const auto& [command, message] : std::vector<std::pair<const char*, const char*>>{
           {"region r sphere 0 0 0 v_h", "`v_h`, is not supported"},
           {"region r sphere 0 0 0 1 move v_h NULL NULL", "`move` is not a supported"},
           {"region r plane 0 0 0 0 0 0", "length above 0"},
           {"region r union 2 cell none", "no region `none`"},
           {"group some delete", "put `unfix m` first"},
           {"group one delete", "put `uncompute t` first"},
           {"group all clear", "cannot be cleared"},
           {"set group all type v_h", "not 0.5"},
           {"set group all charge 1", "atom_style charge"},
           {"set group all image 0 1 0", "not periodic"},
           {"set group all x 1e30", "too far"},
           {"set group one type/subset 2 5 1", "only 1 to choose 5"},
           {"velocity one create 1 1", "fewer than two"},
           {"velocity all scale 1 bias yes", "needs `temp`"},
           {"displace_atoms all move 1e30 0 0", "too far"},
           {"change_box all x scale 2 remap y final 3 1", "above 0"},
           {"change_box all x volume", "must follow"},
           {"change_box all xy final 1", "`change_box all triclinic` first"},
           {"change_box all boundary pf p p", "`pf` is not a supported"},
           {"delete_bonds all multi", "atom_style bond"},
           {"create_atoms 1 box var h", "go together"},
           {"read_data more", "`add append`"},
           {"read_data more add merge", "more:9: there is an atom 7 already"},
           {"read_data more add append offset 2 0 0 0 0", "needs 3 atom types"},
       }) {
    try {
      interpreter.run_text(command);
      ADD_FAILURE() << command;
    } catch (const Error& error) {
      EXPECT_TRUE(contains(error.what(), message));
    }
    EXPECT_EQ(state_hash(interpreter.simulation().system()), state_hash(before)) << command;
    EXPECT_EQ(interpreter.simulation().system().box.hi, before.box.hi) << command;
  }
}

TEST_F(BuildingRules, AbsurdSizesAndForeignFilesAreRefusedAtOnce) {
  EXPECT_TRUE(contains(error_of("atom_style bond\nlattice sc 1\nregion r block 0 40 0 40 0 40\n"
                                "create_box 1 r bond/types 1\ncreate_atoms 1 box\ncreate_bonds many all all 1 0 100"),
                       "give a shorter one"));
  EXPECT_TRUE(contains(error_of("region r1 sphere 0 0 0 1\nvariable i loop 40\nlabel a\n"
                                "region r$(v_i+1) union 2 r$i r$i\nnext i\njump SELF a"),
                       "at most"));
  const std::string data = "title\n\n1 atoms\n1 atom types\n0 dihedrals\n\nAtoms\n\n1 1 1 0 0.7 0 0\n";
  write_file("data", replaced(data, "0 dihedrals", "2 ellipsoids"));
  EXPECT_TRUE(contains(error_of("atom_style full\nread_data data"), "data:5: ellipsoids are not supported"));
  write_file("data", data);
  EXPECT_TRUE(contains(error_of("atom_style full\nboundary f p p\nread_data data"), "data:9: this atom lies beyond"));
  EXPECT_TRUE(contains(error_of("dimension 2\nboundary p p f" + kGas), "must be `p`"));
}

TEST_P(SameBits, EditsBetweenRuns) {
  expect_bits_of_reference(kLiquid + R"(
    fix move all nve
    run 10
    region hole sphere 2 2 2 1
    delete_atoms region hole
    displace_atoms all random 0.01 0.01 0.01 5
    change_box all x scale 1.05 y volume remap
    run 10
    change_box all boundary p s p
    velocity all scale 0.5
    run 10
  )");
}

}  // namespace
}  // namespace lockstep::test
