#include "test_systems.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>

namespace lockstep::test {

System make_system(const Crystal& crystal) {
  std::mt19937 generator(2024);
  std::uniform_real_distribution<double> jitter(-0.06, 0.06);
  std::normal_distribution<double> gaussian;

  System system;
  system.masses = {1, crystal.heavy_mass};
  system.box = {.dimension = crystal.dimension, .lo = {-1, 2, -0.5}, .hi = {0, 0, 0.5}};
  int count = 1;
  for (int axis = 0; axis < crystal.dimension; ++axis) {
    system.box.hi[axis] = system.box.lo[axis] + crystal.sites[axis] * crystal.spacing;
    count *= crystal.sites[axis];
  }
  for (int index = 0; index < count; ++index) {
    Atom atom{.id = index + 1, .type = index % 3 == 2 ? 2 : 1};
    if (atom.type == 2) atom.groups |= kHeavy;
    for (int axis = 0, rest = index; axis < crystal.dimension; rest /= crystal.sites[axis++]) {
      const int site = rest % crystal.sites[axis];
      atom.position[axis] = system.box.lo[axis] + (site + 0.1 + jitter(generator)) * crystal.spacing;
      atom.velocity[axis] = gaussian(generator) * std::sqrt(crystal.temperature / system.mass_of(atom));
    }
    system.atoms.push_back(atom);
  }
  return system;
}

void tie_rows(System& system, const Crystal& crystal) {
  system.bond_types = 2;
  const int row = crystal.sites[0];
  for (const Atom& atom : system.atoms) {
    const AtomId next = atom.id % row == 0 ? atom.id + 1 - row : atom.id + 1;
    system.bonds.push_back({.type = 1 + atom.id % 2, .first = atom.id, .second = next});
  }
}

void add_angles(System& system, const Crystal& crystal) {
  system.angle_types = 2;
  const int row = crystal.sites[0];
  const auto count = static_cast<int>(system.atoms.size());
  for (const Atom& atom : system.atoms) {
    const int index = atom.id - 1;
    const auto along = [&](int steps) { return 1 + index / row * row + (index + steps) % row; };
    system.angles.push_back({1 + index % 2, along(row - 1), atom.id, along(1)});
    system.angles.push_back({2 - index % 2, along(1), atom.id, 1 + (index + row) % count});
  }
}

void add_lennard_jones(System& system, double cutoff) {
  PairField& pair = system.force_field.pair;
  pair.style = "lj/cut";
  pair.cutoff = cutoff;
  pair.shift = true;
  for (const int type : {1, 2}) pair.coefficients[{type, type}] = {.values = {1, 1}, .cutoff = cutoff};
}

Simulation simulation_of(const System& system, Precision precision, const std::vector<Fix>& fixes) {
  Options options;
  options.device = Device::cpu;
  options.threads = 1;
  options.precision = precision;
  Simulation simulation(options);
  simulation.edit() = system;
  simulation.set_timestep(0.005);
  for (const Fix& fix : fixes) simulation.add_fix(fix);
  return simulation;
}

double largest_difference(const Atoms& a, const Atoms& b, Vec3<double> Atom::*vector) {
  double largest = 0;
  for (std::size_t atom = 0; atom < a.size(); ++atom) {
    for (int axis = 0; axis < 3; ++axis) {
      const double difference = std::abs((a[atom].*vector)[axis] - (b.at(atom).*vector)[axis]);
      if (std::isnan(difference)) return difference;
      largest = std::max(largest, difference);
    }
  }
  return largest;
}

double temperature_of(const System& system, GroupMask group) {
  double sum = 0;
  int degrees_of_freedom = 0;
  for (const Atom& atom : system.atoms) {
    if ((atom.groups & group) == 0) continue;
    for (const double speed : atom.velocity.component) sum += system.mass_of(atom) * speed * speed;
    degrees_of_freedom += system.box.dimension;
  }
  return sum / degrees_of_freedom;
}

}  // namespace lockstep::test
