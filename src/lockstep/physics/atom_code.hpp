#pragma once

// The instructions of a formula over one atom. They work on a stack.

#include <cstdint>

namespace lockstep {

enum class AtomProperty : std::uint8_t {
  x,
  y,
  z,
  unwrapped_x,
  unwrapped_y,
  unwrapped_z,
  vx,
  vy,
  vz,
  fx,
  fy,
  fz,
  mass,
  type,
  id,
  molecule,
  charge,
};

/// The property along an axis, given that along x.
constexpr AtomProperty along(AtomProperty first, int axis) {
  return static_cast<AtomProperty>(static_cast<int>(first) + axis);
}

/// Comparisons and logic give 1 or 0, and take all but 0 as true.
enum class Opcode : std::uint8_t {
  // These push a value.
  number,
  property,
  column,
  in_group,
  in_region,
  // These replace the last.
  negate,
  logical_not,
  abs,
  sqrt,
  exp,
  log,
  sin,
  cos,
  floor,
  ceil,
  round,
  // These replace the last two.
  add,
  subtract,
  multiply,
  divide,
  power,
  less,
  less_or_equal,
  equal,
  logical_and,
  logical_or,
};

/// The most values that a formula may hold at once.
inline constexpr int kDeepestFormula = 16;

}  // namespace lockstep
