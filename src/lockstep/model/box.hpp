#pragma once

#include <array>
#include <cstdint>

#include "lockstep/numerics/vec3.hpp"

namespace lockstep {

enum class Face : std::uint8_t {
  periodic,  ///< on both sides of an axis, or neither
  fixed,     ///< an atom that passes it is lost
  shrunk,    ///< follows the outermost atom
  bounded,   ///< likewise, but never comes inside its place in Box::least_lo or least_hi
};

struct BoxShape;

/// Its edges are (lx, 0, 0), (xy, ly, 0) and (xz, yz, lz), from the corner `lo`.
struct Box {
  int dimension = 3;
  Vec3<double> lo{};
  Vec3<double> hi{};
  Vec3<std::array<Face, 2>> faces{};  ///< the lower and the upper

  Vec3<double> least_lo{};
  Vec3<double> least_hi{};
  Vec3<double> margin{};  ///< between a face that follows the atoms and the outermost of them

  /// How far from the origin atoms have had room on the open axes. The engine raises it, and bits depend on it.
  double open_reach = 0;

  bool is_triclinic = false;  ///< it may have tilts, and files say so
  Vec3<double> tilt{};        ///< xy, xz, yz

  /// It changed at the end of the last step, so atoms may be slightly outside. Wrapping them would change the run.
  bool is_loose = false;

  /// The velocity that its deformation has at a position is the last of these plus the position times the first three.
  std::array<Vec3<double>, 4> flow{};

  bool is_tilted() const { return tilt != Vec3<double>{}; }

  // numerics/slant.hpp has the type.
  BoxShape shape() const;
  void set_shape(const BoxShape& shape);

  /// The place that a position has in the box without its tilts, between `lo` and `hi`.
  Vec3<double> upright(const Vec3<double>& position) const;
  Vec3<double> slanted(const Vec3<double>& upright_place) const;

  /// The distance between the two faces of an axis.
  double width(int axis) const;

  bool is_periodic(int axis) const { return faces[axis][0] == Face::periodic; }
  bool follows_atoms(int axis, int side) const {
    return faces[axis][side] == Face::shrunk || faces[axis][side] == Face::bounded;
  }
  bool follows_atoms() const;

  /// Moves the faces that follow the atoms, given their least and largest coordinates.
  void shrink_to(const Vec3<double>& least, const Vec3<double>& largest);

  /// Whether a position lies beyond a fixed face.
  bool has_lost(const Vec3<double>& position) const;
  bool can_lose_atoms() const;

  double length(int axis) const { return hi[axis] - lo[axis]; }

  /// The area, in two dimensions.
  double volume() const { return length(0) * length(1) * (dimension == 3 ? length(2) : 1.0); }

  /// On the periodic axes, brings a position into the box and counts the periods in `image`. A position inside keeps
  /// its bits. Throws Error if it is not finite or too far away to count.
  void wrap(Vec3<double>& position, Vec3<std::int32_t>& image) const;

  /// What image counts add to a position.
  Vec3<double> unwrapping(const Vec3<std::int32_t>& image) const;
  Vec3<double> unwrapped(const Vec3<double>& position, const Vec3<std::int32_t>& image) const;

  /// a - b for the image of b that is within half the box on each axis. Both lie in the box.
  Vec3<double> separation(const Vec3<double>& a, const Vec3<double>& b) const;
};

}  // namespace lockstep
