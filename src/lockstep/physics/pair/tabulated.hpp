#pragma once

// Pair styles whose energy and force over distance are curves in the square of the distance.

#include "lockstep/numerics/pieces.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

struct TableStyle {
  static constexpr std::string_view kName = "table";
  static constexpr PairForm kForm = PairForm::table;
  static constexpr bool kHasCutoff = false;
  static constexpr std::array<Coefficient, 2> kCoefficients{{{.name = "FILE"}, {.name = "KEYWORD"}}};
  static constexpr std::array<Coefficient, 2> kSettings{{{.name = "interpolation"}, {.name = "N"}}};

  /// The values of the first setting.
  enum Interpolation : std::uint8_t { kLookup, kLinear, kSpline };
  static constexpr int kMostPoints = 1'000'000;

  template <class T>
  struct Potential {
    EvenPieces<T> grid;
    T first_force;
    T first_energy;

    /// NaN before the table begins.
    template <class Pair>
    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared, const Pair& pair) const {
      const auto place = grid.locate(distance_squared);
      const T fraction = distance_squared < grid.start ? math::splat<T>(NAN) : place.fraction;
      return {pair.piece(place.number(first_force)).value(fraction),
              pair.piece(place.number(first_energy)).value(fraction)};
    }
  };
};

struct FormulaStyle {
  static constexpr std::string_view kName = "formula";
  static constexpr PairForm kForm = PairForm::formula;
  static constexpr std::array<Coefficient, 1> kCoefficients{{{.name = "NAME=VALUE..."}}};

  template <class T>
  struct Potential {
    T lowest;
    T first_force;
    T first_energy;

    /// The layer's detail is the `bits` of OctavePlace.
    template <class Pair>
    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared, const Pair& pair) const {
      constexpr int kCubics = kCubicsPerPiece<typename Pair::Stored>;
      const OctavePlace<T> place(distance_squared, lowest, pair.detail);
      const auto read = [&](BitsOf<T> number) LOCKSTEP_LAMBDA { return pair.piece(number); };
      return {place.template value<kCubics>(read, first_force), place.template value<kCubics>(read, first_energy)};
    }
  };
};

}  // namespace lockstep
