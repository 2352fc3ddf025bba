// Restart files of version 2 must open in every later release.
#include <random>

#include "lockstep/io/section_file.hpp"
#include "lockstep/io/system_sections.hpp"
#include "lockstep/numerics/error.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

class RestartsOfVersion2 : public InScratchFolder {};

struct KeptRestart {
  std::string path;
  std::string script;  ///< after which it was written, in double precision
};

const KeptRestart kKeptChain{LOCKSTEP_SOURCE_DIR "/tests/script/data/version_2.restart", R"(
atom_style full
lattice sc 0.6
region cell prism 0 6 0 5 0 5 1 -2 0.5
region row block 1.5 4.5 1.5 3.5 1.5 2.5
create_box 1 cell bond/types 1 dihedral/types 2 improper/types 3
create_atoms 1 region row
mass 1 1
set atom 1*3 charge 0.5
displace_atoms all random 0.1 0.1 0.3 7
velocity all create 1 11
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
bond_style harmonic
bond_coeff 1 50 1.2
dihedral_style hybrid harmonic opls
dihedral_coeff 1 harmonic 3 -1 2
dihedral_coeff 2 opls 1 2 3 4
improper_style harmonic
improper_coeff * 5 20
special_bonds lj 0 0.25 0.5 coul 0.1 0.2 0.3 dihedral yes
create_bonds single/bond 1 1 2
create_bonds single/bond 1 2 5
create_bonds single/bond 1 5 6
create_bonds single/dihedral 1 1 2 5 6
create_bonds single/dihedral 2 4 1 2 5
create_bonds single/dihedral 2 2 3 6 5
create_bonds single/improper 3 2 1 5 3
create_bonds single/improper 2 5 4 2 6
group resting id 2 3 5 6
delete_bonds resting dihedral 2
delete_bonds all improper 2
fix move all nve
run 3
)"};

const KeptRestart kKeptSpheres{LOCKSTEP_SOURCE_DIR "/tests/script/data/version_2_spheres.restart", R"(
atom_style sphere
lattice sc 0.6
region cell block 0 2 0 2 0 2
create_box 2 cell
create_atoms 1 box
set atom 1*3 type 2 diameter 3 mass 7
set atom 2 diameter 0.25
velocity all create 1 11
pair_style lj/cut 2.5
pair_coeff * * 1 1
fix move all nve
run 3
)"};

TEST_F(RestartsOfVersion2, GoOnWhereTheyStopped) {
  const std::string rest = R"(
thermo_style custom step pe ke edihed eimp pxy xy xz yz dihedrals impropers
thermo_modify format float %.15g
log rows
run 5
)";
  const auto rows_after = [&](const std::string& start, bool are_spheres) {
    const std::string more = are_spheres ? "compute size all property/atom diameter\nvariable v atom id*c_size\n"
                                           "compute sum all reduce sum v_v\nprint $(c_sum)"
                                         : "delete_bonds all multi undo\nrun 0";
    screen_of(start + rest + more);
    return numeric_rows(read_file("rows"));
  };
  for (const KeptRestart* const kept : {&kKeptChain, &kKeptSpheres}) {
    const Table resumed = rows_after("read_restart " + kept->path + "\nfix move all nve", kept == &kKeptSpheres);
    expect_near(resumed, rows_after(kept->script, kept == &kKeptSpheres), 1e-9);
    EXPECT_EQ(resumed.size(), 3);
  }
  const ForceField forces = io::get_system(io::read_sections(kKeptChain.path)).force_field;
  EXPECT_EQ(forces.coulomb_weights, (std::array{0.1, 0.2, 0.3}));
  EXPECT_TRUE(forces.special_needs_dihedral);
}

/// The checksum is right here, so each section must defend itself.
TEST_F(RestartsOfVersion2, NoContentsCrashTheReader) {
  std::mt19937 random(5);
  for (const KeptRestart* const kept : {&kKeptChain, &kKeptSpheres}) {
    const io::Sections whole = io::read_sections(kept->path);
    int refused = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      io::Sections sections = whole;
      std::string& bytes = std::next(sections.begin(), static_cast<int>(random() % sections.size()))->second;
      bytes[random() % bytes.size()] = static_cast<char>(random());
      try {
        const System system = io::get_system(sections);
        for (const Atom& atom : system.atoms) ASSERT_TRUE(atom.sphere == 0 || atom.sphere < system.spheres.size());
        for (const Dihedral& link : system.impropers) ASSERT_TRUE(find_atom(system.atoms, link.fourth));
      } catch (const Error&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 100);
  }
}

}  // namespace
}  // namespace lockstep::test
