#pragma once

// Formulas over a System that is on no back end. They give the bits that a back end would.

#include <span>
#include <string>
#include <vector>

#include "lockstep/backend/force_tables.hpp"
#include "lockstep/engine/plan.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep {

/// By type, in the unit that makes m v^2 an energy.
std::vector<TypeMass> inertial_masses(const System& system);

/// A value for every atom; zeros if there is no such column.
LongList<double> column_values(const System& system, const std::string& name);

/// Goes once through a plan whose inputs are in their cells. Returns its columns afterwards, in its own order.
std::vector<LongList<double>> run_on_host(const System& system, Plan& plan, Clock clock);

}  // namespace lockstep
