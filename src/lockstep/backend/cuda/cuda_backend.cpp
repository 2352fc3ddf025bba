#include "lockstep/backend/cuda/cuda_backend.hpp"

#include "lockstep/backend/cuda/cuda_domain.hpp"
#include "lockstep/backend/cuda/launcher.hpp"

namespace lockstep {

std::unique_ptr<Backend> make_cuda_backend(const Problem& problem, const Atoms& atoms, const ListSettings& lists,
                                           int card, int sharers, bool tunes) {
  if (problem.precision == Precision::mixed)
    return std::make_unique<gpu::CudaBackend<float>>(problem, atoms, lists, card, sharers, tunes);
  return std::make_unique<gpu::CudaBackend<double>>(problem, atoms, lists, card, sharers, tunes);
}

std::unique_ptr<DomainBackend> make_cuda_domain(const Problem& problem, const Atoms& atoms, std::uint32_t owned,
                                                int card, bool sends_from_card) {
  if (problem.precision == Precision::mixed)
    return std::make_unique<gpu::CudaDomain<float>>(problem, atoms, owned, card, sends_from_card);
  return std::make_unique<gpu::CudaDomain<double>>(problem, atoms, owned, card, sends_from_card);
}

}  // namespace lockstep
