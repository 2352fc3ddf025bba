#pragma once

#include "lockstep/backend/cpu/team.hpp"
#include "lockstep/backend/sampler.hpp"

namespace lockstep {

class HostSampler final : public Sampler {
 public:
  /// Without a team it works on the caller's thread.
  explicit HostSampler(cpu::Team* team = nullptr) : team_(team) {}

  double* room(std::size_t values) override;
  BinSums sum_by_bin(const BinnedColumns& columns) override;
  Extremes extremes(const double* flags, const double* values, std::size_t count) override;

 private:
  cpu::Team* team_;
  std::vector<double> room_;
};

}  // namespace lockstep
