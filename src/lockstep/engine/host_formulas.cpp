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

LongList<double> column_values(const System& system, const std::string& name) {
  auto values = LongList<double>::in(system.atoms.depot());
  if (name == kChargeColumn) {
    for (const double charge : system.atoms.each(&Atom::charge)) values.push_back(charge);
  } else if (name == kMoleculeColumn) {
    for (const std::int32_t molecule : system.atoms.each(&Atom::molecule)) values.push_back(molecule);
  } else if (const auto found = system.columns.find(name); found != system.columns.end()) {
    values = found->second;
  }
  values.resize(system.atoms.size());
  return values;
}

std::vector<LongList<double>> run_on_host(const System& system, Plan& plan, Clock clock) {
  std::vector<LongList<double>> columns;
  columns.reserve(plan.columns.size());
  for (const Plan::Column& column : plan.columns) columns.push_back(column_values(system, column.name));
  const std::vector<TypeMass> masses = inertial_masses(system);
  PassSequence sequence = PassSequence::once(plan.steps, clock);
  run_passes(plan.steps, sequence, [&](const Pass& pass, PassSums& sums, Outcome& /*outcome*/) {
    sums = {};
    // The plan sees one batch of each column, which is the whole of it unless the atoms are stowed.
    std::vector<std::vector<double>> parts(columns.size());
    Tour tour = system.atoms.each();
    std::size_t first = 0;
    for (std::span<const Atom> batch; !(batch = tour.next_batch()).empty(); first += batch.size()) {
      const Items items{first, batch.size()};
      for (std::size_t at = 0; at < parts.size(); ++at) {
        parts[at].resize(batch.size());
        columns[at].read(items, parts[at].data());
        plan.steps.cells[plan.columns[at].cell] = std::bit_cast<double>(parts[at].data());
      }
      for (std::size_t index = 0; index < batch.size(); ++index) {
        const Atom& atom = batch[index];
        operate_on(atom, index, masses[atom.type - 1], system.box.unwrapping(atom.image), plan.steps, pass, sums);
      }
      for (std::size_t at = 0; at < parts.size(); ++at) {
        if (plan.columns[at].is_written) columns[at].write(items, parts[at].data());
      }
    }
  });
  return columns;
}

}  // namespace lockstep
