#pragma once

// What the words and numbers of a BondField mean.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/model/link_fields.hpp"
#include "lockstep/numerics/expression.hpp"
#include "lockstep/physics/style_info.hpp"

namespace lockstep {

/// A style by itself, or as a part of `hybrid`.
struct LinkStyle {
  static constexpr int kMostPoints = 1'000'000;

  std::string name;
  const StyleInfo* info = nullptr;  ///< null for a table or a formula
  bool skips_coefficients = false;
  int points = 0;  ///< of a table
  bool is_spline = false;
  std::string text = {};  ///< of the formula
  std::optional<Expression> formula = {};

  bool is_table() const { return points > 0; }
};

/// Those with a fixed list of coefficients.
std::span<const StyleInfo> built_in_styles(LinkKind kind);

/// All that can follow `bond_style` and its like.
std::vector<std::string_view> link_style_names(LinkKind kind);

/// `r` or `theta`.
std::string_view variable_of(LinkKind kind);

/// The styles of a field, each once. The last is `none`, which acts as `zero`.
class LinkStyles {
 public:
  /// Throws Error unless the field's style and settings make sense.
  LinkStyles(LinkKind kind, const BondField& field);

  const std::vector<LinkStyle>& all() const { return styles_; }

  /// Null if it is not among them.
  const LinkStyle* find(std::string_view name) const;

  /// Throws Error unless the type has coefficients, and they fit its style.
  const LinkStyle& of_type(int type) const;

  /// After of_type.
  std::span<const double> coefficients(int type) const;

 private:
  LinkKind kind_;
  const BondField& field_;
  std::vector<LinkStyle> styles_;
};

/// Throws an Error that says what the style takes.
void check_link_coefficients(LinkKind kind, const LinkStyle& style, std::span<const double> values);

/// The coefficients of a type whose style is a table are the numbers of its file. An angle is in degrees.
struct LinkTable {
  double first_force_slope = 0;
  double last_force_slope = 0;
  std::vector<double> x = {};
  std::vector<double> energy = {};
  std::vector<double> force = {};

  static LinkTable from(std::span<const double> coefficients);
  std::vector<double> coefficients() const;
};

}  // namespace lockstep
