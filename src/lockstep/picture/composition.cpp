#include "lockstep/picture/composition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "lockstep/model/vector_sums.hpp"

namespace lockstep::picture {
namespace {

constexpr int kCorners = 8;

/// Each bit of `number` chooses the upper face of an axis. A flat box lies in z = 0.
Vec3<double> corner(const Box& box, int number) {
  Vec3<double> place{};
  for (int axis = 0; axis < box.dimension; ++axis)
    place[axis] = (number >> axis & 1) != 0 ? box.hi[axis] : box.lo[axis];
  return box.slanted(place);
}

double shortest_side(const Box& box) { return std::min({box.length(0), box.length(1), box.length(box.dimension - 1)}); }

}  // namespace

void add_atoms(Scene& scene, const System& system, const ShownAtoms& shown) {
  for (std::size_t one = 0; one < shown.indices.size(); ++one)
    scene.add_ball(system.atoms[shown.indices[one]].position, shown.diameters[one], shown.colors[one]);
}

void add_bonds(Scene& scene, const System& system, const ShownAtoms& shown, const BondLook& look, bool with_joints) {
  constexpr std::size_t kHidden = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t> places(system.atoms.size(), kHidden);
  for (std::size_t one = 0; one < shown.indices.size(); ++one) places[shown.indices[one]] = one;
  const auto place_of = [&](AtomId id) {
    const std::optional<std::size_t> index = find_atom(system.atoms, id);
    return index ? places[*index] : kHidden;
  };
  const auto position = [&](std::size_t one) { return system.atoms[shown.indices[one]].position; };
  for (const Bond& bond : system.bonds) {
    const std::array ends{place_of(bond.first), place_of(bond.second)};
    if (ends[0] == kHidden || ends[1] == kHidden) continue;
    const double diameter = look.diameters.empty() ? std::min(shown.diameters[ends[0]], shown.diameters[ends[1]])
                                                   : look.diameters[bond.type - 1];
    for (int end = 0; end < 2; ++end) {
      const Vec3<double> from = position(ends[end]);
      Vec3<double> half = system.box.separation(position(ends[1 - end]), from);
      const Vec3<double> shift = minus(plus(from, half), position(ends[1 - end]));
      const bool is_cut = dot(shift, shift) > 0.25 * dot(half, half);
      for (double& part : half.component) part /= 2;
      const Color color = look.colors.empty() ? shown.colors[ends[end]] : look.colors[bond.type - 1];
      scene.add_tube(from, plus(from, half), diameter, color);
      if (is_cut) scene.add_ball(plus(from, half), diameter, color);
      if (with_joints || diameter > shown.diameters[ends[end]]) scene.add_ball(from, diameter, color);
    }
  }
}

void add_box(Scene& scene, const Box& box, double thickness, const Color& color) {
  for (int from = 0; from < 1 << box.dimension; ++from) {
    for (int axis = 0; axis < box.dimension; ++axis) {
      const int to = from | 1 << axis;
      if (to != from) scene.add_rod(corner(box, from), corner(box, to), thickness * shortest_side(box), color);
    }
  }
}

void add_axes(Scene& scene, const Box& box, double length, double thickness) {
  constexpr Color kAxisColors[] = {rgb(0xff0000), rgb(0x008000), rgb(0x0000ff)};
  const double side = shortest_side(box);
  Vec3<double> origin = corner(box, 0);
  for (int axis = 0; axis < box.dimension; ++axis) origin[axis] -= 0.1 * box.length(axis);
  for (int axis = 0; axis < box.dimension; ++axis) {
    const Vec3<double> edge = minus(corner(box, 1 << axis), corner(box, 0));
    Vec3<double> tip = origin;
    for (int part = 0; part < 3; ++part) tip[part] += length * edge[part];
    scene.add_rod(origin, tip, thickness * side, kAxisColors[axis]);
  }
}

Bounds Bounds::of(const Box& box) {
  Bounds bounds{corner(box, 0), corner(box, 0)};
  for (int number = 1; number < kCorners; ++number) {
    const Vec3<double> point = corner(box, number);
    for (int axis = 0; axis < 3; ++axis) {
      bounds.lo[axis] = std::min(bounds.lo[axis], point[axis]);
      bounds.hi[axis] = std::max(bounds.hi[axis], point[axis]);
    }
  }
  return bounds;
}

double height_to_fit(const Camera& camera, const Finish& finish, const Box& box, double room) {
  double half = 0;
  for (int number = 0; number < kCorners; ++number) {
    const Vec3<double> offset = minus(corner(box, number), camera.centre);
    half = std::max({half, std::abs(dot(offset, camera.upward)) + room,
                     (std::abs(dot(offset, camera.right)) + room) * finish.height / finish.width});
  }
  return 2.06 * half;
}

double typical_spacing(const Atoms& atoms) {
  constexpr std::size_t kMostSamples = 15;
  constexpr double kNone = std::numeric_limits<double>::infinity();
  std::vector<double> nearest(std::min(kMostSamples, atoms.size()), kNone);
  std::vector<Vec3<double>> samples(nearest.size());
  for (std::size_t sample = 0; sample < samples.size(); ++sample)
    samples[sample] = atoms[sample * atoms.size() / samples.size()].position;
  for (const Atom& atom : atoms) {
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
      const Vec3<double> way = minus(atom.position, samples[sample]);
      if (dot(way, way) > 0) nearest[sample] = std::min(nearest[sample], dot(way, way));
    }
  }
  std::erase(nearest, kNone);
  std::ranges::sort(nearest);
  return nearest.empty() ? 1 : std::sqrt(nearest[nearest.size() / 2]);
}

}  // namespace lockstep::picture
