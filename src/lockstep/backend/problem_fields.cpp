// From a force field's coefficients to the kernels' units and tables.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "lockstep/backend/problem.hpp"
#include "lockstep/backend/tabulation.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/quanta.hpp"

namespace lockstep {
namespace {

double power_of_two_below(double x) { return std::ldexp(1.0, std::ilogb(x)); }

/// A style and the numbers of each column of its table: the coefficients, and then the settings.
struct Columns {
  std::string_view kind;
  const StyleInfo* info;
  int style;
  std::vector<PairCoefficients> coefficients;

  Columns(std::string_view kind, std::span<const StyleInfo> styles, const std::string& name, std::size_t count)
      : kind(kind), info(find_style(styles, name.empty() ? Zero::kName : name)), coefficients(count) {
    if (info == nullptr) throw Error(fmt::format("there is no {} style '{}'", kind, name));
    style = static_cast<int>(info - styles.data());
  }

  /// `owner()` names the column.
  template <class Owner>
  void check(const PairCoefficients& column, Owner owner) const {
    const std::size_t count = info->coefficients.size() + info->settings.size();
    if (column.values.size() != count)
      throw Error(fmt::format("{} needs {} coefficients for {}", info->name, count, owner()));
    if (!math::all_finite(column.values) || !math::is_finite(column.cutoff) || column.cutoff < 0) {
      throw Error(
          fmt::format("the {} coefficients of {} are not finite, or the cutoff is negative", info->name, owner()));
    }
    if (const std::string_view fault = info->fault(column.values, column.cutoff); !fault.empty())
      throw Error(fmt::format("for {} of {}, {}", info->name, owner(), fault));
  }
};

Columns pair_columns(const System& system, const PairField& field) {
  const int types = system.atom_types();
  Columns columns("pair", pair_styles(), field.style, static_cast<std::size_t>(types) * types);
  for (int i = 0; i < types && !field.style.empty(); ++i) {
    for (int j = i; j < types; ++j) {
      PairCoefficients column = field.between(i + 1, j + 1);
      column.values.insert(column.values.end(), field.settings.begin(), field.settings.end());
      columns.check(column, [&] { return fmt::format("atom types {} {}", i + 1, j + 1); });
      columns.coefficients[i * types + j] = columns.coefficients[j * types + i] = column;
    }
  }
  return columns;
}

/// How far each column reaches, in the system's units. Excluded types have 0.
std::vector<double> pair_reaches(const System& system, const Columns& pairs) {
  std::vector<double> reaches;
  PairStyles::visit_on_host(pairs.style, [&](auto tag) {
    for (const PairCoefficients& column : pairs.coefficients)
      reaches.push_back(Truncated<typename decltype(tag)::Type>::reach(column.values, column.cutoff));
  });
  const int types = system.atom_types();
  for (const auto& [i, j] : system.force_field.exclusions.types) {
    if (std::min(i, j) < 1 || std::max(i, j) > types)
      throw Error(fmt::format("`neigh_modify exclude type {} {}` names a type that the box lacks", i, j));
    reaches[(i - 1) * types + (j - 1)] = reaches[(j - 1) * types + (i - 1)] = 0;
  }
  return reaches;
}

/// It stands in where the coefficients give no scale, as when they start at zero.
double thermal_energy(const Units& units) { return units.boltzmann * (units.is_reduced() ? 1 : 300); }

MagnitudeRange pair_magnitudes(const Columns& pairs, const Units& units) {
  MagnitudeRange range;
  PairStyles::visit_on_host(pairs.style, [&](auto tag) {
    using Style = typename decltype(tag)::Type;
    for (const PairCoefficients& column : pairs.coefficients) {
      const Magnitudes own = Style::magnitudes(column.values, column.cutoff);
      if (!(own.length > 0)) continue;
      const double reach = Truncated<Style>::reach(column.values, column.cutoff);
      range.add(reach > 0 ? std::min(own.length, reach) : own.length,
                std::max(own.force, std::min(own.most_force, thermal_energy(units) / own.length)));
    }
  });
  return range;
}

/// The quantum follows the strongest interactions, or most atoms would take the wide path.
std::string warn_of_weak_forces(double least_force, const KernelUnits& units, Precision precision) {
  constexpr double kFewestQuanta = 512;
  if (least_force >= kFewestQuanta * units.force) return {};
  return fmt::format(
      "forces are rounded to multiples of {:.3g}, which is coarse for the weakest interaction, whose "
      "forces are about {:.3g}{}",
      units.force, least_force, precision == Precision::mixed ? ". If it matters, use --precision double" : "");
}

/// `make(tag, coefficients, cutoff)` returns the potential of a column, all in kernel units.
template <class Styles, class Make>
FieldValues tabulate(const Columns& columns, const Problem& problem, Make make) {
  const auto count = static_cast<int>(columns.coefficients.size());
  FieldValues table{columns.style, count, std::max(count, kLeastStride), {}};
  Styles::visit_on_host(columns.style, [&](auto tag) {
    for (int column = 0; column < count; ++column) {
      const auto& [values, cutoff] = columns.coefficients[column];
      const auto potential =
          make(tag, in_kernel_units(values, *columns.info, problem.units), cutoff / problem.units.length);
      set_column(table, column, potential);
    }
  });
  check_range(table, columns.kind, problem.precision);
  return table;
}

}  // namespace

void Problem::choose_scales(const System& system) {
  const ForceField& field = system.force_field;
  const Columns pair_input = pair_columns(system, field.pair);
  const MagnitudeRange pair = pair_magnitudes(pair_input, system.units);
  cutoff = std::ranges::max(pair_reaches(system, pair_input));

  double length = pair.largest.length;
  if (length == 0) length = typical_bond_length(system);
  if (length == 0) length = std::max({box.length(0), box.length(1), box.dimension == 3 ? box.length(2) : 0}) / 64;
  const MagnitudeRange links = link_magnitudes(system, length);
  // Bonds and angles stay near their rest, so they pull far less than their stiffness suggests.
  const double stiff = links.largest.force;
  double force = pair.largest.force > 0 ? std::max(pair.largest.force, stiff / 1024) : stiff / 32;
  if (force == 0) force = system.units.is_reduced() ? 1 : thermal_energy(system.units) / length;
  const int bits = precision == Precision::mixed ? kForceQuantumBits<float> : kForceQuantumBits<double>;
  units = {power_of_two_below(length), std::ldexp(power_of_two_below(force), -bits)};
  warning = warn_of_weak_forces(std::min(pair.least_force, links.least_force), units, precision);
}

FieldValues Problem::tabulate_pairs(const System& system, const PairField& field) const {
  const Columns columns = pair_columns(system, field);
  const std::vector<double> reaches = pair_reaches(system, columns);
  if (const double reach = std::ranges::max(reaches); reach > cutoff) {
    throw Error(fmt::format("the changed pair coefficients reach to {}, beyond the cutoff {} that the run began with",
                            reach, cutoff));
  }
  FieldValues table = tabulate<PairStyles>(columns, *this, [&](auto tag, Coefficients values, double pair_cutoff) {
    return Truncated<typename decltype(tag)::Type>::make(values, pair_cutoff, field.shift);
  });
  // The first row is that of the cutoffs.
  for (std::size_t column = 0; column < reaches.size(); ++column) {
    if (reaches[column] == 0) table.fields[column] = 0;
  }
  return table;
}

Tails Problem::tails(const System& system, const PairField& field) {
  if (!field.tail) return {};
  if (system.box.dimension == 2) throw Error("pair_modify tail is for three dimensions only");
  if (field.shift) throw Error("pair_modify shift and tail cannot both be on");
  const Columns pairs = pair_columns(system, field);
  std::vector<double> counts(system.masses.size());
  for (const Atom& atom : system.atoms) counts[atom.type - 1] += 1;
  TailIntegrals sum;
  PairStyles::visit_on_host(pairs.style, [&](auto tag) {
    using Style = typename decltype(tag)::Type;
    if constexpr (HasTail<Style>) {
      for (std::size_t column = 0; column < pairs.coefficients.size(); ++column) {
        const PairCoefficients& pair = pairs.coefficients[column];
        if (pair.cutoff == 0) continue;
        const TailIntegrals tail = Style::tail(pair.values, pair.cutoff);
        const double pair_count = counts[column / counts.size()] * counts[column % counts.size()];
        sum = {sum.energy + pair_count * tail.energy, sum.virial + pair_count * tail.virial};
      }
    }
  });
  const double volume = system.box.volume();
  return {2 * kHalfTurn * sum.energy / volume, 2 * kHalfTurn * sum.virial / (3 * volume * volume)};
}

}  // namespace lockstep
