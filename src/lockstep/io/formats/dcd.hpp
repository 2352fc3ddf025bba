#pragma once

#include <cstdint>
#include <span>

#include "lockstep/io/dump_layout.hpp"
#include "lockstep/io/output_file.hpp"

namespace lockstep::io {

/// The frames of one DCD file, in CHARMM's layout with a unit cell.
class DcdWriter {
 public:
  /// `positions` has x, y and z of each atom. `interval` stands in the header until a second frame shows the true one.
  void write_frame(OutputFile& file, const FrameHeading& heading, std::int64_t interval,
                   std::span<const double> positions);

  template <class Bytes>
  void store(Bytes& bytes) {
    bytes(frames_, atoms_, first_step_, interval_);
  }

 private:
  std::int64_t frames_ = 0;
  std::uint64_t atoms_ = 0;
  std::int64_t first_step_ = 0;
  std::int64_t interval_ = 0;
};

}  // namespace lockstep::io
