#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// Each pair of types has one of several sub-styles.
struct Hybrid {
  static constexpr std::string_view kName = "hybrid";
  static constexpr PairForm kForm = PairForm::hybrid;
  static constexpr bool kHasCutoff = false;
  static constexpr std::array<Coefficient, 2> kCoefficients{{{.name = "STYLE"}, {.name = "COEFFICIENT..."}}};
};

/// Each has the sum of any of them.
struct HybridOverlay : Hybrid {
  static constexpr std::string_view kName = "hybrid/overlay";
};

}  // namespace lockstep
