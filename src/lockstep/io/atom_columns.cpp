#include "lockstep/io/atom_columns.hpp"

#include <algorithm>

#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

template <int Axis>
double position(const System& /*system*/, const Atom& atom) {
  return atom.position[Axis];
}

template <int Axis>
double fraction(const System& system, const Atom& atom) {
  return (system.box.upright(atom.position)[Axis] - system.box.lo[Axis]) / system.box.length(Axis);
}

template <int Axis>
double unwrapped(const System& system, const Atom& atom) {
  return system.box.unwrapped(atom.position, atom.image)[Axis];
}

template <int Axis>
double unwrapped_fraction(const System& system, const Atom& atom) {
  return fraction<Axis>(system, atom) + atom.image[Axis];
}

template <auto Member, int Axis>
double component(const System& /*system*/, const Atom& atom) {
  return (atom.*Member)[Axis];
}

template <auto Member>
double member(const System& /*system*/, const Atom& atom) {
  return atom.*Member;
}

double mass(const System& system, const Atom& atom) { return system.mass_of(atom); }

template <int Radii>
double size(const System& system, const Atom& atom) {
  if (system.spheres.empty()) throw Error("atoms have a `radius` and a `diameter` only under `atom_style sphere`");
  return Radii * system.spheres[atom.sphere].radius;
}

template <int Value>
double constant(const System& /*system*/, const Atom& /*atom*/) {
  return Value;
}

constexpr AtomColumn kColumns[] = {
    {"id", true, member<&Atom::id>},
    {"mol", true, member<&Atom::molecule>},
    {"type", true, member<&Atom::type>},
    {"mass", false, mass},
    {"x", false, position<0>},
    {"y", false, position<1>},
    {"z", false, position<2>},
    {"xs", false, fraction<0>},
    {"ys", false, fraction<1>},
    {"zs", false, fraction<2>},
    {"xu", false, unwrapped<0>},
    {"yu", false, unwrapped<1>},
    {"zu", false, unwrapped<2>},
    {"xsu", false, unwrapped_fraction<0>},
    {"ysu", false, unwrapped_fraction<1>},
    {"zsu", false, unwrapped_fraction<2>},
    {"ix", true, component<&Atom::image, 0>},
    {"iy", true, component<&Atom::image, 1>},
    {"iz", true, component<&Atom::image, 2>},
    {"vx", false, component<&Atom::velocity, 0>},
    {"vy", false, component<&Atom::velocity, 1>},
    {"vz", false, component<&Atom::velocity, 2>},
    {"fx", false, component<&Atom::force, 0>},
    {"fy", false, component<&Atom::force, 1>},
    {"fz", false, component<&Atom::force, 2>},
    {"q", false, member<&Atom::charge>},
    {"radius", false, size<1>},
    {"diameter", false, size<2>},
    {"proc", true, constant<0>},
    {"procp1", true, constant<1>},
};

}  // namespace

std::span<const AtomColumn> atom_columns() { return kColumns; }

const AtomColumn* find_atom_column(std::string_view name) {
  const auto* const found = std::ranges::find(kColumns, name, &AtomColumn::name);
  return found == std::end(kColumns) ? nullptr : found;
}

}  // namespace lockstep::io
