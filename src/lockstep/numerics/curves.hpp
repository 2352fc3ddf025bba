#pragma once

// Makes the pieces of pieces.hpp from points or from a function, with the same bits on every machine.

#include <functional>
#include <span>
#include <vector>

#include "lockstep/numerics/expression.hpp"
#include "lockstep/numerics/pieces.hpp"

namespace lockstep {

using Pieces = std::vector<Piece<double>>;

/// The cubic spline through two or more points with ascending x, given its slopes at the ends.
class Spline {
 public:
  Spline(std::vector<double> x, std::vector<double> y, double first_slope, double last_slope);

  /// Beyond the ends it follows the outer pieces.
  ValueAndSlope operator()(double x) const;

  /// At the points.
  const std::vector<double>& slopes() const { return slopes_; }

 private:
  std::vector<double> x_;
  std::vector<double> y_;
  std::vector<double> slopes_;
};

/// Adds the curve, for EvenPieces, that has these values at even steps, and these slopes for a step. With no slopes
/// it is straight between them.
void add_through_points(Pieces& pieces, std::span<const double> values, std::span<const double> slopes);

/// Adds the `cubics` of one piece, 1 or 2, that follow `function(fraction)` for fractions from 0 to `end`.
void add_fitted_piece(Pieces& pieces, int cubics, double end, const std::function<double(double)>& function);

/// Adds a curve for OctavePlace that reaches `highest`. The function is not called beyond that.
void add_octaves(Pieces& pieces, int cubics, int bits, double lowest, double highest,
                 const std::function<double(double)>& function);

/// For the kernels.
template <class Real>
std::vector<Piece<Real>> rounded_pieces(const Pieces& pieces) {
  std::vector<Piece<Real>> rounded(pieces.size());
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    for (int power = 0; power < 4; ++power) rounded[piece].term[power] = static_cast<Real>(pieces[piece].term[power]);
  }
  return rounded;
}

}  // namespace lockstep
