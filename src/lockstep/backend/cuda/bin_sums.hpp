#pragma once

#include "lockstep/backend/cuda/resources.hpp"
#include "lockstep/backend/sampler.hpp"

namespace lockstep::gpu {

/// Reduces columns that are on a card.
class ColumnReducer {
 public:
  BinSums sum_by_bin(const BinnedColumns& columns, const Stream& stream);
  Extremes extremes(const double* flags, const double* values, std::uint32_t count, const Stream& stream);

 private:
  Buffer accumulators_;
  Buffer rounded_;
  Buffer parts_;
};

}  // namespace lockstep::gpu
