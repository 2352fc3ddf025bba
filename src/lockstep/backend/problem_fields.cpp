// From a force field's coefficients to the kernels' units and tables.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/backend/pairs/pair_scales.hpp"
#include "lockstep/backend/problem.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/quanta.hpp"

namespace lockstep {
namespace {

double power_of_two_below(double x) { return std::ldexp(1.0, std::ilogb(x)); }

/// The quantum follows the strongest interactions, or most atoms would take the wide path.
std::string warn_of_weak_forces(double least_force, const KernelUnits& units, Precision precision) {
  constexpr double kFewestQuanta = 512;
  if (least_force >= kFewestQuanta * units.force) return {};
  return fmt::format(
      "forces are rounded to multiples of {:.3g}, which is coarse for the weakest interaction, whose "
      "forces are about {:.3g}{}",
      units.force, least_force, precision == Precision::mixed ? ". If it matters, use --precision double" : "");
}

}  // namespace

void Problem::choose_scales(const System& system, const PairTerms& terms) {
  const MagnitudeRange pair = pair_magnitudes(system, terms);
  cutoff = longest_reach(terms);

  double length = pair.largest.length;
  if (length == 0) length = typical_bond_length(system);
  if (length == 0) length = std::max({box.length(0), box.length(1), box.dimension == 3 ? box.length(2) : 0}) / 64;
  const MagnitudeRange links = link_magnitudes(system, length);
  // Bonds and angles stay near their rest, so they pull far less than their stiffness suggests.
  const double stiff = links.largest.force;
  double force = pair.largest.force > 0 ? std::max(pair.largest.force, stiff / 1024) : stiff / 32;
  if (force == 0) force = system.units.is_reduced() ? 1 : thermal_energy(system.units) / length;
  const int bits = precision == Precision::mixed ? kForceQuantumBits<float> : kForceQuantumBits<double>;
  units = {power_of_two_below(length), std::ldexp(power_of_two_below(force), -bits)};
  if (units.energy() == 0 || !std::isfinite(units.energy())) {
    throw Error(fmt::format("the coefficients give numbers too {} to compute with: check their values and order",
                            units.energy() == 0 ? "small" : "large"));
  }
  warning = warn_of_weak_forces(std::min(pair.least_force, links.least_force), units, precision);
}

FieldValues Problem::tabulate_pairs(const System& system, const PairField& field) const {
  const PairTerms terms = acting_pair_terms(system, field);
  if (const double reach = longest_reach(terms); reach > cutoff) {
    throw Error(fmt::format("the changed pair coefficients reach to {}, beyond the cutoff {} that the run began with",
                            reach, cutoff));
  }
  return changed_pairs(terms, units, precision);
}

Tails Problem::tails(const System& system, const PairField& field) {
  const TailIntegrals sum = sum_pair_tails(system, field);
  const double volume = system.box.volume();
  return {2 * kHalfTurn * sum.energy / volume, 2 * kHalfTurn * sum.virial / (3 * volume * volume)};
}

}  // namespace lockstep
