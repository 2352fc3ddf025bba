#pragma once

// Local values: a row for each bond, angle, dihedral or improper.

#include <vector>

#include "lockstep/script/computes/atom_values.hpp"

namespace lockstep::script {

class LocalCompute : public Compute {
 public:
  using Compute::Compute;

  virtual int local_width() const = 0;

  /// Rows go by the id of the atom that the link belongs to, and then in the order in which they were made.
  virtual std::vector<double> local_column(Session& session, int column_from_0) = 0;

  virtual bool holds_integers() const { return false; }
};

/// Null unless the reference names a compute of local values.
LocalCompute* local_compute_of(Session& session, const Reference& reference);

/// One for each index in its range, or itself. Throws Error unless each is a column of local values.
std::vector<Reference> spread_local(Session& session, const Reference& reference);
Inputs spread_local(Session& session, const Inputs& inputs);

std::vector<double> local_values(Session& session, const Reference& reference);

std::vector<ComputeSyntax> local_styles();

}  // namespace lockstep::script
