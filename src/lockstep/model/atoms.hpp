#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "lockstep/numerics/vec3.hpp"

namespace lockstep {

using AtomId = std::int32_t;

/// One bit per group.
using GroupMask = std::uint32_t;
inline constexpr GroupMask kGroupAll = 1;

/// The size and mass of an atom under `atom_style sphere`. It does not rotate.
struct Sphere {
  double radius = 0.5;
  double mass = 0.52359877559829882;  ///< at density 1

  bool operator==(const Sphere&) const = default;
};

struct Atom {
  AtomId id = 0;          ///< positive; gaps are allowed
  std::int32_t type = 1;  ///< from 1
  std::int32_t molecule = 0;
  GroupMask groups = kGroupAll;
  Vec3<double> position{};
  Vec3<double> velocity{};
  Vec3<double> force{};  ///< of the last step or set-up, with what the fixes added
  Vec3<std::int32_t> image{};
  std::uint32_t sphere = 0;  ///< its entry in System::spheres, if there are any
  double charge = 0;
};

/// Always in ascending order of id.
using Atoms = std::vector<Atom>;

std::optional<std::size_t> find_atom(const Atoms& atoms, AtomId id);

}  // namespace lockstep
