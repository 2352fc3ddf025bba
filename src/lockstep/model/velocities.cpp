#include "lockstep/model/velocities.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <type_traits>

#include "lockstep/model/matrix3.hpp"
#include "lockstep/model/setup_random.hpp"
#include "lockstep/model/vector_sums.hpp"
#include "lockstep/model/velocity_profile.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep {
namespace {

class VectorSum {
 public:
  void add(const Vec3<double>& term) {
    for (int axis = 0; axis < 3; ++axis) sums_[axis].add(term[axis]);
  }
  Vec3<double> round() const { return {sums_[0].round(), sums_[1].round(), sums_[2].round()}; }

 private:
  std::array<reduce::Accumulator, 3> sums_{};
};

template <class Each, class Visit>
void visit_members(const System& system, Each&& atoms, const AtomSelection& members, const Visit& visit) {
  for (auto& atom : atoms) {
    if (!members.contains(atom)) continue;
    const double mass = system.mass_of(atom);
    if (mass == 0) throw Error(fmt::format("atom type {0} has no mass; put `mass {0} VALUE` first", atom.type));
    visit(atom, mass);
  }
}

/// Calls visit(atom, mass), which changes the atom unless it takes a constant one.
template <class Visit>
void for_each_member(System& system, const AtomSelection& members, const Visit& visit) {
  if constexpr (std::is_invocable_v<Visit, const Atom&, double>) {
    visit_members(system, system.atoms.each(), members, visit);
  } else {
    visit_members(system, system.atoms.change_each(), members, visit);
  }
}

template <class Value>
Vec3<double> mass_weighted_mean(System& system, const AtomSelection& members, const Value& value_of) {
  reduce::Accumulator mass_sum{};
  VectorSum sum;
  for_each_member(system, members, [&](const Atom& atom, double mass) {
    mass_sum.add(mass);
    sum.add(scaled(value_of(atom), mass));
  });
  const double mass = mass_sum.round();
  const Vec3<double> total = sum.round();
  return mass == 0 ? total : Vec3<double>{total[0] / mass, total[1] / mass, total[2] / mass};
}

void draw_velocities(System& system, GroupMask group, const ThermalVelocities& request) {
  SetupRandom random(request.seed);
  if (request.order == DrawOrder::group_only) random.discard(100);
  const auto draw = [&] { return request.gaussian ? random.gaussian() : random.uniform() - 0.5; };
  for (Atom& atom : system.atoms.change_each()) {
    const bool member = (atom.groups & group) != 0;
    if (!member && request.order != DrawOrder::every_atom) continue;
    if (request.order == DrawOrder::by_position) random = SetupRandom::at(request.seed, atom.position);
    const Vec3<double> drawn{draw(), draw(), draw()};
    if (member) atom.velocity = drawn;
  }
  for_each_member(system, {group}, [&](Atom& atom, double mass) {
    atom.velocity = scaled(atom.velocity, 1 / std::sqrt(mass));
    if (system.box.dimension == 2) atom.velocity[2] = 0;
  });
}

/// The motion that a thermometer leaves out, as it is when this is made.
class Bias {
 public:
  Bias(System& system, const Thermometer& thermometer) : thermometer_(thermometer), profile_(system, thermometer) {
    if (!thermometer.removes_drift) return;
    drift_ = mass_weighted_mean(system, thermometer.atoms, [](const Atom& atom) { return atom.velocity; });
  }

  Vec3<double> of(const Atom& atom) const {
    if ((atom.groups & thermometer_.atoms.group) == 0) return {};
    if (thermometer_.has_profile()) return profile_.at(atom.position);
    Vec3<double> bias = atom.velocity;
    if (!thermometer_.atoms.contains(atom)) return bias;
    for (int axis = 0; axis < 3; ++axis) {
      if (thermometer_.axes[axis]) bias[axis] = drift_[axis];
    }
    return bias;
  }

