#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lockstep/script/arguments.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {

/// An argument that is a number, or `v_name` of an equal-style or an atom-style variable.
class AtomNumbers {
 public:
  struct Values {
    double common = 0;
    std::vector<double> each = {};  ///< empty if all have the same

    double operator[](std::size_t index) const { return each.empty() ? common : each[index]; }
  };

  AtomNumbers(Arguments& arguments, std::string_view what) {
    if (arguments.peek().starts_with("v_")) {
      variable_ = arguments.name(what).substr(2);
      if (variable_.empty()) throw SyntaxError("`v_` needs the name of a variable");
    } else {
      number_ = arguments.real(what);
    }
  }

  bool is_variable() const { return !variable_.empty(); }

  /// Call this before the system is edited: a variable may need the forces.
  Values evaluate(Session& session, GroupMask group = kGroupAll) const {
    if (!is_variable()) return {number_};
    if (variable_shape(session, variable_) != VariableShape::per_atom) return {variable_number(session, variable_)};
    return {0, variable_per_atom(session, variable_, group)};
  }

 private:
  std::string variable_;
  double number_ = 0;
};

}  // namespace lockstep::script
