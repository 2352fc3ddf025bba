#pragma once

#include "lockstep/backend/cpu/registers.hpp"
#include "lockstep/numerics/pieces.hpp"

namespace lockstep::cpu {
namespace {

/// Reads the quad at address(lane) for each lane, as four vectors of components.
template <class V, class Address>
LOCKSTEP_INLINE void gather_components(const Address& address, V (&components)[4]) {
  LOCKSTEP_UNROLL
  for (int k = 0; k < 4; ++k)
    components[k] = load_quads<V>([&](int quad) LOCKSTEP_LAMBDA { return address(4 * quad + k); });
  transpose(components);
}

/// A vector's lanes in memory. The compiler would extract each from the register, which is slower than reading it back.
template <class V>
struct SpilledLanes {
  LOCKSTEP_INLINE explicit SpilledLanes(V vector) {
    store(lane, vector);
    asm("" : "+m"(lane));
  }

  ElementOf<V> lane[kLanes<V>];
};

/// Each lane's own piece.
template <class V, class Real>
LOCKSTEP_INLINE Piece<V> read_pieces(const Piece<Real>* pieces, BitsOf<V> number) {
  constexpr int kWords = sizeof(Piece<Real>) / sizeof(std::uint64_t);  // which a load can scale by itself
  const SpilledLanes<BitsOf<V>> offsets(number * kWords);
  const auto* const words = reinterpret_cast<const std::uint64_t*>(pieces);
  Piece<V> piece;
  gather_components([&](int lane) LOCKSTEP_LAMBDA { return words + offsets.lane[lane]; }, piece.term);
  return piece;
}

}  // namespace
}  // namespace lockstep::cpu
