#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace lockstep {

/// How a pair coefficient of two unlike types follows from those of the like pairs.
enum class MixesAs {
  never,
  energy,
  length,
  mean,           ///< arithmetic, under every rule
  signed_energy,  ///< negative if either is
  inverse_area,   ///< through the length that it stands for
};

/// Where a number stands in a line, if not before the cutoff.
enum class Role : std::uint8_t {
  plain,
  inner_cutoff,    ///< before the cutoff, and left out with it
  coulomb_cutoff,  ///< after the cutoff, which it equals if it is left out
  seed,            ///< after the cutoff
};

/// What a pair style needs beside its coefficients and the distance.
enum class PairForm : std::uint8_t { simple, coulomb, lj_and_coulomb, dpd, eam, table, formula, hybrid };

/// One number of a coefficient line. Its dimension is energy^energy_power length^length_power.
struct Coefficient {
  std::string_view name;
  int energy_power = 0;
  int length_power = 0;
  MixesAs mixes_as = MixesAs::never;
  std::string_view adapt_name = {};  ///< in `fix adapt`; empty if that cannot change it
  bool is_switch = false;            ///< 1 if its name ends the line, or else 0. It is a style's last coefficient.
  Role role = Role::plain;
};

/// What front ends need to know of a potential. A pair's own cutoff is not among its coefficients.
struct StyleInfo {
  std::string_view name;
  std::string_view other_name;
  std::span<const Coefficient> coefficients;
  std::span<const Coefficient> settings;  ///< what `pair_style` takes before the cutoff

  /// Why a pair cannot have these coefficients and this cutoff; empty if it can.
  std::string_view (*fault)(std::span<const double> values, double cutoff);

  PairForm form = PairForm::simple;
  bool has_cutoff = true;  ///< in `pair_style`

  /// Empty if there is none.
  std::string_view switch_name() const {
    return !coefficients.empty() && coefficients.back().is_switch ? coefficients.back().name : std::string_view();
  }
};

std::span<const StyleInfo> pair_styles();
std::span<const StyleInfo> bond_styles();
std::span<const StyleInfo> angle_styles();
std::span<const StyleInfo> dihedral_styles();
std::span<const StyleInfo> improper_styles();

/// Null if there is no such style.
const StyleInfo* find_style(std::span<const StyleInfo> styles, std::string_view name);

}  // namespace lockstep
