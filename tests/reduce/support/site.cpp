#include "support/site.hpp"

#include <cstdlib>
#include <cstring>
#include <stdexcept>

#ifdef LOCKSTEP_TEST_CUDA
#include <cuda_runtime.h>
#endif

namespace lockstep::reduce::test {
namespace {

#ifdef LOCKSTEP_TEST_CUDA
void must_succeed(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}
#endif

}  // namespace

std::shared_ptr<void> allocate([[maybe_unused]] bool on_gpu, std::size_t bytes) {
  if (bytes == 0) return nullptr;
#ifdef LOCKSTEP_TEST_CUDA
  if (on_gpu) {
    void* memory = nullptr;
    must_succeed(cudaMalloc(&memory, bytes));
    return {memory, cudaFree};
  }
#endif
  return {std::malloc(bytes), std::free};
}

void copy_bytes([[maybe_unused]] bool on_gpu, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
#ifdef LOCKSTEP_TEST_CUDA
  if (on_gpu) {
    must_succeed(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    must_succeed(cudaStreamSynchronize(nullptr));  // an upload may still be under way
    return;
  }
#endif
  std::memcpy(to, from, bytes);
}

std::ostream& operator<<(std::ostream& out, const Site& site) {
  if (site.gpu) return out << "cuda";
  return out << (site.host.threads > 1 ? "threads" : name_of(site.host.instruction_set));
}

std::string name_of_site(const ::testing::TestParamInfo<Site>& site) { return ::testing::PrintToString(site.param); }

std::vector<Site> host_sites() {
  return {{false, {1, InstructionSet::portable}},
          {false, {1, InstructionSet::avx2}},
          {false, {1, InstructionSet::avx512}},
          {false, {3}}};
}

void SiteTest::SetUp() {
  if (!is_supported(GetParam().host.instruction_set)) GTEST_SKIP() << "this processor lacks the instruction set";
  if (!GetParam().gpu) return;
  if (!device::is_available()) GTEST_SKIP() << "no CUDA device";
  workspace_.emplace();
}

}  // namespace lockstep::reduce::test
