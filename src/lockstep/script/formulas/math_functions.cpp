#include "lockstep/script/formulas/math_functions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {
namespace {

using Formulas = std::span<const AtomFormula>;
using Lowered = std::optional<AtomFormula>;
using enum Opcode;

double truth(bool holds) { return holds ? 1 : 0; }

template <double (*Function)(double)>
double of_one(Operands x) {
  return Function(x[0]);
}

/// Exact at the powers of ten, where scripts take its floor.
double log_base_ten(double x) {
  const double estimate = math::log(x) / std::numbers::ln10;
  const double nearest = std::round(estimate);
  return math::pow(10, nearest) == x ? nearest : estimate;
}

double round_half_up(double x) { return x - std::floor(x) >= 0.5 ? std::ceil(x) : std::floor(x); }

// These three pass on a NaN only from an operand that decides the result.

double both(Operands x) {
  if (std::isnan(x[0]) || x[0] == 0) return std::abs(x[0]);
  return std::isnan(x[1]) ? x[1] : truth(x[1] != 0);
}

double either(Operands x) {
  const double deciding = x[0] == 0 ? x[1] : x[0];
  return std::isnan(deciding) ? deciding : truth(deciding != 0);
}

double choice(Operands x) { return std::isnan(x[0]) ? x[0] : x[x[0] != 0 ? 1 : 2]; }

double normal(Operands x, Ranmar& random) {
  if (x[1] < 0) throw Error("the second argument of `normal`, its width, must not be negative");
  return x[0] + x[1] * random.gaussian();
}

AtomFormula is_zero(const AtomFormula& a) { return AtomFormula::apply(logical_not, a); }

template <Opcode Code>
Lowered direct(Formulas x) {
  return x.size() == 1 ? AtomFormula::apply(Code, x[0]) : AtomFormula::apply(Code, x[0], x[1]);
}

template <Opcode Code>
Lowered swapped(Formulas x) {
  return AtomFormula::apply(Code, x[1], x[0]);
}

Lowered lower_unequal(Formulas x) { return is_zero(AtomFormula::apply(equal, x[0], x[1])); }
Lowered lower_exclusive_or(Formulas x) { return is_zero(AtomFormula::apply(equal, is_zero(x[0]), is_zero(x[1]))); }
Lowered lower_log_base_ten(Formulas x) { return AtomFormula::apply(log, x[0]) / std::numbers::ln10; }
Lowered lower_tan(Formulas x) { return AtomFormula::apply(sin, x[0]) / AtomFormula::apply(cos, x[0]); }
Lowered lower_sign(Formulas x) { return AtomFormula::apply(less_or_equal, 0.0, x[0]) * 2.0 - 1.0; }

Lowered lower_round(Formulas x) {
  const AtomFormula below = AtomFormula::apply(floor, x[0]);
  return AtomFormula::apply(less_or_equal, 0.5, x[0] - below) + below;
}

Lowered lower_power(Formulas x) {
  constexpr double kMostFactors = 8;
  const Parameter& exponent = x[1].term().number;
  const double factors = std::abs(exponent.constant);
  if (!x[1].is_uniform() || exponent.varies() || factors != std::floor(factors) || factors > kMostFactors) {
    return direct<power>(x);
  }
  AtomFormula product = factors == 0 ? AtomFormula(1.0) : x[0];
  for (int factor = 1; factor < factors; ++factor) product = product * x[0];
  return exponent.constant < 0 ? 1.0 / product : product;
}

Lowered lower_choice(Formulas x) { return AtomFormula::choose(x[0], x[1], x[2]); }

// Values reach the state, so each function is exact or is the project's own: libm differs between machines.
constexpr MathFunction kMathFunctions[] = {
    {"+", 2, [](Operands x) { return x[0] + x[1]; }, direct<add>},
    {"-", 2, [](Operands x) { return x[0] - x[1]; }, direct<subtract>},
    {"*", 2, [](Operands x) { return x[0] * x[1]; }, direct<multiply>},
    {"/", 2, [](Operands x) { return x[0] / x[1]; }, direct<divide>},
    {"%", 2, [](Operands x) { return std::fmod(x[0], x[1]); }},
    {"^", 2, [](Operands x) { return math::pow(x[0], x[1]); }, lower_power},
    {"<", 2, [](Operands x) { return truth(x[0] < x[1]); }, direct<less>},
    {"<=", 2, [](Operands x) { return truth(x[0] <= x[1]); }, direct<less_or_equal>},
    {">", 2, [](Operands x) { return truth(x[0] > x[1]); }, swapped<less>},
    {">=", 2, [](Operands x) { return truth(x[0] >= x[1]); }, swapped<less_or_equal>},
    {"==", 2, [](Operands x) { return truth(x[0] == x[1]); }, direct<equal>},
    {"!=", 2, [](Operands x) { return truth(x[0] != x[1]); }, lower_unequal},
    {"|^", 2, [](Operands x) { return truth((x[0] != 0) != (x[1] != 0)); }, lower_exclusive_or},
    {.name = "&&", .arity = 2, .pure = both, .lower = direct<logical_and>, .may_skip_operands = true},
    {.name = "||", .arity = 2, .pure = either, .lower = direct<logical_or>, .may_skip_operands = true},
    {.name = "ternary", .arity = 3, .pure = choice, .lower = lower_choice, .may_skip_operands = true},
    {kNegation, 1, [](Operands x) { return -x[0]; }, direct<negate>},
    {"!", 1, [](Operands x) { return truth(x[0] == 0); }, direct<logical_not>},
    {"abs", 1, [](Operands x) { return std::abs(x[0]); }, direct<abs>},
    {"sign", 1, [](Operands x) { return x[0] >= 0 ? 1.0 : -1.0; }, lower_sign},
    {"ceil", 1, [](Operands x) { return std::ceil(x[0]); }, direct<ceil>},
    {"floor", 1, [](Operands x) { return std::floor(x[0]); }, direct<floor>},
    {"round", 1, of_one<round_half_up>, lower_round},
    {"sqrt", 1, [](Operands x) { return std::sqrt(x[0]); }, direct<sqrt>},
    {"exp", 1, of_one<math::exp>, direct<exp>},
    {"ln", 1, of_one<math::log>, direct<log>},
    {"log", 1, of_one<log_base_ten>, lower_log_base_ten},
    {"sin", 1, of_one<math::sin>, direct<sin>},
    {"cos", 1, of_one<math::cos>, direct<cos>},
    {"tan", 1, of_one<math::tan>, lower_tan},
    {"asin", 1, of_one<math::asin>},
    {"acos", 1, of_one<math::acos>},
    {"atan", 1, of_one<math::atan>},
    {"atan2", 2, [](Operands x) { return math::atan2(x[0], x[1]); }},
    {.name = "random",
     .arity = 3,
     .drawn = [](Operands x, Ranmar& random) { return random.uniform() * (x[1] - x[0]) + x[0]; }},
    {.name = "normal", .arity = 3, .drawn = normal},
};

}  // namespace

std::span<const MathFunction> math_functions() {
  static const std::vector<MathFunction> all = joined(kMathFunctions, step_functions());
  return all;
}

const MathFunction* find_math_function(std::string_view name) {
  const auto found = std::ranges::find(math_functions(), name, &MathFunction::name);
  return found == math_functions().end() ? nullptr : &*found;
}

}  // namespace lockstep::script
