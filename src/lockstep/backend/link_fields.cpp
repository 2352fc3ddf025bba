// From the coefficients of links to the kernels' tables.

#include "lockstep/backend/link_problem.hpp"
#include "lockstep/backend/tabulation.hpp"
#include "lockstep/physics/link_styles.hpp"

namespace lockstep {
namespace {

struct LinkColumns {
  const StyleInfo* info;
  int style;
  std::vector<std::vector<double>> coefficients;
};

LinkColumns link_columns(LinkKind kind, const System& system, const BondField& field) {
  const std::span<const StyleInfo> styles = kind == LinkKind::bond ? bond_styles() : angle_styles();
  const StyleInfo* const info = find_style(styles, field.style.empty() ? Zero::kName : field.style);
  if (info == nullptr) throw Error(fmt::format("there is no {} style '{}'", name_of(kind), field.style));
  LinkColumns columns{info, static_cast<int>(info - styles.data()), {}};
  columns.coefficients.resize(system.types_of(kind));
  for (int type = 1; type <= system.types_of(kind) && !field.style.empty(); ++type) {
    const auto set = field.coefficients.find(type);
    if (set == field.coefficients.end())
      throw Error(
          fmt::format("the coefficients of {0} type {1} are not set: give them with {0}_coeff", name_of(kind), type));
    if (set->second.size() != info->coefficients.size())
      throw Error(fmt::format("{} needs {} coefficients for {} type {}", info->name, info->coefficients.size(),
                              name_of(kind), type));
    if (!math::all_finite(set->second))
      throw Error(fmt::format("the {} coefficients of {} type {} are not finite", info->name, name_of(kind), type));
    columns.coefficients[type - 1] = set->second;
  }
  return columns;
}

template <class Visit>
void visit_link_style(LinkKind kind, int style, const Visit& visit) {
  if (kind == LinkKind::bond) BondStyles::visit_on_host(style, visit);
  if (kind == LinkKind::angle) AngleStyles::visit_on_host(style, visit);
}

/// A style with no length of its own gives a stiffness or a torque, which `to_force` converts.
void add_magnitudes(LinkKind kind, const System& system, double to_force, MagnitudeRange& range) {
  const LinkColumns columns = link_columns(kind, system, system.force_field.of(kind));
  visit_link_style(kind, columns.style, [&](auto tag) {
    for (const std::vector<double>& values : columns.coefficients) {
      const Magnitudes own = decltype(tag)::Type::magnitudes(values);
      range.add(own.length, own.length > 0 ? own.force : own.force * to_force);
    }
  });
}

}  // namespace

double typical_bond_length(const System& system) {
  MagnitudeRange range;
  add_magnitudes(LinkKind::bond, system, 0, range);
  return range.largest.length;
}

MagnitudeRange link_magnitudes(const System& system, double length) {
  MagnitudeRange range;
  add_magnitudes(LinkKind::bond, system, system.units.is_reduced() ? 1 : length, range);
  add_magnitudes(LinkKind::angle, system, 1 / length, range);
  return range;
}

FieldValues tabulate_links(LinkKind kind, const System& system, const BondField& field, const KernelUnits& units,
                           Precision precision) {
  const LinkColumns columns = link_columns(kind, system, field);
  const int count = system.types_of(kind);
  FieldValues table{columns.style, count, std::max(count, kLeastStride), {}};
  visit_link_style(kind, columns.style, [&](auto tag) {
    for (int column = 0; column < count; ++column)
      set_column(table, column,
                 decltype(tag)::Type::make(in_kernel_units(columns.coefficients[column], *columns.info, units)));
  });
  check_range(table, name_of(kind), precision);
  return table;
}

}  // namespace lockstep
