#pragma once

#include "lockstep/backend/cpu/arrays.hpp"
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep::cpu {

/// The links' part of the Kernels of the same names.
template <class Real>
struct LinkKernels {
  bool (*add_forces)(const Arrays<Real>&, const Part<Real>&);
  bool (*tally)(const Arrays<Real>&, const Part<Real>&, reduce::Accumulator* sums);
};

struct LinkKernelSet {
  LinkKernels<float> mixed;
  LinkKernels<double> float64;

  template <class Real>
  LOCKSTEP_INLINE const LinkKernels<Real>& of() const {
    if constexpr (sizeof(Real) == sizeof(float)) {
      return mixed;
    } else {
      return float64;
    }
  }
};

/// Those of the instruction set that is being compiled.
extern const LinkKernelSet LOCKSTEP_LINK_KERNELS;

}  // namespace lockstep::cpu
