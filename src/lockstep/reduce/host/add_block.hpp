// Adds a contiguous block to a long number: by the vector kernels if they take it, and else term by term.
#pragma once

#include <climits>
#include <cstddef>

#include "lockstep/reduce/detail/limbs.hpp"
#include "lockstep/reduce/host/condense.hpp"
#include "lockstep/reduce/host/execution.hpp"

namespace lockstep::reduce::detail {

inline constexpr int kNoError = INT_MIN;

/// Returns e such that the sum is off by less than 2^e a term, or `kNoError`.
template <BlockTerms Kind, int Factors, class Real>
int add_block(Limbs<Factors>& sum, const Real* x, const Real* y, std::size_t length, InstructionSet set,
              Accuracy accuracy, Guess& guess) {
  using Outcome = Condensed::Outcome;
  const Condensed block =
      with_instruction_set(set, [&](auto chosen) { return condense<chosen(), Kind>(x, y, length, accuracy, guess); });
  if (block.outcome == Outcome::exact || block.outcome == Outcome::estimate) {
    for (int i = 0; i < block.parts; ++i) add_scaled(sum, block.count[i], block.unit[i]);
    // Some term is not zero, so the total can only be zero if another has a plus sign.
    sum.flags |= kSawTerm | kSawPlusSign;
    return block.outcome == Outcome::exact ? kNoError : block.unit[1];
  }
  for (std::size_t i = 0; i < length; ++i) {
    if (block.outcome == Outcome::zeros && (sum.flags & kSawPlusSign) != 0) break;
    if constexpr (Kind == BlockTerms::values) {
      add_value(sum, x[i]);
    } else {
      add_product(sum, x[i], Kind == BlockTerms::products ? y[i] : x[i]);
    }
  }
  return kNoError;
}

}  // namespace lockstep::reduce::detail
