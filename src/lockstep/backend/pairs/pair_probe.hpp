#pragma once

#include <memory>

#include "lockstep/model/system.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// The energy and force of single pairs, in float64 and the system's units. Of dpd it gives the conservative part.
class PairProbe {
 public:
  /// Throws Error if coefficients are missing.
  explicit PairProbe(const System& system);

  /// The longest.
  double cutoff() const { return cutoff_; }

  /// False under eam, of which it gives only the term of the pair.
  bool is_pairwise() const { return is_pairwise_; }

  bool has_coulomb() const { return has_coulomb_; }

  /// Types count from 1. It gives zeros beyond the cutoff, and for types that are excluded.
  Interaction<double> between(int type_i, int type_j, double distance_squared, double charge_product,
                              double lj_weight = 1, double coulomb_weight = 1) const;

 private:
  struct Tables;

  std::shared_ptr<const Tables> tables_;
  double cutoff_ = 0;
  bool is_pairwise_ = true;
  bool has_coulomb_ = false;
};

/// 0 without a pair style. Exclusions do not shorten it. Throws Error if coefficients are missing.
double longest_pair_cutoff(const System& system);

}  // namespace lockstep
