#pragma once

#include <string>

#include "lockstep/script/arguments.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {

/// An argument that is a number, or `v_name` for a variable's value when the command runs.
class NumberOrVariable {
 public:
  NumberOrVariable(Arguments& arguments, std::string_view what) {
    if (arguments.peek().starts_with("v_")) {
      reference_ = arguments.name(what);
    } else {
      number_ = arguments.real(what);
    }
  }

  bool is_variable() const { return !reference_.empty(); }
  double value(Session& session) const {
    return is_variable() ? variable_number(session, reference_.substr(2)) : number_;
  }

 private:
  std::string reference_;
  double number_ = 0;
};

}  // namespace lockstep::script
