#include "lockstep/script/operators.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::script {
namespace {

template <class Operation>
double apply(double a, double b) {
  return static_cast<double>(Operation{}(a, b));
}

// A symbol comes before any other that it starts with.
constexpr BinaryOperator kOperators[] = {
    {"||", 1, [](double a, double b) { return a != 0 || b != 0 ? 1.0 : 0.0; }},
    {"|^", 1, [](double a, double b) { return (a != 0) != (b != 0) ? 1.0 : 0.0; }},
    {"&&", 2, [](double a, double b) { return a != 0 && b != 0 ? 1.0 : 0.0; }},
    {"==", 3, apply<std::equal_to<>>},
    {"!=", 3, apply<std::not_equal_to<>>},
    {"<=", kComparisonStrength, apply<std::less_equal<>>},
    {">=", kComparisonStrength, apply<std::greater_equal<>>},
    {"<", kComparisonStrength, apply<std::less<>>},
    {">", kComparisonStrength, apply<std::greater<>>},
    {"+", 5, apply<std::plus<>>},
    {"-", 5, apply<std::minus<>>},
    {"*", 6, apply<std::multiplies<>>},
    {"/", 6, apply<std::divides<>>},
    {"%", 6, [](double a, double b) { return std::fmod(a, b); }},
    {"^", 7, math::pow},
};

}  // namespace

std::string_view ExpressionCursor::rest() { return rest_ = io::trimmed(rest_); }

std::string_view ExpressionCursor::take(std::size_t length) {
  const std::string_view taken = rest().substr(0, length);
  rest_.remove_prefix(taken.size());
  return taken;
}

bool ExpressionCursor::accept(char symbol) {
  if (!rest().starts_with(symbol)) return false;
  take(1);
  return true;
}

void ExpressionCursor::expect(char symbol) {
  if (!accept(symbol)) fail(fmt::format("an operator or `{}`", symbol));
}

void ExpressionCursor::expect_end() {
  if (!rest().empty()) fail("an operator");
}

const BinaryOperator* ExpressionCursor::accept_operator(int weakest, int strongest) {
  for (const BinaryOperator& candidate : kOperators) {
    if (!rest().starts_with(candidate.symbol)) continue;
    if (candidate.strength < weakest || candidate.strength > strongest) return nullptr;
    take(candidate.symbol.size());
    return &candidate;
  }
  return nullptr;
}

void ExpressionCursor::descend() {
  constexpr int kDeepest = 200;
  if (++depth_ > kDeepest) throw Error(fmt::format("the expression nests deeper than {} levels", kDeepest));
}

void ExpressionCursor::fail(std::string_view expected) {
  const std::string place = rest().empty() ? "at its end" : fmt::format("at `{}`", io::excerpt(rest_));
  throw Error(fmt::format("`{}` needs {} {}", io::excerpt(text_), expected, place));
}

}  // namespace lockstep::script
