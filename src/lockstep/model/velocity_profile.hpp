#pragma once

#include <cstddef>
#include <vector>

#include "lockstep/model/selection.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep {

/// The flow that a thermometer leaves out, as it is when this is made.
class VelocityProfile {
 public:
  VelocityProfile(const System& system, const Thermometer& thermometer);

  Vec3<double> at(const Vec3<double>& position) const;

 private:
  std::size_t bin_of(const VelocityBins& bins, const Vec3<double>& position) const;

  const Box& box_;
  const Thermometer& thermometer_;
  std::vector<Vec3<double>> flows_;  // by bin
};

}  // namespace lockstep
