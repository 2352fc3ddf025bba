#include "lockstep/engine/transport/profile.hpp"

#include <fmt/core.h>

#include "lockstep/engine/fixes/fix_compiler.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/slant.hpp"

namespace lockstep::formulas {
namespace {

/// 0 for NaN.
F held_within(const F& value, double most) {
  return only_if(less(0, value), F::choose(less(value, most), value, most));
}

/// Each bin has its mass, and then the components of its momentum that count.
int cells_per_bin(const VelocityBins& bins) { return 1 + bins.component_count(); }

}  // namespace

F Layers::along_axis(int axis, int count) const {
  const auto length = [&](int of) { return hi[of] - lo[of]; };
  Triple place = property(x) - lo;
  if (box.is_triclinic) {
    place[1] = place[1] - tilt[kYz] / length(2) * place[2];
    place[0] = place[0] - tilt[kXz] / length(2) * place[2] - tilt[kXy] / length(1) * place[1];
  }
  const auto floor = [](const F& value) { return F::apply(Opcode::floor, value); };
  F layer = floor(place[axis] * (count / length(axis)));
  if (box.is_periodic(axis)) layer = layer - count * floor(layer / count);
  return held_within(layer, count - 1);
}

F Layers::bin(const VelocityBins& bins) const {
  std::optional<F> bin;
  for (int axis = 2; axis >= 0; --axis) {
    const int count = bins.counts[axis];
    if (count > 1) bin = bin ? *bin * count + along_axis(axis, count) : along_axis(axis, count);
  }
  return bin.value_or(0);
}

Triple flow_of(const VelocityRamp& ramp) {
  const F part = held_within((F(along(x, ramp.axis)) - ramp.from) / (ramp.to - ramp.from), 1);
  Triple flow;
  flow[ramp.component] = ramp.first + part * (ramp.last - ramp.first);
  return flow;
}

Layers FixCompiler::layers() const {
  Layers layers(system_.box);
  if (!plan_.moves_box()) return layers;
  const Cell shape = plan_.box_to_read();
  for (int axis = 0; axis < 3; ++axis) {
    layers.lo[axis] = F::cell(shape + axis);
    layers.hi[axis] = F::cell(shape + 3 + axis);
    layers.tilt[axis] = F::cell(shape + 6 + axis);
  }
  return layers;
}

std::size_t FixCompiler::profile_cells() const {
  if (!fix_.thermometer || !fix_.thermometer->bins) return 0;
  constexpr int kMostPasses = 50;
  const VelocityBins& bins = *fix_.thermometer->bins;
  const std::size_t most = std::size_t{kMostPasses} * (kMostSums / cells_per_bin(bins));
  if (bins.size() > most) {
    throw Error(fmt::format("fix {}: its temp/profile has {} bins, and a thermostat takes at most {} with these flags",
                            fix_.id, bins.size(), most));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (bins.counts[axis] == 1 || !(system_.box.follows_atoms(axis, 0) || system_.box.follows_atoms(axis, 1))) continue;
    throw Error(
        fmt::format("fix {}: a thermostat cannot use a temp/profile with bins along {}, where a face follows "
                    "the atoms; make the boundary `f`",
                    fix_.id, "xyz"[axis]));
  }
  return bins.size() * cells_per_bin(bins);
}

void FixCompiler::sum_profile(const Thermometer& thermometer, const Triple& velocity, Cell table, Due due) {
  if (!thermometer.bins) return;
  std::vector<F> terms{inertia};
  for (int axis = 0; axis < 3; ++axis) {
    if (thermometer.bins->components[axis]) terms.push_back(inertia * velocity[axis]);
  }
  plan_.sum_by_bin(layers().bin(*thermometer.bins), thermometer.bins->size(), terms, thermometer.atoms.group, table,
                   due);
}

Triple FixCompiler::profile_flow(const Thermometer& thermometer, Cell table) const {
  if (thermometer.removes_flow && plan_.moves_box()) return mapped(flow_cells(), property(x));
  if (!thermometer.bins) return thermometer.ramp ? flow_of(*thermometer.ramp) : Triple{};
  const F row = layers().bin(*thermometer.bins) * cells_per_bin(*thermometer.bins);
  const F mass = F::look_up(table, row);
  Triple flow;
  for (int axis = 0; axis < 3; ++axis) {
    if (thermometer.bins->components[axis]) flow[axis] = ratio(F::look_up(++table, row), mass);
  }
  return flow;
}

void FixCompiler::measure_beside_profile(const Reading& reading, Due due) {
  const Thermometer& thermometer = reading.thermometer;
  sum_profile(thermometer, property(vx), reading.profile, due);
  const Triple thermal = property(vx) - profile_flow(thermometer, reading.profile);
  const F twice_kinetic = inertia * dot(thermal, thermal);
  plan_.sum({&twice_kinetic, 1}, thermometer.atoms.group, reading.twice_kinetic, thermometer.bins ? Due{} : due);
}

Triple FixCompiler::without_bias(const Thermometer& thermometer, const Triple& velocity) {
  if (thermometer.removes_drift) return velocity - mean_of(plan_, velocity, thermometer.atoms.group).value;
  if (!thermometer.has_profile()) return velocity;
  const Cell table = plan_.new_cells(profile_cells());
  sum_profile(thermometer, velocity, table);
  return velocity - profile_flow(thermometer, table);
}

}  // namespace lockstep::formulas
