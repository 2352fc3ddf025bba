#include "lockstep/model/deposition.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lockstep/model/vector_sums.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

double uniform_between(SetupRandom& random, double lo, double hi) { return lo + random.uniform() * (hi - lo); }

Vec3<double> point_in_region(const Deposition& deposition, SetupRandom& random) {
  constexpr int kMostDraws = 10'000'000;
  const Region& region = deposition.region;
  const std::optional<Deposition::Bell>& bell = deposition.bell;
  for (int draw = 0; draw < kMostDraws; ++draw) {
    Vec3<double> point{};
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = bell ? bell->centre[axis] + random.gaussian() * bell->width
                         : uniform_between(random, region.lo[axis], region.hi[axis]);
    }
    if (region.contains(point)) return point;
  }
  throw Error(bell ? "the gaussian does not reach into the region" : "the region is empty");
}

Vec3<double> brought_into(const Box& box, Vec3<double> point) {
  Vec3<std::int32_t> image{};
  box.wrap(point, image);
  return point;
}

double surface_under(const System& system, const Vec3<double>& point, std::optional<double> reach) {
  const Box& box = system.box;
  const int up = box.dimension - 1;
  Vec3<double> level = brought_into(box, point);
  double top = box.lo[up];
  for (const Atom& atom : system.atoms) {
    if (atom.position[up] <= top) continue;
    level[up] = atom.position[up];
    const Vec3<double> aside = box.separation(level, atom.position);
    if (!reach || dot(aside, aside) <= *reach * *reach) top = atom.position[up];
  }
  return top;
}

void choose_molecule(const Deposition& deposition, std::span<const Molecule> kinds, int dimension, SetupRandom& random,
                     const Vec3<double>& centre, Landing& landing) {
  double rest = random.uniform();
  for (landing.kind = 0; landing.kind + 1 < kinds.size() && rest > deposition.shares[landing.kind]; ++landing.kind)
    rest -= deposition.shares[landing.kind];
  Vec3<double> axis = deposition.axis.value_or(Vec3<double>{0, 0, 1});
  if (!deposition.axis && dimension == 3) {
    for (double& component : axis.component) component = random.uniform() - 0.5;
  }
  landing.positions = kinds[landing.kind].placed(rotation_about(axis, random.uniform() * 2 * std::numbers::pi), centre);
}

bool keeps_clear(const System& system, std::span<const Vec3<double>> positions, double clearance) {
  if (clearance == 0) return true;
  for (const Vec3<double>& position : positions) {
    const Vec3<double> here = brought_into(system.box, position);
    for (const Atom& atom : system.atoms) {
      const Vec3<double> d = system.box.separation(here, atom.position);
      if (dot(d, d) < clearance * clearance) return false;
    }
  }
  return true;
}

Vec3<double> launch_velocity(const Deposition& deposition, const Vec3<double>& from, SetupRandom& random) {
  Vec3<double> velocity{};
  for (int axis = 0; axis < 3; ++axis)
    velocity[axis] = uniform_between(random, deposition.velocity_ranges[axis][0], deposition.velocity_ranges[axis][1]);
  const Vec3<double> way = minus(deposition.target.value_or(from), from);
  return dot(way, way) > 0 ? scaled(way, std::sqrt(dot(velocity, velocity) / dot(way, way))) : velocity;
}

}  // namespace

std::optional<Landing> find_landing(const System& system, const Deposition& deposition, std::span<const Molecule> kinds,
                                    SetupRandom& random) {
  const int dimension = system.box.dimension;
  const int up = dimension - 1;
  for (int attempt = 0; attempt < deposition.attempts; ++attempt) {
    Vec3<double> centre = point_in_region(deposition, random);
    if (dimension == 2) centre[2] = system.atoms.empty() ? 0 : system.atoms.front().position[2];
    centre[up] += deposition.lift;
    if (const auto& hover = deposition.hover) {
      centre[up] =
          surface_under(system, centre, hover->reach) + uniform_between(random, hover->range[0], hover->range[1]);
    }
    Landing landing{.positions = {centre}};
    if (!deposition.shares.empty()) choose_molecule(deposition, kinds, dimension, random, centre, landing);
    if (!keeps_clear(system, landing.positions, deposition.clearance)) continue;
    if (deposition.test && !deposition.test(centre)) continue;
    landing.velocity = launch_velocity(deposition, centre, random);
    return landing;
  }
  return std::nullopt;
}

}  // namespace lockstep
