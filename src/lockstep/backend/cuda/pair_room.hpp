#pragma once

#include <cstddef>
#include <cstdint>

#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/backend/cuda/resources.hpp"
#include "lockstep/backend/cuda/shape.hpp"

namespace lockstep::gpu {

/// The memory of the neighbour lists. It follows what the last build wanted.
class PairRoom {
 public:
  /// What a build will find.
  struct Outlook {
    double volume;           ///< that a list covers
    double even_neighbours;  ///< were the atoms spread evenly
    std::uint32_t longest;   ///< from the Findings
  };

  PairRoom(const Stream& stream, double most_bytes) : stream_(stream), most_bytes_(most_bytes) {}

  /// Sets the lists' rows and limits. What they held is lost.
  void make(const Shape& shape, const Outlook& outlook, Lists& lists);

  /// The kernel has filled the lists since.
  void note_build() { built_volume_ = is_streaming_ ? volume_ : 0; }

  /// The next build is of other atoms.
  void forget_build() { built_volume_ = 0; }

  std::size_t bytes() const { return rows_.bytes() + tile_rows_.bytes(); }

 private:
  /// These return the number of rows in all.
  std::size_t size_resident(const Shape& shape, Lists& lists) const;
  std::size_t size_streaming(const Shape& shape, const Outlook& outlook, Lists& lists);

  const Stream& stream_;
  double most_bytes_;
  bool is_streaming_ = false;
  double volume_ = 0;
  double built_volume_ = 0;     // of the build that tile_rows_ tells of
  double most_neighbours_ = 0;  // that a resident atom is expected to have
  Buffer rows_;
  Buffer tile_rows_;
  Buffer taken_;
};

}  // namespace lockstep::gpu
