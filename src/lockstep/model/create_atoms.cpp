#include "lockstep/model/create_atoms.hpp"

#include <algorithm>
#include <cmath>

#include "lockstep/model/limits.hpp"
#include "lockstep/model/setup_random.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// A block around all that the box and the region share. It is empty if lo > hi on some axis.
Region overlap(const Box& box, const Region& region) {
  Region block{{}, box.lo, box.hi};
  for (int axis = 0; axis < 3; ++axis) {
    block.lo[axis] = std::max(block.lo[axis], region.lo[axis]);
    block.hi[axis] = std::min(block.hi[axis], region.hi[axis]);
  }
  return block;
}

bool is_empty(const Region& block) {
  return block.lo[0] > block.hi[0] || block.lo[1] > block.hi[1] || block.lo[2] > block.hi[2];
}

void make_room(System& system, double more) {
  const double count = static_cast<double>(system.atoms.size()) + more;
  require_room_for_atoms(count);
  if (count > 2.0 * static_cast<double>(system.atoms.capacity())) system.atoms.reserve(static_cast<std::size_t>(count));
}

/// The margins keep rounding from putting a point on both of two opposite faces, or on neither.
bool owns_lattice_point(const Box& box, const Vec3<double>& point) {
  for (int axis = 0; axis < 3; ++axis) {
    const double margin = box.is_periodic(axis) ? 1e-6 * box.length(axis) : 0;
    if (point[axis] < box.lo[axis] - margin || point[axis] >= box.hi[axis] - 2 * margin) return false;
  }
  return true;
}

struct CellRange {
  Vec3<std::int64_t> first{};
  Vec3<std::int64_t> last{};
};

CellRange cells_covering(const Region& block, const Lattice& lattice, int dimension) {
  Vec3<double> least{Region::kFar, Region::kFar, Region::kFar};
  Vec3<double> most = scaled(least, -1);
  for (int corner = 0; corner < 8; ++corner) {
    const auto face = [&](int axis) { return (corner >> axis & 1) != 0 ? block.hi[axis] : block.lo[axis]; };
    const Vec3<double> coordinates = lattice.cell_coordinates({face(0), face(1), face(2)});
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], coordinates[axis]);
      most[axis] = std::max(most[axis], coordinates[axis]);
    }
  }
  CellRange range;
  double cells = 1;
  for (int axis = 0; axis < dimension; ++axis) {
    cells *= most[axis] - least[axis] + 3;
    if (!(cells < 1e11 && std::abs(least[axis]) < 1e15)) {
      throw Error("the box spans too many cells of the lattice; check the density and the sizes");
    }
    range.first[axis] = static_cast<std::int64_t>(std::floor(least[axis])) - 1;
    range.last[axis] = static_cast<std::int64_t>(std::floor(most[axis])) + 1;
  }
  return range;
}

}  // namespace

bool is_inside(const Box& box, const Vec3<double>& point) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(point[axis] >= box.lo[axis] && point[axis] < box.hi[axis])) return false;
  }
  return true;
}

Atom& add_atom(System& system, int type, const Vec3<double>& position) {
  const AtomId last = system.atoms.empty() ? 0 : system.atoms.back().id;
  if (last == kLargestAtomId) throw Error("there is no id left for a new atom; number the atoms from 1");
  return system.atoms.emplace_back(Atom{.id = last + 1, .type = type, .position = position});
}

void fill_lattice(System& system, const Lattice& lattice, const Region& region, std::span<const int> basis_types) {
  const Box& box = system.box;
  const Region block = overlap(box, region);
  if (is_empty(block)) return;
  make_room(system, std::ceil(Box{box.dimension, block.lo, block.hi}.volume() * lattice.density()));

  const auto [first, last] = cells_covering(block, lattice, box.dimension);
  for (std::int64_t z = first[2]; z <= last[2]; ++z) {
    for (std::int64_t y = first[1]; y <= last[1]; ++y) {
      for (std::int64_t x = first[0]; x <= last[0]; ++x) {
        const Vec3<double> cell{static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
        for (std::size_t basis = 0; basis < lattice.basis_size(); ++basis) {
          const Vec3<double> point = lattice.point(cell, basis);
          if (owns_lattice_point(box, point) && region.contains(point)) add_atom(system, basis_types[basis], point);
        }
      }
    }
  }
}

void scatter_atoms(System& system, int type, std::int64_t count, std::int32_t seed, const Region& region) {
  constexpr int kMostTries = 10'000'000;
  const Region block = overlap(system.box, region);
  if (is_empty(block)) throw Error("the region lies outside the box");
  make_room(system, static_cast<double>(count));

  SetupRandom random(seed);
  random.discard(30);
  const auto draw_point = [&] {
    for (int tries = 0; tries < kMostTries; ++tries) {
      Vec3<double> point{};
      for (int axis = 0; axis < 3; ++axis) {
        point[axis] = block.lo[axis] + random.uniform() * (block.hi[axis] - block.lo[axis]);
      }
      if (system.box.dimension == 2) point[2] = std::clamp(0.0, block.lo[2], block.hi[2]);
      if (region.contains(point)) return point;
    }
    throw Error("the region leaves no room inside the box");
  };
  for (std::int64_t made = 0; made < count; ++made) add_atom(system, type, draw_point());
}

}  // namespace lockstep
