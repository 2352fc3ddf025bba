#pragma once

#include <memory>

#include "lockstep/model/system.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// The energy and force of single bonds, in float64 and the system's units.
class BondProbe {
 public:
  /// Throws Error if coefficients are missing.
  explicit BondProbe(const System& system);

  /// The type counts from 1.
  Interaction<double> at(int type, double length) const;

 private:
  struct Tables;

  std::shared_ptr<const Tables> tables_;
};

}  // namespace lockstep
