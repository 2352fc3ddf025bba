#pragma once

namespace lockstep {

/// Raised by every change that alters the bits of a trajectory or of an observable.
inline constexpr int kNumericsVersion = 1;

enum class Precision {
  mixed,    ///< float64 state, float32 interactions
  float64,  ///< float64 throughout
};

}  // namespace lockstep
