#include "lockstep/model/replicate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/box_shape.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/matrix3.hpp"
#include "lockstep/model/molecule.hpp"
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
Vec3<int> copies_spanned(const Box& box, const Vec3<double>& from, const Vec3<double>& to, const Vec3<int>& copies) {
  Vec3<double> apart = minus(from, to);
  Vec3<int> spanned{};
  for (int axis = 2; axis >= 0; --axis) {
    if (!box.is_periodic(axis)) continue;
    const auto periods = static_cast<std::int64_t>(std::round(apart[axis] / box.length(axis)));
    apart = minus(apart, scaled(edge_of(box, axis), static_cast<double>(periods)));
    spanned[axis] = static_cast<int>((periods % copies[axis] + copies[axis]) % copies[axis]);
  }
  return spanned;
}

/// For each end of each link.
template <class Link>
LongList<Vec3<int>> spans_of_links(const System& system, const LongList<Link>& links, const Vec3<int>& copies) {
  const IdIndex ids = IdIndex::of(system.atoms);
  auto spans = LongList<Vec3<int>>::in(links.depot());
  Tour tour = links.each();
  for (std::span<const Link> batch; !(batch = tour.next_batch()).empty();) {
    std::vector<std::size_t> indices;
    for (const Link& link : batch) {
      for (const auto end : ends_of(link)) {
        const auto index = ids.find(link.*end);
        if (!index) throw Error("a bond, angle, dihedral or improper names an atom that does not exist");
        indices.push_back(*index);
      }
    }
    Vec3<double> first{};
    std::size_t seen = 0;
    system.atoms.visit_at(indices, [&](std::size_t /*index*/, const Atom& atom) {
      const Vec3<double> place = system.box.unwrapped(atom.position, atom.image);
      if (seen++ % ends_of(Link{}).size() == 0) first = place;
      spans.push_back(copies_spanned(system.box, first, place, copies));
    });
  }
  return spans;
}

template <class Link>
LongList<Link> tiled_links(const System& system, const LongList<Link>& links, const Tiling& tiling) {
  if (links.empty()) return links;
  const LongList<Vec3<int>> spans = spans_of_links(system, links, tiling.copies);
  auto tiled = LongList<Link>::in(links.depot());
  tiled.reserve(links.size() * tiling.count);
  for (int copy = 0; copy < tiling.count; ++copy) {
    Tour tour = spans.each();
    auto span = tour.begin();
    for (Link link : links.each()) {
      for (const auto end : ends_of(link)) {
        link.*end += tiling.copy_beyond(copy, *span) * tiling.id_stride;
        ++span;
      }
      tiled.push_back(link);
    }
  }
  return tiled;
}

}  // namespace

void replicate(System& system, const Vec3<int>& copies) {
  LastIds last;
  last.cover(system.atoms);
  const double total = static_cast<double>(copies[0]) * copies[1] * copies[2];
  require_room_for_atoms(total * static_cast<double>(system.atoms.size()));
  for_each_link_list(system,
                     [&](const auto& links) { require_room_for_bonds(total * static_cast<double>(links.size())); });
  if (total * std::max(last.atom, last.molecule) > static_cast<double>(kLargestAtomId)) {
    throw Error("the ids of the copies would not fit in 32 bits; number the atoms and molecules from 1");
  }

  Box box = system.box;
  for (int axis = 0; axis < 3; ++axis) {
    if (copies[axis] > 1) box.hi[axis] = box.lo[axis] + copies[axis] * system.box.length(axis);
  }
  for (int which = 0; which < 3; ++which) box.tilt[which] *= copies[kTiltAxes[which][1]];
  open_box(box);

  const Tiling tiling{copies, system.atoms.empty() ? 0 : static_cast<int>(total), last.atom};
  auto atoms = LongList<Atom>::in(system.atoms.depot());
  atoms.reserve(system.atoms.size() * tiling.count);
  for (int copy = 0; copy < tiling.count; ++copy) {
    const Vec3<int> place = tiling.place_of(copy);
    const Vec3<double> shift = system.box.unwrapped({}, place);
    for (Atom atom : system.atoms.each()) {
      atom.id += copy * last.atom;
      if (atom.molecule > 0) atom.molecule += copy * last.molecule;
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
