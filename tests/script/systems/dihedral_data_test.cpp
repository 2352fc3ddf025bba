// Dihedrals and impropers in the commands and files that build a system.
#include <algorithm>
#include <array>

#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

class DihedralData : public InScratchFolder {};
class DihedralDataAndLmp : public WithLmp {};

/// A chain that crosses a face, and a branched molecule.
const std::string kTwistedData = R"(twisted

9 atoms
7 bonds
2 dihedrals
2 impropers
1 atom types
1 bond types
2 dihedral types
2 improper types
3 extra dihedral per atom
3 extra improper per atom

-3 3 xlo xhi
0 6 ylo yhi
0 6 zlo zhi

Masses

1 1

Atoms # molecular

1 1 1 1.6 1 2 0 0 0
2 1 1 2.5 1.3 2.1 0 0 0
3 1 1 -2.6 1.1 2.4 1 0 0
4 1 1 -2.2 2.0 2.6 1 0 0
5 1 1 -1.4 2.1 3.2 1 0 0
6 2 1 0 4 4 0 0 0
7 2 1 1 4 4.2 0 0 0
8 2 1 -0.5 4.8 4.3 0 0 0
9 2 1 -0.5 3.2 4.1 0 0 0

Bonds

1 1 1 2
2 1 2 3
3 1 3 4
4 1 4 5
5 1 6 7
6 1 6 8
7 1 6 9

Dihedrals

1 1 1 2 3 4
2 2 5 4 3 2

Impropers

1 2 6 7 8 9
2 1 3 2 4 5
)";

const std::string kTwistedStyles = R"(
atom_style molecular
pair_style zero 2.9
bond_style zero
)";

const std::string kTwisted = kTwistedStyles + R"(
read_data twisted extra/dihedral/types 1 extra/improper/types 2 extra/dihedral/per/atom 3 extra/improper/per/atom 3
pair_coeff * *
bond_coeff *
group head id 1:4 6
group tip id 1 7
)";

/// Sorted, each with its kind, its type and its atoms.
Table torsions_of(const System& system) {
  Table rows;
  for (const auto* const links : {&system.dihedrals, &system.impropers}) {
    for (const Dihedral& link : *links) {
      rows.push_back({links == &system.dihedrals ? 0.0 : 1.0, 1.0 * link.type, 1.0 * link.first, 1.0 * link.second,
                      1.0 * link.third, 1.0 * link.fourth});
    }
  }
  std::sort(rows.begin(), rows.end());
  rows.push_back({1.0 * system.dihedral_types, 1.0 * system.improper_types});
  return rows;
}

Table torsions_after(const std::string& script) {
  script::Interpreter interpreter(on_cpu());
  interpreter.run_text(script);
  return torsions_of(interpreter.simulation().system());
}

TEST_F(DihedralDataAndLmp, CommandsLeaveTheSameOnes) {
  write_file("twisted", kTwistedData);
  const std::vector<std::string> cases{
      "",
      "replicate 2 1 2",
      "create_bonds single/dihedral 3 9 6 7 8\ncreate_bonds single/improper 4 1 2 3 4 special no",
      "delete_atoms group tip bond yes",
      "read_data twisted add 20 5 shift 0 0 6\nreset_atom_ids",
      "delete_bonds all dihedral 2 remove",
      "delete_bonds tip improper 2 any remove",
      "delete_bonds head multi remove",
      "delete_bonds all multi\ndelete_bonds all multi undo",
      "set group head dihedral 3\nset mol 2 improper 4",
      "read_data twisted add append offset 0 0 0 1 2 shift 0 0 6",
  };
  std::string all;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    screen_of(kTwisted + cases[index] + "\nwrite_data ours");
    const std::string name = std::to_string(index);
    write_file("ours" + name, read_file("ours"));
    all += "clear" + kTwisted + cases[index] + "\nwrite_data theirs" + name + "\nclear" + kTwistedStyles +
           "read_data ours" + name + "\nwrite_data again" + name + "\n";
  }
  screen_of_lmp(all);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Table ours = torsions_after(kTwisted + cases[index]);
    for (const char* name : {"theirs", "again"})
      EXPECT_EQ(torsions_after(kTwistedStyles + "read_data " + name + std::to_string(index)), ours) << cases[index];
  }
}

TEST_F(DihedralData, ThoseThatAreOffStillCountAndReturnAfterARestart) {
  write_file("twisted", kTwistedData);
  const std::string off = kTwisted + "delete_bonds all dihedral 1\ndelete_bonds all improper *\n";
  EXPECT_EQ(torsions_after(off), (Table{{0, 2, 5, 4, 3, 2}, {3, 4}}));
  EXPECT_EQ(numeric_rows(screen_of(off + "write_restart r\nprint '$(dihedrals) $(impropers)'")), (Table{{2, 2}}));
  EXPECT_EQ(torsions_after("read_restart r\ndelete_bonds all multi undo"), torsions_after(kTwisted));
}

TEST_F(DihedralData, EachFaultNamesItsLine) {
  const std::vector<std::array<const char*, 3>> faults{
      {"2 2 5 4 3 2", "2 2 5 4 3 5", "twisted:47: a dihedral must join four different atoms"},
      {"2 2 5 4 3 2", "2 2 5 4 3", "twisted:47: a row here is `id type atom atom atom atom`"},
      {"2 2 5 4 3 2", "2 4 5 4 3 2", "twisted:47: the dihedral type must be from 1 to 3"},
      {"2 1 3 2 4 5", "2 1 3 2 4 10", "twisted:52: there is no atom 10"},
      {"2 impropers", "3 impropers", "Impropers ends after 2 of the 3 rows"},
      {"2 improper types", "", "impropers but no `N improper types` line"},
      {"Impropers\n\n1 2 6 7 8 9\n2 1 3 2 4 5", "", "no Impropers section"},
      {"Masses", "AngleAngle Coeffs", "section `AngleAngle Coeffs` is not supported"},
  };
  for (const auto& [from, to, message] : faults) {
    write_file("twisted", replaced(kTwistedData, from, to));
    EXPECT_TRUE(contains(error_of(kTwisted), message)) << to;
  }
  write_file("twisted", kTwistedData);
  EXPECT_TRUE(contains(error_of("atom_style angle\nread_data twisted"), "twisted:5: dihedrals are not supported by"));
  EXPECT_TRUE(contains(error_of("atom_style bond\nregion r block 0 1 0 1 0 1\ncreate_box 1 r improper/types 1"),
                       "`atom_style molecular`"));
  EXPECT_TRUE(contains(error_of(kTwisted + "create_bonds single/improper 5 1 2 3 4"), "improper type"));
  EXPECT_TRUE(contains(error_of(kTwisted + "create_bonds single/dihedral 1 1 2 3 77"), "there is no atom 77"));
}

}  // namespace
}  // namespace lockstep::test
