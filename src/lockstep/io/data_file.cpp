#include "lockstep/io/data_file.hpp"

#include "lockstep/model/spheres.hpp"

namespace lockstep::io {

void set_types(System& system, const TypeCounts& types, AtomStyle style) {
  system.masses.assign(types.atom, 0);
  system.bond_types = types.bond;
  system.angle_types = types.angle;
  system.dihedral_types = types.dihedral;
  system.improper_types = types.improper;
  system.spheres.assign(style == AtomStyle::sphere ? 1 : 0, Sphere{});
  settle_masses(system);
}

std::string as_one_word(std::string name) {
  for (char& letter : name) {
    if (static_cast<unsigned char>(letter) <= ' ' || letter == '#') letter = '_';
  }
  return name.empty() ? "_" : name;
}

std::string capitalised_name_of(LinkKind kind) {
  std::string name(name_of(kind));
  name[0] += 'A' - 'a';
  return name;
}

}  // namespace lockstep::io
