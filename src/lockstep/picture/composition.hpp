#pragma once

// From a system to a scene.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lockstep/model/system.hpp"
#include "lockstep/picture/scene.hpp"

namespace lockstep::picture {

/// The atoms in a picture, by their indices, and how each looks.
struct ShownAtoms {
  std::vector<std::size_t> indices;
  std::vector<Color> colors;
  std::vector<double> diameters;
};

/// With no diameters or colours of their own, which go by bond type - 1, bonds take those of their atoms.
struct BondLook {
  std::vector<Color> colors;
  std::vector<double> diameters;
};

void add_atoms(Scene& scene, const System& system, const ShownAtoms& shown);

/// Those between shown atoms. A bond through a periodic face is a half at each end.
void add_bonds(Scene& scene, const System& system, const ShownAtoms& shown, const BondLook& look, bool with_joints);

/// Lengths and thicknesses are shares of the box's shortest side.
void add_box(Scene& scene, const Box& box, double thickness, const Color& color);
void add_axes(Scene& scene, const Box& box, double length, double thickness);

/// The least and the largest coordinates in a box, tilted or not.
struct Bounds {
  Vec3<double> lo{};
  Vec3<double> hi{};

  static Bounds of(const Box& box);
};

/// The least height of a view in which the box fits with that much room around it.
double height_to_fit(const Camera& camera, const Finish& finish, const Box& box, double room);

/// The median distance from an atom to the nearest other, among a few of them; 1 if there is none.
double typical_spacing(const Atoms& atoms);

}  // namespace lockstep::picture
