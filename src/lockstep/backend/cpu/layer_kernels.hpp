#pragma once

#include "lockstep/backend/cpu/kernels.hpp"

namespace lockstep::cpu {

/// What the Kernels of the same names do for weighted pairs, and for all pairs under a style that is not lean.
template <class Real>
struct LayerKernels {
  void (*add_forces)(const Arrays<Real>&, const Part<Real>&);
  bool (*tally)(const Arrays<Real>&, const Part<Real>&, reduce::Accumulator* sums);
  TraitKernels<Real> traits;
};

struct LayerKernelSet {
  LayerKernels<float> mixed;
  LayerKernels<double> float64;
  void (*share_pairs)(const Arrays<float>&, const Part<float>&, ShareRow* rows);  ///< under every style

  template <class Real>
  LOCKSTEP_INLINE constexpr const LayerKernels<Real>& of() const {
    if constexpr (sizeof(Real) == sizeof(float)) {
      return mixed;
    } else {
      return float64;
    }
  }
};

/// Those of the instruction set that is being compiled.
extern const LayerKernelSet LOCKSTEP_LAYER_KERNELS;

}  // namespace lockstep::cpu
