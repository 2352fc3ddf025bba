#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/suggestion.hpp"

namespace lockstep::script {

struct MathFunction;
struct NamedFunction;
struct Quantity;

/// A formula as far as its text decides it, in postfix order. What its references mean is left to bind_formula.
///
/// Operators bind as in LAMMPS, tightest first, and each from left to right: unary - and !; ^; * / %; + -;
/// < <= > >=; == !=; &&; || and |^. So -2^2 is 4 and 2^3^2 is 64.
class Formula {
 public:
  struct Operation {
    enum class Kind : std::uint8_t { number, list, math, named_function, thermo_keyword, atom_property, reference };

    Kind kind = Kind::number;
    int arity = 0;          ///< the operands or indices that come before it
    std::string name = {};  ///< of a property, or of a reference with its prefix
    std::vector<double> numbers = {};
    std::vector<std::string> words = {};  ///< a named function's arguments
    const MathFunction* math = nullptr;
    const NamedFunction* named = nullptr;  ///< also for a reference that is a function's argument
    const Quantity* quantity = nullptr;
  };

  /// Throws Error for a fault of syntax, or an unknown function or keyword.
  explicit Formula(std::string_view text);

  const std::vector<Operation>& operations() const { return operations_; }

  /// Throws Error if it names a property of all atoms.
  void require_no_atom_vector() const;

  static Names function_names();

 private:
  std::vector<Operation> operations_;
};

}  // namespace lockstep::script
