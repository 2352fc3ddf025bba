// Accumulators as bytes that any machine can read: for files, and for messages between ranks.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "lockstep/reduce/accumulator.hpp"

namespace lockstep::reduce {

/// 284 bytes for an `Accumulator` and 548 for a `ProductAccumulator`.
template <int Factors>
using Serialised = std::array<std::byte, 8 + 4 * detail::Limbs<Factors>::kCount>;

/// Equal sums give equal bytes, in whatever order and on whatever device they were made.
Serialised<1> serialise(const Accumulator& sum);
Serialised<2> serialise(const ProductAccumulator& sum);

/// Throws std::invalid_argument, and leaves `sum` alone, unless `serialise` could have written `bytes` for its type.
void deserialise(std::span<const std::byte> bytes, Accumulator& sum);
void deserialise(std::span<const std::byte> bytes, ProductAccumulator& sum);

}  // namespace lockstep::reduce
