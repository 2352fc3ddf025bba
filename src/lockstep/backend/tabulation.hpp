#pragma once

// What the tables of pairs and of links are both made with.

#include <fmt/core.h>

#include <cmath>

#include "lockstep/backend/field_values.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/version.hpp"

namespace lockstep {

/// A vector register can then read a whole row of a small table.
inline constexpr int kLeastStride = 16;

inline void check_range(const FieldValues& table, std::string_view kind, Precision precision) {
  const double largest =
      precision == Precision::mixed ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (std::ranges::all_of(table.fields, [&](double field) { return std::abs(field) <= largest; })) return;
  throw Error(
      fmt::format("the {} coefficients give numbers too large to compute with: check their values and order", kind));
}

inline std::vector<double> in_kernel_units(std::vector<double> values, const StyleInfo& style,
                                           const KernelUnits& units) {
  auto value = values.begin();
  for (const std::span<const Coefficient> kinds : {style.coefficients, style.settings}) {
    for (const Coefficient& kind : kinds) {
      const int exponent =
          kind.energy_power * std::ilogb(units.energy()) + kind.length_power * std::ilogb(units.length);
      *value = std::ldexp(*value, -exponent);
      ++value;
    }
  }
  return values;
}

template <class Potential>
void set_column(FieldValues& table, int column, const Potential& potential) {
  const auto* fields = reinterpret_cast<const double*>(&potential);
  const std::size_t field_count = sizeof potential / sizeof(double);  // NOLINT(bugprone-sizeof-expression)
  table.fields.resize(std::max(table.fields.size(), field_count * table.stride));
  for (std::size_t field = 0; field < field_count; ++field) table.fields[field * table.stride + column] = fields[field];
}

}  // namespace lockstep
