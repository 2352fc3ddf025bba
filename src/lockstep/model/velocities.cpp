#include "lockstep/model/velocities.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "lockstep/model/matrix3.hpp"
#include "lockstep/model/setup_random.hpp"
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

/// Calls visit(atom, mass).
template <class Visit>
void for_each_member(System& system, GroupMask group, const Visit& visit) {
  for (Atom& atom : system.atoms) {
    if ((atom.groups & group) == 0) continue;
    const double mass = system.mass_of(atom);
    if (mass == 0) throw Error(fmt::format("atom type {0} has no mass; put `mass {0} VALUE` first", atom.type));
    visit(atom, mass);
  }
}

template <class Value>
Vec3<double> mass_weighted_mean(System& system, GroupMask group, const Value& value_of) {
  reduce::Accumulator mass_sum{};
  VectorSum sum;
  for_each_member(system, group, [&](const Atom& atom, double mass) {
    mass_sum.add(mass);
    sum.add(scaled(value_of(atom), mass));
  });
  const double mass = mass_sum.round();
  const Vec3<double> total = sum.round();
  return mass == 0 ? total : Vec3<double>{total[0] / mass, total[1] / mass, total[2] / mass};
}

Vec3<double> minus(const Vec3<double>& a, const Vec3<double>& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

void draw_velocities(System& system, GroupMask group, const ThermalVelocities& request) {
  SetupRandom random(request.seed);
  if (request.order == DrawOrder::group_only) random.discard(100);
  const auto draw = [&] { return request.gaussian ? random.gaussian() : random.uniform() - 0.5; };
  for (Atom& atom : system.atoms) {
    const bool member = (atom.groups & group) != 0;
    if (!member && request.order != DrawOrder::every_atom) continue;
    if (request.order == DrawOrder::by_position) random = SetupRandom::at(request.seed, atom.position);
    const Vec3<double> drawn{draw(), draw(), draw()};
    if (member) atom.velocity = drawn;
  }
  for_each_member(system, group, [&](Atom& atom, double mass) {
    atom.velocity = scaled(atom.velocity, 1 / std::sqrt(mass));
    if (system.box.dimension == 2) atom.velocity[2] = 0;
  });
}

}  // namespace

void create_velocities(System& system, GroupMask group, const ThermalVelocities& request) {
  std::vector<Vec3<double>> present;
  if (request.add_to_present) {
    for_each_member(system, group, [&](const Atom& atom, double) { present.push_back(atom.velocity); });
  }
  draw_velocities(system, group, request);
  if (request.without_momentum) remove_momentum(system, group);
  if (request.without_rotation) remove_rotation(system, group);
  scale_to_temperature(system, group, request.temperature);
  if (!request.add_to_present) return;
  auto earlier = present.begin();
  for_each_member(system, group, [&](Atom& atom, double) {
    for (int axis = 0; axis < 3; ++axis) atom.velocity[axis] += (*earlier)[axis];
    ++earlier;
  });
}

void scale_to_temperature(System& system, GroupMask group, double temperature) {
  reduce::Accumulator twice_kinetic{};
  double members = 0;
  for_each_member(system, group, [&](const Atom& atom, double mass) {
    twice_kinetic.add(dot(atom.velocity, atom.velocity) * mass);
    ++members;
  });
  double factor = 0;
  if (temperature > 0) {
    if (members < 2) throw Error("a group of fewer than two atoms has no temperature; use `velocity ... set`");
    const double present = twice_kinetic.round() / (system.box.dimension * (members - 1));
    if (present == 0) throw Error("the atoms are at rest, so no factor gives them a temperature");
    factor = std::sqrt(temperature / present);
    if (!std::isfinite(factor) || !std::isfinite(present)) throw Error("the temperature is too large");
  }
  for_each_member(system, group, [&](Atom& atom, double) {
    atom.velocity = factor == 0 ? Vec3<double>{} : scaled(atom.velocity, factor);
  });
}

void remove_momentum(System& system, GroupMask group) {
  const Vec3<double> drift = mass_weighted_mean(system, group, [](const Atom& atom) { return atom.velocity; });
  for_each_member(system, group, [&](Atom& atom, double) { atom.velocity = minus(atom.velocity, drift); });
}

void remove_rotation(System& system, GroupMask group) {
  const auto unwrapped = [&](const Atom& atom) { return system.box.unwrapped(atom.position, atom.image); };
  const Vec3<double> centre = mass_weighted_mean(system, group, unwrapped);

  VectorSum angular_momentum;
  std::array<VectorSum, 3> inertia_rows;
  for_each_member(system, group, [&](const Atom& atom, double mass) {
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
  for_each_member(system, group, [&](Atom& atom, double) {
    atom.velocity = minus(atom.velocity, cross(spin, minus(unwrapped(atom), centre)));
  });
}

}  // namespace lockstep
