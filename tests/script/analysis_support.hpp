#pragma once

#include "with_lmp.hpp"

namespace lockstep::test {

/// kLiquid with two types of unequal mass, a drift, the region `slab` and the groups `heavy` and `part`.
inline const std::string kMixture =
    replaced(replaced(kLiquid, "create_box 1", "create_box 2"), "mass 1", "mass *") + R"(
pair_coeff 2 2 0.8 0.9
mass 2 2.5
set group all type/fraction 2 0.3 99
displace_atoms all random 0.05 0.05 0.05 17
velocity all set 0.3 -0.2 0.1 sum yes units box
region slab block 0.7 2.8 INF INF 0.2 3.3
group heavy type 2
group part id 20:170
fix move all nve
)";

/// The same with bonds of rest length 1.1 between near atoms, and with molecule ids.
inline const std::string kChains =
    "atom_style bond\n" +
    replaced(kMixture, "create_box 2 cell",
             "create_box 2 cell bond/types 1 extra/bond/per/atom 12 extra/special/per/atom 250") +
    R"(
variable molecule atom floor(id/20)+1
set group all mol v_molecule
bond_style harmonic
bond_coeff 1 20 1.1
special_bonds lj/coul 0 1 1
create_bonds many all all 1 0 1.1
special_bonds lj/coul 0 0 0
)";

/// A two-dimensional liquid.
inline const std::string kSheet = R"(
dimension 2
lattice hex 0.8
region cell block 0 9 0 5 -0.1 0.1
create_box 1 cell
create_atoms 1 box
mass 1 1.5
displace_atoms all random 0.05 0.05 0 17
velocity all create 1 31 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
neigh_modify every 1 delay 0 check yes
fix move all nve
)";

/// A case for WithLmp::expect_same_runs whose thermo rows have these columns, with all digits.
inline std::string with_columns(const std::string& commands, const std::string& columns) {
  return commands + "\nthermo_style custom step " + columns + "\nthermo_modify format float %.17g\n";
}

}  // namespace lockstep::test
