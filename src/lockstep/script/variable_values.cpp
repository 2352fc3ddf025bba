#include "lockstep/script/variable_values.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "lockstep/io/number_format.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/formulas/binding.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

using Shape = VariableShape;

Program bind_as(Session& session, std::string_view name, Shape wanted) {
  constexpr std::string_view kShapes[] = {"one number", "a vector", "a value for each atom"};
  const Shape shape = variable_shape(session, name);
  if (shape != wanted && (shape != Shape::single || wanted != Shape::per_atom)) {
    throw Mistake(fmt::format("variable `{}` is {}, where {} is needed", name, kShapes[static_cast<int>(shape)],
                              kShapes[static_cast<int>(wanted)]));
  }
  return bind_variable(session, name);
}

template <class Evaluate>
auto evaluate_as(Session& session, std::string_view name, Shape wanted, const Evaluate& evaluate) {
  const Program program = bind_as(session, name, wanted);
  return naming_variable(name, [&] {
    const Variables::Visit visit(session.variables);
    return evaluate(program, session.workspace.simulation.step());
  });
}

std::string environment_value(const Session& session, const std::string& name) {
  if (const auto own = session.environment.find(name); own != session.environment.end()) return own->second;
  const char* const value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): nothing calls setenv
  return value == nullptr ? "" : value;
}

}  // namespace

VariableShape variable_shape(Session& session, std::string_view name) { return session.variables.find(name).shape(); }

std::string variable_text(Session& session, std::string_view name) {
  using enum Variable::Style;
  const Variable& variable = session.variables.find(name);
  switch (variable.style) {
    case index:
    case file:
    case string:
      return variable.values[variable.position];
    case loop:
      return fmt::format("{:0{}}", variable.position, std::max(variable.digits, 1));
    case getenv:
      return environment_value(session, variable.values[0]);
    case format:
      return io::NumberFormat(variable.values[1])(variable_number(session, variable.values[0]));
    case vector: {
      std::string list;
      for (const double x : variable_vector(session, name)) list += fmt::format("{}{}", list.empty() ? "" : ",", x);
      return '[' + list + ']';
    }
    default:
      return fmt::format("{:.15g}", variable_number(session, name));
  }
}

double variable_number(Session& session, std::string_view name) {
  return evaluate_as(session, name, Shape::single, std::mem_fn(&Program::number));
}

std::vector<double> variable_vector(Session& session, std::string_view name) {
  return evaluate_as(session, name, Shape::vector, std::mem_fn(&Program::vector));
}

std::int64_t variable_next_step(Session& session, std::string_view name) {
  const double value = variable_number(session, name);
  const std::int64_t now = session.workspace.simulation.step();
  if (value >= static_cast<double>(kNever)) return kNever;
  if (value >= static_cast<double>(now + 1)) return static_cast<std::int64_t>(value);
  throw Error(fmt::format("variable `{}` must give a step after this one, {}, but gives {}", name, now, value));
}

std::vector<double> variable_per_atom(Session& session, std::string_view name, GroupMask group) {
  return evaluate_as(session, name, Shape::per_atom, [&](const Program& program, std::int64_t step) {
    return program.per_atom(step, session.workspace.definition().atoms, group);
  });
}

Parameter variable_parameter(Session& session, std::string_view name) {
  Parameter parameter =
      evaluate_as(session, name, Shape::single, [](const Program& program, auto) { return program.as_parameter(); });
  if (!parameter.varies()) return parameter;
  return {[at = std::move(parameter.at), name = std::string(name)](std::int64_t step) {
            return naming_variable(name, [&] { return at(step); });
          },
          parameter.reads_state};
}

std::optional<AtomFormula> variable_formula(Session& session, std::string_view name) {
  if (variable_shape(session, name) == Shape::single) return variable_parameter(session, name);
  return evaluate_as(session, name, Shape::per_atom,
                     [](const Program& program, auto) { return program.as_atom_formula(); });
}

}  // namespace lockstep::script
