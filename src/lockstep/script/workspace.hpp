#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/engine/minimizer_settings.hpp"
#include "lockstep/engine/simulation.hpp"
#include "lockstep/io/data_file.hpp"
#include "lockstep/model/lattice.hpp"
#include "lockstep/model/region.hpp"
#include "lockstep/script/files/outputs.hpp"
#include "lockstep/script/groups.hpp"
#include "lockstep/script/producer.hpp"
#include "lockstep/script/run_progress.hpp"
#include "lockstep/script/safety_net.hpp"
#include "lockstep/script/thermo.hpp"

namespace lockstep::script {

struct MoleculeTemplate;

/// The simulation with everything that a script defines around it: all that `clear` discards.
class Workspace {
 public:
  explicit Workspace(const Options& options);

  Simulation simulation;
  bool has_box = false;
  io::AtomStyle atom_style = io::AtomStyle::atomic;
  bool skips_pair_coefficients = false;  ///< `nocoeff`, of a style that has none
  bool skips_bond_coefficients = false;
  bool skips_angle_coefficients = false;
  bool skips_dihedral_coefficients = false;
  bool skips_improper_coefficients = false;
  Lattice lattice;
  std::map<std::string, Region, std::less<>> regions;
  std::map<std::string, std::shared_ptr<const MoleculeTemplate>, std::less<>> templates;
  Groups groups;
  ThermoSchedule thermo_schedule;
  ThermoStyle thermo = ThermoStyle::one();
  std::vector<std::shared_ptr<Compute>> computes;
  std::vector<std::shared_ptr<ScriptFix>> fixes;  ///< in the order in which they act
  Outputs outputs;
  MinimizerSettings minimizer;
  RunProgress progress;
  SafetyNet safety_net;

  const System& definition() const { return simulation.definition(); }

  /// For real changes only: the next run starts from new forces.
  System& edit() { return simulation.edit(); }

  /// These throw an Error that says what must come first.
  void require_box() const;
  void require_no_box() const;
  void require_bonds() const;
  void require_axis_of_motion(int axis) const;
  int require_atom_type(int type) const;

  const Region& region(std::string_view name) const;
  Compute& compute(std::string_view id) const;
  ScriptFix& fix(std::string_view id) const;

  void begin_run(std::int64_t start, std::int64_t stop);

  /// The time goes on through both of these.
  void set_timestep(double timestep);
  void reset_step(std::int64_t step);
  void set_time(double time);
  double time() const { return time_at(simulation.step()); }
  double time_at(std::int64_t step) const;

  /// The time is that of this step, plus the time steps since.
  struct TimeOrigin {
    std::int64_t step = 0;
    double time = 0;
  };
  TimeOrigin time_origin;

  bool forces_are_provisional = false;  ///< see Session::ensure_forces
};

}  // namespace lockstep::script
