#pragma once

#include "lockstep/physics/pair/force_shifted.hpp"
#include "lockstep/physics/pair/lj_cut.hpp"

namespace lockstep {

struct LjSmoothLinear : ForceShifted<LjCut> {
  static constexpr std::string_view kName = "lj/smooth/linear";
  static constexpr std::string_view kOtherName = "lj/sf";
};

}  // namespace lockstep
