// From the coefficients of links to the kernels' tables.

#include <map>

#include "lockstep/backend/link_curves.hpp"
#include "lockstep/backend/link_problem.hpp"
#include "lockstep/backend/tabulation.hpp"
#include "lockstep/physics/link_styles.hpp"
#include "lockstep/physics/torsion/styles.hpp"

namespace lockstep {
namespace {

template <class... Styles>
constexpr bool fits_a_hybrid(TypeList<Styles...> /*styles*/) {
  return sizeof...(Styles) <= kMostSubStyles;
}

static_assert(fits_a_hybrid(BondSubStyles{}) && fits_a_hybrid(AngleSubStyles{}));

/// Its index among the BondSubStyles or AngleSubStyles.
int sub_style_index(LinkKind kind, const LinkStyle& style) {
  if (style.info != nullptr) return static_cast<int>(style.info - built_in_styles(kind).data());
  if (kind == LinkKind::bond)
    return style.formula ? BondSubStyles::index_of<FormulaBond>() : BondSubStyles::index_of<TableBond>();
  return style.formula ? AngleSubStyles::index_of<FormulaAngle>() : AngleSubStyles::index_of<TableAngle>();
}

template <class Visit>
void visit_built_in(LinkKind kind, const LinkStyle& style, const Visit& visit) {
  if (kind == LinkKind::bond) BondStyles::visit_on_host(sub_style_index(kind, style), visit);
  if (kind == LinkKind::angle) AngleStyles::visit_on_host(sub_style_index(kind, style), visit);
}

Magnitudes magnitudes_of(LinkKind kind, const LinkStyle& style, Coefficients values) {
  if (style.info == nullptr) return curve_magnitudes(kind, style, values);
  Magnitudes own;
  if (kind <= LinkKind::angle) {
    visit_built_in(kind, style, [&](auto tag) { own = decltype(tag)::Type::magnitudes(values); });
    return own;
  }
  const std::vector<double> fields = torsion_fields(*style.info, values);
  own.force = std::abs(fields[TorsionForm::kStiffness]);
  for (std::size_t field = TorsionForm::kFirstHarmonic; field < fields.size(); ++field)
    own.force += std::abs(fields[field]);
  return own;
}

/// A style with no length of its own gives a stiffness or a torque, which `to_force` converts.
void add_magnitudes(LinkKind kind, const System& system, double to_force, MagnitudeRange& range) {
  const LinkStyles styles(kind, system.force_field.of(kind));
  for (int type = 1; type <= system.types_of(kind); ++type) {
    const LinkStyle& style = styles.of_type(type);
    const Magnitudes own = magnitudes_of(kind, style, styles.coefficients(type));
    range.add(own.length, own.length > 0 ? own.force : own.force * to_force);
  }
}

FieldValues empty_link_table(int style, int types) { return {style, types, std::max(types, kLeastStride), {}}; }

void set_link_fields(FieldValues& table, int column, const std::vector<double>& fields) {
  table.fields.resize(std::max(table.fields.size(), fields.size() * table.stride));
  for (std::size_t field = 0; field < fields.size(); ++field)
    table.fields[field * table.stride + column] = fields[field];
}

void set_built_in(FieldValues& table, int column, LinkKind kind, const LinkStyle& style, Coefficients values,
                  const KernelUnits& units) {
  visit_built_in(kind, style, [&](auto tag) {
    set_column(table, column,
               decltype(tag)::Type::make(in_kernel_units({values.begin(), values.end()}, *style.info, units)));
  });
}

bool goes_by_parts(const BondField& field) {
  return field.style == "hybrid" || field.style == "table" || field.style == "formula";
}

}  // namespace

double typical_bond_length(const System& system) {
  MagnitudeRange range;
  add_magnitudes(LinkKind::bond, system, 0, range);
  return range.largest.length;
}

MagnitudeRange link_magnitudes(const System& system, double length) {
  MagnitudeRange range;
  const double from_stiffness = system.units.is_reduced() ? 1 : length;
  for (const LinkKind kind : kLinkKinds)
    add_magnitudes(kind, system, kind == LinkKind::bond ? from_stiffness : 1 / length, range);
  return range;
}

FieldValues tabulate_links(LinkKind kind, const System& system, const BondField& field, const KernelUnits& units,
                           Precision precision) {
  if (goes_by_parts(field)) return empty_link_table(kByParts, system.types_of(kind));
  const LinkStyles styles(kind, field);
  FieldValues table = empty_link_table(sub_style_index(kind, styles.all().front()), system.types_of(kind));
  for (int type = 1; type <= table.columns; ++type) {
    const LinkStyle& style = styles.of_type(type);
    set_built_in(table, type - 1, kind, style, styles.coefficients(type), units);
  }
  check_range(table, name_of(kind), precision);
  return table;
}

PartValues tabulate_parts(LinkKind kind, const System& system, const KernelUnits& units, Precision precision) {
  const BondField& field = system.force_field.of(kind);
  PartValues values;
  if (!goes_by_parts(field)) return values;
  const LinkStyles styles(kind, field);
  std::map<int, std::uint32_t> part_of_style;
  std::map<std::pair<int, std::vector<double>>, std::vector<double>> fields_of_curves;  // which types may share
  for (int type = 1; type <= system.types_of(kind); ++type) {
    const LinkStyle& style = styles.of_type(type);
    const int index = sub_style_index(kind, style);
    const auto [part, is_new] = part_of_style.try_emplace(index, values.parts.size());
    if (is_new) values.parts.push_back(empty_link_table(index, system.types_of(kind)));
    values.part_of.push_back(part->second);
    FieldValues& table = values.parts[part->second];
    if (style.info != nullptr) {
      set_built_in(table, type - 1, kind, style, styles.coefficients(type), units);
      continue;
    }
    std::vector<double>& fields = fields_of_curves[{index, field.coefficients.at(type)}];
    if (fields.empty())
      fields = add_link_curves(kind, style, styles.coefficients(type), units, precision, values.pieces);
    set_link_fields(table, type - 1, fields);
  }
  for (const FieldValues& table : values.parts) check_range(table, name_of(kind), precision);
  return values;
}

TorsionValues tabulate_torsions(LinkKind kind, const System& system, const KernelUnits& units, Precision precision) {
  const LinkStyles styles(kind, system.force_field.of(kind));
  TorsionValues values{{0, false}, empty_link_table(0, system.types_of(kind))};
  for (int type = 1; type <= values.table.columns; ++type) {
    const LinkStyle& style = styles.of_type(type);
    std::vector<double> fields = torsion_fields(*style.info, styles.coefficients(type));
    for (std::size_t field = 0; field < fields.size(); ++field) {
      if (field != TorsionForm::kRestAngle) fields[field] /= units.energy();
    }
    set_link_fields(values.table, type - 1, fields);
    values.form.harmonics =
        std::max(values.form.harmonics, (static_cast<int>(fields.size()) - TorsionForm::kFirstHarmonic) / 2);
    values.form.has_well = values.form.has_well || fields[TorsionForm::kStiffness] != 0;
  }
  check_range(values.table, name_of(kind), precision);
  return values;
}

}  // namespace lockstep
