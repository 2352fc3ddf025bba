#pragma once

#include <cstdint>

#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/backend/cuda/resources.hpp"
#include "lockstep/model/atoms.hpp"

namespace lockstep::gpu {

/// The current copies of the per-atom arrays.
struct AtomsOnCard {
  const uint4* sites;
  const double* velocities;
  const double* forces;
  const Record* records;
  std::uint32_t stride;
  std::uint32_t* scratch;  ///< a word for each atom
  std::uint32_t owned;     ///< as in Launch
};

/// Copies positions, images, velocities and forces to the host. The card puts them in id order, a chunk at a time.
class ReadBack {
 public:
  void operator()(const AtomsOnCard& from, Atoms& atoms, const Stream& stream);

  /// Its pinned memory, which is free between calls.
  const Buffer& room();
  static constexpr std::size_t kLeastRoom = std::size_t{2} << 20;

 private:
  Buffer chunk_;
};

}  // namespace lockstep::gpu
