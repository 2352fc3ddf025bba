#include "pair_cases.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "support.hpp"

namespace lockstep::test {
namespace {

std::string sampled_curve(int count, double step, const std::function<double(double)>& function) {
  std::string text;
  for (int at = 0; at < count; ++at) text += fmt::format("{:.12e}{}", function(at * step), at % 5 == 4 ? "\n" : " ");
  return text;
}

/// A made-up metal, whose curves all differ with `size`.
struct ToyMetal {
  double size;
  int points = 200;
  double cutoff = 4.6;

  double step() const { return 1.01 * cutoff / (points - 1); }
  double fading(double r) const { return r < cutoff ? std::pow(1 - r / cutoff, 3) : 0; }
  std::string grid() const { return fmt::format("{} {} {} {} {}\n", points, 0.02 * size, points, step(), cutoff); }
  std::string mass() const { return fmt::format("29 {} 3.6 fcc\n", 60 * size); }

  std::string embedding(double depth) const {
    return sampled_curve(points, 0.02 * size, [&](double x) { return -depth * std::sqrt(x + 0.01) + 0.2 * x * x; });
  }
  std::string decay(double height) const {
    return sampled_curve(points, step(), [&](double r) { return height * std::exp(-size * r / 2) * fading(r); });
  }
};

void write_metal_files() {
  for (const auto& [name, metal] : {std::pair{"a.eam", ToyMetal{1}}, std::pair{"b.eam", ToyMetal{1.1, 155, 4.4}}}) {
    write_file(name,
               "UNITS: metal\n" + metal.mass() + metal.grid() + metal.embedding(3) + metal.decay(7) + metal.decay(3));
  }
  const ToyMetal metal{1};
  const std::string head = "UNITS: metal\n\n\n2 A B\n" + metal.grid();
  const std::string first = metal.mass() + metal.embedding(3) + metal.decay(3);
  const std::string second = ToyMetal{1.5}.mass() + metal.embedding(2.5) + metal.decay(4);
  const std::string products = metal.decay(20) + metal.decay(26) + metal.decay(23);
  write_file("ab.alloy", head + first + second + products);
  write_file("ab.fs", head + first + metal.decay(2) + second + metal.decay(5) + products);
}

std::string morse_table(const std::string& heading, double depth, const std::function<double(double)>& distance_at) {
  std::string text = "\n" + heading + "\n\n";
  for (int row = 0; row < 120; ++row) {
    const double r = distance_at(row / 119.0);
    const double e = std::exp(-3 * (r - 1.15));
    text += fmt::format("{} {} {} {}\n", row + 1, r, depth * (e * e - 2 * e), 6 * depth * (e * e - e));
  }
  return text;
}

std::string with_three_types(const std::string& region) {
  return "region cell " + region + R"(
create_box 3 cell
create_atoms 1 box
set group all type/fraction 2 0.4 17
set group all type/fraction 3 0.2 23
displace_atoms all random 0.04 0.04 0.04 5
neigh_modify every 1 delay 0 check yes
)";
}

const std::string kChargesAndMotion = R"(
set type 1 charge 0.7
set type 2 charge -1.1
mass * 1.0
velocity all create 1.2 4711
)";

}  // namespace

void write_pair_files() {
  write_metal_files();
  write_file("pairs.table",
             "# UNITS: lj\n" + morse_table("UNEVEN\nN 120", 1, [](double x) { return 0.4 + x * (1.5 + 0.6 * x); }) +
                 morse_table("EVEN\nN 120 R 0.4 2.5 FPRIME -2500 0.3", 0.8, [](double x) { return 0.4 + 2.1 * x; }) +
                 morse_table("SQUARES\nN 120 RSQ 0.4 2.4", 1.3, [](double x) { return std::sqrt(0.16 + 5.6 * x); }));
  std::string atoms;
  std::string bonds;
  for (int atom = 0; atom < 144; ++atom) {
    const int row = atom / 4 % 6;
    const int layer = atom / 24;
    atoms += fmt::format("{} {} {} {} {} {} {}\n", atom + 1, atom / 4 + 1, atom % 3 + 1, 0, atom % 4 * 1.0 + 0.5,
                         row * 1.1 + 0.3 + 0.45 * (atom % 2), layer * 1.1 + 0.5);
    if (atom % 4 != 3) bonds += fmt::format("{} 1 {} {}\n", atom - atom / 4 + 1, atom + 1, atom + 2);
  }
  write_file(
      "chains.data",
      "chains\n\n144 atoms\n108 bonds\n3 atom types\n1 bond types\n0 7.5 xlo xhi\n0 6.6 ylo yhi\n0 6.6 zlo zhi\n\n"
      "Atoms\n\n" +
          atoms + "\nBonds\n\n" + bonds);
}

std::string pair_mixture(const std::string& region) {
  return "atom_style charge\nlattice fcc 0.7\n" + with_three_types(region) + kChargesAndMotion;
}

std::string pair_chains() {
  return "atom_style full\nspecial_bonds lj 0 0.3 0.5 coul 0.2 0 0.8\nread_data chains.data\nbond_style harmonic\n"
         "bond_coeff 1 60 1.1\ndisplace_atoms all random 0.04 0.04 0.04 5\nneigh_modify every 1 delay 0 check yes\n" +
         kChargesAndMotion;
}

std::string pair_metal(const std::string& region) {
  return "units metal\nlattice fcc 3.6\n" + with_three_types(region) + "mass * 60\nvelocity all create 900 4711\n";
}

