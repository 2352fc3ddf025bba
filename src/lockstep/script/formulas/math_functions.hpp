#pragma once

// The operators, and the functions whose arguments are formulas.

#include <cstdint>
#include <span>
#include <string_view>

#include "lockstep/numerics/ranmar.hpp"
#include "lockstep/script/formulas/program.hpp"

namespace lockstep::script {

class Workspace;

inline constexpr std::string_view kNegation = "-x";

/// It has one of the three ways to find its value.
struct MathFunction {
  std::string_view name;
  int arity = 1;
  double (*pure)(Operands) = nullptr;
  Lowering lower = nullptr;
  double (*timed)(Operands, const Workspace&, std::int64_t step) = nullptr;
  double (*drawn)(Operands, Ranmar&) = nullptr;  ///< its last operand is the seed
  bool may_skip_operands = false;
};

std::span<const MathFunction> math_functions();

/// Those that depend on the step.
std::span<const MathFunction> step_functions();

/// By its name or symbol. Null if there is none.
const MathFunction* find_math_function(std::string_view name);

}  // namespace lockstep::script
