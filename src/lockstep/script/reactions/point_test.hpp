#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {

/// The keywords `var` and `set`, by which a variable accepts or rejects the place of a new particle.
class PointTest {
 public:
  /// Takes the values of the keyword, if it is one of the two.
  void parse(std::string_view keyword, Arguments& arguments) {
    if (keyword == "var") variable_ = arguments.name("the variable");
    if (keyword != "set") return;
    const int axis = parse_axis(arguments);
    coordinates_.emplace_back(axis, arguments.name("the variable"));
  }

  void finish() const {
    if (variable_.empty() != coordinates_.empty())
      throw SyntaxError("`var` and `set` go together: the variable tests the coordinates that `set` names");
  }

  /// Empty if there is no test.
  std::function<bool(const Vec3<double>&)> bound(Session& session) const {
    if (variable_.empty()) return {};
    return [&session, test = *this](const Vec3<double>& point) {
      for (const auto& [axis, variable] : test.coordinates_) session.variables.set_internal(variable, point[axis]);
      return variable_number(session, test.variable_) != 0;
    };
  }

 private:
  std::string variable_;
  std::vector<std::pair<int, std::string>> coordinates_;
};

}  // namespace lockstep::script
