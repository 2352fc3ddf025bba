#include "lockstep/backend/pairs/pair_problem.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/backend/pairs/layer_writer.hpp"
#include "lockstep/backend/tabulation.hpp"

namespace lockstep {
namespace {

/// Whether its rows follow from numbers alone, with no pieces.
constexpr bool is_analytic(PairForm form) {
  return form == PairForm::simple || form == PairForm::coulomb || form == PairForm::dpd;
}

std::vector<double> reaches_of(const System& system, const PairTerm& term) {
  std::vector<double> reaches;
  reaches.reserve(term.columns.size());
  double (*reach)(Coefficients, double) = nullptr;
  PairStyles::visit_on_host(term.style, [&](auto tag) { reach = Truncated<typename decltype(tag)::Type>::reach; });
  for (const auto& column : term.columns) reaches.push_back(column ? reach(column->values, column->cutoff) : 0);
  const int types = system.atom_types();
  for (const auto& [i, j] : system.force_field.exclusions.types) {
    if (std::min(i, j) < 1 || std::max(i, j) > types)
      throw Error(fmt::format("`neigh_modify exclude type {} {}` names a type that the box lacks", i, j));
    reaches[(i - 1) * types + (j - 1)] = reaches[(j - 1) * types + (i - 1)] = 0;
  }
  return reaches;
}

void write_analytic_layer(const ActingTerm& term, const KernelUnits& units, const LayerWriter& writer) {
  void (*write)(const LayerWriter&, std::size_t, Coefficients, double, bool) = nullptr;
  PairStyles::visit_on_host(term.style, [&](auto tag) {
    using Style = typename decltype(tag)::Type;
    if constexpr (is_analytic(kFormOf<Style>)) {
      write = [](const LayerWriter& to, std::size_t column, Coefficients values, double cutoff, bool shift) {
        to.set<Style>(column, Truncated<Style>::make(values, cutoff, shift));
      };
    }
  });
  for (std::size_t at = 0; at < term.columns.size(); ++at) {
    const std::optional<PairCoefficients>& column = term.columns[at];
    if (!column) continue;
    write(writer, at, in_kernel_units(column->values, term.info(), units), column->cutoff / units.length,
          term.field->shift);
    // A layer's first row is that of the cutoffs.
    if (term.reaches[at] == 0)
      writer.table.fields[std::size_t{1} * writer.layer.first_row * writer.table.stride + at] = 0;
  }
}

void write_longest_cutoffs(FieldValues& table, const std::vector<PairLayer>& layers) {
  for (int column = 0; column < table.columns; ++column) {
    double longest = 0;
    for (const PairLayer& layer : layers)
      longest = std::max(longest, table.fields[std::size_t{1} * layer.first_row * table.stride + column]);
    table.fields[column] = longest;
  }
}

int rows_of(int style) {
  int rows = 2;
  PairStyles::visit_on_host(style, [&](auto tag) { rows += kFieldCount<typename decltype(tag)::Type>; });
  return rows;
}

bool stays_uniform(const FieldValues& table, const PairLayer& layer) {
  if (table.columns == 1) return true;
  for (const Coefficient& coefficient : pair_styles()[layer.style].coefficients) {
    if (!coefficient.adapt_name.empty()) return false;
  }
  for (int row = layer.first_row; row < layer.first_row + rows_of(layer.style); ++row) {
    const double* const fields = &table.fields[std::size_t{1} * row * table.stride];
    if (std::count(fields, fields + table.columns, fields[0]) != table.columns) return false;
  }
  return true;
}

BathSettings bath_of(const PairField& field, const Units& system_units, const KernelUnits& units) {
  const std::vector<double>& settings = field.settings;
  const double scale = system_units.boltzmann / units.force;
  return {settings.front() * scale, settings.at(settings.size() - 2) * scale, units.length,
          static_cast<std::uint32_t>(settings.back())};
}

}  // namespace

PairTerms acting_pair_terms(const System& system, const PairField& field) {
  PairTerms terms;
  for (PairTerm& term : pair_terms(field, system.atom_types())) {
    std::vector<double> reaches = reaches_of(system, term);
    terms.push_back({std::move(term), std::move(reaches)});
  }
  return terms;
}

double longest_reach(const PairTerms& terms) {
  double longest = 0;
  for (const ActingTerm& term : terms) {
    for (const double reach : term.reaches) longest = std::max(longest, reach);
  }
  return longest;
}

void check_piece_count(const Pieces& pieces) {
  if (static_cast<double>(pieces.size()) < kMostPieces) return;
  throw Error(fmt::format("the pair tables and formulas need more than {} pieces: use fewer points, or fewer types",
                          kMostPieces));
}

const PairLayer* PairProblem::layer_of(PairForm form) const {
  for (const PairLayer& layer : layers) {
    if (layer.form == form) return &layer;
  }
  return nullptr;
}

std::string PairProblem::compile_pairs(const System& system, const PairTerms& terms, const KernelUnits& units,
                                       Precision precision) {
  int rows = terms.size() > 1 ? 1 : 0;
  for (const ActingTerm& term : terms) {
    if (term.info().form == PairForm::eam && layer_of(PairForm::eam) != nullptr)
      throw Error("a hybrid with more than one eam sub-style is not supported");
    layers.push_back({term.style, rows, 0, term.info().form, false});
    rows += rows_of(term.style);
  }
  const auto columns = static_cast<int>(terms[0].columns.size());
  pairs = {terms.size() > 1 ? kSeveralLayers : terms[0].style, columns, std::max(columns, kLeastStride), {}};
  pairs.fields.resize(std::size_t{1} * rows * pairs.stride);

  std::string warning;
  for (std::size_t at = 0; at < terms.size(); ++at) {
    PairLayer& layer = layers[at];
    const CurveSetting setting{system, terms[at], units, precision};
    // A column that a layer of curves leaves alone reads the first pieces.
    if (!is_analytic(layer.form) && pieces.empty()) pieces.resize(2);
    if (layer.form == PairForm::table) write_table_layer(setting, *this, layer);
    if (layer.form == PairForm::eam) write_metal_layer(setting, *this, layer);
    if (layer.form == PairForm::formula) warning += write_formula_layer(setting, *this, layer);
    if (layer.form == PairForm::dpd) {
      layer.detail = static_cast<int>(baths.size());
      baths.push_back(bath_of(*terms[at].field, system.units, units));
    }
  }
  pairs = changed_pairs(terms, units, precision);
  for (PairLayer& layer : layers) layer.is_uniform = stays_uniform(pairs, layer);

  if (has_coulomb())
    charge_scale = std::sqrt(system.units.coulomb / system.force_field.dielectric / (units.energy() * units.length));
  return warning;
}

void PairProblem::scale_charges(const Atoms& atoms) {
  atom_count = atoms.size();
  charges.resize(has_coulomb() ? atoms.size() : 0);
  for (std::size_t index = 0; index < charges.size(); ++index) charges[index] = atoms[index].charge * charge_scale;
}

FieldValues PairProblem::changed_pairs(const PairTerms& terms, const KernelUnits& units, Precision precision) const {
  FieldValues table = pairs;
  for (std::size_t at = 0; at < terms.size(); ++at) {
    if (is_analytic(layers[at].form)) write_analytic_layer(terms[at], units, {table, layers[at]});
  }
  if (layers.size() > 1) write_longest_cutoffs(table, layers);
  check_range(table, "pair", precision);
  return table;
}

void PairProblem::refuse_weighted_metals(std::span<const ListedPull> weighted) const {
  const PairLayer* const metal = layer_of(PairForm::eam);
  if (metal == nullptr) return;
  for (const ListedPull& pair : weighted) {
    if (pairs.fields[std::size_t{1} * metal->first_row * pairs.stride + pair.column] > 0)
      throw Error("between bonded atoms under eam, only the special_bonds weights 0 and 1 are supported");
  }
}

}  // namespace lockstep
