// The part of Rehearsal that tells the values that a script decides from those that its runs do.
#include <algorithm>

#include "lockstep/io/number_format.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/check/rehearsal.hpp"
#include "lockstep/script/formulas/math_functions.hpp"
#include "lockstep/script/quantities.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

constexpr int kDeepestForeseen = 20;

std::string some_value(bool is_number) { return {is_number ? kSomeNumber : kSomeText}; }

bool gives_bare_number(std::string_view format) { return io::parse_real(io::NumberFormat(format)(1)).has_value(); }

}  // namespace

bool Rehearsal::is_foreseeable(const Formula& formula, int depth) {
  using enum Formula::Operation::Kind;
  return std::ranges::all_of(formula.operations(), [&](const Formula::Operation& operation) {
    if (operation.kind == reference && operation.name.starts_with("v_"))
      return is_foreseeable(operation.name.substr(2), depth + 1);
    if (operation.kind == number || operation.kind == list || is_exact_) return true;
    if (operation.kind == math) return operation.math->pure != nullptr;
    if (operation.kind != thermo_keyword) return false;
    const std::string_view name = operation.quantity->name;
    return (name == "dt" && !doubts_.covers(Doubts::kTimestep)) || (name == "step" && !doubts_.covers(Doubts::kStep));
  });
}

bool Rehearsal::is_foreseeable(const std::string& name, int depth) {
  // Variables that name each other twice over would take time without end.
  constexpr int kMostLookUps = 10'000;
  look_ups_ = depth == 0 ? 0 : look_ups_ + 1;
  const auto found = session_.variables.table().find(name);
  if (found == session_.variables.table().end() || results_.contains(name)) return false;
  if (depth > kDeepestForeseen || look_ups_ > kMostLookUps) return false;
  using enum Variable::Style;
  const Variable& variable = found->second;
  if (variable.style == file || variable.style == atomfile) return variable.style == file && !draws_from_files_;
  if (variable.style == format) return is_foreseeable(variable.values[0], depth + 1);
  if (variable.style == getenv) return !is_environment_unknown_;
  if (!variable.has_formula()) return true;
  try {
    return is_foreseeable(session_.variables.formula(name), depth);
  } catch (const Error&) {
    return false;
  }
}

std::string Rehearsal::text_of_variable(const std::string& name, bool is_reached) {
  if (is_foreseeable(name) && (is_reached || !session_.variables.find(name).has_formula())) {
    if (is_reached || session_.variables.find(name).style != Variable::Style::format)
      return variable_text(session_, name);
  }
  // The value is of no use, but the attempt finds the names that are wrong.
  leave_exactness();
  if (is_reached) attempt([&] { variable_text(session_, name); });
  const auto found = session_.variables.table().find(name);
  if (found == session_.variables.table().end()) return some_value(false);
  using enum Variable::Style;
  const Variable& variable = found->second;
  const bool is_one_number = variable.style == string && io::parse_real(variable.values[0]);
  return some_value(variable.style == equal || variable.style == loop || variable.style == internal || is_one_number);
}

std::string Rehearsal::expand(std::string_view text) {
  draws_from_files_ = draws_from_files_ || text.find("next(") != std::string_view::npos;
  if (text.find('$') == std::string_view::npos) return std::string(text);
  if (!has_real_atoms() && session_.workspace.has_box) leave_exactness();
  const auto of_formula = [&](std::string_view formula, std::string_view format) {
    double value = 0;
    look_ups_ = 0;
    const bool is_sure = is_foreseeable(Formula(formula), 1);
    if (!is_sure) leave_exactness();
    const bool has_value = attempt([&] { value = session_.evaluate(formula); }, is_sure);
    return is_sure && has_value ? io::NumberFormat(format)(value) : some_value(gives_bare_number(format));
  };
  const auto of_variable = [&](std::string_view name) {
    std::string value = some_value(false);
    attempt([&] { value = text_of_variable(std::string(name), true); }, true);
    return value;
  };
  return substitute(text, {.variable = of_variable, .formula = of_formula});
}

std::string Rehearsal::guess(std::string_view text) {
  draws_from_files_ = draws_from_files_ || text.find("next(") != std::string_view::npos;
  return substitute(text,
                    {.variable = [&](std::string_view name) { return text_of_variable(std::string(name), false); },
                     .formula = [](std::string_view /*formula*/,
                                   std::string_view format) { return some_value(gives_bare_number(format)); }});
}

}  // namespace lockstep::script
