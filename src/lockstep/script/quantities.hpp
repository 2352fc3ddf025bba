#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "lockstep/script/formulas/program.hpp"

namespace lockstep::script {

class Workspace;
struct Session;

/// A thermo keyword. Formulas know it by the same name.
struct Quantity {
  enum class Kind : std::uint8_t {
    integer,
    intensive,
    extensive,  ///< divided by the number of atoms under `thermo_modify norm yes`
  };

  std::string_view name;
  std::string_view heading;
  Kind kind = Kind::intensive;
  double (*total)(Session&) = nullptr;
  Reads (*reads)(const Workspace&) = nullptr;                   ///< the state, unless given
  double (*at_step)(const Workspace&, std::int64_t) = nullptr;  ///< in place of those two, if the step decides it

  double printed_value(Session& session) const;
  Instruction instruction(Session& session) const;
};

std::span<const Quantity> quantities();

/// Null if there is no such keyword.
const Quantity* find_quantity(std::string_view name);

/// Throws Error if there is none.
const Quantity& quantity_named(std::string_view name);

/// Whether a fix does.
bool moves_box(const Workspace& workspace);

/// Gives the value back, or throws an Error so that no NaN is printed.
double require_finite(std::string_view name, double value);

/// The total, per atom if thermo output is normalised.
double normalised(const Workspace& workspace, double total);

}  // namespace lockstep::script
