#include "lockstep/script/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/operators.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

/// Exact at the powers of ten, where scripts take its floor.
double log_base_ten(double x) {
  const double estimate = math::log(x) / std::numbers::ln10;
  const double nearest = std::round(estimate);
  return math::pow(10, nearest) == x ? nearest : estimate;
}

double round_half_up(double x) { return x - std::floor(x) >= 0.5 ? std::ceil(x) : std::floor(x); }

struct Function {
  std::string_view name;
  double (*apply)(double);
};

// Values reach the state, so each function is exact or is the project's own: libm differs between machines.
constexpr Function kFunctions[] = {
    {"abs", [](double x) { return std::abs(x); }},
    {"ceil", [](double x) { return std::ceil(x); }},
    {"cos", math::cos},
    {"exp", math::exp},
    {"floor", [](double x) { return std::floor(x); }},
    {"ln", math::log},
    {"log", log_base_ten},
    {"round", round_half_up},
    {"sin", math::sin},
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"tan", [](double x) { return math::sin(x) / math::cos(x); }},
};

struct Constant {
  std::string_view name;
  double value;
};

// `version` is that of the LAMMPS release whose behaviour the language follows.
constexpr Constant kConstants[] = {{"PI", std::numbers::pi},
                                   {"version", 20210929},
                                   {"on", 1},
                                   {"off", 0},
                                   {"true", 1},
                                   {"false", 0},
                                   {"yes", 1},
                                   {"no", 0}};

bool starts_number(char c) { return (c >= '0' && c <= '9') || c == '.'; }

std::size_t length_of_number(std::string_view text) {
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool is_exponent_sign = (c == '+' || c == '-') && (text[length - 1] == 'e' || text[length - 1] == 'E');
    if (!is_name_character(c) && c != '.' && !is_exponent_sign) break;
  }
  return length;
}

std::int64_t to_index(std::string_view name, double value) {
  if (value >= 1 && value <= std::numeric_limits<std::int32_t>::max() && value == std::floor(value)) {
    return static_cast<std::int64_t>(value);
  }
  throw Error(fmt::format("the index of `{}` must be a whole number from 1, not {}", name, value));
}

}  // namespace

class Formula::Parser {
 public:
  Parser(std::string_view text, std::vector<Operation>& operations) : cursor_(text), operations_(operations) {}

  void parse() {
    expression();
    cursor_.expect_end();
  }

 private:
  using Kind = Operation::Kind;

  void expression(int weakest = 0) {
    operand();
    while (const BinaryOperator* found = cursor_.accept_operator(weakest, std::numeric_limits<int>::max())) {
      expression(found->strength + 1);
      operations_.push_back({.kind = Kind::binary, .text = std::string(found->symbol), .binary = found->apply});
    }
  }

  void operand() {
    cursor_.descend();
    const std::string_view rest = cursor_.rest();
    if (cursor_.accept('-')) {
      operand();
      add_unary("-", [](double x) { return -x; });
    } else if (cursor_.accept('!')) {
      operand();
      add_unary("!", [](double x) { return x == 0 ? 1.0 : 0.0; });
    } else if (cursor_.accept('+')) {
      operand();
    } else if (cursor_.accept('(')) {
      expression();
      cursor_.expect(')');
    } else if (!rest.empty() && starts_number(rest[0])) {
      add_number(io::to_real(cursor_.take(length_of_number(rest)), "a number in a formula"));
    } else if (!rest.empty() && is_name_character(rest[0])) {
      named_operand(cursor_.take(std::ranges::find_if_not(rest, is_name_character) - rest.begin()));
    } else {
      cursor_.fail(rest.starts_with('$') ? "v_name in place of `$`, which quotes keep from being replaced,"
                                         : "a number, a name or `(`");
    }
    cursor_.ascend();
  }

  void named_operand(std::string_view name) {
    if (cursor_.accept('(')) {
      const auto* const function = std::ranges::find(kFunctions, name, &Function::name);
      if (function == std::end(kFunctions)) throw Error(unsupported("function", name, function_names()));
      expression();
      cursor_.expect(')');
      add_unary(name, function->apply);
    } else if (cursor_.accept('[')) {
      expression();
      cursor_.expect(']');
      operations_.push_back({.kind = Kind::indexed_name, .text = std::string(name)});
    } else if (const auto* constant = std::ranges::find(kConstants, name, &Constant::name);
               constant != std::end(kConstants)) {
      add_number(constant->value);
    } else {
      operations_.push_back({.kind = Kind::name, .text = std::string(name)});
    }
  }

  void add_number(double value) { operations_.push_back({.kind = Kind::number, .text = "", .number = value}); }

  void add_unary(std::string_view name, double (*apply)(double)) {
    operations_.push_back({.kind = Kind::unary, .text = std::string(name), .unary = apply});
  }

  ExpressionCursor cursor_;
  std::vector<Operation>& operations_;
};

Formula::Formula(std::string_view text) { Parser(text, operations_).parse(); }

double Formula::evaluate(const LookUp& look_up) const {
  std::vector<double> stack;
  stack.reserve(operations_.size());
  for (const Operation& operation : operations_) {
    switch (operation.kind) {
      case Operation::Kind::number:
        stack.push_back(operation.number);
        break;
      case Operation::Kind::name:
        stack.push_back(look_up(operation.text, std::nullopt));
        break;
      case Operation::Kind::indexed_name:
        stack.back() = look_up(operation.text, to_index(operation.text, stack.back()));
        break;
      case Operation::Kind::unary: {
        const double x = stack.back();
        stack.back() = operation.unary(x);
        if (!std::isfinite(stack.back())) throw Error(fmt::format("{}({}) has no finite value", operation.text, x));
        break;
      }
      case Operation::Kind::binary: {
        const double b = stack.back();
        stack.pop_back();
        const double a = stack.back();
        stack.back() = operation.binary(a, b);
        if (!std::isfinite(stack.back()))
          throw Error(fmt::format("{} {} {} has no finite value", a, operation.text, b));
        break;
      }
    }
  }
  return stack.back();
}

void Formula::for_each_name(const std::function<void(std::string_view, bool)>& visit) const {
  for (const Operation& operation : operations_) {
    const bool indexed = operation.kind == Operation::Kind::indexed_name;
    if (indexed || operation.kind == Operation::Kind::name) visit(operation.text, indexed);
  }
}

Names Formula::function_names() { return names_in(std::span(kFunctions)); }

}  // namespace lockstep::script