std::vector<PairCase> pair_cases() {
  const std::string mixture = pair_mixture();
  const std::string metal = pair_metal();
  const std::string tilted = "prism 0 4 0 3 0 3 0.5 0 -0.5";
  const auto table = [&](const std::string& how) {
    return mixture + "pair_style table " + how +
           "\npair_coeff * * pairs.table UNEVEN\npair_coeff 2 * pairs.table EVEN 2.2\npair_coeff 1 3 pairs.table "
           "SQUARES";
  };
  const std::string two_lj = "\npair_coeff * * 1 1\npair_coeff 2 2 0.6 0.9";
  return {
      {mixture +
       "pair_style buck 2.5\npair_coeff * * 3000 0.13 1.5\npair_coeff 1 2 2000 0.14 2 2.2\npair_modify tail yes"},
      {mixture + "pair_style mie/cut 2.5\npair_coeff 1 1 1 1 14 7\npair_coeff 2 2 0.6 0.9 10.5 5 2.2\n"
                 "pair_coeff 3 3 1.2 1.05 12 6\npair_modify shift yes"},
      // Debian's lmp gives NaN for this style.
      {mixture + "pair_style lj/cubic" + two_lj, 0},
      {mixture +
       "pair_style lj/gromacs 1.8 2.5\npair_coeff 1 1 1 1\npair_coeff 2 2 0.6 0.9 1.5 2.2\npair_coeff 3 3 1.2 1"},
      {mixture + "pair_style colloid 2.6\npair_coeff * * 40 0.9 0 0 2.3\npair_coeff 1 1 20 0.5 0.6 0.6\n"
                 "pair_coeff 1 2 30 0.7 0.6 0\npair_coeff 1 3 25 0.6 0.3 0.6\npair_modify shift yes"},
      {mixture + "pair_style coul/cut 2.6\npair_coeff * *\npair_coeff 1 2 2.1\ndielectric 4"},
      {mixture + "pair_style coul/debye 0.8 2.6\npair_coeff 1 1\npair_coeff 2 2 2.0\npair_coeff 3 3"},
      {pair_chains() + "pair_style lj/cut/coul/cut 2.2 3.0\npair_coeff 1 1 1 0.9\npair_coeff 2 2 0.6 0.9 2.0\n"
                       "pair_coeff 3 3 1.2 0.85 2.4 2.7\npair_modify shift yes mix arithmetic"},
      {pair_mixture(tilted) + "pair_style lj/cut/coul/debye 1.4 2.5" + two_lj +
       "\npair_modify tail yes\ndielectric 0.5"},
      {table("lookup 700")},
      {table("linear 500")},
      // The manual leaves the slopes at the ends open, and in a coarse table ours show in the ninth digit.
      {table("spline 3000")},
      {metal + "pair_style eam\npair_coeff * * a.eam"},
      {pair_metal(tilted) + "pair_style eam\npair_coeff * * a.eam\npair_coeff 2 2 b.eam"},
      {metal + "pair_style eam/alloy\npair_coeff * * ab.alloy B A B"},
      {metal + "pair_style eam/fs\npair_coeff * * ab.fs B A A"},
      {pair_metal("block 0 2 0 2 0 5") + "pair_style eam/fs\npair_coeff * * ab.fs A B A"},
      {metal + "pair_style hybrid eam/alloy lj/cut 5 morse 4.5\npair_coeff * * lj/cut 0.1 2.3\n"
               "pair_coeff * * eam/alloy ab.alloy A NULL B\npair_coeff 2 3 morse 0.2 1.5 2.6"},
      {mixture +
       "pair_style hybrid lj/cut 2.5 soft 1.4 lj/cut 2\npair_coeff 1 1 lj/cut 1 1 1\npair_coeff 2 2 lj/cut 1 0.6 0.9\n"
       "pair_coeff 3 3 lj/cut 2 1.2 1\npair_coeff 1 3 soft 20\npair_coeff 2 3 none\npair_modify pair lj/cut 2 shift "
       "yes"},
      {pair_chains() +
       "pair_style hybrid/overlay lj/cut 2.5 coul/debye 1 3 table linear 400 gauss 2\npair_coeff * * lj/cut 1 0.9\n"
       "pair_coeff * * coul/debye\npair_coeff 1 2 table pairs.table EVEN\npair_coeff 3 * gauss 2 1.5"},
      {mixture + "pair_style hybrid/overlay lj/cut 2.5 soft 1.5\npair_coeff * * lj/cut 1 1\npair_coeff 1 * soft 3\n"
                 "variable a equal 3+step/10\nfix grow all adapt 1 pair soft a 1 * v_a"},
      {pair_chains() +
           "pair_style dpd 1.1 1.6 3419\npair_coeff * * 25 4.5\npair_coeff 1 2 40 2 1.9\ncomm_modify vel yes",
       0},
      {pair_mixture(tilted) + "pair_style hybrid/overlay lj/cut 2.5 dpd/tstat 1 2 1.5 77\npair_coeff * * lj/cut 1 1\n"
                              "pair_coeff * * dpd/tstat 3\ncomm_modify vel yes",
       0},
      {pair_chains() + "pair_style formula \"d*(1-exp(-3*(r-r0)))^2-d\" 2.5\npair_coeff * * d=1 r0=1.1\n"
                       "pair_coeff 1 2 r0=1.2 d=0.5 2.1",
       0},
  };
}

}  // namespace lockstep::test
