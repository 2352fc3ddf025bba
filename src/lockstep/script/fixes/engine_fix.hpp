#pragma once

// What the fixes that the engine applies at each step have in common.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/engine/fix.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

/// A number, or `v_name`.
struct Value {
  double number = 0;
  std::string variable = {};

  static Value parse(Arguments& arguments, std::string_view what);

  /// Nothing for `NULL`.
  static SomeAxes<Value> parse_axes(Arguments& arguments, std::string_view what);
};

/// Turns the names and lengths in a fix's arguments into what the engine takes.
struct Binder {
  Session& session;
  const Box& box;               ///< when the fix was defined
  const Vec3<double>& spacing;  ///< of the lattice, likewise
  bool has_variables;           ///< not before a run, since they may be defined after the fix

  double length(LengthUnits units, int axis) const { return units.of_lattice ? spacing[axis] : 1; }

  Parameter parameter(const Value& value, double factor = 1) const;
  AtomFormula formula(const Value& value) const;
  SomeAxes<AtomFormula> formulas(const SomeAxes<Value>& values) const;

  /// All of space for an empty name.
  Region region(const std::string& name) const;
};

/// What a style gives, and which settings of `fix_modify` it has.
struct FixTraits {
  bool scalar = false;
  bool is_scalar_extensive = true;
  int vector = 0;
  bool is_vector_extensive = true;
  int atom_columns = 0;  ///< its columns in the system
  bool has_virial = false;
  bool takes_thermometer = false;
  bool makes_thermometer = false;  ///< the compute ID_temp
  bool makes_barometer = false;    ///< the compute ID_press. The thermometer is then of all atoms.
  bool removes_flow = false;       ///< in its own thermometer
  int (*vector_size)(const FixStyle&, int dimension) = nullptr;  ///< in place of `vector`
};

FixMaker engine_fix(const FixTraits& traits, std::function<FixStyle(const Binder&)> describe);

/// For a style with neither names nor lengths.
inline FixMaker engine_fix(const FixTraits& traits, const FixStyle& style) {
  return engine_fix(traits, std::function([=](const Binder& /*binder*/) { return style; }));
}

SomeAxes<double> parse_numbers_or_null(Arguments& arguments, std::string_view what);
std::uint32_t parse_noise_seed(Arguments& arguments);

/// The arguments of `scale`.
std::pair<int, double> parse_type_factor(Arguments& arguments);

}  // namespace lockstep::script
