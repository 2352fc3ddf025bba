#include "lockstep/backend/link_curves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "lockstep/numerics/error.hpp"
#include "lockstep/physics/link/curves.hpp"

namespace lockstep {
namespace {

constexpr int kAngleFormulaPieces = 1024;

/// The energy's cubics, and then as many for the force.
Pieces fit_link_table(const LinkStyle& style, const LinkTable& table, double energy_unit, double force_unit) {
  const Spline file_energy(table.x, table.energy, -table.force.front(), -table.force.back());
  const Spline file_force(table.x, table.force, table.first_force_slope, table.last_force_slope);
  const double step = (table.x.back() - table.x.front()) / (style.points - 1);
  Pieces pieces;
  for (const Spline* const curve : {&file_energy, &file_force}) {
    const double unit = curve == &file_energy ? energy_unit : force_unit;
    std::vector<double> places;
    std::vector<double> values;
    for (int point = 0; point < style.points; ++point) {
      places.push_back(point);
      values.push_back((*curve)(table.x.front() + point * step).value / unit);
    }
    const Spline through(places, values, curve->slopes().front() * step / unit, curve->slopes().back() * step / unit);
    add_through_points(pieces, values, style.is_spline ? through.slopes() : std::span<const double>());
  }
  return pieces;
}

/// Where a formula has no value it has no force either.
ValueAndSlope formula_at(const LinkStyle& style, Coefficients values, double x) {
  const ValueAndSlope result = (*style.formula)(x, values);
  return math::is_finite(result.value) ? result : ValueAndSlope{NAN, NAN};
}

/// Likewise.
Pieces fit_link_formula(LinkKind kind, const LinkStyle& style, Coefficients values, const KernelUnits& units,
                        int cubics) {
  Pieces pieces;
  for (const bool is_force : {false, true}) {
    if (kind == LinkKind::bond) {
      add_octaves(pieces, cubics, FormulaBond::kBits, FormulaBond::kLowest, FormulaBond::kHighest, [&](double square) {
        const double length = std::sqrt(square);
        const ValueAndSlope energy = formula_at(style, values, length * units.length);
        return is_force ? -energy.slope / units.force / length : energy.value / units.energy();
      });
      continue;
    }
    for (int piece = 0; piece <= kAngleFormulaPieces; ++piece) {
      add_fitted_piece(pieces, cubics, piece < kAngleFormulaPieces ? 1 : 0, [&](double fraction) {
        const ValueAndSlope energy = formula_at(style, values, (piece + fraction) * (kHalfTurn / kAngleFormulaPieces));
        return (is_force ? -energy.slope : energy.value) / units.energy();
      });
    }
  }
  return pieces;
}

/// A fit takes milliseconds, and a script that changes its atoms or bonds would repeat it each time.
const Pieces& remembered_formula_fit(LinkKind kind, const LinkStyle& style, Coefficients values,
                                     const KernelUnits& units, int cubics) {
  constexpr std::size_t kMostFits = 32;
  thread_local std::map<std::tuple<LinkKind, std::string, std::vector<double>, double, double, int>, Pieces> fits;
  const std::tuple key{kind,         style.text,  std::vector<double>(values.begin(), values.end()),
                       units.length, units.force, cubics};
  if (const auto found = fits.find(key); found != fits.end()) return found->second;
  if (fits.size() == kMostFits) fits.clear();
  return fits[key] = fit_link_formula(kind, style, values, units, cubics);
}

/// Of the sizes that are finite and not zero; 0 if there are none.
double median_size(const std::vector<double>& values) {
  std::vector<double> sizes;
  for (const double value : values) {
    if (math::is_finite(value) && value != 0) sizes.push_back(std::abs(value));
  }
  std::sort(sizes.begin(), sizes.end());
  return sizes.empty() ? 0 : sizes[sizes.size() / 2];
}

/// From the first length at which a repulsion gives way to a pull.
Magnitudes bond_formula_magnitudes(const LinkStyle& style, Coefficients values) {
  constexpr double kStride = 1.0625;
  const auto slope_at = [&](double length) { return formula_at(style, values, length).slope; };
  double before = NAN;
  double length = 0x1p-40;
  while (length < 0x1p20) {
    const double slope = slope_at(length);
    const double stiffness = (slope - before) / (kStride - 1) / 2;
    if (before <= 0 && slope > 0 && math::is_finite(stiffness)) return {length, stiffness};
    before = slope;
    length *= kStride;
  }
  return {.force = median_size({slope_at(1) / 2})};
}

}  // namespace

std::vector<double> add_link_curves(LinkKind kind, const LinkStyle& style, Coefficients values,
                                    const KernelUnits& units, Precision precision, Pieces& pieces) {
  const auto first_energy = static_cast<double>(pieces.size());
  const auto append = [&](const Pieces& more) {
    pieces.insert(pieces.end(), more.begin(), more.end());
    if (static_cast<double>(pieces.size()) >= kMostPieces)
      throw Error(fmt::format("the {} tables and formulas have over {} pieces; use fewer points or types",
                              name_of(kind), kMostPieces));
    return (first_energy + static_cast<double>(pieces.size())) / 2;
  };
  if (style.formula) {
    const int cubics = precision == Precision::mixed ? kCubicsPerPiece<float> : kCubicsPerPiece<double>;
    const double first_force = append(remembered_formula_fit(kind, style, values, units, cubics));
    if (kind == LinkKind::bond) return {first_energy, first_force};
    return {0, kAngleFormulaPieces / kHalfTurn, kAngleFormulaPieces, first_energy, first_force};
  }
  const LinkTable table = LinkTable::from(values);
  const double x_unit = kind == LinkKind::bond ? units.length : 180 / kHalfTurn;
  const double first_force = append(fit_link_table(style, table, units.energy(), units.energy() / x_unit));
  const double start = table.x.front() / x_unit;
  const double end = table.x.back() / x_unit;
  const double count = style.points - 1;
  if (kind == LinkKind::bond) return {end, start, count / (end - start), count, first_energy, first_force};
  return {start, count / (end - start), count, first_energy, first_force};
}

Magnitudes curve_magnitudes(LinkKind kind, const LinkStyle& style, Coefficients values) {
  if (style.is_table()) {
    const LinkTable table = LinkTable::from(values);
    if (kind == LinkKind::angle) return {.force = median_size(table.force) * 180 / kHalfTurn / 2};
    const double rest = table.x[std::min_element(table.energy.begin(), table.energy.end()) - table.energy.begin()];
    return {rest > 0 ? rest : median_size(table.x), median_size(table.force)};
  }
  if (kind == LinkKind::bond) return bond_formula_magnitudes(style, values);
  constexpr int kSamples = 16;
  std::vector<double> torques;
  torques.reserve(kSamples);
  for (int sample = 0; sample < kSamples; ++sample)
    torques.push_back(formula_at(style, values, (sample + 0.5) * kHalfTurn / kSamples).slope / 2);
  return {.force = median_size(torques)};
}

}  // namespace lockstep
