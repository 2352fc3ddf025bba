#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/io/dump_layout.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/atoms.hpp"

namespace lockstep::io {

/// A property of an atom that can be read from a dump.
struct DumpField {
  std::string_view name;
  int axis = -1;  ///< of a component
  void (*parse)(std::string_view word, Atom& atom) = nullptr;
  void (*copy)(const Atom& from, Atom& to) = nullptr;

  bool is_coordinate() const { return name.size() == 1 && axis >= 0; }
};

std::span<const DumpField> dump_fields();

/// What to take from each frame.
struct DumpReading {
  DumpFormat format = DumpFormat::native;
  std::vector<const DumpField*> fields;
  std::map<std::string, std::string, std::less<>> labels;  ///< the columns of fields, `id` and `type`, where unusual
  bool scaled = false;                                     ///< this and the next describe coordinates with a label
  bool wrapped = true;
  int atom_types = 0;  ///< if positive, types are read too
};

struct DumpFrame {
  std::int64_t step = 0;  ///< xyz frames count from 0
  Box box;                ///< only its bounds and tilts
  std::string boundary;   ///< as boundary_flags() spells it; empty if the file does not say
  std::string units;      ///< likewise
  bool is_unwrapped = false;
  std::vector<Atom> atoms;  ///< in the file's order, with distinct ids and unscaled positions
};

/// Reads the frames of several text files in turn. An Error names the file and line.
class DumpReader {
 public:
  /// Throws Error if one of the files cannot be opened.
  DumpReader(std::vector<std::string> paths, DumpReading how);

  /// Moves to the next frame and gives its step, or nothing at the end.
  std::optional<std::int64_t> next_step();

  /// The names of that frame's columns.
  const std::vector<std::string>& labels() const { return labels_; }

  /// The frame of that step. Frames that are not asked for are passed over without reading their numbers.
  DumpFrame read();

 private:
  struct Columns {
    std::vector<std::size_t> of_fields;
    std::size_t id = 0;
    std::size_t type = 0;
    bool are_scaled = false;
  };

  bool next_words();
  void require_words(std::string_view what);
  std::string_view only_word(std::string_view what);
  bool is_item(std::string_view item) const;
  void require_item(std::string_view item);
  void read_native_header();
  void read_box();
  void read_xyz_header();
  void next_row();
  std::size_t column_of(std::string_view name) const;
  Columns find_columns(DumpFrame& frame) const;
  Atom parse_row(const Columns& columns, std::int64_t row) const;

  /// Adds the file and line to an Error that `parse` throws.
  template <class Parse>
  auto at_line(const Parse& parse) const;

  std::vector<std::string> paths_;
  std::size_t next_path_ = 1;
  DumpReading how_;
  LineReader lines_;
  std::vector<std::string_view> words_;  ///< of the last line

  DumpFrame header_;
  std::vector<std::string> labels_;
  std::int64_t rows_ = 0;
  std::int64_t rows_left_ = 0;
  std::int64_t frames_begun_ = 0;
};

}  // namespace lockstep::io
