#include "lockstep/model/replicate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// How many copies away from the first atom's own the nearest image of the second lies.
Vec3<int> copies_spanned(const System& system, const Bond& bond, const Vec3<int>& copies) {
  const auto unwrapped = [&](AtomId id) {
    const auto index = find_atom(system.atoms, id);
    if (!index) throw Error("a bond names an atom that does not exist");
    return system.box.unwrapped(system.atoms[*index].position, system.atoms[*index].image);
  };
  const Vec3<double> first = unwrapped(bond.first);
  const Vec3<double> second = unwrapped(bond.second);
  Vec3<int> spanned{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto periods = static_cast<std::int64_t>(std::round((first[axis] - second[axis]) / system.box.length(axis)));
    spanned[axis] = static_cast<int>((periods % copies[axis] + copies[axis]) % copies[axis]);
  }
  return spanned;
}

}  // namespace

void replicate(System& system, const Vec3<int>& copies) {
  const AtomId largest_id = system.atoms.empty() ? 0 : system.atoms.back().id;
  std::int32_t largest_molecule = 0;
  for (const Atom& atom : system.atoms) largest_molecule = std::max(largest_molecule, atom.molecule);
  const double total = static_cast<double>(copies[0]) * copies[1] * copies[2];
  require_room_for_atoms(total * static_cast<double>(system.atoms.size()));
  if (total * std::max(largest_id, largest_molecule) > static_cast<double>(kLargestAtomId)) {
    throw Error("the ids of the copies would not fit in 32 bits; number the atoms and molecules from 1");
  }

  Box box = system.box;
  for (int axis = 0; axis < 3; ++axis) {
    if (copies[axis] > 1) box.hi[axis] = box.lo[axis] + copies[axis] * system.box.length(axis);
  }

  open_box(box);

  std::vector<Vec3<int>> spans;
  spans.reserve(system.bonds.size());
  for (const Bond& bond : system.bonds) spans.push_back(copies_spanned(system, bond, copies));

  const int count = system.atoms.empty() ? 0 : static_cast<int>(total);
  Atoms atoms;
  std::vector<Bond> bonds;
  atoms.reserve(system.atoms.size() * count);
  bonds.reserve(system.bonds.size() * count);
  for (int copy = 0; copy < count; ++copy) {
    const Vec3<int> place{copy % copies[0], copy / copies[0] % copies[1], copy / copies[0] / copies[1]};
    for (Atom atom : system.atoms) {
      atom.id += copy * largest_id;
      if (atom.molecule > 0) atom.molecule += copy * largest_molecule;
      atom.position = system.box.unwrapped(atom.position, std::exchange(atom.image, {}));
      for (int axis = 0; axis < 3; ++axis) atom.position[axis] += place[axis] * system.box.length(axis);
      box.wrap(atom.position, atom.image);
      atoms.push_back(atom);
    }
    for (std::size_t index = 0; index < spans.size(); ++index) {
      const auto along = [&](int axis) { return (place[axis] + spans[index][axis]) % copies[axis]; };
      const int partner_copy = (along(2) * copies[1] + along(1)) * copies[0] + along(0);
      const Bond& bond = system.bonds[index];
      bonds.push_back({bond.type, bond.first + copy * largest_id, bond.second + partner_copy * largest_id});
    }
  }
  system.box = box;
  system.atoms = std::move(atoms);
  system.bonds = std::move(bonds);
}

}  // namespace lockstep
