#pragma once

// The instructions of a formula over one atom.

#include <cstdint>

namespace lockstep {

// clang-format off
enum class AtomProperty : std::uint8_t {
  x, y, z,
  unwrapped_x, unwrapped_y, unwrapped_z,
  vx, vy, vz,
  fx, fy, fz,
  mass, type, id, molecule, charge,
  inertia,  ///< the mass in the unit that makes m v^2 an energy
  noise_0, noise_1, noise_2, noise_3,  ///< see operation::DrawNoise
};

/// Comparisons and logic give 1 or 0, and take all but 0 as true.
enum class Opcode : std::uint8_t {
  // No operand.
  number, cell, property, by_type, column, in_group,
  // One.
  negate, logical_not, abs, sqrt, exp, log, sin, cos, floor, ceil, round,
  // Two.
  add, subtract, multiply, divide, power, less, less_or_equal, equal, logical_and, logical_or,
  // Three.
  choose, in_region,
  // One, and no result.
  set_property, set_column, set_cell, set_term,
  // One. New opcodes go last, since the digests in restart files depend on these numbers.
  look_up,
};
// clang-format on

/// The property along an axis, given that along x.
constexpr AtomProperty along(AtomProperty first, int axis) {
  return static_cast<AtomProperty>(static_cast<int>(first) + axis);
}

constexpr int operand_count(Opcode opcode) {
  if (opcode < Opcode::negate) return 0;
  if (opcode < Opcode::add || opcode >= Opcode::set_property) return 1;
  return opcode < Opcode::choose ? 2 : 3;
}

constexpr bool has_result(Opcode opcode) { return opcode < Opcode::set_property || opcode == Opcode::look_up; }

/// The most values that a program may hold at once.
inline constexpr int kFormulaRegisters = 24;

struct alignas(8) Instruction {
  Opcode opcode;
  std::uint8_t result;       ///< a register
  std::uint16_t operand[3];  ///< a register, or kFormulaRegisters more than a cell
  std::uint32_t detail;      ///< the property, the group, the term, or the cell of a table, column or region
  std::uint32_t shapes;      ///< of a region
};

}  // namespace lockstep
