#include "lockstep/script/computes/host_formula.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::script {
namespace {

double property_of(const System& system, const Atom& atom, AtomProperty property) {
  const int axis = static_cast<int>(property) % 3;
  if (property <= AtomProperty::z) return atom.position[axis];
  if (property <= AtomProperty::unwrapped_z) return system.box.unwrapped(atom.position, atom.image)[axis];
  if (property <= AtomProperty::vz) return atom.velocity[axis];
  if (property <= AtomProperty::fz) return atom.force[axis];
  if (property == AtomProperty::mass) return system.mass_of(atom);
  if (property == AtomProperty::type) return atom.type;
  if (property == AtomProperty::id) return atom.id;
  return property == AtomProperty::molecule ? atom.molecule : atom.charge;
}

double applied(Opcode opcode, double a, double b) {
  switch (opcode) {
    case Opcode::negate:
      return -a;
    case Opcode::logical_not:
      return a == 0 ? 1 : 0;
    case Opcode::abs:
      return std::abs(a);
    case Opcode::sqrt:
      return std::sqrt(a);
    case Opcode::exp:
      return math::exp(a);
    case Opcode::log:
      return math::log(a);
    case Opcode::sin:
      return math::sin(a);
    case Opcode::cos:
      return math::cos(a);
    case Opcode::floor:
      return std::floor(a);
    case Opcode::ceil:
      return std::ceil(a);
    case Opcode::round:
      return std::round(a);
    case Opcode::add:
      return a + b;
    case Opcode::subtract:
      return a - b;
    case Opcode::multiply:
      return a * b;
    case Opcode::divide:
      return a / b;
    case Opcode::power:
      return math::pow(a, b);
    case Opcode::less:
      return a < b ? 1 : 0;
    case Opcode::less_or_equal:
      return a <= b ? 1 : 0;
    case Opcode::equal:
      return a == b ? 1 : 0;
    case Opcode::logical_and:
      return a != 0 && b != 0 ? 1 : 0;
    case Opcode::logical_or:
      return a != 0 || b != 0 ? 1 : 0;
    default:
      throw Error("this formula cannot be evaluated for each atom");
  }
}

std::vector<double> operand(const Simulation& simulation, const AtomFormula::Term& term) {
  const System& system = term.opcode == Opcode::number ? simulation.definition() : simulation.system();
  std::vector<double> values;
  if (term.opcode == Opcode::column) values = system.columns.at(term.column);
  values.resize(system.atoms.size(), term.opcode == Opcode::number ? term.number.value(simulation.step()) : 0);
  if (term.opcode == Opcode::number || term.opcode == Opcode::column) return values;
  std::ranges::transform(system.atoms, values.begin(), [&](const Atom& atom) {
    return term.opcode == Opcode::property ? property_of(system, atom, term.property)
                                           : static_cast<double>(term.selection.contains(atom));
  });
  return values;
}

}  // namespace

std::vector<double> evaluate_on_host(const Simulation& simulation, const AtomFormula& formula) {
  std::vector<std::vector<double>> stack;
  for (const AtomFormula::Term& term : formula.terms()) {
    if (term.opcode <= Opcode::in_region) {
      stack.push_back(operand(simulation, term));
      continue;
    }
    const bool is_binary = term.opcode >= Opcode::add;
    std::vector<double>& left = stack[stack.size() - (is_binary ? 2 : 1)];
    const std::vector<double>& right = stack.back();
    for (std::size_t atom = 0; atom < left.size(); ++atom) left[atom] = applied(term.opcode, left[atom], right[atom]);
    if (is_binary) stack.pop_back();
  }
  return std::move(stack.back());
}

}  // namespace lockstep::script
