#pragma once

// Bonds and angles from tables and formulas. Their potentials also take a `read(number)` for the pieces of their
// curves, whose type has kCubics: how many of those make a piece of a formula.

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/numerics/pieces.hpp"
#include "lockstep/physics/pull.hpp"

namespace lockstep {

/// An energy, and minus its slope, at even steps of a length or an angle.
template <class T>
struct EvenCurves {
  T start;
  T per_unit;
  T count;
  T first_energy;  ///< the number of a cubic
  T first_force;

  struct Values {
    T force;
    T energy;
  };

  template <int Cubics, class Read>
  LOCKSTEP_INLINE Values at(const Read& read, T argument) const {
    const auto place = EvenPieces<T>{start, per_unit, count}.locate(argument);
    const T offset = place.whole * math::splat<T>(Cubics);
    return {fitted_value<Cubics>(read, piece_number(first_force + offset), place.fraction),
            fitted_value<Cubics>(read, piece_number(first_energy + offset), place.fraction)};
  }

  template <int Cubics, class Read>
  LOCKSTEP_INLINE Bending<T> bend(const Read& read, T cosine, T gap) const {
    const Values values = at<Cubics>(read, math::kernel_acos(cosine, gap));
    return {slope_against_cosine(-values.force, gap), values.energy};
  }
};

/// A bond outside its table is broken.
struct TableBond {
  template <class T>
  struct Potential {
    static constexpr bool kReadsPieces = true;

    T end;
    EvenCurves<T> curves;

    template <class Read>
    LOCKSTEP_INLINE Interaction<T> operator()(const Read& read, T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      const auto values = curves.template at<1>(read, distance);
      const auto is_within = distance >= curves.start && distance <= end;
      return {is_within ? per_distance(values.force, distance) : math::splat<T>(NAN), values.energy};
    }
  };
};

/// Its curves are of the square of the length, in the length unit. A bond beyond them is broken.
struct FormulaBond {
  static constexpr int kBits = 7;
  static constexpr double kLowest = 0x1p-24;
  static constexpr double kHighest = 0x1p24;

  template <class T>
  struct Potential {
    static constexpr bool kReadsPieces = true;

    T first_energy;
    T first_force;  ///< over the distance

    template <class Read>
    LOCKSTEP_INLINE Interaction<T> operator()(const Read& read, T distance_squared) const {
      const auto is_within = distance_squared < math::splat<T>(kHighest);
      const OctavePlace<T> place(is_within ? distance_squared : T{}, math::splat<T>(kLowest), kBits);
      return {is_within ? place.template value<Read::kCubics>(read, first_force) : math::splat<T>(NAN),
              place.template value<Read::kCubics>(read, first_energy)};
    }
  };
};

template <bool IsFormula>
struct CurveAngle {
  template <class T>
  struct Potential {
    static constexpr bool kReadsPieces = true;

    EvenCurves<T> curves;

    template <class Read>
    LOCKSTEP_INLINE Bending<T> operator()(const Read& read, T cosine, T gap) const {
      return curves.template bend<(IsFormula ? Read::kCubics : 1)>(read, cosine, gap);
    }
  };
};

using TableAngle = CurveAngle<false>;
using FormulaAngle = CurveAngle<true>;

}  // namespace lockstep
