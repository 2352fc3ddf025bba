#include "lockstep/numerics/expression.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

constexpr int kMostNesting = 32;
constexpr int kMostPending = 4 * (kMostNesting + 1);  // a first argument, a sum, a product and a base at each level

double bell(double x) { return 2 * std::numbers::inv_sqrtpi * math::exp(-x * x); }

/// A series of positive terms, for |x| up to about 1.
double erf_near_zero(double x) {
  double series = 1;
  for (int n = 30; n > 0; --n) series = 1 + series * 2 * x * x / (2 * n + 1);
  return x * series * bell(x);
}

double complementary_error(double x) {
  if (!(std::abs(x) > 1)) return 1 - erf_near_zero(x);
  double fraction = std::abs(x);
  for (int n = 200; n > 0; --n) fraction = std::abs(x) + 0.5 * n / fraction;
  const double tail = 0.5 * bell(x) / fraction;
  return x > 0 ? tail : 2 - tail;
}

double error_function(double x) { return std::abs(x) > 1 ? 1 - complementary_error(x) : erf_near_zero(x); }

double hyperbolic_cosine(double x) { return 0.5 * (math::exp(x) + math::exp(-x)); }

double hyperbolic_sine(double x) {
  if (std::abs(x) > 1) return 0.5 * (math::exp(x) - math::exp(-x));
  double series = 1;
  for (int n = 20; n > 0; n -= 2) series = 1 + series * x * x / (n * (n + 1));
  return x * series;
}

double squared(double x) { return x * x; }

struct Function {
  std::string_view name;
  ValueAndSlope (*at)(double);
};

// clang-format off
constexpr Function kFunctions[] = {
    {"sqrt", [](double x) { return ValueAndSlope{std::sqrt(x), 0.5 / std::sqrt(x)}; }},
    {"exp", [](double x) { const double value = math::exp(x); return ValueAndSlope{value, value}; }},
    {"ln", [](double x) { return ValueAndSlope{math::log(x), 1 / x}; }},
    {"log", [](double x) { return ValueAndSlope{math::log(x), 1 / x}; }},
    {"log10", [](double x) { return ValueAndSlope{math::log(x) * std::numbers::log10e, std::numbers::log10e / x}; }},
    {"sin", [](double x) { return ValueAndSlope{math::sin(x), math::cos(x)}; }},
    {"cos", [](double x) { return ValueAndSlope{math::cos(x), -math::sin(x)}; }},
    {"tan", [](double x) { return ValueAndSlope{math::tan(x), 1 / squared(math::cos(x))}; }},
    {"asin", [](double x) { return ValueAndSlope{math::asin(x), 1 / std::sqrt(1 - x * x)}; }},
    {"acos", [](double x) { return ValueAndSlope{math::acos(x), -1 / std::sqrt(1 - x * x)}; }},
    {"atan", [](double x) { return ValueAndSlope{math::atan(x), 1 / (1 + x * x)}; }},
    {"sinh", [](double x) { return ValueAndSlope{hyperbolic_sine(x), hyperbolic_cosine(x)}; }},
    {"cosh", [](double x) { return ValueAndSlope{hyperbolic_cosine(x), hyperbolic_sine(x)}; }},
    {"tanh", [](double x) {
       const double held = std::clamp(x, -300.0, 300.0);
       return ValueAndSlope{hyperbolic_sine(held) / hyperbolic_cosine(held), 1 / squared(hyperbolic_cosine(held))}; }},
    {"erf", [](double x) { return ValueAndSlope{error_function(x), bell(x)}; }},
    {"erfc", [](double x) { return ValueAndSlope{complementary_error(x), -bell(x)}; }},
    {"abs", [](double x) { return ValueAndSlope{std::abs(x), x < 0 ? -1.0 : 1.0}; }},
    {"step", [](double x) { return ValueAndSlope{x < 0 ? 0.0 : 1.0, 0}; }},
};
// clang-format on

/// The chain rule. What is constant stays so, even where the outer slope is infinite.
double chained(double outer, double inner) { return inner == 0 ? 0 : outer * inner; }

double raised(double base, double exponent) {
  constexpr double kMostProducts = 64;
  if (!(std::abs(exponent) <= kMostProducts) || exponent != std::floor(exponent)) return math::pow(base, exponent);
  double product = 1;
  for (auto left = static_cast<unsigned>(std::abs(exponent)); left > 0; left /= 2, base *= base) {
    if (left % 2 == 1) product *= base;
  }
  return exponent < 0 ? 1 / product : product;
}

