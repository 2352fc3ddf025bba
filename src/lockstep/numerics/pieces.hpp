#pragma once

// Functions as polynomial pieces: the form in which kernels evaluate tables and formulas. curves.hpp makes them.
//
// A kernel gives a `read(number)` that returns the Piece<T> of each lane's number.

#include "lockstep/numerics/lanes.hpp"

namespace lockstep {

/// A cubic in a fraction from 0 to 1, with the constant term first.
template <class T>
struct alignas(kLanes<T> == 1 ? 4 * sizeof(T) : alignof(T)) Piece {
  T term[4];

  LOCKSTEP_INLINE T value(T fraction) const {
    return math::fma(math::fma(math::fma(term[3], fraction, term[2]), fraction, term[1]), fraction, term[0]);
  }

  LOCKSTEP_INLINE T slope(T fraction) const {
    return math::fma(math::fma(term[3] * math::splat<T>(3), fraction, term[2] + term[2]), fraction, term[1]);
  }
};

/// For one lane. T may be wider than Real.
template <class T, class Real>
LOCKSTEP_INLINE Piece<T> read_piece(const Piece<Real>* pieces, BitsOf<T> number) {
  const Piece<Real> piece = pieces[number];
  return {{piece.term[0], piece.term[1], piece.term[2], piece.term[3]}};
}

/// Tables hold the numbers of pieces as reals, which in float32 must be below this.
inline constexpr double kMostPieces = 0x1p22;

template <class T>
LOCKSTEP_INLINE BitsOf<T> piece_number(T whole) {
  constexpr ElementOf<T> kMagic = math::kRoundingMagic<ElementOf<T>>;
  return math::bit_cast<BitsOf<T>>(whole + kMagic) - math::bit_cast<BitsOf<ElementOf<T>>>(kMagic);
}

/// `count` pieces of equal width, and one more that holds the end. Beyond its ends the argument is held.
template <class T>
struct EvenPieces {
  T start;
  T per_unit;  ///< pieces for a unit of the argument
  T count;

  struct Place {
    T whole;
    T fraction;

    /// In a curve that begins with the piece `first`.
    LOCKSTEP_INLINE BitsOf<T> number(T first) const { return piece_number(first + whole); }
  };

  LOCKSTEP_INLINE Place locate(T argument) const {
    constexpr ElementOf<T> kMagic = math::kRoundingMagic<ElementOf<T>>;
    const T way = (argument - start) * per_unit;
    const T positive = way > T{} ? way : T{};
    const T held = positive < count ? positive : count;
    const T whole = ((held - math::splat<T>(0.5)) + kMagic) - kMagic;
    return {whole, held - whole};
  }
};

/// A formula's pieces are cubics in float32. In float64 each has a second cubic for the powers from 4 to 7.
template <class Real>
inline constexpr int kCubicsPerPiece = sizeof(Real) == 4 ? 1 : 2;

/// Of a fitted piece whose first cubic has this number.
template <int Cubics, class T, class Read>
LOCKSTEP_INLINE T fitted_value(const Read& read, BitsOf<T> number, T fraction) {
  const T low = read(number).value(fraction);
  if constexpr (Cubics == 1) {
    return low;
  } else {
    const T square = fraction * fraction;
    return math::fma(read(number + 1).value(fraction), square * square, low);
  }
}

/// 2^bits pieces for each doubling of the argument, from `lowest`, a power of two. The argument's own bits then give
/// the piece and the fraction. Below `lowest` it is held; the caller must keep it from going past the last piece.
template <class T>
struct OctavePlace {
  LOCKSTEP_INLINE OctavePlace(T argument, T lowest, int bits) {
    using Word = BitsOf<ElementOf<T>>;
    constexpr int kMantissa = math::kMantissaBits<ElementOf<T>>;
    const auto word = math::bit_cast<BitsOf<T>>(argument > lowest ? argument : lowest);
    piece = (word - math::bit_cast<BitsOf<T>>(lowest)) >> (kMantissa - bits);
    const BitsOf<T> rest = (word << bits) & ((Word{1} << kMantissa) - 1);
    fraction = math::bit_cast<T>(rest | math::bit_cast<Word>(ElementOf<T>{1})) - math::splat<T>(1);
  }

  /// Of a curve that begins with the cubic `first`.
  template <int Cubics, class Read>
  LOCKSTEP_INLINE T value(const Read& read, T first) const {
    return fitted_value<Cubics>(read, piece_number(first) + (Cubics == 1 ? piece : piece + piece), fraction);
  }

  BitsOf<T> piece;
  T fraction;
};

}  // namespace lockstep
