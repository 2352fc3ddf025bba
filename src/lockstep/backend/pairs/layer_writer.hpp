#pragma once

// From a term of the pair style to its layer's rows and pieces.

#include <string>

#include "lockstep/backend/pairs/pair_problem.hpp"
#include "lockstep/numerics/curves.hpp"

namespace lockstep {

/// The rows of one layer in a pair table.
struct LayerWriter {
  FieldValues& table;
  const PairLayer& layer;

  template <class Style>
  void set(std::size_t column, const typename Truncated<Style>::template Potential<double>& potential) const {
    const auto* const fields = reinterpret_cast<const double*>(&potential);
    for (std::size_t field = 0; field < 2 + kFieldCount<Style>; ++field)
      table.fields[(layer.first_row + field) * table.stride + column] = fields[field];
  }
};

/// What the layers of curves are made for.
struct CurveSetting {
  const System& system;
  const ActingTerm& term;
  KernelUnits units;
  Precision precision;

  double cutoff_squared(std::size_t column) const {
    const double reach = term.reaches[column] / units.length;
    return reach * reach;
  }
};

/// Throws Error if kernels could not number the pieces.
void check_piece_count(const Pieces& pieces);

// These add the pieces to the problem, and fill the rows and the detail of its layer.
void write_table_layer(const CurveSetting& setting, PairProblem& problem, PairLayer& layer);
void write_metal_layer(const CurveSetting& setting, PairProblem& problem, PairLayer& layer);

/// Returns a warning, or nothing.
std::string write_formula_layer(const CurveSetting& setting, PairProblem& problem, PairLayer& layer);

}  // namespace lockstep
