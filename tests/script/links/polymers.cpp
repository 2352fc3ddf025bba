#include "polymers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "support.hpp"

namespace lockstep::test {
namespace {

/// A section of a data file.
struct LinkRows {
  int count = 0;
  std::string text;

  void add(std::initializer_list<int> atoms) {
    ++count;
    text += fmt::format("{} {}", count, 1 + count % 3);
    for (const int atom : atoms) text += fmt::format(" {}", atom);
    text += "\n";
  }
};

/// Uneven rows of a well with ripples, which is flat at both ends of an angle's range.
std::string table_section(const std::string& head, double first, double last, double depth, double waves) {
  constexpr int kRows = 23;
  std::string text = fmt::format("\n{}\n\n", replaced(head, "ROWS", fmt::format("\nN {}", kRows)));
  for (int row = 0; row < kRows; ++row) {
    const double even = row / (kRows - 1.0);
    const double way = even + 0.2 * even * (1 - even);
    const double phase = 2 * M_PI * way;
    const double slope = -2 * M_PI * (std::sin(phase) + 0.1 * waves * std::sin(waves * phase)) / (last - first);
    text += fmt::format("{} {} {} {}\n", row + 1, first + way * (last - first),
                        depth * (std::cos(phase) + 0.1 * std::cos(waves * phase)), -depth * slope);
  }
  return text;
}

}  // namespace

void write_polymers(int side) {
  constexpr double kSpacing = 1.1;
  constexpr int kBeads = 9;
  std::mt19937 random(11);

  const auto jitter = [&] { return static_cast<double>(random() % 1001) * 1e-4 - 0.1; };
  std::string atoms;
  LinkRows links[4];
  for (int site = 0; site < side * side * side; ++site) {
    const int row = site / side;
    const int z = row / side;
    const int y = z % 2 == 0 ? row % side : side - 1 - row % side;
    const int x = row % 2 == 0 ? site % side : side - 1 - site % side;
    // No three atoms of a torsion must come near a straight line.
    const double zigzag = x % 2 * 0.35;
    const Vec3<double> at{kSpacing * x + jitter(), kSpacing * y + zigzag + jitter(), kSpacing * z + zigzag + jitter()};
    const int id = site + 1;
    const int bead = site % kBeads;
    atoms += fmt::format("{} {} 1 {} {} {}\n", id, 1 + site / kBeads, at[0], at[1], at[2]);
    if (bead > 0) links[0].add({id - 1, id});
    if (bead > 1 && site % 5 > 0) links[1].add({id - 2, id - 1, id});
    if (bead > 2 && site % 7 > 0) links[2].add({id - 3, id - 2, id - 1, id});
    if (bead > 2 && site % 4 == 0) links[3].add({id - 3, id - 1, id - 2, id});
  }
  std::string head = fmt::format("Polymers\n\n{0} atoms\n1 atom types\n0 {1} xlo xhi\n0 {1} ylo yhi\n0 {1} zlo zhi\n",
                                 side * side * side, kSpacing * side);
  std::string body = "\nAtoms\n\n" + atoms;
  const char* const names[][2] = {
      {"bond", "Bonds"}, {"angle", "Angles"}, {"dihedral", "Dihedrals"}, {"improper", "Impropers"}};
  for (int kind = 0; kind < 4; ++kind) {
    head += fmt::format("{0} {1}s\n3 {1} types\n", links[kind].count, names[kind][0]);
    body += fmt::format("\n{}\n\n{}", names[kind][1], links[kind].text);
  }
  write_file("polymers", head + body);
  write_file("links.table", "# Wells\n" + table_section("SOFT ROWS", 0.3, 2.1, 9, 2) +
                                table_section("STIFF ROWS FP 400 380 EQ 1.2", 0.4, 2, 14, 3) +
                                table_section("BEND ROWS", 0, 180, 3, 2) +
                                table_section("KINK ROWS FP 0.001 0.002 EQ 90", 0, 180, 2, 1.5));
}

std::string polymers(const std::string& changes, const std::string& special) {
  return "atom_style molecular\nspecial_bonds " + special + R"(
read_data polymers
mass 1 1
velocity all create 0.6 5 loop all
pair_style lj/cut 2
pair_coeff 1 1 1 0.9
bond_style harmonic
bond_coeff * 60 1.15
angle_style harmonic
angle_coeff * 6 110
dihedral_style harmonic
dihedral_coeff 1 0.8 1 3
dihedral_coeff 2 0.5 -1 1
dihedral_coeff 3 0.3 1 0
improper_style harmonic
improper_coeff 1 0.7 0
improper_coeff 2 0.4 35
improper_coeff 3 0.2 180
neigh_modify every 1 delay 0 check yes
fix move all nve
timestep 0.003
thermo_style custom step evdwl ebond eangle edihed eimp emol pe ke press pxx pyy pxy pxz pyz
thermo_modify format float %.17g
)" + changes +
         "\n";
}