ValueAndSlope raised(const ValueAndSlope& base, const ValueAndSlope& exponent) {
  ValueAndSlope result{raised(base.value, exponent.value), 0};
  if (base.slope != 0 && exponent.value != 0)
    result.slope = exponent.value * raised(base.value, exponent.value - 1) * base.slope;
  if (exponent.slope != 0) result.slope += result.value * math::log(base.value) * exponent.slope;
  return result;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

class Expression::Parser {
 public:
  Parser(std::string_view text, std::string_view variable, Expression& result)
      : text_(text), rest_(text), variable_(variable), result_(result) {}

  void parse() {
    sum();
    if (!at_end()) fail("an operator is missing");
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    constexpr std::size_t kShown = 200;
    const std::string place = rest_.empty() ? "at its end" : "before `" + std::string(rest_.substr(0, 20)) + "`";
    throw Error("in the formula `" + std::string(text_.substr(0, kShown)) + "`, " + place + ": " + cause);
  }

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

  bool accept(std::string_view symbol) {
    if (at_end() || !rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) fail("`" + std::string(symbol) + "` is missing");
  }

  void emit(Code code, std::size_t index = 0, double number = 0) { result_.steps_.push_back({code, index, number}); }

  void sum() {
    product();
    for (bool adds = false; (adds = accept("+")) || accept("-");) {
      product();
      emit(adds ? Code::add : Code::subtract);
    }
  }

  void product() {
    signed_power();
    for (bool multiplies = false; (multiplies = accept("*")) || accept("/");) {
      signed_power();
      emit(multiplies ? Code::multiply : Code::divide);
    }
  }

  void signed_power() {
    if (++nesting_ > kMostNesting) fail("it is nested too deeply");
    if (accept("-")) {
      emit(Code::number, 0, -1);
      signed_power();
      emit(Code::multiply);
    } else if (accept("+")) {
      signed_power();
    } else {
      operand();
      if (accept("^") || accept("**")) {
        signed_power();
        emit(Code::power);
      }
    }
    --nesting_;
  }

  void operand() {
    if (accept("(")) {
      sum();
      return expect(")");
    }
    if (!at_end() && is_letter(rest_[0])) return named();
    if (at_end() || !(is_digit(rest_[0]) || rest_[0] == '.')) fail("a number, a name or `(` is missing");
    double number = 0;
    std::string digits(rest_.substr(0, rest_.find_first_not_of("0123456789.eEdD+-")));
    std::ranges::replace_if(
        digits, [](char c) { return c == 'd' || c == 'D'; }, 'e');  // Fortran's exponents
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (fault != std::errc()) fail("that is not a finite number");
    rest_.remove_prefix(end - digits.data());
    emit(Code::number, 0, number);
  }

  void named() {
    std::size_t length = 0;
    while (length < rest_.size() && (is_letter(rest_[length]) || is_digit(rest_[length]))) ++length;
    const std::string name(rest_.substr(0, length));
    rest_.remove_prefix(length);
    if (accept("(")) return call(name);
    if (name == variable_) return emit(Code::variable);
    if (name == "pi" || name == "PI") return emit(Code::number, 0, std::numbers::pi);
    std::vector<std::string>& names = result_.names_;
    const std::size_t index = std::find(names.begin(), names.end(), name) - names.begin();
    if (index == names.size()) names.push_back(name);
    emit(Code::coefficient, index);
  }

  void call(const std::string& name) {
    const bool takes_two = name == "min" || name == "max";
    std::size_t index = 0;
    std::string known;
    for (; index < std::size(kFunctions) && kFunctions[index].name != name; ++index)
      known += std::string(kFunctions[index].name) + " ";
    if (!takes_two && index == std::size(kFunctions))
      fail("there is no function `" + name + "`; the functions are " + known + "min max");
    sum();
    if (takes_two) {
      expect(",");
      sum();
    }
    expect(")");
    emit(!takes_two ? Code::call : (name == "min" ? Code::min : Code::max), index);
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view variable_;
  Expression& result_;
  int nesting_ = 0;
};

Expression::Expression(std::string_view text, std::string_view variable) { Parser(text, variable, *this).parse(); }

ValueAndSlope Expression::operator()(double variable, std::span<const double> coefficients) const {
  double values[kMostPending];
  double slopes[kMostPending];
  int count = 0;
  const auto pop = [&] {
    --count;
    return ValueAndSlope{values[count], slopes[count]};
  };
  const auto apply = [&](const Step& step) -> ValueAndSlope {
    if (step.code == Code::number) return {step.number, 0};
    if (step.code == Code::variable) return {variable, 1};
    if (step.code == Code::coefficient) return {coefficients[step.index], 0};
    const ValueAndSlope b = pop();
    if (step.code == Code::call) {
      const ValueAndSlope outer = kFunctions[step.index].at(b.value);
      return {outer.value, chained(outer.slope, b.slope)};
    }
    const ValueAndSlope a = pop();
    switch (step.code) {
      case Code::add:
        return {a.value + b.value, a.slope + b.slope};
      case Code::subtract:
        return {a.value - b.value, a.slope - b.slope};
      case Code::multiply:
        return {a.value * b.value, chained(b.value, a.slope) + chained(a.value, b.slope)};
      case Code::divide:
        return {a.value / b.value, (a.slope - chained(a.value / b.value, b.slope)) / b.value};
      case Code::power:
        return raised(a, b);
      default:
        return (step.code == Code::min) == (b.value < a.value) ? b : a;
    }
  };
  for (const Step& step : steps_) {
    const ValueAndSlope result = apply(step);
    values[count] = result.value;
    slopes[count++] = result.slope;
  }
  return pop();
}

}  // namespace lockstep
