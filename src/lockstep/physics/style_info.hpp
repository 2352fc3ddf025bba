#pragma once

#include <span>
#include <string_view>

namespace lockstep {

/// How a pair coefficient of two unlike types follows from those of the like pairs.
enum class MixesAs { never, energy, length };

/// One number of a `pair_coeff` or `bond_coeff` line. Its dimension is energy^energy_power length^length_power.
struct Coefficient {
  std::string_view name;
  int energy_power = 0;
  int length_power = 0;
  MixesAs mixes_as = MixesAs::never;
};

/// What front ends need to know of a potential. A pair's own cutoff is not among its coefficients.
struct StyleInfo {
  std::string_view name;
  std::span<const Coefficient> coefficients;
};

std::span<const StyleInfo> pair_styles();
std::span<const StyleInfo> bond_styles();

/// Null if there is no such style.
const StyleInfo* find_style(std::span<const StyleInfo> styles, std::string_view name);

}  // namespace lockstep
