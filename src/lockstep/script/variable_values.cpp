#include "lockstep/script/variable_values.hpp"

#include "lockstep/script/session.hpp"

namespace lockstep::script {

VariableShape variable_shape(Session& /*session*/, std::string_view /*name*/) { return VariableShape::single; }

double variable_number(Session& session, std::string_view name) {
  return session.look_up("v_" + std::string(name), std::nullopt);
}

std::vector<double> variable_vector(Session& /*session*/, std::string_view /*name*/) {
  throw Error("vector variables are not supported");
}

std::vector<double> variable_per_atom(Session& /*session*/, std::string_view /*name*/, GroupMask /*group*/) {
  throw Error("atom variables are not supported");
}

Parameter variable_parameter(Session& session, std::string_view name) {
  return {[&session, name = std::string(name)](std::int64_t /*step*/) { return variable_number(session, name); }, true};
}

std::optional<AtomFormula> variable_formula(Session& session, std::string_view name) {
  return variable_parameter(session, name);
}

}  // namespace lockstep::script
