#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lockstep/model/lattice.hpp"
#include "lockstep/model/region.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep {

/// The place of a new atom.
struct Site {
  Vec3<double> position{};
  int type = 1;
};

/// Where atoms may be made: in the box, in the region, and where the test passes, if there is one.
struct Room {
  Region region;
  std::function<bool(const Vec3<double>&)> test;

  bool admits(const Vec3<double>& point) const { return region.contains(point) && (!test || test(point)); }
};

/// The upper faces are not inside.
bool is_inside(const Box& box, const Vec3<double>& position);

/// Appends atoms at rest, with the next ids.
void add_atoms(System& system, const LongList<Site>& sites);

/// `basis_types` has a type for each basis point. Of the points on two opposite periodic faces only the lower counts,
/// which rounding may leave just outside until the next run wraps it.
LongList<Site> lattice_sites(const System& system, const Lattice& lattice, const Room& room,
                             std::span<const int> basis_types);

struct Scattering {
  int type = 1;
  std::int64_t count = 0;
  std::int32_t seed = 1;
  double clearance = 0;      ///< from every other atom
  std::optional<int> tries;  ///< after which a site is given up. Without it, a room that is too small is an Error.

  /// The atoms of a molecule about a point, each of which is then a site. Without it the point is the site.
  std::function<std::vector<Vec3<double>>(const Vec3<double>&)> spread;
};

/// Uniformly random points.
LongList<Site> random_sites(const System& system, const Scattering& request, const Room& room);

}  // namespace lockstep
