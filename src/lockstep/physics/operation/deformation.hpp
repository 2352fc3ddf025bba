#pragma once

// The operations of a plan whose box changes, other than barostats.

#include "lockstep/physics/operation/box.hpp"

namespace lockstep::operation {

struct MapPosition {
  static constexpr bool kOfMovingBox = true;

  Cell map;  ///< an AffineMap

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context context) const {
    const Vec3<D> image = in_cells<AffineMap>(context.cells, map)(atom.position);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) atom.position[axis] = in_group ? image[axis] : atom.position[axis];
  }
};

struct MapVelocity {
  static constexpr bool kOfMovingBox = true;

  Cell matrix;  ///< a Triangular

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context context) const {
    const Vec3<D> image = in_cells<Triangular>(context.cells, matrix).times(atom.velocity);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) atom.velocity[axis] = in_group ? image[axis] : atom.velocity[axis];
  }
};

/// Twice the kinetic energy of the motion that is not the flow of the box.
struct SumPeculiar {
  static constexpr bool kOfMovingBox = true;
  static constexpr int kSums = 1;

  Cell box;

  template <class D>
  LOCKSTEP_INLINE void terms(const AtomState<D>& atom, Context context, D* terms) const {
    const Vec3<D> flow = in_cells<MovingBox>(context.cells, box).flow(atom.position);
    const Vec3<D>& v = atom.velocity;
    terms[0] = atom.mass * math::norm_squared(Vec3<D>{v[0] - flow[0], v[1] - flow[1], v[2] - flow[2]});
  }
};

/// Scales that motion, and adds the SLLOD term over `shear_time`.
struct ScalePeculiar {
  static constexpr bool kOfMovingBox = true;

  Cell box;
  Cell factor;
  double shear_time;
  bool shears_flow;  ///< the term takes the whole velocity, as in p-SLLOD

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context context) const {
    const AffineMap& field = in_cells<MovingBox>(context.cells, box).flow;
    const Vec3<D> flow = field(atom.position);
    Vec3<D>& v = atom.velocity;
    const Vec3<D> peculiar{v[0] - flow[0], v[1] - flow[1], v[2] - flow[2]};
    // A choice between whole vectors would take the atom out of a GPU's registers.
    const auto sheared = [&](int axis) LOCKSTEP_LAMBDA { return shears_flow ? D{v[axis]} : D{peculiar[axis]}; };
    const Vec3<D> shear = field.matrix.times(Vec3<D>{sheared(0), sheared(1), sheared(2)});
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      v[axis] = in_group ? flow[axis] + (peculiar[axis] * context.cells[factor] - shear[axis] * shear_time) : v[axis];
  }
};

/// The first of a step. All rules of a pass come before its visits, so what ends a step reads a copy of the box.
struct NoteBox {
  static constexpr bool kOfMovingBox = true;

  Cell box;
  Cell copy;

  LOCKSTEP_INLINE void prepare(Context context) const {
    auto& moving = in_cells<MovingBox>(context.cells, box);
    moving.flips = {};
    in_cells<MovingBox>(context.cells, copy) = moving;
  }
};

/// The last of a step. It trades a box that leans too far for one that makes the same lattice.
struct FlipBox {
  static constexpr bool kOfMovingBox = true;
  static constexpr Cell kNone = -1;

  Cell box = kNone;
  Vec3<bool> may_flip{};
  double steepest = HUGE_VAL;  ///< tilt, over the length along which it points
  Cell counts = kNone;         ///< by Tilt: how many of one unflipped edge have been added to another
  Cell companion = kNone;      ///< a Triangular that flips along

