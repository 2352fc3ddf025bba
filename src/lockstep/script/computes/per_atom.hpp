#pragma once

#include <optional>
#include <vector>

#include "lockstep/engine/atom_terms.hpp"
#include "lockstep/script/computes/atom_values.hpp"

namespace lockstep::script {

/// A compute whose values are 0 outside its group.
class PerAtomCompute : public Compute {
 public:
  using Compute::Compute;

  std::vector<double> per_atom(Session& session, int column) final;
  std::optional<AtomFormula> atom_formula(Session& session, int column) final;

 private:
  /// For all atoms. `index` counts the columns from 0.
  virtual AtomValues values(Session& session, std::size_t index) = 0;

  /// Whether values() can give a formula at all, so that a list is not made only to be dropped.
  virtual bool has_formulas() const { return true; }
};

/// The columns of a pe/atom or a stress/atom at the current step, for Simulation::sum_with_shares.
struct ShareFormulas {
  TermKinds kinds;
  std::vector<AtomFormula> columns;
};

ShareFormulas share_formulas(Session& session, const Compute& compute);

}  // namespace lockstep::script
