#pragma once

#include <cstdint>

#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/backend/cuda/resources.hpp"
#include "lockstep/backend/cuda/shape.hpp"

namespace lockstep::gpu {

/// A domain's tiles in two parts. The forces in the *interior* need no ghost, and the *border* has the rest of its own
/// atoms. Tiles of ghosts alone are in neither. All blocks get about the same work of each part.
class TileParts {
 public:
  enum class Part : std::uint8_t { interior, border };

  /// Begins to find them for the lists that were built last, in the stream.
  template <class Real>
  void find(const Launch<Real>& launch, const Shape& shape, const Stream& stream);

  /// Makes the lists cover one part alone.
  void choose(Part part, Lists& lists) const {
    lists.chosen_tiles = tiles_.as<std::uint32_t>();
    lists.first_tile = first_tile_.as<std::uint32_t>() + (part == Part::border ? blocks_ : 0);
  }

  /// Of the tiles in both.
  double interior_share(const Stream& stream) const;

 private:
  std::uint32_t blocks_ = 0;
  Buffer has_ghosts_;
  Buffer loads_;
  Buffer scan_;
  Buffer tiles_;
  Buffer first_tile_;
};

}  // namespace lockstep::gpu
