#include "lockstep/model/replicate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/box_shape.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/matrix3.hpp"
#include "lockstep/model/vector_sums.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

struct Tiling {
  Vec3<int> copies{};
  int count = 0;
  AtomId id_stride = 0;

  Vec3<int> place_of(int copy) const {
    return {copy % copies[0], copy / copies[0] % copies[1], copy / copies[0] / copies[1]};
  }

  int copy_beyond(int copy, const Vec3<int>& span) const {
    const Vec3<int> place = place_of(copy);
    const auto along = [&](int axis) {
      return static_cast<int>((std::int64_t{place[axis]} + span[axis]) % copies[axis]);
    };
    return (along(2) * copies[1] + along(1)) * copies[0] + along(0);
  }
};

/// How many copies away from the first atom's own the nearest image of the second lies.
Vec3<int> copies_spanned(const System& system, AtomId from, AtomId to, const Vec3<int>& copies) {
  const auto unwrapped = [&](AtomId id) {
    const auto index = find_atom(system.atoms, id);
    if (!index) throw Error("a bond, angle, dihedral or improper names an atom that does not exist");
    return system.box.unwrapped(system.atoms[*index].position, system.atoms[*index].image);
  };
  Vec3<double> apart = minus(unwrapped(from), unwrapped(to));
  Vec3<int> spanned{};
  for (int axis = 2; axis >= 0; --axis) {
    if (!system.box.is_periodic(axis)) continue;
    const auto periods = static_cast<std::int64_t>(std::round(apart[axis] / system.box.length(axis)));
    apart = minus(apart, scaled(edge_of(system.box, axis), static_cast<double>(periods)));
    spanned[axis] = static_cast<int>((periods % copies[axis] + copies[axis]) % copies[axis]);
  }
  return spanned;
}

template <class Link>
std::vector<Link> tiled_links(const System& system, const std::vector<Link>& links, const Tiling& tiling) {
  std::vector<Link> tiled(links.size() * tiling.count);
  for (std::size_t index = 0; index < links.size(); ++index) {
    const Link& link = links[index];
    for (const auto end : ends_of(link)) {
      const Vec3<int> span = copies_spanned(system, link.*ends_of(link)[0], link.*end, tiling.copies);
      for (int copy = 0; copy < tiling.count; ++copy) {
        Link& made = tiled[copy * links.size() + index];
        made.type = link.type;
        made.*end = link.*end + tiling.copy_beyond(copy, span) * tiling.id_stride;
      }
    }
  }
  return tiled;
}

}  // namespace

void replicate(System& system, const Vec3<int>& copies) {
  const AtomId largest_id = system.atoms.empty() ? 0 : system.atoms.back().id;
  std::int32_t largest_molecule = 0;
  for (const Atom& atom : system.atoms) largest_molecule = std::max(largest_molecule, atom.molecule);
  const double total = static_cast<double>(copies[0]) * copies[1] * copies[2];
  require_room_for_atoms(total * static_cast<double>(system.atoms.size()));
  for_each_link_list(system,
                     [&](const auto& links) { require_room_for_bonds(total * static_cast<double>(links.size())); });
  if (total * std::max(largest_id, largest_molecule) > static_cast<double>(kLargestAtomId)) {
    throw Error("the ids of the copies would not fit in 32 bits; number the atoms and molecules from 1");
  }

  Box box = system.box;
  for (int axis = 0; axis < 3; ++axis) {
    if (copies[axis] > 1) box.hi[axis] = box.lo[axis] + copies[axis] * system.box.length(axis);
  }
  for (int which = 0; which < 3; ++which) box.tilt[which] *= copies[kTiltAxes[which][1]];
  open_box(box);

  const Tiling tiling{copies, system.atoms.empty() ? 0 : static_cast<int>(total), largest_id};
  Atoms atoms;
  atoms.reserve(system.atoms.size() * tiling.count);
  for (int copy = 0; copy < tiling.count; ++copy) {
    const Vec3<int> place = tiling.place_of(copy);
    const Vec3<double> shift = system.box.unwrapped({}, place);
    for (Atom atom : system.atoms) {
      atom.id += copy * largest_id;
      if (atom.molecule > 0) atom.molecule += copy * largest_molecule;
      atom.position = plus(system.box.unwrapped(atom.position, std::exchange(atom.image, {})), shift);
      box.wrap(atom.position, atom.image);
      atoms.push_back(atom);
    }
  }
  forget_removed_bonds(system);
  for_each_link_list(system, [&](auto& links) { links = tiled_links(system, links, tiling); });
  system.box = box;
  system.box.is_loose = false;
  system.atoms = std::move(atoms);
}

}  // namespace lockstep
