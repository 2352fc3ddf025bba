#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/ranmar.hpp"
#include "lockstep/script/formula.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {

/// Plain data: a file is read whole when its variable is defined.
struct Variable {
  enum class Style : std::uint8_t {
    index,
    loop,
    file,
    atomfile,
    string,
    format,
    getenv,
    internal,
    equal,
    vector,
    atom
  };
  using AtomValues = std::vector<std::pair<AtomId, double>>;

  Style style = Style::index;
  std::vector<std::string> values = {};  ///< the list of an index or file variable, or the arguments of another
  std::int64_t position = 0;             ///< in the list or the sets, or the count of a loop
  std::int64_t last = 0;                 ///< the last position
  int digits = 0;                        ///< to which a loop's count is padded
  double number = 0;                     ///< of an internal variable
  std::vector<AtomValues> sets = {};     ///< of an atomfile variable

  static Variable listing(std::vector<std::string> values);

  bool has_sequence() const { return style <= Style::atomfile; }
  bool has_formula() const { return style >= Style::equal; }
  VariableShape shape() const;
};

/// Those of random() and normal(). Each is seeded by the first call that draws from it.
struct RandomStreams {
  std::optional<Ranmar> global;
  std::optional<Ranmar> per_atom;
};

class Variables {
 public:
  using Table = std::map<std::string, Variable, std::less<>>;

  /// Lives while a variable is evaluated, and throws Error if too many do.
  class Visit {
   public:
    explicit Visit(Variables& variables);
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { --depth_; }

   private:
    int& depth_;
  };

  /// A variable with a sequence leaves an earlier one of its name alone, which is how -var overrides a script.
  void define(const std::string& name, Variable variable);
  void remove(std::string_view name);
  void remove_atom_files();

  /// Throws Error unless there is such an internal variable.
  void set_internal(std::string_view name, double value);

  /// Moves each on to its next value. One that has none is removed, and the result is then false.
  bool advance(std::span<const std::string> names);

  /// Throws Error if there is none.
  const Variable& find(std::string_view name) const;

  /// Parsed on first use, so that an unused formula is never judged.
  const Formula& formula(const std::string& name);

  const Table& table() const { return table_; }

  RandomStreams random;

 private:
  Table table_;
  std::map<std::string, Formula, std::less<>> formulas_;
  int depth_ = 0;
};

/// An Error that already says in which variable it arose. It holds the one that is being handled.
struct VariableError : Error, std::nested_exception {
  VariableError(std::string_view name, const Error& cause)
      : Error("in variable `" + std::string(name) + "`: " + cause.what()), variable(name) {}

  std::string variable;
};

/// Calls the function. The innermost variable names itself in a fault, once.
template <class Function>
auto naming_variable(std::string_view name, const Function& function) {
  try {
    return function();
  } catch (const VariableError&) {
    throw;
  } catch (const Error& error) {
    throw VariableError(name, error);
  }
}

}  // namespace lockstep::script
