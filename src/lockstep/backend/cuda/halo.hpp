#pragma once

// The small kernels of a domain. All but the last only begin their work, in the stream.

#include <cstdint>

#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/backend/cuda/resources.hpp"
#include "lockstep/backend/domain_backend.hpp"

namespace lockstep::gpu {

template <class Real>
struct Halo {
  static std::size_t bytes_per_atom(Cargo cargo) {
    return cargo == Cargo::positions ? sizeof(Vec3<double>)
           : cargo == Cargo::motions ? sizeof(Motion<Real>)
                                     : sizeof(Real);
  }

  static void pack(const Launch<Real>& launch, Cargo cargo, const std::uint32_t* indices, std::uint32_t count, void* to,
                   const Stream& stream);
  static void unpack(const Launch<Real>& launch, Cargo cargo, const void* from, const Stream& stream);

  /// Writes the anchors of the domain's own atoms by index, and each atom's slot.
  static void note_origins(const Launch<Real>& launch, Vec3<std::uint32_t>* origins, const Stream& stream);

  /// `scratch` is on the card.
  static Vec3<std::uint32_t> drift(const Launch<Real>& launch, const Vec3<std::uint32_t>* origins,
                                   Vec3<std::uint32_t>* scratch, const Stream& stream);
};

}  // namespace lockstep::gpu
