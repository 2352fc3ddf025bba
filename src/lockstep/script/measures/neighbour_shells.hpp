#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lockstep/model/system.hpp"

namespace lockstep::script {

struct ShellMember {
  Vec3<double> separation;  ///< to the centre, which sets the sign of odd degrees
  double distance_squared;
  std::uint32_t index;
};

using Shell = std::vector<ShellMember>;

/// For each atom, in id order, the atoms of any group and image that PairSearch finds around it. With `count` above 0
/// it is that many of the nearest, or none if there are fewer; of two at one distance, that with the lower id is
/// nearer. The shells of atoms outside the group are empty.
std::vector<Shell> neighbour_shells(const System& system, GroupMask group, double cutoff, std::size_t count);

}  // namespace lockstep::script
