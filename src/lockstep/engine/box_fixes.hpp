#pragma once

// The fixes that change the box. Tensors are in the order xx, yy, zz, xy, xz, yz.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "lockstep/engine/parameter.hpp"
#include "lockstep/model/atoms.hpp"

namespace lockstep {

/// Targets for some components of the pressure. Each goes linearly from its start to its stop over the run.
struct PressureControl {
  struct Target {
    double start = 0;
    double stop = 0;
    double damping_time = 1;

    bool operator==(const Target&) const = default;
  };

  std::array<std::optional<Target>, 6> targets = {};
  std::array<bool, 3> coupled = {};      ///< the axes that answer to their mean pressure
  std::array<bool, 3> scales_tilt = {};  ///< with the length along which it grows
  GroupMask dilated = kGroupAll;
  std::optional<Vec3<double>> fixed_point = {};  ///< the centre of the box at the first run, unless given
  std::int64_t reset_every = 0;                  ///< the shape from which strain is measured; 0 for never

  bool sets_tilts() const { return targets[3] || targets[4] || targets[5]; }
  bool is_isotropic(int dimension) const {
    return coupled[0] && coupled[1] && (dimension == 2 || coupled[2]) && !sets_tilts();
  }

  /// Whether all targets are those of one pressure. On the first so many axes, no target counts as 0.
  bool is_hydrostatic(int axes) const;
};

/// Scales the box at the end of each step, by the error of the pressure over the modulus.
struct BerendsenBarostat {
  static constexpr std::string_view kName = "press/berendsen";
  PressureControl control;
  double modulus = 10;
};

/// Lets a minimisation change the box. Its output is the energy that the pressure has stored in it.
struct BoxRelaxation {
  static constexpr std::string_view kName = "box/relax";
  PressureControl control;
  double most_strain = 1e-4;  ///< in an iteration
};

/// Prescribes lengths and tilts, from their values at the step where ramps start.
struct Deform {
  static constexpr std::string_view kName = "deform";
  enum class Style : std::uint8_t { final, delta, scale, vel, erate, trate, volume, wiggle, variable };
  enum class Remap : std::uint8_t { positions, velocities, none };

  struct Change {
    Style style = Style::final;
    std::array<double, 2> numbers = {};
    Parameter shift = {};
    Parameter rate = {};
  };

  std::int64_t every = 1;
  std::array<std::optional<Change>, 6> changes = {};
  Remap remap = Remap::positions;
  bool flips = true;
};

}  // namespace lockstep
