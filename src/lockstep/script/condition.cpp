#include "lockstep/script/condition.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/formulas/math_functions.hpp"
#include "lockstep/script/operators.hpp"

namespace lockstep::script {
namespace {

struct Value {
  std::optional<double> number;
  std::string_view word;

  double as_number() const {
    if (number) return *number;
    throw Error(
        fmt::format("`{0}` is a word, and a condition can only compare it to a word with == or !=; "
                    "write $({0}) for the value of a formula",
                    io::excerpt(word)));
  }
};

Value combine(const BinaryOperator& operation, const Value& a, const Value& b) {
  const auto apply = find_math_function(operation.symbol)->pure;
  if (!a.number && !b.number && (operation.symbol == "==" || operation.symbol == "!=")) {
    return {apply(std::array{a.word == b.word ? 0.0 : 1.0, 0.0}), ""};
  }
  return {apply(std::array{a.as_number(), b.as_number()}), ""};
}

Value expression(ExpressionCursor& cursor, int weakest = 0);

Value operand(ExpressionCursor& cursor) {
  cursor.descend();
  Value value;
  if (cursor.accept('!')) {
    value.number = operand(cursor).as_number() == 0 ? 1 : 0;
  } else if (cursor.accept('(')) {
    value = expression(cursor);
    cursor.expect(')');
  } else {
    value.word = cursor.take(cursor.rest().find_first_of(" \t\n()<>=!&|"));
    if (value.word.empty()) cursor.fail("a number, a word or `(`");
    value.number = io::parse_real(value.word);
  }
  cursor.ascend();
  return value;
}

Value expression(ExpressionCursor& cursor, int weakest) {
  Value value = operand(cursor);
  while (const BinaryOperator* found = cursor.accept_operator(weakest, kComparisonStrength)) {
    value = combine(*found, value, expression(cursor, found->strength + 1));
  }
  return value;
}

}  // namespace

bool evaluate_condition(std::string_view text) {
  ExpressionCursor cursor(text);
  const Value value = expression(cursor);
  if (!cursor.rest().empty()) cursor.fail("a comparison, with any arithmetic inside $(...),");
  return value.as_number() != 0;
}

}  // namespace lockstep::script
