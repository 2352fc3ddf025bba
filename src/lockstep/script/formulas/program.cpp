#include "lockstep/script/formulas/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <string>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

std::string describe(std::string_view name, Operands operands) {
  if (operands.size() == 2 && !is_name_character(name[0]))
    return fmt::format("{} {} {}", operands[0], name, operands[1]);
  std::string list;
  for (const double operand : operands) list += fmt::format("{}{}", list.empty() ? "" : ",", operand);
  return fmt::format("{}({})", name, list);
}

}  // namespace

Instruction Instruction::number(double value) {
  return {.name = "number", .apply = [value](Operands, std::int64_t) { return value; }};
}

Instruction Instruction::reading(std::function<double()> read) {
  return {.name = "value", .reads = Reads::state, .apply = [read = std::move(read)](Operands, std::int64_t) {
            return read();
          }};
}

/// A value that is not finite is a fault only if it reaches the result, so that ternary(r > 0, 1/r, 0) works.
class Program::Evaluation {
 public:
  Evaluation(const Program& program, std::int64_t step) : code_(program.code_), step_(step) {
    if (program.depth_ > std::ssize(short_stack_)) long_stack_.resize(program.depth_);
    if (!program.differs_) return;
    for (const Instruction& instruction : code_) {
      if (instruction.arity > 0) continue;
      if (!instruction.values) {
        leaves_.push_back({{instruction.apply({}, step)}, 0});
        continue;
      }
      leaves_.push_back({instruction.values(), 1});
      const std::size_t length = leaves_.back().values.size();
      if (length != length_.value_or(length)) {
        throw Error(fmt::format("a formula combines vectors of {} and {} elements", length_.value_or(0), length));
      }
      length_ = length;
    }
  }

  std::optional<std::size_t> length() const { return length_; }

  double value_or_nan(std::size_t element) {
    double* top = long_stack_.empty() ? short_stack_.data() : long_stack_.data();
    auto leaf = leaves_.begin();
    for (const Instruction& instruction : code_) {
      top -= instruction.arity;
      if (instruction.arity == 0 && leaf != leaves_.end()) {
        *top = leaf->values[element * leaf->stride];
        ++leaf;
      } else {
        *top = apply(instruction, {top, top + instruction.arity});
      }
      ++top;
    }
    return top[-1];
  }

  double value(std::size_t element) {
    const double result = value_or_nan(element);
    if (std::isnan(result)) throw Error(fault_ + " has no finite value");
    return result;
  }

 private:
  struct Leaf {
    std::vector<double> values;
    std::size_t stride = 0;
  };

  double apply(const Instruction& instruction, Operands operands) {
    const bool lacks_operand = std::ranges::any_of(operands, [](double x) { return std::isnan(x); });
    if (lacks_operand && !instruction.may_skip_operands) return kNoValue;
    const double result = instruction.apply(operands, step_);
    if (std::isfinite(result)) return result;
    if (!lacks_operand) fault_ = describe(instruction.name, operands);
    return kNoValue;
  }

  const std::vector<Instruction>& code_;
  std::int64_t step_;
  std::vector<Leaf> leaves_;
  std::optional<std::size_t> length_;
  std::array<double, 16> short_stack_{};
  std::vector<double> long_stack_;
  std::string fault_;
};

Program::Program(Instruction last, std::vector<Program> operands)
    : reads_(last.reads), differs_(last.values || last.draws_for_each) {
  constexpr std::size_t kMostInstructions = 1'000'000;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Program& operand = operands[index];
    size_ += operand.size_;
    depth_ = std::max(depth_, static_cast<int>(index) + operand.depth_);
    reads_ = std::max(reads_, operand.reads_);
    differs_ = differs_ || operand.differs_;
  }
  if (size_ > kMostInstructions) {
    throw Error(fmt::format("with the variables that it names, the formula has over {} terms", kMostInstructions));
  }
  for (Program& operand : operands) append(std::move(operand));
  code_.push_back(std::move(last));
  if (differs_ || reads_ != Reads::nothing || operands.empty()) return;
  if (const double constant = Evaluation(*this, 0).value_or_nan(0); !std::isnan(constant)) {
    code_ = {Instruction::number(constant)};
  }
}

void Program::append(Program operand) {
  if (differs_ && !operand.differs_ && operand.code_.size() > 1) {
    const Reads reads = operand.reads_;
    code_.push_back({.name = "value",
                     .reads = reads,
                     .apply = [inner = std::make_shared<const Program>(std::move(operand))](
                                  Operands, std::int64_t step) { return inner->number(step); }});
  } else if (code_.empty()) {
    code_ = std::move(operand.code_);
  } else {
    std::ranges::move(operand.code_, std::back_inserter(code_));
  }
}

double Program::number(std::int64_t step) const { return Evaluation(*this, step).value(0); }

std::vector<double> Program::vector(std::int64_t step) const {
  Evaluation evaluation(*this, step);
  std::vector<double> values(evaluation.length().value_or(0));
  if (!evaluation.length()) throw Error("the formula names no vector; use the style equal, or a list such as [1,2]");
  for (std::size_t element = 0; element < values.size(); ++element) values[element] = evaluation.value(element);
  return values;
}

std::vector<double> Program::per_atom(std::int64_t step, const LongList<Atom>& atoms, GroupMask group) const {
  Evaluation evaluation(*this, step);
  if (evaluation.length().value_or(atoms.size()) != atoms.size()) throw Error("the number of atoms has changed");
  const double common = differs_ ? 0 : evaluation.value(0);
  std::vector<double> values(atoms.size());
  for (std::size_t index = 0; const GroupMask own : atoms.each(&Atom::groups)) {
    if ((own & group) != 0) values[index] = differs_ ? evaluation.value(index) : common;
    ++index;
  }
  return values;
}

Parameter Program::as_parameter() const {
  if (reads_ == Reads::nothing) return number(0);
  return {[program = std::make_shared<const Program>(*this)](std::int64_t step) { return program->number(step); },
          reads_ == Reads::state};
}

std::optional<AtomFormula> Program::as_atom_formula() const {
  // Powers as products repeat their operand, so nested ones grow fast.
  constexpr std::size_t kMostTerms = 1000;
  if (!differs_) return as_parameter();
  std::vector<AtomFormula> stack;
  for (const Instruction& instruction : code_) {
    std::optional<AtomFormula> result;
    if (instruction.formula) {
      result = instruction.formula();
    } else if (instruction.arity == 0 && instruction.apply) {
      result = Program(instruction).as_parameter();
    } else if (instruction.lower != nullptr) {
      result = instruction.lower(std::span(stack).last(instruction.arity));
    }
    if (!result || result->size() > kMostTerms) return std::nullopt;
    stack.resize(stack.size() - instruction.arity);
    stack.push_back(std::move(*result));
  }
  return stack.back();
}

}  // namespace lockstep::script
