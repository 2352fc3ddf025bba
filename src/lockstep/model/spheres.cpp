#include "lockstep/model/spheres.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// Masses that come from a diameter and a density differ by rounding.
bool masses_agree(double a, double b) { return std::abs(a - b) <= 1e-12 * a; }

void require_even_masses(const System& system, int type) {
  const Atom* first = nullptr;
  for (const Atom& atom : system.atoms) {
    if (atom.type != type) continue;
    if (first == nullptr) first = &atom;
    if (masses_agree(system.mass_of(*first), system.mass_of(atom))) continue;
    throw Error(
        fmt::format("atoms {} and {} are both of type {}, and have the masses {} and {}; spheres of one type must have "
                    "one mass, so give each mass a type",
                    first->id, atom.id, type, system.mass_of(*first), system.mass_of(atom)));
  }
}

}  // namespace

double mass_at_density(double radius, double density) {
  return radius > 0 ? 4 * std::numbers::pi / 3 * radius * radius * radius * density : density;
}

double density_of(const Sphere& sphere) {
  const double density = sphere.mass / mass_at_density(sphere.radius, 1);
  for (const double near : {density, std::nextafter(density, 0.0), std::nextafter(density, 2 * density)}) {
    if (mass_at_density(sphere.radius, near) == sphere.mass) return near;
  }
  return density;
}

void give_sphere(System& system, Atom& atom, const Sphere& sphere) {
  if (system.spheres.back() != sphere) system.spheres.push_back(sphere);
  atom.sphere = static_cast<std::uint32_t>(system.spheres.size() - 1);
}

std::vector<Sphere> spheres_by_atom(const System& system) {
  std::vector<Sphere> by_atom;
  by_atom.reserve(system.atoms.size());
  for (const Atom& atom : system.atoms.each()) by_atom.push_back(system.spheres[atom.sphere]);
  return by_atom;
}

void set_spheres(System& system, std::span<const Sphere> by_atom) {
  system.spheres.resize(1);
  auto sphere = by_atom.begin();
  for (Atom& atom : system.atoms.change_each()) give_sphere(system, atom, *sphere++);
  settle_masses(system);
}

void settle_masses(System& system) {
  if (system.spheres.empty()) return;
  system.masses.assign(system.masses.size(), Sphere{}.mass);
  std::vector<bool> is_seen(system.masses.size());
  for (const Atom& atom : system.atoms.each()) {
    double& mass = system.masses[atom.type - 1];
    if (!is_seen[atom.type - 1]) mass = system.mass_of(atom);
    if (!masses_agree(mass, system.mass_of(atom))) mass = 0;
    is_seen[atom.type - 1] = true;
  }
}

void require_masses(const System& system) {
  for (int type = 1; type <= system.atom_types(); ++type) {
    if (system.masses[type - 1] != 0) continue;
    if (!system.spheres.empty()) require_even_masses(system, type);
    throw Error(fmt::format("atom type {0} has no mass; put `mass {0} VALUE` before this", type));
  }
}

}  // namespace lockstep
