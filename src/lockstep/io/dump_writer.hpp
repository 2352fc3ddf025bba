#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/io/file_places.hpp"
#include "lockstep/io/number_format.hpp"

namespace lockstep::io {

struct DumpLayout {
  std::string path;  ///< a `*` stands for the step, and gives each frame its own file
  FilePlaces places;
  std::vector<const AtomColumn*> columns;
  ColumnFormats formats;
  int sort_column = 0;  ///< from 1, negative for descending; 0 for id order
  int step_digits = 0;  ///< to which the step in a name is padded
  bool append = false;
  bool with_header = true;
  bool with_time = false;
  bool with_units = false;
};

/// The path with its first `*` replaced by the step.
std::string path_for_step(const std::string& path, std::int64_t step, int digits = 0);

/// Writes frames in LAMMPS's text format. It copies a frame's values, then formats and writes them on another thread.
/// A failure there is thrown by the next call.
class DumpWriter {
 public:
  DumpWriter();
  DumpWriter(DumpWriter&&) noexcept;
  DumpWriter& operator=(DumpWriter&&) noexcept;
  ~DumpWriter();

  /// Checks the layout, and opens its one file or checks its folder, so that a fault shows before a long run.
  void prepare(const DumpLayout& layout);

  /// Takes the memory for frames of this many atoms now, so that the first of them does not hold up a run.
  void reserve(const DumpLayout& layout, std::size_t atoms);

  /// `members` are indices into the system's atoms, in ascending order.
  void write(const DumpLayout& layout, const System& system, std::span<const std::size_t> members, std::int64_t step,
             double time);

  /// Returns once every frame is in its file.
  void wait();
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::io
