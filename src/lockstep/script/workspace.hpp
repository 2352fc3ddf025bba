#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "lockstep/engine/simulation.hpp"
#include "lockstep/io/data_file.hpp"
#include "lockstep/io/dump_writer.hpp"
#include "lockstep/model/lattice.hpp"
#include "lockstep/model/region.hpp"
#include "lockstep/script/groups.hpp"
#include "lockstep/script/thermo.hpp"

namespace lockstep::script {

struct Dump {
  GroupMask group = kGroupAll;
  std::int64_t every = 1;
  std::int64_t delay = 0;  ///< the first step that may be written
  bool first = false;      ///< write the first frame at the start of a run, whatever its step
  bool is_atom_style = false;
  bool scaled = true;  ///< this and the next choose the columns of the atom style
  bool with_image = false;
  io::DumpLayout layout;
  io::DumpWriter writer;
  std::optional<std::int64_t> last_written;
};

/// The present run, or the last one.
struct RunProgress {
  /// A reading of the clocks, from which a rate is measured.
  struct Mark {
    std::int64_t step = 0;
    double seconds = 0;
    double steps_per_second = 0;
  };

  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t start = 0;  ///< of the span that ramps and `elaplong` use
  double seconds = 0;      ///< in the loop, at the latest output
  Mark mark;
  bool is_active = false;
  double total_mass = 0;  ///< summed at most once in a run
};

/// The simulation with everything that a script defines around it: all that `clear` discards.
class Workspace {
 public:
  explicit Workspace(const Options& options) : simulation(options) {}

  Simulation simulation;
  bool has_box = false;
  io::AtomStyle atom_style = io::AtomStyle::atomic;
  bool skips_pair_coefficients = false;  ///< `nocoeff`, of a style that has none
  bool skips_bond_coefficients = false;
  Lattice lattice;
  std::map<std::string, Region, std::less<>> regions;
  Groups groups;
  std::int64_t thermo_every = 0;
  ThermoStyle thermo = ThermoStyle::one();
  std::map<std::string, Dump, std::less<>> dumps;
  RunProgress progress;

  const System& definition() const { return simulation.definition(); }

  /// For real changes only: the next run starts from new forces.
  System& edit();

  /// These throw an Error that says what must come first.
  void require_box() const;
  void require_no_box() const;
  void require_bonds() const;
  void require_axis_of_motion(int axis) const;
  int require_atom_type(int type) const;

  const Region& region(std::string_view name) const;
  const Fix& fix(std::string_view id) const;

  /// Starts writing the present step to a dump.
  void write_frame(Dump& dump);

  /// Gives the atoms forces if they have none, as `run 0` would, without changing what the next run does.
  void ensure_forces();
  void begin_run(std::int64_t start, std::int64_t stop);

  /// The time goes on through both of these.
  void set_timestep(double timestep);
  void reset_step(std::int64_t step);
  double time() const;

 private:
  void move_time_origin();

  bool forces_are_provisional_ = false;
  double origin_time_ = 0;
  std::int64_t origin_step_ = 0;
};

}  // namespace lockstep::script
