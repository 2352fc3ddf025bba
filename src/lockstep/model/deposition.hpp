#pragma once

// Where a particle that is added during a run goes. The random numbers are drawn in LAMMPS's order.

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lockstep/model/molecule.hpp"
#include "lockstep/model/region.hpp"
#include "lockstep/model/setup_random.hpp"

namespace lockstep {

/// "Up" is z, or y in two dimensions.
struct Deposition {
  struct Bell {
    Vec3<double> centre;
    double width;
  };
  /// A height over the topmost atom, of all or of those within `reach` sideways.
  struct Hover {
    std::array<double, 2> range;
    std::optional<double> reach;
  };

  Region region;
  std::optional<Bell> bell;
  double lift = 0;  ///< of the region
  std::optional<Hover> hover;
  double clearance = 0;
  std::function<bool(const Vec3<double>&)> test;
  int attempts = 10;
  Vec3<std::array<double, 2>> velocity_ranges{};
  std::optional<Vec3<double>> target;

  std::vector<double> shares;  ///< of each kind of molecule; none for single atoms
  std::optional<Vec3<double>> axis;
};

struct Landing {
  std::size_t kind = 0;
  std::vector<Vec3<double>> positions;
  Vec3<double> velocity{};
};

/// Nothing if every attempt fails. Throws Error if no point of the region can be found.
std::optional<Landing> find_landing(const System& system, const Deposition& deposition, std::span<const Molecule> kinds,
                                    SetupRandom& random);

}  // namespace lockstep
