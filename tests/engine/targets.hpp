#pragma once

// One test body runs on every back end. Those that the machine lacks report a skip.

#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <vector>

#include "lockstep/engine/devices.hpp"
#include "lockstep/engine/options.hpp"

namespace lockstep::testing {

struct Target {
  std::string name;
  Options options;
};

inline std::ostream& operator<<(std::ostream& out, const Target& target) { return out << target.name; }

inline std::vector<Target> in_both_precisions(std::vector<Target> targets) {
  std::vector<Target> both;
  for (Target& target : targets) {
    both.push_back({target.name + "_mixed", target.options});
    target.options.precision = Precision::float64;
    both.push_back({target.name + "_double", target.options});
  }
  return both;
}

inline std::vector<Target> cpu_targets() {
  std::vector<Target> targets;
  for (const auto set :
       {reduce::InstructionSet::portable, reduce::InstructionSet::avx2, reduce::InstructionSet::avx512}) {
    targets.push_back({std::string(reduce::name_of(set)),
                       {.device = Device::cpu, .threads = 1, .instruction_set = set, .tune = false}});
  }
  return in_both_precisions(targets);
}

/// On a small share of the card, even the tests' systems take the layout of large ones.
inline std::vector<Target> gpu_targets() {
  return in_both_precisions(
      {{"cuda", {.device = Device::gpu, .instruction_set = {}, .tune = false}},
       {"cuda_shared", {.device = Device::gpu, .instruction_set = {}, .tune = false, .gpu_sharers = 40}}});
}

inline std::vector<Target> reference_targets() {
  return in_both_precisions({{"reference", {.device = Device::reference, .instruction_set = {}}}});
}

class OnTarget : public ::testing::TestWithParam<Target> {
 protected:
  void SetUp() override {
    if (options().device == Device::gpu && gpu_count() == 0) GTEST_SKIP() << survey_gpus().why_none;
    const auto set = options().instruction_set;
    if (set && !reduce::is_supported(*set)) GTEST_SKIP() << "this CPU does not have " << reduce::name_of(*set);
  }

  static const Options& options() { return GetParam().options; }
  static Options reference() {
    return {.device = Device::reference, .precision = options().precision, .instruction_set = {}};
  }
};

}  // namespace lockstep::testing

#define LOCKSTEP_TEST_ON(Prefix, Suite, targets) \
  INSTANTIATE_TEST_SUITE_P(Prefix, Suite, ::testing::ValuesIn(targets), ::testing::PrintToStringParamName())

#define LOCKSTEP_TEST_ON_TUNED_BACKENDS(Suite) \
  LOCKSTEP_TEST_ON(Cpu, Suite, cpu_targets()); \
  LOCKSTEP_TEST_ON(Gpu, Suite, gpu_targets())
