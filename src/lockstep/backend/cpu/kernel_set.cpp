// Compiled once for each instruction set, with LOCKSTEP_KERNEL_SET naming the result.

#include "lockstep/backend/cpu/atom_kernel.hpp"
#include "lockstep/backend/cpu/interaction_kernel.hpp"
#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/list_kernel.hpp"

namespace lockstep::cpu {
namespace {

void share_listed_pairs(const Arrays<float>& arrays, const Part<float>& part, ShareRow* rows) {
  LOCKSTEP_LAYER_KERNELS.share_pairs(arrays, part, rows);
}

template <class Real>
constexpr Kernels<Real> kKernels{find_cells<Real>,
                                 place<Real>,
                                 list_pairs<Real>,
                                 misses_a_pair<Real>,
                                 &LOCKSTEP_LAYER_KERNELS.of<Real>().traits,
                                 add_forces<Real>,
                                 run_pass<Real>,
                                 tally_interactions<Real>,
                                 tally_kinetic<Real>,
                                 share_listed_pairs};

}  // namespace

const KernelSet LOCKSTEP_KERNEL_SET{kKernels<float>, kKernels<double>};

}  // namespace lockstep::cpu
