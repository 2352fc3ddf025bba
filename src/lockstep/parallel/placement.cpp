#include "lockstep/parallel/placement.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/backend/cpu/cpu_backend.hpp"
#include "lockstep/backend/cuda/cards.hpp"
#include "lockstep/backend/cuda/cuda_backend.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/parallel/ranks.hpp"

namespace lockstep::parallel {

Placement::Placement(Ranks& ranks, const DeviceWishes& wishes, const Problem& problem, std::size_t all_atoms)
    : threads_(choose_threads(wishes.threads, ranks.cores(), all_atoms / ranks.size(), wishes.tunes)),
      instruction_set_(wishes.instruction_set.value_or(reduce::best_instruction_set())) {
  // A domain launches kernels several times a step, which takes as long as a core needs for about so many atoms.
  constexpr std::size_t kLeastAtomsForGpu = 4000;
  const std::size_t share = all_atoms / ranks.size();
  if (!reduce::is_supported(instruction_set_))
    throw Error(fmt::format("this CPU does not have {}", reduce::name_of(instruction_set_)));

  const bool gains = wishes.may_use_gpu && share >= kLeastAtomsForGpu && problem.images == Vec3<int>{};
  if (!wishes.needs_gpu && !gains) return;
  const int cards = gpu_count();
  if (wishes.needs_gpu && cards == 0) throw Error("there is no GPU: " + survey_gpus().why_none);
  // Ranks that share a card take turns, which is slower than one rank alone.
  const auto have_cards = ranks.gather_everywhere<int>(cards >= ranks.size_on_node() ? 1 : 0);
  if (!wishes.needs_gpu && std::ranges::min(have_cards) == 0) return;
  card_ = (wishes.gpu + ranks.rank_on_node()) % cards;
  sends_from_card_ = ranks.begin().takes_gpu_memory();
}

std::unique_ptr<DomainBackend> Placement::make_backend(const Problem& problem, const Atoms& atoms,
                                                       std::uint32_t owned) const {
  if (card_) return make_cuda_domain(problem, atoms, owned, *card_, sends_from_card_);
  return make_cpu_domain(problem, atoms, owned, instruction_set_, threads_);
}

}  // namespace lockstep::parallel
