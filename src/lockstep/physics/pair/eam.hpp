#pragma once

// The embedded-atom method: the energy is that of pairs, plus each atom's F(density), where the density is a sum over
// its neighbours. Densities are measured in quanta, and each term is rounded to a whole number of them.

#include "lockstep/numerics/pieces.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

struct Eam {
  static constexpr std::string_view kName = "eam";
  static constexpr PairForm kForm = PairForm::eam;
  static constexpr bool kHasCutoff = false;
  static constexpr std::array<Coefficient, 1> kCoefficients{{{.name = "FILE"}}};

  /// The layer's detail is 1 if each atom of any pair gets the same density from the other.
  template <class T>
  struct Potential {
    EvenPieces<T> grid;  ///< in the distance
    T first_product;     ///< of the distance and the pair's energy
    T first_here;        ///< of the density at the first atom
    T first_there;

    template <class Pair>
    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared, const Pair& pair) const {
      const T distance = math::sqrt(distance_squared);
      const T inverse = math::reciprocal(distance);
      const auto place = grid.locate(distance);
      const T here = pair.piece(place.number(first_here)).slope(place.fraction);
      const T there = pair.detail != 0 ? here : pair.piece(place.number(first_there)).slope(place.fraction);
      const Piece<T> product = pair.piece(place.number(first_product));
      const T energy = product.value(place.fraction) * inverse;
      // Without a fused multiply-add, swapping the atoms changes no bit.
      const T embedding = pair.here * here + pair.there * there;
      const T per_piece = math::fma(product.slope(place.fraction), inverse, embedding);
      return {math::fma(-per_piece, grid.per_unit, energy * inverse) * inverse, energy};
    }

    /// At the atom whose curve begins with the piece `first`.
    template <class Read>
    LOCKSTEP_INLINE T density(T distance_squared, T first, const Read& read) const {
      const auto place = grid.locate(math::sqrt(distance_squared));
      return read(place.number(first)).value(place.fraction);
    }
  };
};

struct EamAlloy {
  static constexpr std::string_view kName = "eam/alloy";
  static constexpr PairForm kForm = PairForm::eam;
  static constexpr bool kHasCutoff = false;
  static constexpr std::array<Coefficient, 2> kCoefficients{{{.name = "FILE"}, {.name = "ELEMENT..."}}};
};

struct EamFinnisSinclair : EamAlloy {
  static constexpr std::string_view kName = "eam/fs";
};

/// No term of a density has more quanta than about 2 to this power, so that a sum holds hundreds of the largest.
template <class Real>
inline constexpr int kDensityBits = sizeof(Real) == 4 ? 46 : 53;

LOCKSTEP_INLINE std::uint64_t density_quanta(float density) { return ::llrintf(density); }
LOCKSTEP_INLINE std::uint64_t density_quanta(double density) { return ::llrint(density); }

/// F of one atom type, in float64 in either precision.
struct Embedding {
  double per_quantum;  ///< pieces
  double count;        ///< the piece after these is straight, and goes on without end
  std::uint32_t first;

  struct Result {
    double energy;
    double slope;
  };

  LOCKSTEP_INLINE Result operator()(const Piece<double>* pieces, std::uint64_t density) const {
    const double way = static_cast<double>(static_cast<std::int64_t>(density)) * per_quantum;
    const auto whole = static_cast<std::uint32_t>(way > 0 ? (way < count ? way : count) : 0);
    const Piece<double> piece = pieces[first + whole];
    return {piece.value(way - whole), piece.slope(way - whole) * per_quantum};
  }
};

}  // namespace lockstep
