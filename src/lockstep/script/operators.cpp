#include "lockstep/script/operators.hpp"

#include <fmt/core.h>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::script {
namespace {

// A symbol comes before any other that it starts with.
constexpr BinaryOperator kOperators[] = {{"||", 1},
                                         {"|^", 1},
                                         {"&&", 2},
                                         {"==", 3},
                                         {"!=", 3},
                                         {"<=", kComparisonStrength},
                                         {">=", kComparisonStrength},
                                         {"<", kComparisonStrength},
                                         {">", kComparisonStrength},
                                         {"+", 5},
                                         {"-", 5},
                                         {"*", 6},
                                         {"/", 6},
                                         {"%", 6},
                                         {"^", 7}};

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
  const bool is_in_number = rest_.size() > 1 && rest_[0] == ',' && rest_[1] >= '0' && rest_[1] <= '9';
  throw Error(fmt::format("`{}` needs {} {}{}", io::excerpt(text_), expected, place,
                          is_in_number && expected == "an operator" ? "; use a point for decimals" : ""));
}

}  // namespace lockstep::script
