#pragma once

#include "with_lmp.hpp"

namespace lockstep::test {

class TiltedBoxes : public InScratchFolder {};
class TiltedBoxesAndLmp : public WithLmp {};

/// 144 atoms, of which some have crossed the faces. Bonds can be added.
inline const std::string kLeaning = R"(
atom_style bond
lattice fcc 0.8442
region cell block -1 3 0 3 0.5 3.5
create_box 2 cell bond/types 1 extra/bond/per/atom 20 extra/special/per/atom 200
create_atoms 1 box
mass * 1
set group all type/fraction 2 0.3 99
velocity all create 1 5 loop geom
displace_atoms all random 0.07 0.07 0.07 17
set atom 1*40 image 1 -2 3
change_box all triclinic
change_box all xy final 0.9 xz final -0.7 yz final 0.6 remap
pair_style lj/cut 2
pair_coeff * * 1 1
bond_style harmonic
bond_coeff 1 5 1.1
special_bonds lj/coul 0 1 1
neigh_modify every 1 delay 0 check yes
group some id 20:90
)";

inline std::vector<std::string> each_on_leaning(std::vector<std::string> cases) {
  for (std::string& text : cases) text.insert(0, kLeaning);
  return cases;
}

}  // namespace lockstep::test
