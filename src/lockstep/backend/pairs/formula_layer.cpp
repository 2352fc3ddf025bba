// A formula and its derivative are fitted with pieces in the square of the distance.

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "lockstep/backend/pairs/layer_writer.hpp"
#include "lockstep/backend/pairs/pair_scales.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

constexpr int kOctaves = 24;  // of the square, below that of the cutoff
constexpr int kFewestBits = 6;
constexpr int kMostBits = 10;

/// The formula for one set of coefficients, in kernel units.
class FormulaFit {
 public:
  FormulaFit(const CurveSetting& setting, const Expression& formula, const PairCoefficients& column)
      : formula_(formula),
        column_(column),
        units_(setting.units),
        cubics_(setting.precision == Precision::mixed ? kCubicsPerPiece<float> : kCubicsPerPiece<double>),
        highest_(column.cutoff / units_.length * (column.cutoff / units_.length)),
        lowest_(std::ldexp(1.0, std::ilogb(highest_) - kOctaves)),
        contact_(formula_magnitudes(formula, column, setting.system.units).length / units_.length) {
    const ValueAndSlope last = formula(column.cutoff, column.values);
    if (!math::is_finite(last.value) || !math::is_finite(force(highest_ * 0.999)))
      throw Error(fmt::format("the pair formula is not finite at its cutoff {}", column.cutoff));
  }

  Truncated<FormulaStyle>::Potential<double> add_to(Pieces& pieces, int bits, bool shifts) const {
    const std::size_t first_force = pieces.size();
    add_octaves(pieces, cubics_, bits, lowest_, highest_, [&](double square) { return force(square); });
    const std::size_t first_energy = pieces.size();
    add_octaves(pieces, cubics_, bits, lowest_, highest_, [&](double square) { return energy(square); });
    check_piece_count(pieces);
    // Below the first piece a curve is held, which will not do for one that still grows.
    if (!(std::abs(energy(lowest_)) <= 1.05 * std::abs(energy(4 * lowest_)) + 1)) pieces[first_force].term[0] = NAN;
    return {highest_,
            shifts ? energy(highest_) : 0,
            {lowest_, static_cast<double>(first_force), static_cast<double>(first_energy)}};
  }

  /// The largest error of the force outside the atoms' core, as a share of the largest force there, and its distance.
  std::pair<double, double> worst_error(const Pieces& pieces, int bits, double first_force) const {
    double error = 0;
    double place = 0;
    double largest = 0;
    const double ratio = 1 + std::ldexp(0.37, -bits);
    const auto read = [&](std::uint64_t number) { return pieces[number]; };
    double square = contact_ * contact_;
    while (square < highest_) {
      const OctavePlace<double> at(square, lowest_, bits);
      const double fitted = cubics_ == 1 ? at.value<1>(read, first_force) : at.value<2>(read, first_force);
      const double exact = force(square);
      const double miss = std::abs(fitted - exact) * std::sqrt(square);
      largest = std::max(largest, std::abs(exact) * std::sqrt(square));
      if (miss > error) place = std::sqrt(square) * units_.length;
      error = std::max(error, miss);
      square *= ratio;
    }
    return {largest > 0 ? error / largest : 0, place};
  }

 private:
  ValueAndSlope at(double square) const { return formula_(std::sqrt(square) * units_.length, column_.values); }
  double energy(double square) const { return at(square).value / units_.energy(); }
  double force(double square) const { return -at(square).slope / units_.force / std::sqrt(square); }

  const Expression& formula_;
  const PairCoefficients& column_;
  KernelUnits units_;
  int cubics_;
  double highest_;
  double lowest_;
  double contact_;
};

/// Returns the worst error of any column.
std::pair<double, double> fit_columns(const CurveSetting& setting, PairProblem& problem, const PairLayer& layer) {
  const ActingTerm& term = setting.term;
  const Expression formula(term.field->formula, "r");
  std::map<std::pair<std::vector<double>, double>, Truncated<FormulaStyle>::Potential<double>> made;
  std::pair<double, double> worst;
  for (std::size_t at = 0; at < term.columns.size(); ++at) {
    const std::optional<PairCoefficients>& column = term.columns[at];
    if (!column || term.reaches[at] == 0) continue;
    if (column->values.size() != formula.names().size()) throw Error("the pair formula has other coefficients");
    const auto [entry, is_new] = made.try_emplace({column->values, column->cutoff});
    if (is_new) {
      const FormulaFit fit(setting, formula, *column);
      entry->second = fit.add_to(problem.pieces, layer.detail, term.field->shift);
      worst = std::max(worst, fit.worst_error(problem.pieces, layer.detail, entry->second.inner.first_force));
    }
    LayerWriter{problem.pairs, layer}.set<FormulaStyle>(at, entry->second);
  }
  return worst;
}

}  // namespace

std::string write_formula_layer(const CurveSetting& setting, PairProblem& problem, PairLayer& layer) {
  const double tolerance = setting.precision == Precision::mixed ? 1e-6 : 1e-11;
  const std::size_t earlier = problem.pieces.size();
  for (layer.detail = kFewestBits;; layer.detail += 2) {
    problem.pieces.resize(earlier);
    const auto [error, distance] = fit_columns(setting, problem, layer);
    if (error <= tolerance) return {};
    if (layer.detail < kMostBits && 8 * static_cast<double>(problem.pieces.size()) < kMostPieces) continue;
    return fmt::format(
        "the pair formula is not smooth near r = {:.4g}. Within {:.1g} of that, its force is off by up to {:.1g} of "
        "the largest",
        distance, std::ldexp(distance, -layer.detail), error);
  }
}

}  // namespace lockstep
