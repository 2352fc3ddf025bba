#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "lockstep/io/dump_layout.hpp"
#include "lockstep/io/output_file.hpp"
#include "lockstep/io/text.hpp"

namespace lockstep::io {

/// The lines before a frame's rows. The units are named only in a file's first frame.
std::string frame_header(const DumpLayout& layout, const FrameHeading& heading, std::size_t rows, bool is_first);

/// Turns values into rows of text. It keeps nothing of the layout, so another thread can use it while that changes.
class RowWriter {
 public:
  /// Throws Error if the formats or the sorting do not suit the columns.
  explicit RowWriter(const DumpLayout& layout);

  /// The values go row by row. `text` goes before them, and is left with the last rows, which are not yet written.
  void write(std::span<const double> values, std::string& text, OutputFile& file) const;

 private:
  struct Column {
    NumberFormat format;
    std::vector<std::string> words;  ///< of an element column, by atom type - 1
  };

  std::vector<std::size_t> row_order(std::span<const double> values) const;

  std::vector<Column> columns_;
  int sort_column_;
};

}  // namespace lockstep::io
