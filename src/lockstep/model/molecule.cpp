#include "lockstep/model/molecule.hpp"

#include <algorithm>
#include <cmath>

#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/model/vector_sums.hpp"
#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

template <class Link>
void append_renumbered(LongList<Link>& to, const std::vector<Link>& pattern, AtomId offset) {
  for (Link link : pattern) {
    for (const auto end : ends_of(link)) link.*end += offset;
    to.push_back(link);
  }
}

}  // namespace

std::vector<Vec3<double>> Molecule::placed(const Matrix3& rotation, const Vec3<double>& centre) const {
  std::vector<Vec3<double>> positions;
  positions.reserve(atoms.size());
  for (const Atom& atom : atoms) positions.push_back(plus(times(rotation, atom.position), centre));
  return positions;
}

Matrix3 rotation_about(const Vec3<double>& axis, double angle) {
  const Vec3<double> n = scaled(axis, 1 / std::sqrt(dot(axis, axis)));
  const double cosine = math::cos(angle);
  const double sine = math::sin(angle);
  Matrix3 rows{};
  for (int row = 0; row < 3; ++row) {
    const Vec3<double>& unit = kIdentity[row];
    const Vec3<double> along = scaled(n, n[row]);
    rows[row] = plus(along, plus(scaled(minus(unit, along), cosine), scaled(cross(unit, n), sine)));
  }
  return rows;
}

void LastIds::cover(const LongList<Atom>& atoms) {
  atom = std::max(atom, last_id(atoms));
  for (const std::int32_t own : atoms.each(&Atom::molecule)) molecule = std::max(molecule, own);
}

void add_molecules(System& system, const Molecule& molecule, const LongList<Vec3<double>>& positions,
                   const Stamp& stamp, LastIds& last) {
  LastIds own;
  own.cover(molecule.atoms);
  const std::int64_t copies = std::ssize(positions) / own.atom;
  if (std::ssize(positions) > kLargestAtomId - last.atom || copies * own.molecule > kLargestAtomId - last.molecule)
    throw Error("there is no id left for a new atom or molecule; number them from 1");
  Tour tour = positions.each();
  for (auto position = tour.begin(); position != tour.end();) {
    for (Atom atom : molecule.atoms) {
      atom.id += last.atom;
      atom.type += stamp.type_offset;
      atom.molecule = stamp.has_molecule_numbers ? atom.molecule + last.molecule : 0;
      atom.charge = stamp.has_charges ? atom.charge : 0;
      atom.groups = stamp.groups;
      atom.velocity = stamp.velocity;
      atom.position = *position;
      ++position;
      system.box.wrap(atom.position, atom.image);
      system.atoms.push_back(atom);
    }
    append_renumbered(system.bonds, molecule.bonds, last.atom);
    append_renumbered(system.angles, molecule.angles, last.atom);
    append_renumbered(system.dihedrals, molecule.dihedrals, last.atom);
    append_renumbered(system.impropers, molecule.impropers, last.atom);
    last.atom += own.atom;
    last.molecule += stamp.has_molecule_numbers ? own.molecule : 0;
  }
  settle_masses(system);
}

}  // namespace lockstep