std::vector<LinkCase> link_cases() {
  const auto tables = [](const std::string& how) {
    return LinkCase{"bond_style table " + how + "\nbond_coeff *2 links.table SOFT\nbond_coeff 3 links.table STIFF\n" +
                    "angle_style table " + how + "\nangle_coeff 1 links.table KINK\nangle_coeff 2* links.table BEND"};
  };
  return {
      {""},
      {"dihedral_style opls\ndihedral_coeff * 1.3 -0.4 0.7 0.2\ndihedral_coeff 2 0 0 0.9 0\n"
       "improper_style cvff\nimproper_coeff * 0.4 -1 2"},
      {"dihedral_style multi/harmonic\ndihedral_coeff * 1 -0.6 0.4 1.1 -0.3\nimproper_style none"},
      {"dihedral_style nharmonic\ndihedral_coeff * 4 1 -0.6 0.4 1.1\nimproper_style zero\nimproper_coeff *",
       "dihedral_style multi/harmonic\ndihedral_coeff * 1 -0.6 0.4 1.1 0\nimproper_style zero\nimproper_coeff *"},
      {"dihedral_style fourier\ndihedral_coeff 1 1 0.7 2 35\ndihedral_coeff 2 1 0.4 1 -70\n"
       "dihedral_coeff 3 3 0.65 1 0 -0.2 2 180 0.35 3 0",
       "dihedral_style hybrid charmm opls\ndihedral_coeff 1 charmm 0.7 2 35 0\ndihedral_coeff 2 charmm 0.4 1 -70 0\n"
       "dihedral_coeff 3 opls 1.3 -0.4 0.7 0"},
      {"bond_style hybrid fene morse table linear 200\nbond_coeff 1 fene 20 1.8 1 1\nbond_coeff 2 morse 20 1.5 1.1\n"
       "bond_coeff 3 table links.table SOFT\n"
       "angle_style hybrid cosine harmonic\nangle_coeff 1 cosine -1\nangle_coeff 2 harmonic 4 100\nangle_coeff 3 none\n"
       "dihedral_style hybrid charmm zero\ndihedral_coeff * charmm 0.5 3 60 0\ndihedral_coeff 2 zero\n"
       "improper_style hybrid cvff harmonic\nimproper_coeff * cvff 0.3 1 3\nimproper_coeff 2 harmonic 0.5 20"},
      tables("linear 300"),
      tables("spline 40"),
      {"bond_style formula \"d*(1 - exp(-a*(r - r0)))^2\"\nbond_coeff * d=20 a=1.5 r0=1.1\nbond_coeff 2 r0=1.2 d=9 "
       "a=2\n"
       "angle_style formula k*(theta-rest*pi/180)^2\nangle_coeff * k=4 rest=100\nangle_coeff 3 k=2 rest=125",
       "bond_style morse\nbond_coeff * 20 1.5 1.1\nbond_coeff 2 9 2 1.2\n"
       "angle_style harmonic\nangle_coeff * 4 100\nangle_coeff 3 2 125"},
      {"bond_style hybrid formula -10*R^2*log(1-(r/R)^2) harmonic\nbond_coeff * formula R=2.5\nbond_coeff 1 harmonic "
       "50 1\n"
       "angle_style hybrid harmonic formula 1+cos(theta)\nangle_coeff * harmonic 6 110\nangle_coeff 2 formula",
       "bond_style hybrid fene harmonic\nbond_coeff * fene 20 2.5 0 0\nbond_coeff 1 harmonic 50 1\n"
       "angle_style hybrid harmonic cosine\nangle_coeff * harmonic 6 110\nangle_coeff 2 cosine 1"},
  };
}

}  // namespace lockstep::test
