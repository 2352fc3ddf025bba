// Stands in for the CUDA back end in a build that has none.

#include "lockstep/backend/cuda/card_phasors.hpp"
#include "lockstep/backend/cuda/cards.hpp"
#include "lockstep/backend/cuda/cuda_backend.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {

GpuSurvey survey_gpus() { return {{}, "this build has no CUDA"}; }

int gpu_count() { return 0; }

std::unique_ptr<Backend> make_cuda_backend(const Problem& /*problem*/, const Atoms& /*atoms*/,
                                           const ListSettings& /*lists*/, int /*card*/, int /*sharers*/,
                                           bool /*tunes*/) {
  throw Error(survey_gpus().why_none);
}

std::unique_ptr<DomainBackend> make_cuda_domain(const Problem& /*problem*/, const Atoms& /*atoms*/,
                                                std::uint32_t /*owned*/, int /*card*/, bool /*sends_from_card*/) {
  throw Error(survey_gpus().why_none);
}

void phasor_sums_on_card(int /*card*/, std::span<const double> /*positions*/,
                         std::span<const std::uint64_t> /*group_offsets*/, std::span<const double> /*directions*/,
                         std::span<reduce::Phasor<double>> /*results*/) {
  throw Error(survey_gpus().why_none);
}

}  // namespace lockstep
