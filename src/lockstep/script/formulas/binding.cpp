#include "lockstep/script/formulas/binding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/formulas/atom_values.hpp"
#include "lockstep/script/formulas/math_functions.hpp"
#include "lockstep/script/formulas/named_functions.hpp"
#include "lockstep/script/quantities.hpp"
#include "lockstep/script/reference.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

using Operation = Formula::Operation;
using Programs = std::vector<Program>;
using Shape = VariableShape;

/// A fraction is dropped, as in LAMMPS.
std::int64_t to_index(std::string_view name, double value) {
  if (value >= 1 && value <= std::numeric_limits<std::int32_t>::max()) return static_cast<std::int64_t>(value);
  throw Error(fmt::format("the index of `{}` must be a whole number from 1, not {}", name, value));
}

Reference reference_to(std::string_view name, Operands indices) {
  using enum Reference::Kind;
  const int prefix = std::tolower(name[0]);
  Reference reference{prefix == 'c' ? compute : prefix == 'f' ? fix : variable, std::string(name.substr(2))};
  for (const double index : indices) reference.indices.push_back(to_index(name, index));
  return reference;
}

/// LAMMPS passes one equal-style variable to another as text.
double to_15_digits(Operands x, std::int64_t /*step*/) {
  double value = x[0];
  if (std::abs(value) < 1e15 && value == std::floor(value)) return value;
  std::array<char, 32> text{};
  char* const first = text.data();
  std::from_chars(first, std::to_chars(first, first + text.size(), value, std::chars_format::scientific, 14).ptr,
                  value);
  return value;
}

Ranmar& stream(Session& session, Shape shape, double seed) {
  RandomStreams& streams = session.variables.random;
  std::optional<Ranmar>& random = shape == Shape::per_atom ? streams.per_atom : streams.global;
  if (random) return *random;
  if (seed < 1 || seed > Ranmar::kLargestSeed) {
    throw Error(fmt::format("the seed of `random` and `normal` must be from 1 to {}", Ranmar::kLargestSeed));
  }
  return random.emplace(Ranmar::seeded(static_cast<std::int32_t>(seed)));
}

class Binder {
 public:
  explicit Binder(Session& session) : session_(session) {}

  /// What a formula is to give, and so what a reference in it means.
  struct Wish {
    Shape shape = Shape::single;
    bool prefers_vectors = false;  ///< where a reference could be either one number or a vector
  };

  Program formula(const Formula& formula, Wish wish) {
    if (wish.shape != Shape::per_atom) formula.require_no_atom_vector();
    Programs stack;
    for (const Operation& operation : formula.operations()) {
      Programs operands(std::make_move_iterator(stack.end() - operation.arity), std::make_move_iterator(stack.end()));
      stack.erase(stack.end() - operation.arity, stack.end());
      has_computed_index_ = std::any_of(&operation - operation.arity, &operation,
                                        [](const Operation& index) { return index.kind != Operation::Kind::number; });
      stack.push_back(bind(operation, std::move(operands), wish));
    }
    return std::move(stack.back());
  }

  Program variable(const std::string& name) {
    const Variable& variable = session_.variables.find(name);
    if (variable.style == Variable::Style::atomfile) return Program(atom_file_values(session_, name));
    if (variable.style == Variable::Style::internal) return Program(Instruction::number(variable.number));
    if (!variable.has_formula()) return text_variable(name, variable.style);
    if (std::ranges::find(chain_, name) != chain_.end()) {
      throw Mistake(fmt::format("variable `{0}` depends on itself; write ${{{0}}} for its earlier value", name));
    }
    const Variables::Visit visit(session_.variables);
    chain_.push_back(name);
    Program program = naming_variable(name, [&] {
      const Formula& text = session_.variables.formula(name);
      Program first = formula(text, {variable.shape()});
      if (variable.shape() != Shape::vector || first.differs_among_elements()) return first;
      return formula(text, {Shape::vector, true});
    });
    chain_.pop_back();
    return program;
  }

 private:
  Program text_variable(const std::string& name, Variable::Style style) {
    const auto read = [&session = session_, name] {
      return io::to_real(io::trimmed(variable_text(session, name)), fmt::format("the value of variable `{}`", name));
    };
    const bool changes = style == Variable::Style::format || style == Variable::Style::file;
    return Program(changes ? Instruction::reading(read) : Instruction::number(read()));
  }

  Program bind(const Operation& operation, Programs operands, Wish wish) {
    using enum Operation::Kind;
    if (operation.kind != math && std::ranges::any_of(operands, &Program::differs_among_elements)) {
      throw Mistake(fmt::format("the index of `{}` must be one number", operation.name));
    }
    switch (operation.kind) {
      case number:
        return Program(Instruction::number(operation.numbers[0]));
      case list:
        require(wish, Shape::vector, "a list");
        return Program({.values = [numbers = operation.numbers] { return numbers; }});
      case math:
        return Program(math_instruction(*operation.math, wish.shape), std::move(operands));
      case named_function: {
        Instruction instruction = operation.named->bind(session_, operation.words);
        if (instruction.values) require(wish, Shape::per_atom, operation.named->name);
        return Program(std::move(instruction));
      }
      case thermo_keyword:
        return Program(operation.quantity->instruction(session_));
      case atom_property:
        if (operands.empty()) return Program(property_of_each_atom(session_, operation.name));
        return indexed(operation, std::move(operands), [](Session& session, const std::string& name, Operands id) {
          return property_of_atom(session, name, to_index(name, id[0]));
        });
      case reference:
        break;
    }
    if (operation.named != nullptr) return vector_function(*operation.named, evaluated(operation, operands), wish);
    return operation.name[0] == 'v' ? variable_reference(operation, std::move(operands), wish)
                                    : producer_reference(operation, std::move(operands), wish);
  }

