#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lockstep/io/dump_layout.hpp"
#include "lockstep/io/paths.hpp"

namespace lockstep::io {

struct GsdChunk;

/// The files of one dump. It formats and writes large frames on another thread, and a failure there is thrown by the
/// next call.
class DumpWriter {
 public:
  DumpWriter();
  DumpWriter(DumpWriter&&) noexcept;
  DumpWriter& operator=(DumpWriter&&) noexcept;
  ~DumpWriter();

  /// Ties the writer to the checkpoints of its session, and goes on from the one that is being resumed.
  void attach(const DumpLayout& layout);

  /// Checks the layout, and opens its one file or checks its folder, so that a fault shows before a long run.
  void prepare(const DumpLayout& layout);

  /// Room for the values of the next frame, row by row. Asking early spares a run the wait for fresh memory.
  std::span<double> room_for(const DumpLayout& layout, std::size_t rows);

  /// Starts writing what has been put in that room. If those are fewer than the frame's `rows`, the next calls go on
  /// with that frame, for which the layout must allow parts.
  void write(const DumpLayout& layout, const FrameHeading& heading, std::optional<std::size_t> rows = {});

  /// Starts writing a frame whose bytes another thread gets from `make`.
  void write_made(const DumpLayout& layout, std::int64_t step, std::function<std::string()> make);

  /// Starts writing a frame of a GSD file.
  void write_chunks(const DumpLayout& layout, std::int64_t step, std::vector<GsdChunk> chunks);

  /// Returns once every frame is in its file.
  void wait();
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::io
