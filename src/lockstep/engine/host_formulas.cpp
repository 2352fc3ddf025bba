#include "lockstep/engine/host_formulas.hpp"

#include <bit>
#include <cmath>

#include "lockstep/backend/host_passes.hpp"

namespace lockstep {

std::vector<TypeMass> inertial_masses(const System& system) {
  std::vector<TypeMass> masses;
  for (const double given : system.masses) {
    const double mass = given * system.units.energy_per_mv2;
    masses.push_back({mass, 1 / mass, std::sqrt(mass)});
  }
  return masses;
}

std::vector<double> column_values(const System& system, const std::string& name) {
  std::vector<double> values;
  if (name == kMoleculeColumn || name == kChargeColumn) {
    const bool is_charge = name == kChargeColumn;
    for (const Atom& atom : system.atoms) values.push_back(is_charge ? atom.charge : atom.molecule);
  } else if (const auto found = system.columns.find(name); found != system.columns.end()) {
    values = found->second;
  }
  values.resize(system.atoms.size());
  return values;
}

std::vector<std::vector<double>> run_on_host(const System& system, Plan& plan, Clock clock) {
  std::vector<std::vector<double>> columns;
  for (const Plan::Column& column : plan.columns) {
    plan.steps.cells[column.cell] =
        std::bit_cast<double>(columns.emplace_back(column_values(system, column.name)).data());
  }
  const std::vector<TypeMass> masses = inertial_masses(system);
  PassSequence sequence = PassSequence::once(plan.steps, clock);
  run_passes(plan.steps, sequence, [&](const Pass& pass, PassSums& sums, Outcome& /*outcome*/) {
    sums = {};
    for (std::size_t index = 0; index < system.atoms.size(); ++index) {
      const Atom& atom = system.atoms[index];
      operate_on(atom, index, masses[atom.type - 1], system.box.unwrapping(atom.image), plan.steps, pass, sums);
    }
  });
  return columns;
}

}  // namespace lockstep