 private:
  const Thermometer& thermometer_;
  VelocityProfile profile_;
  Vec3<double> drift_{};
};

/// By which the velocities must grow for the thermometer to read `temperature`.
double factor_for(System& system, const Thermometer& thermometer, double temperature) {
  const Bias bias(system, thermometer);
  reduce::Accumulator twice_kinetic{};
  double members = 0;
  for_each_member(system, thermometer.atoms, [&](const Atom& atom, double mass) {
    const Vec3<double> thermal = minus(atom.velocity, bias.of(atom));
    twice_kinetic.add(dot(thermal, thermal) * mass);
    ++members;
  });
  if (temperature == 0) return 0;
  const double degrees = thermometer.degrees_of_freedom(system.box.dimension, members);
  if (degrees <= 0) throw Error("a group of fewer than two atoms has no temperature; use `velocity ... set`");
  const double present = twice_kinetic.round() * system.units.energy_per_mv2 / (degrees * system.units.boltzmann);
  if (present == 0) throw Error("the atoms are at rest, so no factor gives them a temperature");
  const double factor = std::sqrt(temperature / present);
  if (!std::isfinite(factor) || !std::isfinite(present)) throw Error("the temperature is too large");
  return factor;
}

/// What `value_of` gives for each member.
template <class Value>
LongList<Vec3<double>> values_of_members(System& system, GroupMask group, const Value& value_of) {
  auto values = LongList<Vec3<double>>::in(system.atoms.depot());
  for_each_member(system, {group}, [&](const Atom& atom, double) { values.push_back(value_of(atom)); });
  return values;
}

/// The reverse: calls give(atom, value).
template <class Give>
void hand_out(System& system, GroupMask group, const LongList<Vec3<double>>& values, const Give& give) {
  Tour tour = values.each();
  auto value = tour.begin();
  for_each_member(system, {group}, [&](Atom& atom, double) {
    give(atom, *value);
    ++value;
  });
}

void create_afresh(System& system, GroupMask group, const ThermalVelocities& request) {
  draw_velocities(system, group, request);
  if (request.without_momentum) remove_momentum(system, group);
  if (request.without_rotation) remove_rotation(system, group);
  const TemperatureGoal& goal = request.goal;
  scale_to_temperature(system, group, goal.keeps_bias ? TemperatureGoal{goal.temperature} : goal);
  if (!goal.keeps_bias || !goal.thermometer) return;
  const Thermometer& thermometer = *goal.thermometer;
  for_each_member(system, {group}, [&](Atom& atom, double) {
    for (int axis = 0; axis < 3 && (atom.groups & thermometer.atoms.group) != 0; ++axis) {
      if (!thermometer.axes[axis]) atom.velocity[axis] = 0;
    }
  });
}

}  // namespace

void create_velocities(System& system, GroupMask group, const ThermalVelocities& request) {
  const auto present = values_of_members(system, group, [](const Atom& atom) { return atom.velocity; });
  LongList<Vec3<double>> kept;
  if (request.add_to_present) {
    kept = present;
  } else if (request.goal.keeps_bias && request.goal.thermometer) {
    const Bias bias(system, *request.goal.thermometer);
    kept = values_of_members(system, group, [&](const Atom& atom) { return bias.of(atom); });
  }
  try {
    create_afresh(system, group, request);
  } catch (const Error&) {
    hand_out(system, group, present, [](Atom& atom, const Vec3<double>& velocity) { atom.velocity = velocity; });
    throw;
  }
  if (kept.empty()) return;
  hand_out(system, group, kept,
           [](Atom& atom, const Vec3<double>& more) { atom.velocity = plus(atom.velocity, more); });
}

void scale_to_temperature(System& system, GroupMask group, const TemperatureGoal& goal) {
  const Thermometer thermometer = goal.thermometer.value_or(Thermometer{{group}});
  const double factor = factor_for(system, thermometer, goal.temperature);
  const auto scale = [&](const Vec3<double>& velocity) {
    return factor == 0 ? Vec3<double>{} : scaled(velocity, factor);
  };
  const Bias bias(system, thermometer);
  for_each_member(system, {group}, [&](Atom& atom, double) {
    const Vec3<double> kept = bias.of(atom);
    atom.velocity = goal.keeps_bias ? plus(scale(minus(atom.velocity, kept)), kept) : scale(atom.velocity);
  });
}

void remove_momentum(System& system, GroupMask group) {
  const Vec3<double> drift = mass_weighted_mean(system, {group}, [](const Atom& atom) { return atom.velocity; });
  for_each_member(system, {group}, [&](Atom& atom, double) { atom.velocity = minus(atom.velocity, drift); });
}

void remove_rotation(System& system, GroupMask group) {
  const auto unwrapped = [&](const Atom& atom) { return system.box.unwrapped(atom.position, atom.image); };
  const Vec3<double> centre = mass_weighted_mean(system, {group}, unwrapped);

  VectorSum angular_momentum;
  std::array<VectorSum, 3> inertia_rows;
  for_each_member(system, {group}, [&](const Atom& atom, double mass) {
    const Vec3<double> arm = minus(unwrapped(atom), centre);
    angular_momentum.add(scaled(cross(arm, atom.velocity), mass));
    for (int row = 0; row < 3; ++row) {
      inertia_rows[row].add(scaled(minus(scaled(kIdentity[row], dot(arm, arm)), scaled(arm, arm[row])), mass));
    }
  });
  const Matrix3 inertia{inertia_rows[0].round(), inertia_rows[1].round(), inertia_rows[2].round()};
  const double half_trace = (inertia[0][0] + inertia[1][1] + inertia[2][2]) / 2;
  if (half_trace == 0) return;

  // Atoms on a line have a singular tensor, with the same moment about every axis across the line.
  const bool on_a_line = determinant(inertia) < 1e-12 * half_trace * half_trace * half_trace;
  const Vec3<double> spin =
      on_a_line ? scaled(angular_momentum.round(), 1 / half_trace) : times(inverse(inertia), angular_momentum.round());
  for_each_member(system, {group}, [&](Atom& atom, double) {
    atom.velocity = minus(atom.velocity, cross(spin, minus(unwrapped(atom), centre)));
  });
}

}  // namespace lockstep
