#include "lockstep/model/pair_terms.hpp"

#include <fmt/core.h>

#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/scalar.hpp"

namespace lockstep {
namespace {

using PairColumns = std::vector<std::optional<PairCoefficients>>;

int place_of_style(std::string_view name) {
  return static_cast<int>(find_style(pair_styles(), name) - pair_styles().data());
}

PairCoefficients checked_column(const PairField& field, const StyleInfo& style, int i, int j) {
  PairCoefficients column = field.between(i, j);
  if (style.form == PairForm::eam) return column;
  const bool is_curve = style.form == PairForm::table || style.form == PairForm::formula;
  if (!is_curve) column.values.insert(column.values.end(), field.settings.begin(), field.settings.end());
  const std::size_t count = style.coefficients.size() + style.settings.size();
  if (!is_curve && column.values.size() != count)
    throw Error(fmt::format("{} needs {} coefficients for atom types {} {}", style.name, count, i, j));
  if (!math::all_finite(column.values) || !math::is_finite(column.cutoff) || column.cutoff < 0) {
    throw Error(fmt::format("the {} coefficients of atom types {} {} are not finite, or the cutoff is negative",
                            style.name, i, j));
  }
  if (const std::string_view fault = style.fault(column.values, column.cutoff); !fault.empty())
    throw Error(fmt::format("for {} of atom types {} {}, {}", style.name, i, j, fault));
  return column;
}

/// The one sub-style of a like pair; null if it has none or several.
const PairField* sole_part(const PairField& hybrid, int type) {
  const PairField* found = nullptr;
  for (const PairField& part : hybrid.parts) {
    if (!part.coefficients.contains({type, type})) continue;
    if (found != nullptr) return nullptr;
    found = &part;
  }
  return found;
}

bool is_assigned(const PairField& hybrid, const PairField& part, int i, int j) {
  if (part.coefficients.contains({i, j})) return true;
  if (hybrid.coefficients.contains({i, j})) return false;
  for (const PairField& other : hybrid.parts) {
    if (other.coefficients.contains({i, j})) return false;
  }
  const PairField* const mixed = sole_part(hybrid, i);
  if (mixed != nullptr && mixed == sole_part(hybrid, j)) return mixed == &part;
  throw Error(
      fmt::format("the pair coefficients of atom types {} {} are not set: give them with pair_coeff{}", i, j,
                  i == j ? "" : ". A hybrid mixes only types whose like pairs have one and the same sub-style"));
}

/// All the elements of a metal reach as far as the furthest.
void give_metal_cutoffs(const PairField& field, PairColumns& columns) {
  double cutoff = 0;
  for (const auto& column : columns) {
    if (!column) continue;
    for (const double element : column->values)
      cutoff = std::max(cutoff, field.elements.at(static_cast<std::size_t>(element)).cutoff);
  }
  for (auto& column : columns) {
    if (column) column->cutoff = cutoff;
  }
}

void add_terms(std::vector<PairTerm>& terms, const PairField& field, const StyleInfo& style, PairColumns columns) {
  if (style.form == PairForm::lj_and_coulomb) {
    const bool is_screened = style.settings.size() > 1;
    PairColumns coulomb(columns.size());
    for (std::size_t at = 0; at < columns.size(); ++at) {
      std::optional<PairCoefficients>& column = columns[at];
      if (!column) continue;
      coulomb[at] = {std::vector<double>(is_screened ? 1 : 0, field.settings[0]), column->values[2]};
      column->values.resize(2);
    }
    terms.push_back({&field, place_of_style("lj/cut"), std::move(columns)});
    terms.push_back({&field, place_of_style(is_screened ? "coul/debye" : "coul/cut"), std::move(coulomb)});
    return;
  }
  std::string_view name = style.name;
  if (style.form == PairForm::eam) {
    name = "eam";
    give_metal_cutoffs(field, columns);
  } else if (name == "dpd/tstat") {
    name = "dpd";
    for (auto& column : columns) {
      if (column) column->values = {0, column->values[0], field.settings.front(), field.settings.back()};
    }
  }
  terms.push_back({&field, place_of_style(name), std::move(columns)});
}

/// `hybrid` is null if the field stands alone.
void add_field(std::vector<PairTerm>& terms, const PairField& field, const PairField* hybrid, int types) {
  const StyleInfo& style = style_of(field);
  PairColumns columns(static_cast<std::size_t>(types) * types);
  for (int i = 0; i < types; ++i) {
    for (int j = i; j < types; ++j) {
      if (hybrid == nullptr || is_assigned(*hybrid, field, i + 1, j + 1))
        columns[i * types + j] = columns[j * types + i] = checked_column(field, style, i + 1, j + 1);
    }
  }
  add_terms(terms, field, style, std::move(columns));
}

}  // namespace

const StyleInfo& style_of(const PairField& field) {
  if (const StyleInfo* const style = find_style(pair_styles(), field.style)) return *style;
  if (field.style.empty()) throw Error("pair coefficients need a style; put a `pair_style` command first");
  throw Error(fmt::format("there is no pair style '{}'", field.style));
}

std::vector<PairTerm> pair_terms(const PairField& field, int types) {
  if (field.style.empty()) return {{&field, place_of_style("zero"), PairColumns(std::size_t{1} * types * types)}};
  std::vector<PairTerm> terms;
  if (field.parts.empty()) add_field(terms, field, nullptr, types);
  for (const PairField& part : field.parts) add_field(terms, part, &field, types);
  for (const PairField& part : field.parts) {
    if (part.coefficients.empty())
      throw Error(fmt::format("no pair of types has the sub-style {}: give it to one, or leave it out", part.style));
  }
  return terms;
}

int count_parts(const PairField& hybrid, std::string_view style) {
  int count = 0;
  for (const PairField& part : hybrid.parts) count += part.style == style ? 1 : 0;
  return count;
}

int find_part(const PairField& hybrid, std::string_view style, int instance) {
  const int count = count_parts(hybrid, style);
  if (count == 0) {
    std::string names;
    for (const PairField& part : hybrid.parts) names += " " + part.style;
    throw Error(fmt::format("the hybrid has no sub-style {}; it has{}", style, names));
  }
  if (instance > count || (instance < 1 && count > 1)) {
    throw Error(fmt::format("the hybrid has the sub-style {} {} time{}; say which with a number from 1 to {}", style,
                            count, count == 1 ? "" : "s", count));
  }
  int place = 0;
  while (hybrid.parts[place].style != style || --instance > 0) ++place;
  return place;
}

}  // namespace lockstep
