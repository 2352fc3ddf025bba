#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/suggestion.hpp"

namespace lockstep::script {

/// An equal-style formula, compiled to operations on a stack.
///
/// Operators bind as in LAMMPS, tightest first, and each from left to right: unary - and !; ^; * / %; + -;
/// < <= > >=; == !=; &&; || and |^. So -2^2 is 4 and 2^3^2 is 64.
class Formula {
 public:
  /// Gives the value of a name such as `pe`, `v_a` or `fx[3]`.
  using LookUp = std::function<double(std::string_view name, std::optional<std::int64_t> index)>;

  /// Throws Error for a fault of syntax or an unknown function.
  explicit Formula(std::string_view text);

  /// Throws Error rather than give a value that is not finite.
  double evaluate(const LookUp& look_up) const;

  void for_each_name(const std::function<void(std::string_view name, bool indexed)>& visit) const;

  static Names function_names();

 private:
  class Parser;

  struct Operation {
    enum class Kind : std::uint8_t { number, name, indexed_name, unary, binary };
    Kind kind = Kind::number;
    std::string text;  ///< the name, or the operator for messages
    double number = 0;
    double (*unary)(double) = nullptr;
    double (*binary)(double, double) = nullptr;
  };

  std::vector<Operation> operations_;
};

}  // namespace lockstep::script