  static void require(Wish wish, Shape shape, std::string_view what) {
    if (wish.shape == shape) return;
    throw Mistake(fmt::format("`{}` gives {}, so it belongs in a variable of style {}", what,
                              shape == Shape::vector ? "a vector" : "a value for each atom",
                              shape == Shape::vector ? "vector" : "atom"));
  }

  Instruction math_instruction(const MathFunction& function, Shape shape) const {
    Instruction instruction{.name = function.name,
                            .arity = function.arity,
                            .lower = function.lower,
                            .may_skip_operands = function.may_skip_operands};
    if (function.pure != nullptr) {
      instruction.apply = [pure = function.pure](Operands x, std::int64_t) { return pure(x); };
    } else if (function.timed != nullptr) {
      instruction.reads = Reads::clock;
      instruction.apply = [&function, &workspace = session_.workspace](Operands x, std::int64_t step) {
        return function.timed(x, workspace, step);
      };
    } else {
      instruction.reads = Reads::state;
      instruction.draws_for_each = shape != Shape::single;
      instruction.apply = [&function, &session = session_, shape](Operands x, std::int64_t) {
        return function.drawn(x, stream(session, shape, x.back()));
      };
    }
    return instruction;
  }

  /// One number, whose indices are evaluated each time.
  Program indexed(const Operation& operation, Programs indices,
                  double (*read)(Session&, const std::string&, Operands)) {
    // A rehearsal cannot vouch for an index that is computed.
    const bool is_unsure = session_.rehearsal != nullptr && has_computed_index_;
    return Program({.name = "value",
                    .arity = operation.arity,
                    .reads = Reads::state,
                    .apply = [&session = session_, name = operation.name, read, is_unsure](
                                 Operands x, std::int64_t) { return is_unsure ? 1 : read(session, name, x); }},
                   std::move(indices));
  }

  /// For a column, whose index is evaluated now.
  Reference evaluated(const Operation& operation, const Programs& indices) const {
    if (session_.rehearsal != nullptr && has_computed_index_) throw NotKnownYet();
    std::vector<double> values;
    for (const Program& index : indices) values.push_back(index.number(session_.workspace.simulation.step()));
    return reference_to(operation.name, values);
  }

  Program vector_function(const NamedFunction& function, const Reference& argument, Wish wish) {
    const auto values = [&function, &session = session_, argument] {
      return function.of_vector(vector_of(session, argument));
    };
    if (!function.gives_vector) return Program(Instruction::reading([values] { return values()[0]; }));
    require(wish, Shape::vector, function.name);
    return Program({.reads = Reads::state, .values = values});
  }

  static double global_number(Session& session, const std::string& name, Operands indices) {
    return number_of(session, reference_to(name, indices));
  }

  /// The first index is an atom's id.
  static double number_of_atom(Session& session, const std::string& name, Operands indices) {
    const std::vector<double> values = per_atom_of(session, reference_to(name, indices.subspan(1)));
    const auto index = index_of_atom(session, to_index(name, indices[0]));
    return index ? values[*index] : 0;
  }

  Program variable_reference(const Operation& operation, Programs indices, Wish wish) {
    const std::string name = operation.name.substr(2);
    const Variable& named = session_.variables.find(name);
    if (!indices.empty()) {
      return indexed(operation, std::move(indices), named.shape() == Shape::per_atom ? number_of_atom : global_number);
    }
    if (named.shape() != Shape::single) require(wish, named.shape(), operation.name);
    if (named.style != Variable::Style::equal) return variable(name);
    Programs value;
    value.push_back(variable(name));
    return Program({.name = "value", .arity = 1, .apply = to_15_digits}, std::move(value));
  }

  Program producer_reference(const Operation& operation, Programs indices, Wish wish) {
    const Offer offer = producer_of(session_, reference_to(operation.name, {})).offer();
    const std::array has_number{offer.scalar, offer.vector, offer.array_columns > 0, false};
    const std::array has_atom_values{offer.atom_vector, offer.atom_columns > 0, false};
    const std::size_t count = indices.size();
    const bool names_an_atom = std::isupper(operation.name[0]) != 0;
    if (names_an_atom && count == 0)
      throw Mistake(fmt::format("`{0}` needs an atom's id, as in {0}[1]", operation.name));
    if (!names_an_atom && wish.shape == Shape::per_atom && has_atom_values[count]) {
      const Reference column = evaluated(operation, indices);
      return Program({.reads = Reads::state,
                      .values = [&session = session_, column] { return per_atom_of(session, column); },
                      .formula = [&session = session_, column] { return atom_formula_of(session, column); }});
    }
    if (!names_an_atom && wish.shape == Shape::vector && has_number[count + 1] &&
        (wish.prefers_vectors || !has_number[count])) {
      return Program({.reads = Reads::state, .values = [&session = session_, column = evaluated(operation, indices)] {
                        return vector_of(session, column);
                      }});
    }
    const bool is_of_atom = names_an_atom || (count > 0 && !has_number[count] && has_atom_values[count - 1]);
    return indexed(operation, std::move(indices), is_of_atom ? number_of_atom : global_number);
  }

  Session& session_;
  std::vector<std::string> chain_;
  bool has_computed_index_ = false;  ///< in the operation that is being bound
};

}  // namespace

Program bind_formula(Session& session, const Formula& formula) { return Binder(session).formula(formula, {}); }

Program bind_variable(Session& session, std::string_view name) { return Binder(session).variable(std::string(name)); }

}  // namespace lockstep::script
