#include "lockstep/engine/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "lockstep/backend/cpu/cpu_backend.hpp"
#include "lockstep/backend/cuda/cuda_backend.hpp"
#include "lockstep/backend/reference/reference_backend.hpp"
#include "lockstep/model/usable_memory.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/parallel/leader.hpp"

namespace lockstep {
namespace {

/// Below this, one core takes 10,000 steps and more while a GPU's driver starts.
constexpr std::size_t kLeastAtomsForGpu = 400;

/// A GPU's shortest step takes as long as one core needs for about so many atoms.
constexpr std::size_t kLeastAtomsForLongRun = 64;

/// The system would kill a run whose lists outgrow the memory, with no word of why. This counts less than they take.
void require_room_on_cpu(const ListGeometry& geometry, std::size_t count) {
  constexpr double kBytesPerAtom = 300;
  constexpr double kBytesPerPair = 5;
  const auto atoms = static_cast<double>(count);
  double near = atoms * (geometry.dimension == 2 ? std::numbers::pi / 4 : std::numbers::pi / 6);
  for (int axis = 0; axis < geometry.dimension; ++axis) {
    if (geometry.occupied[axis] >= 2 * geometry.cutoff)
      near *= geometry.cutoff > 0 ? 2 * geometry.cutoff / geometry.occupied[axis] : 0;
  }
  require_shared_memory(atoms * (kBytesPerAtom + kBytesPerPair * near / 2),
                        fmt::format("{} atoms with about {:.0f} neighbours each", count, near),
                        "use fewer atoms, or a shorter cutoff");
}

}  // namespace

void check_options(const Options& options) {
  if (options.instruction_set && !reduce::is_supported(*options.instruction_set)) {
    throw Error(fmt::format("this CPU does not have {}", reduce::name_of(*options.instruction_set)));
  }
  if (options.threads < 0) throw Error("the number of threads cannot be negative");
  if (options.gpu_sharers < 1) throw Error("a card has at least one sharer");
  if (options.device != Device::gpu || (options.gpu >= 0 && options.gpu < gpu_count())) return;
  const GpuSurvey survey = survey_gpus();
  std::string cards = survey.cards.empty() ? survey.why_none : "the cards are";
  for (const GpuInfo& card : survey.cards)
    cards += fmt::format("{} {} ({})", card.index == 0 ? "" : ",", card.index, card.name);
  throw Error(fmt::format("there is no GPU {}: {}", options.gpu, cards));
}

bool prefers_gpu(const Options& options, const Problem& problem, std::size_t atoms, bool is_long_run) {
  // A thin box is slow on a GPU at any size.
  return options.device == Device::automatic && atoms >= (is_long_run ? kLeastAtomsForLongRun : kLeastAtomsForGpu) &&
         problem.images == Vec3<int>{} && options.gpu < gpu_count();
}

Depot* depot_for(const Options& options) {
  return options.spans_ranks && options.device != Device::reference ? parallel::depot() : nullptr;
}

std::unique_ptr<Backend> make_backend(const Options& options, const Problem& problem, const System& system,
                                      const ListSettings& lists, bool is_long_run) {
  const LongList<Atom>& atoms = system.atoms;
  if (options.device == Device::reference) return make_reference_backend(problem, atoms);
  if (depot_for(options) != nullptr) {
    if (options.device == Device::cpu || gpu_count() == 0) require_room_on_cpu(lists.geometry, atoms.size());
    return parallel::make_backend(problem, system, lists,
                                  {.needs_gpu = options.device == Device::gpu,
                                   .may_use_gpu = options.device != Device::cpu,
                                   .gpu = options.gpu,
                                   .threads = options.threads,
                                   .instruction_set = options.instruction_set,
                                   .tunes = options.tune});
  }
  if (options.device == Device::gpu)
    return make_cuda_backend(problem, atoms, lists, options.gpu, options.gpu_sharers, options.tune);
  if (prefers_gpu(options, problem, atoms.size(), is_long_run)) {
    try {
      return make_cuda_backend(problem, atoms, lists, options.gpu, options.gpu_sharers, options.tune);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a card that is too old or too full leaves the CPU
    }
  }
  require_room_on_cpu(lists.geometry, atoms.size());
  const int threads = choose_threads(options.threads, available_cores(), atoms.size(), options.tune);
  return make_cpu_backend(problem, atoms, lists, options.instruction_set.value_or(reduce::best_instruction_set()),
                          threads);
}

}  // namespace lockstep
