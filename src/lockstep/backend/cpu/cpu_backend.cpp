#include "lockstep/backend/cpu/cpu_backend.hpp"

#include "lockstep/backend/cpu/cpu_domain.hpp"
#include "lockstep/backend/cpu/passes.hpp"

namespace lockstep {
namespace cpu {
namespace {

const KernelSet& kernels_for([[maybe_unused]] reduce::InstructionSet instruction_set) {
#ifdef __x86_64__
  if (instruction_set == reduce::InstructionSet::avx512) return kAvx512Kernels;
  if (instruction_set == reduce::InstructionSet::avx2) return kAvx2Kernels;
#endif
  return kPortableKernels;
}

}  // namespace
}  // namespace cpu

int choose_threads(int wanted, int cores, std::size_t atoms, bool tunes) {
  // With fewer, meeting twice a step costs a thread more than it saves.
  constexpr std::size_t kLeastAtomsPerThread = 512;
  const int threads = wanted == 0 ? cores : wanted;
  return tunes ? std::max(1, std::min({threads, static_cast<int>(atoms / kLeastAtomsPerThread), cores})) : threads;
}

std::unique_ptr<Backend> make_cpu_backend(const Problem& problem, const Atoms& atoms, const ListSettings& lists,
                                          reduce::InstructionSet instruction_set, int threads) {
  const cpu::KernelSet& kernels = cpu::kernels_for(instruction_set);
  const int useful = static_cast<int>(std::min<std::size_t>(threads, atoms.size() / cpu::kPage + 1));
  if (problem.precision == Precision::mixed)
    return std::make_unique<cpu::CpuBackend<float>>(problem, atoms, lists, kernels.mixed, instruction_set, useful);
  return std::make_unique<cpu::CpuBackend<double>>(problem, atoms, lists, kernels.float64, instruction_set, useful);
}

std::unique_ptr<DomainBackend> make_cpu_domain(const Problem& problem, const Atoms& atoms, std::uint32_t owned,
                                               reduce::InstructionSet instruction_set, int threads) {
  const cpu::KernelSet& kernels = cpu::kernels_for(instruction_set);
  if (problem.precision == Precision::mixed)
    return std::make_unique<cpu::CpuDomain<float>>(problem, atoms, owned, kernels.mixed, instruction_set, threads);
  return std::make_unique<cpu::CpuDomain<double>>(problem, atoms, owned, kernels.float64, instruction_set, threads);
}

}  // namespace lockstep
