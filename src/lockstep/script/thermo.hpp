#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/engine/simulation.hpp"
#include "lockstep/io/number_format.hpp"
#include "lockstep/script/reference.hpp"

namespace lockstep::script {

class Workspace;
struct Quantity;
struct Session;

struct ThermoColumn {
  /// From a word such as `pe`, `v_a`, `f_wall[*]` or `x[1]`. Throws Error if it is none of these kinds.
  explicit ThermoColumn(std::string_view word);

  std::string word;
  std::string heading;
  std::string own_heading;  ///< from `thermo_modify colname`
  const Quantity* quantity = nullptr;
  std::optional<Reference> reference;
  bool holds_integers = false;

  const std::string& title() const { return own_heading.empty() ? heading : own_heading; }
  double value(Session& session) const;
};

/// What `thermo` sets.
struct ThermoSchedule {
  std::int64_t every = 0;
  std::string variable = {};  ///< that gives the next step, in place of `every`
};

/// What `thermo_style` sets and `thermo_modify` changes.
struct ThermoStyle {
  std::vector<ThermoColumn> columns;
  io::ColumnFormats formats;
  std::string temperature = "thermo_temp";
  std::string pressure = "thermo_press";
  OnLoss on_loss = OnLoss::error;
  bool multi_line = false;
  bool is_yaml = false;
  bool is_custom = true;          ///< the others end with the volume if the box follows the atoms
  std::optional<bool> normalise;  ///< in lj units, unless given
  bool flush = false;
  bool is_modified = false;  ///< by `thermo_modify`

  static ThermoStyle one();
  static ThermoStyle multi();
  static ThermoStyle yaml();
};

/// Whether a run may go on with other atoms, bonds or members of groups than it began with.
bool may_lose_atoms(const Workspace& workspace);

/// Writes the thermo table of one run to the log.
class ThermoPrinter {
 public:
  explicit ThermoPrinter(Session& session);

  void print_header();
  void print_row();
  void print_footer();

 private:
  void choose_table();

  Session& session_;
  ThermoStyle style_;
  std::vector<io::NumberFormat> formats_;
  std::string row_;
  bool has_chosen_table_ = false;
};

}  // namespace lockstep::script
