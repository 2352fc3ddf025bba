#include "lockstep/engine/totals.hpp"

namespace lockstep {

Observables to_observables(const Totals& totals, const Problem& problem, const System& system,
                           const FixSet::Shares& shares) {
  const int dimension = system.box.dimension;
  const double volume = system.box.volume();
  const double to_pressure = system.units.pressure_per_density;
  const std::size_t atoms = system.atoms.size();
  Observables result;
  result.tail_energy = problem.tail_energy;
  result.tail_pressure = problem.tail_pressure * to_pressure;
  result.pair_energy =
      (totals.channel[kPairEnergy] + totals.channel[kCoulombEnergy]) * problem.units.energy() + result.tail_energy;
  result.bond_energy = totals.channel[kBondEnergy] * problem.units.energy();
  result.angle_energy = totals.channel[kAngleEnergy] * problem.units.energy();
  result.dihedral_energy = totals.channel[kDihedralEnergy] * problem.units.energy();
  result.improper_energy = totals.channel[kImproperEnergy] * problem.units.energy();
  result.coulomb_energy = totals.channel[kCoulombEnergy] * problem.units.energy();
  result.fix_energy = shares.energy;
  result.thermostat_energy = shares.thermostat_energy;
  const double* kinetic = totals.channel + kKinetic;
  const double twice_kinetic = kinetic[0] + kinetic[1] + kinetic[2];
  result.kinetic_energy = 0.5 * twice_kinetic;
  result.temperature =
      atoms > 1 ? twice_kinetic / (dimension * static_cast<double>(atoms - 1) * system.units.boltzmann) : 0;
  for (int component = 0; component < 6; ++component) {
    result.kinetic_tensor[component] = kinetic[component];
    result.virial[component] = totals.channel[kVirial + component] * problem.units.energy() + shares.virial[component];
    result.pressure_tensor[component] = (kinetic[component] + result.virial[component]) / volume * to_pressure +
                                        (component < 3 ? result.tail_pressure : 0);
  }
  // A lone atom has no temperature, and so no kinetic pressure.
  const double trace = (atoms > 1 ? twice_kinetic : 0) + (result.virial[0] + result.virial[1] + result.virial[2]);
  result.pressure = trace / (dimension * volume) * to_pressure + result.tail_pressure;
  return result;
}

}  // namespace lockstep
