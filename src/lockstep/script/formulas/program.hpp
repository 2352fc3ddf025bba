#pragma once

// A formula whose names have been looked up, as instructions for a stack.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lockstep/engine/atom_formula.hpp"
#include "lockstep/model/long_list.hpp"

namespace lockstep::script {

/// What a value can change with during a run, from the least to the most.
enum class Reads : std::uint8_t { nothing, clock, state };

using Operands = std::span<const double>;

/// Gives the same operation on formulas over atoms, if there is one.
using Lowering = std::optional<AtomFormula> (*)(std::span<const AtomFormula> operands);

struct Instruction {
  std::string_view name = {};  ///< for messages
  int arity = 0;
  Reads reads = Reads::nothing;
  std::function<double(Operands, std::int64_t step)> apply = {};
  Lowering lower = nullptr;
  bool may_skip_operands = false;  ///< so it is applied even to operands that have no value
  bool draws_for_each = false;     ///< element, so that it differs among them whatever its operands

  /// In place of `apply`: a value for each element or atom, and perhaps a formula for it.
  std::function<std::vector<double>()> values = {};
  std::function<std::optional<AtomFormula>()> formula = {};

  static Instruction number(double value);

  /// One number that is read from the simulation whenever it is needed.
  static Instruction reading(std::function<double()> read);
};

class Program {
 public:
  /// Constants are folded. Under a result that differs among the elements, each operand that does not becomes one
  /// instruction, which is evaluated once for all.
  explicit Program(Instruction last, std::vector<Program> operands = {});

  bool differs_among_elements() const { return differs_; }
  Reads reads() const { return reads_; }

  // These throw Error rather than give a value that is not finite.

  double number(std::int64_t step) const;
  std::vector<double> vector(std::int64_t step) const;

  /// In id order, and 0 outside the group.
  std::vector<double> per_atom(std::int64_t step, const LongList<Atom>& atoms, GroupMask group) const;

  Parameter as_parameter() const;
  std::optional<AtomFormula> as_atom_formula() const;

 private:
  class Evaluation;

  void append(Program operand);

  std::vector<Instruction> code_;
  std::size_t size_ = 1;  ///< with the instructions inside others
  int depth_ = 1;         ///< of the stack
  Reads reads_ = Reads::nothing;
  bool differs_ = false;
};

}  // namespace lockstep::script
