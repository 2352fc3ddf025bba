#include "lockstep/model/velocity_profile.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep {

VelocityProfile::VelocityProfile(const System& system, const Thermometer& thermometer)
    : box_(system.box), thermometer_(thermometer) {
  if (!thermometer.bins) return;
  const VelocityBins& bins = *thermometer.bins;
  flows_.resize(bins.size());
  std::vector<double> masses(bins.size());
  // The atoms are in id order, so plain sums have the same bits everywhere.
  for (const Atom& atom : system.atoms.each()) {
    if (!thermometer.atoms.contains(atom)) continue;
    const std::size_t bin = bin_of(bins, atom.position);
    const double mass = system.mass_of(atom);
    masses[bin] += mass;
    for (int axis = 0; axis < 3; ++axis) flows_[bin][axis] += bins.components[axis] ? mass * atom.velocity[axis] : 0;
  }
  for (std::size_t bin = 0; bin < masses.size(); ++bin) {
    for (int axis = 0; axis < 3 && masses[bin] > 0; ++axis) flows_[bin][axis] /= masses[bin];
  }
}

Vec3<double> VelocityProfile::at(const Vec3<double>& position) const {
  if (thermometer_.bins) return flows_[bin_of(*thermometer_.bins, position)];
  Vec3<double> flow{};
  for (int axis = 0; axis < 3 && thermometer_.removes_flow; ++axis) {
    flow[axis] = box_.flow[3][axis];
    for (int along = 0; along < 3; ++along) flow[axis] += box_.flow[along][axis] * position[along];
  }
  if (const std::optional<VelocityRamp>& ramp = thermometer_.ramp) {
    const double part = std::clamp((position[ramp->axis] - ramp->from) / (ramp->to - ramp->from), 0.0, 1.0);
    flow[ramp->component] = ramp->first + part * (ramp->last - ramp->first);
  }
  return flow;
}

std::size_t VelocityProfile::bin_of(const VelocityBins& bins, const Vec3<double>& position) const {
  const Vec3<double> place = box_.upright(position);
  std::size_t bin = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const double count = bins.counts[axis];
    double layer = std::floor((place[axis] - box_.lo[axis]) * (count / box_.length(axis)));
    if (box_.is_periodic(axis)) layer -= count * std::floor(layer / count);
    bin = bin * bins.counts[axis] + static_cast<std::size_t>(layer > 0 ? std::min(layer, count - 1) : 0);
  }
  return bin;
}

}  // namespace lockstep
