// The vector kernels. Each turns a block of terms into a few integers, where the sizes of the terms allow it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lockstep/reduce/detail/window.hpp"
#include "lockstep/reduce/instruction_set.hpp"

namespace lockstep::reduce::detail {

/// Small enough for the L1 cache, and for eight lanes to take it in one window.
inline constexpr std::size_t kBlockLength = std::size_t{8} * Window::kCapacity;

/// The window of the previous block. Trying it first saves a pass wherever neighbouring blocks are alike.
struct Guess {
  bool known;
  bool gave_estimate;
  Window window;
};

enum class Accuracy { exact, estimate };

enum class BlockTerms { values, squares, products };

struct Condensed {
  enum class Outcome {
    exact,
    estimate,  // off by less than 2^unit[1] a term
    zeros,
    refused,  // add the terms one by one
  };

  Outcome outcome;
  int parts;
  /// The sum is that of count[i] * 2^unit[i].
  std::int64_t count[4];
  int unit[4];
};

/// Compiled once for each instruction set. `y` is read for products alone; `length` is at most `kBlockLength`.
template <InstructionSet Set, BlockTerms Kind, class Real>
Condensed condense(const Real* x, const Real* y, std::size_t length, Accuracy accuracy, Guess& guess);

}  // namespace lockstep::reduce::detail
