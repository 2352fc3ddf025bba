#include "lockstep/model/link_styles.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "lockstep/numerics/error.hpp"
#include "lockstep/physics/torsion/styles.hpp"

namespace lockstep {
namespace {

bool has_curves(LinkKind kind) { return kind == LinkKind::bond || kind == LinkKind::angle; }

/// Takes its own settings from the front of `words`.
LinkStyle take_link_style(LinkKind kind, const std::string& name, std::span<const std::string>& words) {
  const auto take = [&] {
    if (words.empty()) throw Error(fmt::format("{} style {} lacks a setting", name_of(kind), name));
    const std::string& word = words.front();
    words = words.subspan(1);
    return word;
  };
  LinkStyle style{name, find_style(built_in_styles(kind), name)};
  if (name == "table" && has_curves(kind)) {
    style.is_spline = take() == "spline";
    const std::int64_t points = std::strtoll(take().c_str(), nullptr, 10);
    if (points < 2 || points > LinkStyle::kMostPoints)
      throw Error(fmt::format("a table must have from 2 to {} points", LinkStyle::kMostPoints));
    style.points = static_cast<int>(points);
  } else if (name == "formula" && has_curves(kind)) {
    style.text = take();
    style.formula.emplace(style.text, variable_of(kind));
  } else if (style.info == nullptr) {
    throw Error(fmt::format("there is no {} style '{:.40}'", name_of(kind), name));
  } else if (!words.empty() && words.front() == "nocoeff") {
    style.skips_coefficients = !take().empty();
  }
  return style;
}

void check_link_count(LinkKind kind, const StyleInfo& style, std::span<const double> values) {
  const std::span<const Coefficient> kinds = style.coefficients;
  const bool repeats = !kinds.empty() && kinds.back().name == kRepeats;
  if (repeats && !values.empty() && !(values[0] >= 1 && values[0] == std::floor(values[0])))
    throw Error(fmt::format("the number of terms, {}, must be a whole number from 1", kinds[0].name));
  const auto size = static_cast<double>(kinds.size());
  const double count = repeats && !values.empty() ? 1 + values[0] * (size - 2) : size;
  if (static_cast<double>(values.size()) == count) return;
  std::string names;
  for (const Coefficient& coefficient : kinds) names += fmt::format("{}{}", names.empty() ? "" : " ", coefficient.name);
  if (kinds.empty() && has_curves(kind)) names = kind == LinkKind::bond ? "[length]" : "[angle]";
  throw Error(fmt::format("after the types, style {} takes {}{}, but the line has {} number{}", style.name,
                          names.empty() ? "nothing" : "`" + names + "`",
                          repeats && !values.empty() ? fmt::format(", here {} numbers", count) : "", values.size(),
                          values.size() == 1 ? "" : "s"));
}

void check_link_table(LinkKind kind, std::span<const double> values) {
  if (values.size() < 8 || values.size() % 3 != 2) throw Error("a table needs two rows or more");
  const std::vector<double> x = LinkTable::from(values).x;
  for (std::size_t row = 1; row < x.size(); ++row) {
    if (x[row] > x[row - 1]) continue;
    throw Error(fmt::format("the {} must grow from row to row, but row {} has {} after {}",
                            kind == LinkKind::bond ? "length" : "angle", row + 1, x[row], x[row - 1]));
  }
  if (kind == LinkKind::bond && x.front() < 0) throw Error("the lengths must not be negative");
  constexpr double kSlack = 1e-10;
  if (kind == LinkKind::angle && (std::abs(x.front()) > kSlack || std::abs(x.back() - 180) > kSlack))
    throw Error(fmt::format("the angles must go from 0 to 180 degrees, not from {} to {}", x.front(), x.back()));
}

}  // namespace

std::span<const StyleInfo> built_in_styles(LinkKind kind) {
  return std::array{bond_styles, angle_styles, dihedral_styles, improper_styles}[static_cast<int>(kind)]();
}

std::vector<std::string_view> link_style_names(LinkKind kind) {
  std::vector<std::string_view> names;
  for (const StyleInfo& style : built_in_styles(kind)) names.push_back(style.name);
  if (has_curves(kind)) names.insert(names.end(), {"table", "formula"});
  names.insert(names.end(), {"hybrid", "none"});
  return names;
}

std::string_view variable_of(LinkKind kind) { return kind == LinkKind::bond ? "r" : "theta"; }

LinkStyles::LinkStyles(LinkKind kind, const BondField& field) : kind_(kind), field_(field) {
  std::span<const std::string> words = field.settings;
  if (field.style != "hybrid" && !field.style.empty()) styles_.push_back(take_link_style(kind, field.style, words));
  while (field.style == "hybrid" && !words.empty()) {
    const std::string& name = words.front();
    if (find(name) != nullptr) throw Error(fmt::format("`hybrid` can have the style {} only once", name));
    words = words.subspan(1);
    styles_.push_back(take_link_style(kind, name, words));
  }
  if (!words.empty()) throw Error(fmt::format("the {} style has too many settings", name_of(kind)));
  styles_.push_back({"none", find_style(built_in_styles(kind), "zero")});
}

const LinkStyle* LinkStyles::find(std::string_view name) const {
  for (const LinkStyle& style : styles_) {
    if (style.name == name) return &style;
  }
  return nullptr;
}

const LinkStyle& LinkStyles::of_type(int type) const {
  if (field_.style.empty()) return styles_.back();
  const LinkStyle* style = &styles_.front();
  if (field_.style == "hybrid") {
    const auto chosen = field_.sub_styles.find(type);
    style = chosen != field_.sub_styles.end() ? find(chosen->second) : nullptr;
  }
  if (style == nullptr || !field_.coefficients.contains(type))
    throw Error(
        fmt::format("the coefficients of {0} type {1} are not set: give them with {0}_coeff", name_of(kind_), type));
  try {
    check_link_coefficients(kind_, *style, coefficients(type));
  } catch (const Error& error) {
    throw Error(fmt::format("for {} type {}: {}", name_of(kind_), type, error.what()));
  }
  return *style;
}

std::span<const double> LinkStyles::coefficients(int type) const {
  return field_.style.empty() ? std::span<const double>() : field_.coefficients.at(type);
}

void check_link_coefficients(LinkKind kind, const LinkStyle& style, std::span<const double> values) {
  if (!math::all_finite(values)) throw Error(fmt::format("the {} coefficients are not finite", style.name));
  if (style.is_table()) return check_link_table(kind, values);
  if (style.formula) {
    if (values.size() != style.formula->names().size()) throw Error("the coefficients are not those of the formula");
    return;
  }
  check_link_count(kind, *style.info, values);
  if (const std::string_view fault = style.info->fault(values, 0); !fault.empty()) throw Error(std::string(fault));
}

LinkTable LinkTable::from(std::span<const double> coefficients) {
  LinkTable table{coefficients[0], coefficients[1]};
  for (std::size_t at = 2; at < coefficients.size(); at += 3) {
    table.x.push_back(coefficients[at]);
    table.energy.push_back(coefficients[at + 1]);
    table.force.push_back(coefficients[at + 2]);
  }
  return table;
}

std::vector<double> LinkTable::coefficients() const {
  std::vector<double> values{first_force_slope, last_force_slope};
  for (std::size_t row = 0; row < x.size(); ++row) values.insert(values.end(), {x[row], energy[row], force[row]});
  return values;
}

}  // namespace lockstep
