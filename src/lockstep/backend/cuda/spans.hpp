#pragma once

#include "lockstep/backend/cuda/read_back.hpp"

namespace lockstep::gpu {

/// Finds the extremes of a vector over the atoms on a card.
class SpanFinder {
 public:
  Spans operator()(const AtomsOnCard& from, std::uint32_t count, AtomVector vector, const Stream& stream);

 private:
  Buffer parts_;
};

}  // namespace lockstep::gpu
