#pragma once

// How `read_dump` and `rerun` put a frame of a dump into the system.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/io/dump_reader.hpp"
#include "lockstep/script/producer.hpp"

namespace lockstep::script {

struct FrameLoading {
  enum class Adding : std::uint8_t { no, with_new_ids, with_own_ids };

  struct Counts {
    std::size_t before = 0;
    std::size_t purged = 0;
    std::size_t replaced = 0;
    std::size_t trimmed = 0;
    std::size_t added = 0;
  };

  io::DumpReading reading;
  bool sets_box = true;
  bool sets_step = true;
  bool purges = false;
  bool replaces = true;
  bool trims = false;
  Adding adding = Adding::no;

  /// Reads the fields and keywords, which are all the remaining words.
  static FrameLoading parse(Arguments& arguments);

  /// Throws Error if the fields do not suit the system.
  io::DumpReader open(Session& session, const std::vector<std::string>& paths) const;

  /// Leaves the step alone.
  Counts load(Session& session, const io::DumpFrame& frame) const;
};

/// Warns if the frame is from other boundaries or units.
void warn_of_mismatch(Session& session, const io::DumpFrame& frame);

}  // namespace lockstep::script
