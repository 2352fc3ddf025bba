#pragma once

// What every pair, bond and angle style is made of. docs/adding-a-potential.md walks through one.

#include <array>
#include <span>
#include <string_view>
#include <utility>

#include "lockstep/numerics/lanes.hpp"
#include "lockstep/physics/style_info.hpp"

namespace lockstep {

/// A style's coefficients, in the order of its kCoefficients, and then its kSettings.
using Coefficients = std::span<const double>;

inline constexpr double kHalfTurn = 3.141592653589793;

template <class T>
struct Interaction {
  T force_over_distance;  ///< positive when it repels
  T energy;
};

/// What an angle style gives for the cosine of its angle and the *gap*, 1 - |cosine|. The gap keeps its digits near a
/// straight line, where the cosine has none left.
template <class T>
struct Bending {
  T slope;  ///< of the energy against the cosine
  T energy;
};

/// Typical magnitudes, from which the kernels' units are chosen. Zero if the style has none.
struct Magnitudes {
  double length = 0;
  double force = 0;       ///< without a length, a stiffness for a bond and a torque for an angle
  double most_force = 0;  ///< if it is larger, the coefficients say only that typical forces lie between the two
};

/// A force over the distance. Two atoms on one point have no direction to be pushed in.
template <class T>
LOCKSTEP_INLINE T per_distance(T force, T distance) {
  return distance > T{} ? force * math::reciprocal(distance) : T{};
}

/// Integrals from the cutoff outwards of r^2 u(r) and of r^3 f(r).
struct TailIntegrals {
  double energy = 0;
  double virial = 0;
};

/// A Potential<T> is nothing but fields of type T, so tables can hold it as numbers. An empty one is a single byte.
template <class Style>
// NOLINTNEXTLINE(bugprone-sizeof-expression)
inline constexpr int kFieldCount = sizeof(typename Style::template Potential<double>) / sizeof(double);

template <class Potential, class Fetch, int... Field>
LOCKSTEP_INLINE Potential assemble(const Fetch& fetch, std::integer_sequence<int, Field...> /*fields*/) {
  return Potential{fetch(Field)...};
}

/// Builds a style's potential from `fetch(field)`.
template <class Style, class T, class Fetch>
LOCKSTEP_INLINE auto load_potential(const Fetch& fetch) {
  return assemble<typename Style::template Potential<T>>(fetch, std::make_integer_sequence<int, kFieldCount<Style>>{});
}

}  // namespace lockstep
