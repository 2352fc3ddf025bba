#include "same_bits.hpp"

#include "lockstep/engine/devices.hpp"

namespace lockstep::test {
namespace {

std::vector<NamedOptions> in_both_precisions(const std::vector<NamedOptions>& targets) {
  std::vector<NamedOptions> both;
  for (NamedOptions target : targets) {
    both.push_back({target.name + "_mixed", target.options});
    target.options.precision = Precision::float64;
    both.push_back({target.name + "_double", target.options});
  }
  return both;
}

/// On a small share of the card, even the tests' systems take the layout of large ones.
Options on_gpu(int sharers) { return {.device = Device::gpu, .instruction_set = {}, .gpu_sharers = sharers}; }

std::string state_hash_in(const std::string& screen) {
  return screen.substr(std::min(screen.rfind("State hash"), screen.size()));
}

}  // namespace

void SameBits::SetUp() {
  if (GetParam().options.device == Device::gpu && gpu_count() == 0) GTEST_SKIP() << survey_gpus().why_none;
}

void SameBits::expect_bits_of_reference(const std::string& script) {
  SCOPED_TRACE(script);
  Options reference = on_cpu(GetParam().options.precision);
  reference.device = Device::reference;
  const std::string expected = screen_of(script, reference);
  const std::string ours = screen_of(script, GetParam().options);
  expect_near(numeric_rows(ours), numeric_rows(expected), 0);
  EXPECT_EQ(state_hash_in(ours), state_hash_in(expected));
}

INSTANTIATE_TEST_SUITE_P(Cpu, SameBits, testing::ValuesIn(in_both_precisions({{"cpu", on_cpu(Precision::mixed, 2)}})),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Gpu, SameBits,
                         testing::ValuesIn(in_both_precisions({{"cuda", on_gpu(1)}, {"cuda_shared", on_gpu(40)}})),
                         testing::PrintToStringParamName());

}  // namespace lockstep::test
