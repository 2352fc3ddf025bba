#include "lockstep/numerics/curves.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lockstep {
namespace {

Piece<double> hermite_piece(double first, double last, double first_slope, double last_slope) {
  const double rise = last - first;
  return {{first, first_slope, 3 * rise - 2 * first_slope - last_slope, first_slope + last_slope - 2 * rise}};
}

// The zeros of the Chebyshev polynomials of degrees 4 and 8, moved to between 0 and 1.
constexpr double kFourNodes[] = {0.038060233744356624, 0.30865828381745514, 0.6913417161825449, 0.9619397662556434};
constexpr double kEightNodes[] = {0.009607359798384785, 0.08426519384872738, 0.22221488349019886, 0.4024548389919359,
                                  0.5975451610080641,   0.7777851165098011,  0.9157348061512726,  0.9903926402016152};

}  // namespace

Spline::Spline(std::vector<double> x, std::vector<double> y, double first_slope, double last_slope)
    : x_(std::move(x)), y_(std::move(y)), slopes_(x_.size()) {
  // A continuous curvature ties each slope to its neighbours. Going up leaves slope[k] + ties[k] slope[k + 1].
  const std::size_t last = x_.size() - 1;
  std::vector<double> ties(x_.size());
  slopes_[0] = first_slope;
  for (std::size_t k = 1; k < last; ++k) {
    const double before = x_[k] - x_[k - 1];
    const double after = x_[k + 1] - x_[k];
    const double secants = (y_[k] - y_[k - 1]) * (after / before) + (y_[k + 1] - y_[k]) * (before / after);
    const double pivot = 2 * (before + after) - after * ties[k - 1];
    ties[k] = before / pivot;
    slopes_[k] = (3 * secants - after * slopes_[k - 1]) / pivot;
  }
  slopes_[last] = last_slope;
  for (std::size_t k = last - 1; k > 0; --k) slopes_[k] -= ties[k] * slopes_[k + 1];
}

ValueAndSlope Spline::operator()(double x) const {
  const std::size_t k = std::upper_bound(x_.begin() + 1, x_.end() - 1, x) - x_.begin() - 1;
  const double width = x_[k + 1] - x_[k];
  const Piece<double> piece = hermite_piece(y_[k], y_[k + 1], slopes_[k] * width, slopes_[k + 1] * width);
  const double fraction = (x - x_[k]) / width;
  return {piece.value(fraction), piece.slope(fraction) / width};
}

void add_through_points(Pieces& pieces, std::span<const double> values, std::span<const double> slopes) {
  for (std::size_t k = 0; k + 1 < values.size(); ++k) {
    pieces.push_back(slopes.empty() ? Piece<double>{{values[k], values[k + 1] - values[k], 0, 0}}
                                    : hermite_piece(values[k], values[k + 1], slopes[k], slopes[k + 1]));
  }
  pieces.push_back({{values.back(), slopes.empty() ? 0 : slopes.back(), 0, 0}});
}

void add_fitted_piece(Pieces& pieces, int cubics, double end, const std::function<double(double)>& function) {
  constexpr double kNarrowest = 1e-4;  // in less room, rounding would swamp the higher powers
  const int count = end < kNarrowest ? (end < kNarrowest * kNarrowest ? 1 : 2) : 4 * cubics;
  double nodes[8];
  double terms[8] = {};
  for (int k = 0; k < count; ++k) {
    nodes[k] = end * (count == 8 ? kEightNodes[k] : kFourNodes[count == 2 ? 3 * k : k]);
    terms[k] = function(nodes[k]);
  }
  // Newton's divided differences, and from those the powers.
  for (int order = 1; order < count; ++order) {
    for (int k = count - 1; k >= order; --k) terms[k] = (terms[k] - terms[k - 1]) / (nodes[k] - nodes[k - order]);
  }
  for (int order = count - 2; order >= 0; --order) {
    for (int k = order; k + 1 < count; ++k) terms[k] -= nodes[order] * terms[k + 1];
  }
  for (int k = 0; k < 4 * cubics; k += 4) pieces.push_back({{terms[k], terms[k + 1], terms[k + 2], terms[k + 3]}});
}

void add_octaves(Pieces& pieces, int cubics, int bits, double lowest, double highest,
                 const std::function<double(double)>& function) {
  // Rounded to float32, `highest` may lie in the piece after its own.
  const double beyond = highest * (1 + 0x1p-22);
  for (double start = lowest; start <= beyond;) {
    const double width = std::ldexp(1.0, std::ilogb(start) - bits);
    add_fitted_piece(pieces, cubics, std::clamp((highest - start) / width, 0.0, 1.0),
                     [&](double fraction) { return function(std::min(start + fraction * width, highest)); });
    start += width;
  }
}

}  // namespace lockstep
