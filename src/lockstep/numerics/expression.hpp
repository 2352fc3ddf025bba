#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

struct ValueAndSlope {
  double value = 0;
  double slope = 0;
};

/// A formula in one variable with named coefficients, such as `k*(r-r0)^2`. It gives the same bits on every machine.
class Expression {
 public:
  /// Throws an Error that points at the fault. Every name but the variable, `pi` and the functions is a coefficient.
  Expression(std::string_view text, std::string_view variable);

  /// In the order in which they first appear.
  const std::vector<std::string>& names() const { return names_; }

  /// With the exact derivative in the variable. `coefficients` are in the order of names().
  ValueAndSlope operator()(double variable, std::span<const double> coefficients) const;

 private:
  enum class Code : std::uint8_t {
    number,
    variable,
    coefficient,
    add,
    subtract,
    multiply,
    divide,
    power,
    min,
    max,
    call
  };

  struct Step {
    Code code;
    std::size_t index = 0;  ///< of the coefficient or function
    double number = 0;
  };

  class Parser;

  std::vector<Step> steps_;  // for a stack
  std::vector<std::string> names_;
};

}  // namespace lockstep