  LOCKSTEP_INLINE void prepare(Context context) const {
    auto& moving = in_cells<MovingBox>(context.cells, box);
    Triangular edges = Triangular::edges(moving.shape);
    const auto flip = [&](int tilt) LOCKSTEP_LAMBDA {
      const double length = edges.diagonal[tilt == kYz ? 1 : 0];
      if (!may_flip[tilt] || !(math::abs(edges.upper[tilt]) > steepest * length)) return;
      const double periods = moving.flips[tilt] = -::rint(edges.upper[tilt] / length);
      edges.add_edge(tilt, periods);
      if (companion != kNone) in_cells<Triangular>(context.cells, companion).add_edge(tilt, periods);
      if (counts == kNone) return;
      context.cells[counts + tilt] += periods;
      if (tilt == kYz) context.cells[counts + kXz] += periods * context.cells[counts + kXy];
    };
    flip(kYz);
    flip(kXy);
    flip(kXz);
    moving.shape.tilt = edges.upper;
  }
};

/// Gives the box the shape that is prescribed for it, with the flips that it has had, and the flow that goes with that.
struct DeformRule {
  static constexpr bool kOfMovingBox = true;

  /// The cells of what is prescribed, or kFree.
  struct Sources {
    static constexpr std::int16_t kFree = -1;

    std::int16_t lo[3];
    std::int16_t hi[3];
    std::int16_t tilt[3];
    std::int16_t lo_rate[3];
    std::int16_t edge_rate[6];  ///< the lengths, and then the tilts
  };

  Sources sources;
  Cell box;
  Cell counts;  ///< see FlipBox
  Cell kept_flow;
  Cell map;  ///< takes the AffineMap from the old box to the new
  std::int64_t every;

  LOCKSTEP_INLINE void prepare(Context context) const {
    auto& moving = in_cells<MovingBox>(context.cells, box);
    const BoxShape before = moving.shape;
    if (every == 1 || context.clock.step % every == 0) reshape(context.cells, moving.shape);
    in_cells<AffineMap>(context.cells, map) = AffineMap::between(before, moving.shape);
    in_cells<AffineMap>(context.cells, kept_flow) = moving.flow = flow(context.cells, moving.shape);
  }

  LOCKSTEP_INLINE AffineMap flow(const double* cells, const BoxShape& shape) const {
    const auto rate = [&](std::int16_t source) LOCKSTEP_LAMBDA { return source == Sources::kFree ? 0 : cells[source]; };
    const std::int16_t* const edge = sources.edge_rate;
    const Triangular unflipped{{rate(edge[0]), rate(edge[1]), rate(edge[2])},
                               {rate(edge[3]), rate(edge[4]), rate(edge[5])}};
    const Triangular rates =
        unflipped.times(Triangular{{1, 1, 1}, {cells[counts], cells[counts + 1], cells[counts + 2]}});
    return AffineMap::through(rates.over(Triangular::edges(shape)), shape.lo,
                              {rate(sources.lo_rate[0]), rate(sources.lo_rate[1]), rate(sources.lo_rate[2])});
  }

 private:
  LOCKSTEP_INLINE void reshape(const double* cells, BoxShape& shape) const {
    const double* const added = cells + counts;
    const double old_xy = shape.tilt[kXy] - added[kXy] * shape.length(0);
    for (int axis = 0; axis < 3; ++axis) {
      if (sources.lo[axis] == Sources::kFree) continue;
      shape.lo[axis] = cells[sources.lo[axis]];
      shape.hi[axis] = cells[sources.hi[axis]];
    }
    const auto is_set = [&](int tilt) LOCKSTEP_LAMBDA { return sources.tilt[tilt] != Sources::kFree; };
    const double xy = is_set(kXy) ? cells[sources.tilt[kXy]] : shape.tilt[kXy] - added[kXy] * shape.length(0);
    if (is_set(kXy)) shape.tilt[kXy] = xy + added[kXy] * shape.length(0);
    if (is_set(kYz)) shape.tilt[kYz] = cells[sources.tilt[kYz]] + added[kYz] * shape.length(1);
    if (is_set(kXz)) {
      shape.tilt[kXz] = cells[sources.tilt[kXz]] + added[kXz] * shape.length(0) + added[kYz] * xy;
    } else if (is_set(kXy)) {
      shape.tilt[kXz] += added[kYz] * (xy - old_xy);
    }
  }
};

}  // namespace lockstep::operation
