#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/io/number_format.hpp"

namespace lockstep::script {

struct Quantity;
struct Session;

struct ThermoColumn {
  /// From a word such as `pe`, `v_a` or `f_wall[2]`. Throws Error if it is none of these kinds.
  explicit ThermoColumn(std::string_view word);

  std::string heading;
  std::string name;
  std::optional<std::int64_t> index;
  const Quantity* quantity = nullptr;  ///< for a thermo keyword, which then needs no search for each row
  bool holds_integers = false;
  bool is_total = false;  ///< a reference to a sum over atoms, which only thermo output normalises
};

/// What `thermo` sets.
struct ThermoSchedule {
  std::int64_t every = 0;
};

/// What `thermo_style` sets and `thermo_modify` changes.
struct ThermoStyle {
  std::vector<ThermoColumn> columns;
  io::ColumnFormats formats;
  bool multi_line = false;
  bool normalise = true;
  bool flush = false;
  bool is_modified = false;  ///< by `thermo_modify`

  static ThermoStyle one();
  static ThermoStyle multi();
};

/// Writes the thermo table of one run to the log.
class ThermoPrinter {
 public:
  explicit ThermoPrinter(Session& session);

  void print_header();
  void print_row();

 private:
  Session& session_;
  const ThermoStyle& style_;
  std::vector<io::NumberFormat> formats_;
  std::string row_;
};

}  // namespace lockstep::script
