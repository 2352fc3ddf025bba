#include "lockstep/io/link_coefficients.hpp"

#include <fmt/core.h>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/physics/style_info.hpp"

namespace lockstep::io {

void set_link_coefficients(LinkKind kind, BondField& field, int first, int last, std::span<const std::string> words) {
  const StyleInfo* const style = find_style(
      std::array{bond_styles, angle_styles, dihedral_styles, improper_styles}[static_cast<int>(kind)](), field.style);
  if (style == nullptr)
    throw Error(fmt::format("{0} coefficients need a style; put a `{0}_style` command first", name_of(kind)));
  std::vector<double> values;
  for (const std::string& word : words) values.push_back(to_real(word, "a coefficient"));
  // A bond or angle without a force may still state its rest, which nothing here reads.
  if (style->coefficients.empty() && values.size() == 1) values.clear();
  if (values.size() != style->coefficients.size()) {
    std::string names;
    for (const Coefficient& coefficient : style->coefficients) names += fmt::format(" {}", coefficient.name);
    if (names.empty()) names = kind == LinkKind::bond ? " [length]" : " [angle]";
    throw Error(fmt::format("after the types, style {} takes `{}`, but the line has {} number{}", style->name,
                            names.substr(1), values.size(), values.size() == 1 ? "" : "s"));
  }
  for (int type = first; type <= last; ++type) field.coefficients[type] = values;
}

std::optional<std::string> link_coefficient_words(LinkKind /*kind*/, const BondField& field, int type) {
  const auto set = field.coefficients.find(type);
  if (set == field.coefficients.end()) return {};
  std::string words;
  for (const double value : set->second) words += fmt::format(" {}", value);
  return words;
}

void check_link_field(LinkKind kind, const BondField& field, int types) {
  const StyleInfo* const style = find_style(
      std::array{bond_styles, angle_styles, dihedral_styles, improper_styles}[static_cast<int>(kind)](), field.style);
  if (style == nullptr && !field.style.empty())
    throw Error(fmt::format("this release has no {} style `{}`", name_of(kind), excerpt(field.style)));
  for (const auto& [type, values] : field.coefficients) {
    if (type < 1 || type > types || style == nullptr || values.size() != style->coefficients.size())
      throw Error(fmt::format("its {} coefficients make no sense", name_of(kind)));
  }
}

}  // namespace lockstep::io
