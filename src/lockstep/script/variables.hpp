#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/formula.hpp"

namespace lockstep::script {

struct Variable {
  enum class Style : std::uint8_t { index, loop, string, equal };

  Style style = Style::index;
  std::vector<std::string> values;  ///< an index variable's list, the one string, or the formula
  std::int64_t position = 0;        ///< in the list, or the count of a loop
  std::int64_t last = 0;            ///< the last position
  int digits = 0;                   ///< to which a loop's count is padded

  static Variable listing(std::vector<std::string> values);
};

class Variables {
 public:
  using Table = std::map<std::string, Variable, std::less<>>;

  /// An index or loop variable leaves an earlier one of its name alone, which is how -var overrides a script.
  void define(const std::string& name, Variable variable);
  void remove(std::string_view name);

  /// Moves each on to its next value. One that has none is removed, and the result is then false.
  bool advance(std::span<const std::string> names);

  /// What `${name}` stands for.
  std::string text(std::string_view name, const Formula::LookUp& look_up);

  /// What `v_name` stands for inside a formula: its text, so 15 digits of an equal variable, as in LAMMPS.
  double operand(std::string_view name, const Formula::LookUp& look_up);

  /// What `v_name` stands for as an argument or a column, with every digit.
  double number(std::string_view name, const Formula::LookUp& look_up);

  const Table& table() const { return table_; }

 private:
  Variable& find(std::string_view name);

  Table table_;
  std::map<std::string, Formula, std::less<>> compiled_;  ///< on first use: an unused formula is never judged
  std::vector<std::string_view> being_evaluated_;
};

}  // namespace lockstep::script
