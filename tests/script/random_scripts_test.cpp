// Seeded scripts that mix units, faces, molecules, styles and fixes. LOCKSTEP_RANDOM_SYSTEMS says how many.
#include <cstdlib>
#include <random>

#include "same_bits.hpp"
#include "with_lmp.hpp"

namespace lockstep::test {
namespace {

/// What a restart file does not hold.
const std::string kNames =
    "region side block 1.3 INF INF INF INF INF units box\nvariable wave equal 0.4*sin(step/9)\nvariable shear atom "
    "0.05*y\n";

class ScriptMaker {
 public:
  ScriptMaker(std::uint64_t seed, bool with_noise) : random_(seed), with_noise_(with_noise), is_flat_(below(4) == 0) {}

  std::string make() {
    // One statement each, since the order of evaluation within one is open.
    std::string script = build();
    script += force_field();
    script += "fix move all " +
              pick({"nve", "nve", "nvt temp 1 1.4 0.2", "nvt temp 0.8 0.8 0.1 tchain 2", "nve/limit 0.012"}) + "\n";
    for (int count = below(4); count > 0; --count) script += fix("f" + std::to_string(count));
    if (is_flat_) script += "fix flat all enforce2d\n";
    return script +
           "compute some some temp\ncompute msd some msd\ncompute each all pe/atom\ncompute sum some reduce sum "
           "c_each\n"
           "thermo_style custom step temp pe ebond eangle press pxy vol c_some c_msd[4] c_sum\nthermo_modify format "
           "float %.17g\n";
  }

 private:
  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  std::string number(int least, int most) { return std::to_string(least + below(most - least + 1)); }

  std::string build() {
    std::string script = "atom_style molecular\nboundary p " + pick({"p", "p", "s", "m", "sm"}) + " p\n";
    script += is_flat_ ? "dimension 2\nlattice hex 0.85\nregion cell block 0 12 0 6 -0.25 0.25\n"
                       : "lattice " +
                             pick({"sc 0.8\nregion cell block 0 5 0 5 0 6", "fcc 0.9\nregion cell block 0 3 0 3 0 4",
                                   "bcc 0.8\nregion cell block -2 2 1 5 0 4"}) +
                             "\n";
    script +=
        "create_box 2 cell bond/types 1 angle/types 1 extra/bond/per/atom 3 extra/angle/per/atom 3 "
        "extra/special/per/atom 9\ncreate_atoms 1 box\n";
    script += "set group all type/fraction 2 0.4 " + number(1, 9999) + "\nmass 1 1\n";
    script += "mass 2 " + number(1, 3) + "\n";
    script += std::string("displace_atoms all random 0.05 0.05 ") + (is_flat_ ? "0" : "0.05") + " 17 units box\n";
    script += "velocity all create 1.1 " + number(1, 9999) + "\n";
    return script + kNames + "group some " + pick({"type 2", "id 3:90:2", "region side"}) +
           "\nneigh_modify every 1 delay 0 check no\ncomm_modify cutoff 5\n";
  }

  std::string force_field() {
    std::string script =
        "pair_style " +
        pick({"lj/cut 2.1\npair_coeff 1 1 1 1\npair_coeff 2 2 0.6 0.9", "lj/smooth/linear 2\npair_coeff * * 1 0.95",
              "lj/expand 1.9\npair_coeff * * 1 0.8 0.15", "soft 1.4\npair_coeff * * 9",
              "morse 2\npair_coeff * * 1 3 1.1", "yukawa 1.5 2\npair_coeff * * 6", "gauss 2\npair_coeff * * -4 1.5"}) +
        "\n";
    script += "bond_style " +
              pick({"harmonic\nbond_coeff 1 20 1.2", "morse\nbond_coeff 1 5 1 1.2", "fene\nbond_coeff 1 1 4 1 0.9"}) +
              "\n";
    script +=
        "angle_style " +
        pick({"harmonic\nangle_coeff 1 2 120", "cosine\nangle_coeff 1 2", "cosine/squared\nangle_coeff 1 3 110"}) +
        "\n";
    // Debian's lmp leaves fractions out of these two styles.
    const bool takes_fractions =
        script.find("gauss") == std::string::npos && script.find("smooth") == std::string::npos;
    script +=
        "special_bonds lj/coul " + pick({"0 0 0", "0 1 1", "1 1 1", takes_fractions ? "0.5 0.25 1" : "1 0 1"}) + "\n";
    if (below(2) == 0)
      script += "create_bonds single/bond 1 1 2\ncreate_bonds single/bond 1 2 3\ncreate_bonds single/angle 1 1 2 3\n";
    return below(5) == 0 ? script + "neigh_modify exclude type 2 2\n" : script;
  }

  std::string fix(const std::string& id) {
    const std::string start = "fix " + id + " " + pick({"all", "some"}) + " ";
    if (with_noise_ && below(3) == 0) return start + "langevin 1 1.5 0.3 " + number(1, 9999) + "\n";
    return start +
           pick({"addforce v_shear v_wave 0", "addforce 0.3 0 0 region side", "aveforce v_wave NULL NULL",
                 "setforce NULL v_wave NULL", "gravity 0.3 vector 1 -1 0", "viscous 0.4", "spring/self 3",
                 "spring tether 5 2 2 NULL 0.1", "indent 1 sphere 1 1 0 0.8 units box", "momentum 3 linear 1 1 0",
                 "temp/rescale 4 1 1.3 0.01 0.6", "temp/berendsen 0.7 0.7 0.2"}) +
           "\n";
  }

  std::mt19937_64 random_;
  bool with_noise_;
  bool is_flat_;
};

std::vector<std::string> random_scripts(bool with_noise) {
  const char* const wanted = std::getenv("LOCKSTEP_RANDOM_SYSTEMS");
  std::vector<std::string> scripts(wanted != nullptr ? std::stoi(wanted) : 20);
  for (std::size_t seed = 0; seed < scripts.size(); ++seed) scripts[seed] = ScriptMaker(seed, with_noise).make();
  return scripts;
}

using RandomScripts = InScratchFolder;
using RandomScriptsAgainstLmp = WithLmp;

TEST_F(RandomScriptsAgainstLmp, Agree) { expect_same_runs(random_scripts(false)); }

TEST_P(SameBits, RandomScripts) {
  for (const std::string& script : random_scripts(true)) expect_bits_of_reference(script + "thermo 10\nrun 30");
}

TEST_F(RandomScripts, CanBeSplitAndRestarted) {
  for (const std::string& script : random_scripts(true)) {
    SCOPED_TRACE(script);
    const std::uint64_t whole = hash_after(script + "run 40");
    const std::string rest = "run 40 upto start 0 stop 40";
    EXPECT_EQ(hash_after(script + "thermo 7\nrun 17 start 0 stop 40\nwrite_restart half.restart\n" + rest), whole);
    const std::string again =
        kNames + script.substr(std::min(script.find("neigh_modify exclude"), script.find("fix move")));
    EXPECT_EQ(hash_after("read_restart half.restart\n" + again + rest), whole);
  }
}

}  // namespace
}  // namespace lockstep::test
