#include <fmt/core.h>

#include <algorithm>

#include "lockstep/io/potentials/pair_lines.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/expression.hpp"
#include "lockstep/physics/pair/tabulated.hpp"

namespace lockstep::io {
namespace {

void require_of_pairs(bool holds, std::string_view what) {
  if (!holds) throw Error(fmt::format("there is a fault in its pair {}", what));
}

bool is_place(double value, std::size_t count) { return value >= 0 && value < static_cast<double>(count); }

bool is_sound(const PairTable& table) {
  const std::vector<double>& rows = table.distance;
  return rows.size() >= 2 && rows[0] > 0 && table.energy.size() == rows.size() && table.force.size() == rows.size() &&
         std::adjacent_find(rows.begin(), rows.end(), std::greater_equal<>()) == rows.end();
}

bool is_sound(const PairField& field, std::size_t place) {
  constexpr std::size_t kLeastPoints = 5;
  const MetalElement& element = field.elements[place];
  const bool is_single = field.style == "eam";
  if (element.densities.size() != (field.style == "eam/fs" ? field.elements.size() : 1) ||
      element.products.size() != (is_single ? 1 : place + 1)) {
    return false;
  }
  const std::size_t points = field.elements[is_single ? place : 0].products[0].size();
  const auto has_points = [&](const std::vector<double>& curve) { return curve.size() == points; };
  return element.density_step > 0 && element.distance_step > 0 && element.cutoff > 0 && points >= kLeastPoints &&
         element.embedding.size() >= kLeastPoints &&
         std::all_of(element.densities.begin(), element.densities.end(), has_points) &&
         std::all_of(element.products.begin(), element.products.end(), has_points);
}

bool takes_pair(const PairField& field, const StyleInfo& style, const PairCoefficients& pair) {
  const std::vector<double>& values = pair.values;
  switch (style.form) {
    case PairForm::eam:
      return values.size() == 2 && is_place(values[0], field.elements.size()) &&
             is_place(values[1], field.elements.size());
    case PairForm::table:
      return values.size() == 1 && is_place(values[0], field.tables.size());
    case PairForm::formula:
      return values.size() == Expression(field.formula, "r").names().size();
    case PairForm::hybrid:
      return values.empty();
    default:
      return values.size() == style.coefficients.size();
  }
}

}  // namespace

void check_pair_field(const PairField& field, int types) {
  const StyleInfo* const style = find_style(pair_styles(), field.style);
  if (style == nullptr && !field.style.empty())
    throw Error(fmt::format("this release has no pair style `{}`", excerpt(field.style)));
  const PairForm form = style != nullptr ? style->form : PairForm::simple;
  const std::vector<double>& settings = field.settings;
  require_of_pairs(settings.size() == (style != nullptr ? style->settings.size() : 0), "settings");
  require_of_pairs(
      form != PairForm::table || (is_place(settings[0], 3) && is_place(settings[1] - 2, TableStyle::kMostPoints)),
      "settings");
  require_of_pairs(form != PairForm::dpd || is_place(settings.back(), 1U << 31), "settings");
  require_of_pairs((form == PairForm::hybrid) == !field.parts.empty(), "sub-styles");
  for (const PairTable& table : field.tables) require_of_pairs(is_sound(table), "tables");
  for (std::size_t place = 0; place < field.elements.size(); ++place)
    require_of_pairs(is_sound(field, place), "elements");
  for (const auto& [both, pair] : field.coefficients) {
    require_of_pairs(both.first >= 1 && both.first <= both.second && both.second <= types && pair.cutoff >= 0 &&
                         style != nullptr && takes_pair(field, *style, pair),
                     "coefficients");
  }
  for (const PairField& part : field.parts) {
    require_of_pairs(!part.style.empty(), "sub-styles");
    check_pair_field(part, types);
  }
}

}  // namespace lockstep::io
