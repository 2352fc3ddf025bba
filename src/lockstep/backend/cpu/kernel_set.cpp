// Compiled once for each instruction set, with LOCKSTEP_KERNEL_SET naming the result.

#include "lockstep/backend/cpu/atom_kernel.hpp"
#include "lockstep/backend/cpu/interaction_kernel.hpp"
#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/list_kernel.hpp"

namespace lockstep::cpu {
namespace {

template <class Real>
constexpr Kernels<Real> kKernels{find_cells<Real>,
                                 place<Real>,
                                 list_pairs<Real>,
                                 misses_a_pair<Real>,
                                 &LOCKSTEP_LAYER_KERNELS.of<Real>().traits,
                                 add_forces<Real>,
                                 run_pass<Real>,
                                 tally_interactions<Real>,
                                 tally_kinetic<Real>};

}  // namespace

const KernelSet LOCKSTEP_KERNEL_SET{kKernels<float>, kKernels<double>};

}  // namespace lockstep::cpu
