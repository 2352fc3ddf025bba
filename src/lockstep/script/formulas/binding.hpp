#pragma once

#include <string_view>

#include "lockstep/script/formula.hpp"
#include "lockstep/script/formulas/program.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {

// A program holds for one run, and while no variable, group or region is redefined.

/// For one number.
Program bind_formula(Session& session, const Formula& formula);

/// In the variable's own shape.
Program bind_variable(Session& session, std::string_view name);

}  // namespace lockstep::script
