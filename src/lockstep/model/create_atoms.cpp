#include "lockstep/model/create_atoms.hpp"

#include <algorithm>
#include <cmath>

#include "lockstep/model/box_shape.hpp"
#include "lockstep/model/coarse_grid.hpp"
#include "lockstep/model/id_index.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/setup_random.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// A block around all that the box and the region share. It is empty if lo > hi on some axis.
Region overlap(const Box& box, const Region& region) {
  const auto [lo, hi] = bounds_of(box);
  Region block{{}, lo, hi};
  for (int axis = 0; axis < 3; ++axis) {
    block.lo[axis] = std::max(block.lo[axis], region.lo[axis]);
    block.hi[axis] = std::min(block.hi[axis], region.hi[axis]);
  }
  return block;
}

bool is_empty(const Region& block) {
  return block.lo[0] > block.hi[0] || block.lo[1] > block.hi[1] || block.lo[2] > block.hi[2];
}

LongList<Site> room_for_sites(const System& system, double count) {
  require_room_for_atoms(static_cast<double>(system.atoms.size()) + count);
  auto sites = LongList<Site>::in(system.atoms.depot());
  sites.reserve(static_cast<std::size_t>(count));
  return sites;
}

/// The points that a new one must keep its distance from.
class Crowd {
 public:
  Crowd(const System& system, double clearance, std::size_t newcomers)
      : box_(system.box),
        clearance_(clearance),
        grid_(box_, clearance, system.atoms.size() + newcomers),
        cells_(grid_.size()) {
    for (const Vec3<double>& position : system.atoms.each(&Atom::position)) add(position);
  }

  void add(const Vec3<double>& place) {
    const Vec3<double> point = wrapped(place);
    cells_[grid_.index_of(grid_.cell_of(point))].push_back(point);
  }

  bool has_room_at(const Vec3<double>& place) const {
    const Vec3<double> point = wrapped(place);
    bool is_clear = true;
    grid_.for_each_around(grid_.cell_of(point), [&](std::size_t cell) {
      for (const Vec3<double>& other : cells_[cell]) {
        const Vec3<double> d = box_.separation(point, other);
        is_clear = is_clear && dot(d, d) >= clearance_ * clearance_;
      }
    });
    return is_clear;
  }

 private:
  Vec3<double> wrapped(Vec3<double> point) const {
    Vec3<std::int32_t> image{};
    box_.wrap(point, image);
    return point;
  }

  Box box_;
  double clearance_;
  CoarseGrid grid_;
  std::vector<std::vector<Vec3<double>>> cells_;
};

Vec3<double> random_point(SetupRandom& random, const Region& block, int dimension) {
  Vec3<double> point{};
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] = block.lo[axis] + random.uniform() * (block.hi[axis] - block.lo[axis]);
  }
  if (dimension == 2) point[2] = std::clamp(0.0, block.lo[2], block.hi[2]);
  return point;
}

/// The margins keep rounding from putting a point on both of two opposite faces, or on neither.
bool owns_lattice_point(const Box& box, const Vec3<double>& position) {
  const Vec3<double> point = box.upright(position);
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

bool is_inside(const Box& box, const Vec3<double>& position) {
  const Vec3<double> point = box.upright(position);
  for (int axis = 0; axis < 3; ++axis) {
    if (!(point[axis] >= box.lo[axis] && point[axis] < box.hi[axis])) return false;
  }
  return true;
}

void add_atoms(System& system, const LongList<Site>& sites) {
  LongList<Atom>& atoms = system.atoms;
  AtomId id = last_id(atoms);
  if (std::ssize(sites) > kLargestAtomId - id)
    throw Error("there is no id left for a new atom; number the atoms from 1");
  if (sites.size() > atoms.size()) atoms.reserve(atoms.size() + sites.size());
  for (const Site& site : sites.each()) atoms.push_back({.id = ++id, .type = site.type, .position = site.position});
  settle_masses(system);
}

LongList<Site> lattice_sites(const System& system, const Lattice& lattice, const Room& room,
                             std::span<const int> basis_types) {
  const Box& box = system.box;
  const Region block = overlap(box, room.region);
  if (is_empty(block)) return {};
  const double volume = std::min(box.volume(), Box{box.dimension, block.lo, block.hi}.volume());
  LongList<Site> sites = room_for_sites(system, std::ceil(volume * lattice.density() * (1 - 1e-12)));

  const auto [first, last] = cells_covering(block, lattice, box.dimension);
  for (std::int64_t z = first[2]; z <= last[2]; ++z) {
    for (std::int64_t y = first[1]; y <= last[1]; ++y) {
      for (std::int64_t x = first[0]; x <= last[0]; ++x) {
        const Vec3<double> cell{static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
        for (std::size_t basis = 0; basis < lattice.basis_size(); ++basis) {
          const Vec3<double> point = lattice.point(cell, basis);
          if (owns_lattice_point(box, point) && room.admits(point)) sites.push_back({point, basis_types[basis]});
        }
      }
    }
  }
  return sites;
}

LongList<Site> random_sites(const System& system, const Scattering& request, const Room& room) {
  constexpr int kMostTries = 10'000'000;
  const Region block = overlap(system.box, room.region);
  if (is_empty(block)) throw Error("the region lies outside the box");
  LongList<Site> sites = room_for_sites(system, static_cast<double>(request.count));
  std::optional<Crowd> crowd;
  if (request.clearance > 0) crowd.emplace(system, request.clearance, request.count);

  SetupRandom random(request.seed);
  random.discard(30);
  const auto place_one = [&] {
    for (int tries = request.tries.value_or(kMostTries); tries > 0; --tries) {
      const Vec3<double> point = random_point(random, block, system.box.dimension);
      if ((system.box.is_tilted() && !is_inside(system.box, point)) || !room.admits(point)) continue;
      const std::vector<Vec3<double>> places = request.spread ? request.spread(point) : std::vector{point};
      const auto is_clear = [&](const Vec3<double>& place) { return crowd->has_room_at(place); };
      if (crowd && !std::all_of(places.begin(), places.end(), is_clear)) continue;
      for (const Vec3<double>& place : places) {
        if (crowd) crowd->add(place);
        sites.push_back({place, request.type});
      }
      return true;
    }
    return false;
  };
  // Once so many tries in a row have failed, the room is full.
  std::int64_t failures = 0;
  for (std::int64_t site = 0; site < request.count && failures < kMostTries; ++site) {
    failures = place_one() ? 0 : failures + request.tries.value_or(kMostTries);
  }
  if (failures > 0 && !request.tries) throw Error("the region leaves no room inside the box");
  return sites;
}

}  // namespace lockstep
